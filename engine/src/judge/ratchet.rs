//! Keeps a fault that the stored object already has from holding up an update.

use rustc_hash::FxHashSet;

use crate::model::{Context, FaultKey, Finding, Report};
use crate::rules::AnyCheck;

/// Runs a check, and on an update drops what it also finds in the old object.
pub(super) fn run(check: &dyn AnyCheck, context: &Context, report: &mut Report) {
    let first = report.findings.len();
    if let Err(why) = check.run(context, report) {
        report.unverified(why);
    }
    if report.findings.len() == first || !check.is_of_state() {
        return;
    }
    let Some(old) = context.of_old_object() else { return };
    let mut stored = Report::default();
    // A part of the old object that cannot be read excuses nothing, so the error is ignored.
    let _ = check.run(&old, &mut stored);
    let stored: FxHashSet<_> = stored.findings.iter().flat_map(keys).collect();
    let found = report.findings.split_off(first);
    report.findings.extend(found.into_iter().filter_map(|finding| without(&stored, finding)));
}

/// Whether each of the finding's items is a fault by itself, to be compared with the old object's one by one.
fn gathers_faults(finding: &Finding) -> bool {
    finding.items.first().is_some_and(|item| item.key.is_some())
}

fn keys(finding: &Finding) -> impl Iterator<Item = FaultKey> {
    let own = (!gathers_faults(finding)).then(|| finding.key());
    finding.items.iter().filter_map(|item| item.key).chain(own)
}

fn without(stored: &FxHashSet<FaultKey>, mut finding: Finding) -> Option<Finding> {
    if !gathers_faults(&finding) {
        return (!stored.contains(&finding.key())).then_some(finding);
    }
    finding.items.retain(|item| item.key.is_none_or(|key| !stored.contains(&key)));
    (!finding.items.is_empty()).then_some(finding)
}
