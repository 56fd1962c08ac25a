//! Real servers on loopback, and the test of the installed policy that runs against them.

pub mod cluster;
mod crds;
pub mod kubectl;
pub mod servers;
