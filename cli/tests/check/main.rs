//! Runs the built command, as a user would.

mod control_planes;
mod cost;
mod deletions;
mod dumps;
mod effects;
mod files;
mod gaps;
mod gate;
mod gitops;
mod history;
mod kubectl;
mod kustomize;
mod leaks;
mod live;
mod markdown;
mod namesakes;
mod output;
mod parity;
mod project;
mod recipes;
mod render;
mod schemas;
mod settings;
mod sight;
mod wrappers;
