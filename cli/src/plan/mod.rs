//! Works out the steps that take a fleet to a version, or what would hold it up.
//!
//! This folder knows only routes and order. How a cluster or a pool is upgraded is for its platform to
//! say, in the engine.
//!
//! `fleet` and `cluster` read where each cluster stands, and `library` picks its update graphs. `planner`
//! chooses a route, and `walk` takes the cluster along it, while `replay` puts each step to the engine.
//! `output` writes the `outcome`.

mod cluster;
mod cluster_api;
mod fetch;
mod fleet;
mod leg;
mod library;
mod outcome;
mod output;
mod planner;
mod replay;
mod survey;
mod verdicts;
pub mod waivers;
mod walk;

pub use self::fetch::fetch;
pub use self::fleet::Fleet;
pub use self::library::GraphLibrary;
pub use self::outcome::State;
pub use self::output::{Format, Report};
pub use self::planner::Planner;
pub use self::survey::outcomes;
