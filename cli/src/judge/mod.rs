//! Sets each object beside its earlier version and the world after the change, and asks the engine.

mod apply;
pub mod check;
pub mod lookup;
mod nearest;
mod pairing;
pub mod world;
