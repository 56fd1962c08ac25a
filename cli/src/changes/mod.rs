//! Pairs each object with its earlier version, and answers the engine's lookups from the result.

mod apply;
mod change;
mod labels;
mod left_behind;
mod lookup;
mod namespaces;
mod nearest;
mod others;
mod owners;
mod pairing;
mod pruning;
mod set;

pub use self::change::{Action, Handover, ObjectChange};
pub use self::lookup::Index;
pub use self::nearest::Locations;
pub use self::others::OtherChange;
pub use self::set::Changes;
