//! Reads YAML and JSON as kubectl does, into trees that know where each value stands.

mod documents;
mod json;
mod node;
mod scalars;
mod spelling;
mod stream;

pub use self::documents::{Parsed, parse, readable, split};
pub use self::node::{Fault, Member, Node, Value};
pub use self::spelling::unescaped;
