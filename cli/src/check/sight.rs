//! Denies a change that takes an object out of the checker's sight.

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model;

use super::finding::Finding;
use crate::changes::{Action, ObjectChange};

pub const OUT_OF_SIGHT: &str = "out-of-sight";

pub fn finding<'a>(change: &ObjectChange<'a>) -> Option<Finding<'a>> {
    let Action::OutOfSight(hidden_by) = &change.action else { return None };
    let finding = model::Finding::new(
        "metadata.name",
        format!("this was checked in the base, and can no longer be: {}", hidden_by.cause),
        "to stop checking it on purpose, pass --exclude for its old path",
    );
    let decision = Decision::new(OUT_OF_SIGHT, true, Outcome::Finding(finding));
    let (file, line) = (hidden_by.file.clone(), hidden_by.line);
    Some(Finding { file, line, quote: None, ..Finding::new(change, decision) })
}
