//! What a platform tells the planner about upgrading its clusters and pools.
//!
//! The planner knows only routes and order. For everything else it asks a [`Platform`]: where an object
//! stands, which fields a step edits, and what the controller reports afterwards. The module never calls
//! any of this, so none of it is linked there.

mod architecture;
mod channel;
mod edit;
mod hop;
mod platform;
mod release;
mod remark;

pub use architecture::Architecture;
pub use channel::{Channel, EUS, GROUPS, STABLE};
pub use edit::{Edit, FieldPath, edited};
pub use hop::Hop;
pub use platform::{ClusterFacts, Payload, Platform, Position, Proposal, ReleaseImages, Subscription};
pub use release::Release;
pub use remark::{Condition, Conditions, Remark, Severity, view_of};
