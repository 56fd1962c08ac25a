//! Cluster API Provider AWS, apart from ROSA. EKS is a row of `capi::CONTROL_PLANE_PROVIDERS`.

pub mod effects;
mod machines;
pub mod policies;

pub use machines::*;
