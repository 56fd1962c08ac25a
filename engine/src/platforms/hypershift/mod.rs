//! HyperShift: HostedClusters and their NodePools.

mod annotations;
pub mod claims;
mod cluster_spec;
mod cluster_status;
pub mod effects;
mod hosted_cluster;
mod images;
mod networks;
mod node_pool;
pub mod policies;
mod pool_spec;
mod rollout;
mod services;
mod supported_versions;
mod upgrades;

pub use annotations::*;
pub use cluster_spec::*;
pub use cluster_status::*;
pub use hosted_cluster::*;
pub use networks::*;
pub use node_pool::*;
pub use pool_spec::*;
pub use rollout::*;
pub use services::*;
pub use supported_versions::*;
pub use upgrades::HyperShift;
