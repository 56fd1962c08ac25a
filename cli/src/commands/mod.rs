//! The two commands: their arguments, the order of their steps, and their exit codes.

pub mod check;
pub mod plan;
