//! Cluster API Provider AWS, apart from ROSA.

mod eks;
mod machines;

pub use eks::*;
pub use machines::*;
