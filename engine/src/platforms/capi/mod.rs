//! Cluster API itself, in v1beta1 and v1beta2.

mod bootstrap;
mod bootstrap_settings;
mod cluster;
mod control_planes;
pub mod effects;
mod generated;
mod machine_templates;
mod picked_fields;
pub mod policies;
mod preflight;
mod provider_kinds;
mod providers;
mod reference;
mod shared_view;
pub mod upgrades;
mod worker_change;
mod workers;

pub use bootstrap::*;
pub use bootstrap_settings::*;
pub use cluster::*;
pub use control_planes::*;
pub use generated::*;
pub use machine_templates::*;
pub use preflight::*;
pub use provider_kinds::*;
pub use providers::*;
pub use reference::*;
pub use worker_change::*;
pub use workers::*;
