//! Cluster API Provider Nutanix, and the topology variables of its runtime extensions.

mod cluster;
mod images;
pub mod policies;
mod variables;

pub use cluster::*;
pub use images::*;
pub use variables::*;
