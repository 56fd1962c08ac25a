//! Paths, files, temporary folders, other programs and signals.

pub mod files;
pub mod interrupt;
pub mod memo;
pub mod paths;
pub mod programs;
pub mod scratch;
