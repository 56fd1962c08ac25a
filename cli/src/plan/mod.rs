//! `cluster-lifecycle-plan`: the steps that take a fleet to a version, or what would hold it up.
//!
//! `fleet` and `cluster` read where each cluster stands, `atlas` and `routes` find its way through the
//! graphs, and `walk` takes it there, with each step put to the engine by `replay`. `output` writes
//! the `outcome`.

mod atlas;
mod cluster;
mod cluster_api;
pub mod command;
mod edits;
mod fetch;
mod fleet;
mod hop;
mod images;
mod outcome;
mod output;
mod planner;
mod replay;
mod routes;
mod status;
mod survey;
mod target;
mod walk;
