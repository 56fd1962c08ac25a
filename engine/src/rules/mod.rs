//! One module for each rule. Its opening comment is its reference page.

mod rule;

pub mod cluster_upgradeable;
pub mod dedicated_host;
pub mod minimum_kubelet_version;
pub mod network_overlap;
pub mod network_type;
pub mod nutanix_address_clash;
pub mod pool_architecture;
pub mod pool_matches_cluster;
pub mod pool_version_skew;
pub mod release_supported;
pub mod stranded_pool;
pub mod upgrade_path;
pub mod version_gate;

pub use rule::{AnyCheck, Check, Rule};
