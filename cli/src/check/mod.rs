//! Judges a set of changes, and reports the findings.

mod batch;
mod deletions;
pub mod effects;
mod finding;
mod pages;
pub mod refusals;
mod report;
mod sight;
mod verdicts;
mod waivers;

pub use self::pages::{PAGES, Page};
pub use self::report::{Format, Report};
pub use self::verdicts::Judge;
