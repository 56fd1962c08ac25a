//! Pairs each object with its earlier version, and answers the engine's lookups from the result.

mod apply;
mod change;
mod labels;
mod lookup;
mod namespaces;
mod nearest;
mod pairing;
mod set;

pub use self::change::{Action, ObjectChange};
pub use self::lookup::Index;
pub use self::set::Changes;
