//! Cluster API Provider AWS, apart from ROSA.

mod machines;

pub use machines::*;
