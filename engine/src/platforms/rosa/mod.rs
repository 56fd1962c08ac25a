//! ROSA with hosted control planes, through Cluster API Provider AWS.

mod channels;
mod control_plane;
pub mod effects;
mod gates;
mod machine_pool;
mod networks;
pub mod policies;
mod upgrades;

pub use control_plane::*;
pub use gates::*;
pub use machine_pool::*;
pub use networks::*;
pub use upgrades::Rosa;
