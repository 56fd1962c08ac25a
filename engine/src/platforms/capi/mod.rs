//! Cluster API itself, in v1beta1 and v1beta2.

mod cluster;
mod reference;
mod workers;

pub use cluster::*;
pub use reference::*;
pub use workers::*;
