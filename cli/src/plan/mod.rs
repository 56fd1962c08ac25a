//! Works out the steps that take a fleet to a version, or what would hold it up.
//!
//! This folder knows only routes and order. How a cluster or a pool is upgraded is for its platform to
//! say, in the engine.
//!
//! `fleet` and `cluster` read where each cluster stands, and `library` picks its update graphs. `planner`
//! chooses a route, and `walk` takes the cluster along it, while `replay` puts each step to the engine.
//! For Cluster API, `kubernetes_walk` does both from the `releases` on offer. `output` writes the `outcome`.

mod cluster;
mod cluster_api;
mod fetch;
mod fleet;
mod goal;
mod kubernetes_walk;
mod leg;
mod library;
mod node_images;
mod outcome;
mod output;
mod planner;
mod releases;
mod replay;
mod selector;
mod survey;
mod verdicts;
pub mod waivers;
mod walk;

pub use self::fetch::fetch;
pub use self::fleet::{Fleet, ObjectId};
pub use self::goal::{Avoided, Goal};
pub use self::library::GraphLibrary;
pub use self::outcome::{Outcome, State, Step, StepEffect};
pub use self::output::{Format, Report, code, full_name, grouped, labelled, link, write_wrapped};
pub use self::planner::Planner;
pub use self::releases::Releases;
pub use self::selector::Selector;
pub use self::survey::outcomes;
