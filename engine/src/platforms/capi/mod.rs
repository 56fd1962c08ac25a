//! Cluster API itself, in v1beta1 and v1beta2.

mod cluster;
mod control_planes;
pub mod effects;
mod generated;
mod kubeadm;
pub mod policies;
mod preflight;
mod providers;
mod reference;
pub mod upgrades;
mod workers;

pub use cluster::*;
pub use control_planes::*;
pub use generated::*;
pub use kubeadm::*;
pub use preflight::*;
pub use providers::*;
pub use reference::*;
pub use workers::*;
