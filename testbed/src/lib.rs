//! Runs the built module for the demo and the tests. None of this goes into it.

pub mod cases;
pub mod demo;
pub mod examples;
pub mod files;
pub mod fixtures;
pub mod folder;
pub mod generated;
pub mod objects;
pub mod programs;
pub mod wapc;
pub mod world;
