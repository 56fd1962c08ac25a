//! The GitHub action and the pre-commit hook, run on repositories and releases in a temporary folder.
#![cfg(unix)]

mod action;
mod fixtures;
mod hook;
mod runner;
