//! What a change does to a running cluster.
//!
//! Apart from [`Size`] and [`Manner`], only the commands use this, so it adds nothing to the module.

mod json;
mod outcome;
mod pool;
mod size;
mod subject;

pub use json::{Defaults, Json, differences};
pub use outcome::{Action, Effect, Role};
pub use pool::{
    MachineEdit, Manner, PoolChange, PoolProvider, Providers, UNTIL_MACHINES_ARE_DELETED, UNTIL_PAUSE_ENDS,
};
pub use size::Size;
pub use subject::{BOTH_SIDES, Fate, Fleet, Link, Side, Subject};
