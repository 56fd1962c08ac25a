//! The rule `provider-webhook`, but for templates: what the webhooks of Cluster API and its AWS provider refuse.

mod aws;
mod cluster;
mod control_plane;
mod dispatch;
mod review;
mod updates;
mod variables;
mod workers;

pub use self::dispatch::Webhooks;
