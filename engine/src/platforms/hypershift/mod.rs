//! HyperShift: HostedClusters and their NodePools.

mod annotations;
mod cluster_spec;
mod cluster_status;
mod hosted_cluster;
mod images;
mod node_pool;
mod pool_spec;
mod supported_versions;

pub use annotations::*;
pub use cluster_spec::*;
pub use cluster_status::*;
pub use hosted_cluster::*;
pub use node_pool::*;
pub use pool_spec::*;
pub use supported_versions::*;
