//! Runs the built command, as a user would.

mod dumps;
mod files;
mod gaps;
mod history;
mod kustomize;
mod live;
mod namesakes;
mod output;
mod parity;
mod project;
mod recipes;
mod render;
mod settings;
mod wrappers;
