//! Runs the built module for the tests, the demo and the benchmark. None of this goes into it.

pub mod cases;
pub mod demo;
pub mod examples;
pub mod files;
pub mod generated;
pub mod hostile;
pub mod objects;
pub mod programs;
pub mod wapc;
pub mod world;
