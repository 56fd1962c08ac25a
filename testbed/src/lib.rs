//! Runs the built module for the tests, the demo and the benchmark. None of this goes into it.

pub mod bench;
pub mod cases;
pub mod cluster;
pub mod demo;
pub mod examples;
pub mod files;
pub mod generated;
pub mod hostile;
pub mod kubectl;
pub mod objects;
pub mod programs;
pub mod servers;
pub mod wapc;
pub mod world;
