//! Runs the built command, as a user would.

mod files;
mod history;
mod output;
mod parity;
mod project;
