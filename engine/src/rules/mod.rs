//! One module for each rule. Its opening comment is its reference page.

mod labels;
mod overlaps;
mod rivals;
mod rule;

pub mod address_plan;
pub mod cluster_collision;
pub mod cluster_settings;
pub mod cluster_upgradeable;
pub mod dedicated_host;
pub mod deletion_guard;
pub mod launch_options;
pub mod minimum_kubelet_version;
pub mod network_overlap;
pub mod network_settings;
pub mod network_type;
pub mod node_image;
pub mod node_rollout;
pub mod nutanix_address_clash;
pub mod pool_architecture;
pub mod pool_matches_cluster;
pub mod pool_settings;
pub mod pool_shrink;
pub mod pool_version_skew;
pub mod release_supported;
pub mod removed_flag;
pub mod service_publishing;
pub mod shared_identity;
pub mod stranded_pool;
pub mod upgrade_path;
pub mod upgrade_risk;
pub mod version_gate;

pub use rule::{AnyCheck, Check, Rule};
