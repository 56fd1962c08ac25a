//! Runs the built command, as a user would.

mod cost;
mod dumps;
mod files;
mod gaps;
mod gate;
mod history;
mod kubectl;
mod kustomize;
mod leaks;
mod live;
mod namesakes;
mod output;
mod parity;
mod project;
mod recipes;
mod render;
mod settings;
mod sight;
mod wrappers;
