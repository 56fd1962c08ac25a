//! OpenShift's update graphs, from files or from the update service, and the best routes through them.

mod files;
mod merged;
mod reply;
mod router;
mod routes;
pub mod service;
mod target;

pub use self::files::GraphFiles;
pub use self::reply::{Reply, name_digests};
pub use self::router::Graph;
pub use self::routes::{Cost, Routes};
pub use self::target::Target;
