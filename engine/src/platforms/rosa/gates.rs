//! The minors that ROSA enters only with an acknowledgement.

use std::iter::successors;

use crate::model::Minor;
use crate::model::settings::GatedMinors;

pub const GATE_PATH: &str = "spec.versionGate";
pub const ACKNOWLEDGE: &str = "Acknowledge";
pub const ALWAYS_ACKNOWLEDGE: &str = "AlwaysAcknowledge";
pub const WAIT_FOR_ACKNOWLEDGE: &str = "WaitForAcknowledge";

const BUILT_IN: [(Minor, &str); 3] = [
    (Minor::v4(16), "APIs removed in Kubernetes 1.29"),
    (Minor::v4(19), "APIs removed in Kubernetes 1.32"),
    (Minor::v4(20), "the removal of admissionregistration.k8s.io/v1beta1"),
];
pub const BUILT_IN_COMPLETE_TO: Minor = Minor::v4(22);
/// Under `"*"`, a version such as 4.4000000000 would enter too many minors to name.
const MAX_GATES_NAMED: usize = 20;

/// The gated minors that an upgrade enters. Each is named, with what it removes where that is known.
pub fn gates_entered(gated: &GatedMinors, from: Minor, to: Minor) -> Vec<String> {
    let mut minors = match gated {
        GatedMinors::BuiltIn => BUILT_IN.map(|(minor, _)| minor).to_vec(),
        GatedMinors::Listed(listed) => listed.clone(),
        GatedMinors::Every => {
            successors(Some(from.next()), |minor| Some(minor.next())).take(MAX_GATES_NAMED).collect()
        }
    };
    minors.retain(|minor| from < *minor && *minor <= to);
    let describe = |minor: Minor| match BUILT_IN.iter().find(|(gate, _)| *gate == minor) {
        Some((_, reason)) => format!("{minor} ({reason})"),
        None => minor.written_like(to).to_string(),
    };
    minors.into_iter().map(describe).collect()
}
