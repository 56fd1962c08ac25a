//! Judges a value by a Kubernetes schema, in the steps that the API server takes.
//!
//! The libraries check JSON Schema's keywords and evaluate CEL. This folder adds what is Kubernetes's own:
//! pruning, defaults, list keys, and the comparison with the earlier value.

mod cel;
mod fault;
mod formats;
mod keywords;
mod pattern;
mod prepare;
mod tree;
mod validate;

pub use self::fault::{Certainty, Fault, nearest};
pub use self::formats::is_cidr;
pub use self::tree::Schema;
pub use self::validate::faults;
