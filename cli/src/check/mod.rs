//! Judges a set of changes, and reports the findings.

mod batch;
mod deletions;
mod finding;
mod pages;
mod report;
mod sight;
mod verdicts;
mod waivers;

pub use self::pages::{PAGES, Page};
pub use self::report::{Format, Report};
pub use self::verdicts::Judge;
