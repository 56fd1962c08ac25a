//! ROSA with hosted control planes, through Cluster API Provider AWS.

mod control_plane;
mod machine_pool;

pub use control_plane::*;
pub use machine_pool::*;
