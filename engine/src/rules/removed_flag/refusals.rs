//! Finds the arguments of one component that a minor refuses.

use super::table::{Component, flag_refused_from, gate_refused_from};
use crate::model::Finding;
use crate::platforms::capi::{Argument, Arguments};
use crate::read::{Cause, Known, Unverified};

/// Kubernetes has fewer gates than this, and one argument can hold a million commas.
const MAX_GATES: usize = 512;
/// No flag is this long.
const LONGEST_FLAG: usize = 100;

/// A flag or a feature gate that a component refuses.
pub struct Refusal {
    component: Component,
    name: String,
    is_gate: bool,
    /// The y of the first 1.y that refuses it.
    pub from: u32,
    /// The end of the path of its argument, after the field that holds them all.
    pub step: String,
}

/// Each refused flag and gate once.
pub fn refusals(component: Component, arguments: &Arguments, minor: u32) -> Known<Vec<Refusal>> {
    let (mut found, mut gates_left) = (Vec::<Refusal>::new(), MAX_GATES);
    for (index, Argument { name, value }) in arguments.get()?.iter().enumerate() {
        let Some(written) = name.text()?.filter(|name| name.len() <= LONGEST_FLAG) else { continue };
        let mut add = |name: &str, is_gate, from: Option<u32>| {
            if let Some(from) = from.filter(|_| found.iter().all(|known| known.name != name)) {
                let step = if arguments.is_list { format!("[{index}]") } else { format!(".{written}") };
                found.push(Refusal { component, name: name.to_owned(), is_gate, from, step });
            }
        };
        // The components read an underscore in a flag as a hyphen.
        let flag = written.replace('_', "-");
        if flag != "feature-gates" {
            add(&flag, false, flag_refused_from(component, &flag, minor));
            continue;
        }
        for setting in value.text()?.unwrap_or_default().split(',').map(str::trim) {
            gates_left = gates_left.checked_sub(1).ok_or_else(|| {
                Unverified::new(Cause::Other, format!("feature-gates is past the limit of {MAX_GATES} gates"))
            })?;
            let gate = setting.split_once('=').map_or(setting, |(gate, _)| gate.trim_end());
            add(gate, true, gate_refused_from(gate, minor));
            if gate != setting {
                add(setting, true, gate_refused_from(setting, minor));
            }
        }
    }
    Ok(found)
}

impl Refusal {
    pub fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| other.name == self.name)
    }

    /// `remedy_ending` follows the words "remove it".
    pub fn finding(&self, path: String, minor: u32, remedy_ending: &str) -> Finding {
        let Self { component, name, is_gate, from, .. } = self;
        let program = match component {
            Component::ApiServer => "API server",
            Component::ControllerManager => "controller manager",
            Component::Scheduler => "scheduler",
            Component::Kubelet => "kubelet",
        };
        let what = if *is_gate { "the feature gate " } else { "the flag --" };
        let problem = format!(
            "the {program} of 1.{minor} will not start with {what}{name}, which is refused from 1.{from} on"
        );
        // The kubelet shares its gates with the others, but was not run with them.
        Finding::new(path, problem, ["remove it", remedy_ending].concat())
            .warn_only_if(*is_gate && *component == Component::Kubelet)
    }
}
