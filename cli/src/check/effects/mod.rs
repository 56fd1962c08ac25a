//! What a change will do to running clusters. The engine decides; this hands it the objects and words its answer.

mod entries;
mod fleet;
mod forecast;
mod wording;

pub use self::forecast::{Effects, PlacedEffect, wanted};
