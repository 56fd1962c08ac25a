//! The policy's own engine, with lookups answered from files.

#![forbid(unsafe_code)]

mod base;
mod check;
mod collection;
pub mod command;
mod crd_defaults;
mod lines;
mod manifest;
mod report;
mod settings;
mod source;
mod walk;
mod yaml;
