//! What one of these rules has to say about one object.

use cluster_lifecycle_engine::model::{Finding, Report};
use cluster_lifecycle_engine::read::{Cause, Unverified};
use cluster_lifecycle_engine::rules::Rule;

use super::openapi::{Certainty, Fault};
use crate::manifest::Document;

pub struct Refusal<'a> {
    pub rule: &'static Rule,
    pub document: &'a Document,
    pub namespace: &'a str,
    pub report: Report,
}

/// Says that a field was not checked.
pub fn unverified(path: &str, why: &str) -> Unverified {
    let reason = if path.is_empty() { why.to_owned() } else { format!("{path}: {why}") };
    Unverified::new(Cause::Unreadable(path.to_owned()), reason)
}

/// Adds a schema's faults to a report. In what may be only a part of an object, an absent field only warns.
pub fn report_faults(faults: Vec<Fault>, may_be_partial: bool, report: &mut Report) {
    for Fault { path, problem, remedy, certainty } in faults {
        let path = if path.is_empty() { "spec".to_owned() } else { path };
        match certainty {
            Certainty::Unknown => report.unverified(unverified(&path, &problem)),
            _ => report.finding(
                Finding::new(path, problem, remedy)
                    .warn_only_if(may_be_partial && certainty == Certainty::IfComplete),
            ),
        }
    }
}
