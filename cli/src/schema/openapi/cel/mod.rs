//! The CEL rules of a schema, from `x-kubernetes-validations`.

mod functions;
mod program;
mod rule;

pub use self::functions::to_cel;
pub use self::rule::{Rule, Scope};
