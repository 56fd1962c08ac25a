//! Gathers what a change means for one group of nodes, and turns that into effects.

use serde_json::Value;

use super::outcome::{Action, Effect};
use super::size::Size;

pub const UNTIL_PAUSE_ENDS: &str = "until the pause ends";
pub const UNTIL_MACHINES_ARE_DELETED: &str = "until someone deletes each machine";

/// How a pool brings its nodes up to date.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Manner {
    #[default]
    Replace,
    /// Each node is drained and rebooted where it stands.
    InPlace,
    /// A machine is replaced only when someone deletes it.
    OnDelete,
}

#[derive(Default)]
pub struct PoolChange {
    /// The size before the change and after it, where that is known.
    pub sizes: [Option<Size>; 2],
    /// The field whose removal changes the size. Only the API server knows whether an apply removes it.
    pub dropped_field: Option<&'static str>,
    pub in_place: bool,
    pub roll_waits: Option<&'static str>,
    pub scaling_waits: Option<&'static str>,
    certain_causes: Vec<String>,
    possible_causes: Vec<String>,
}

impl PoolChange {
    pub fn of_sizes(sizes: [Option<Size>; 2]) -> Self {
        Self { sizes, ..Self::default() }
    }

    /// The cause completes the words "because of".
    pub fn rolls(&mut self, cause: impl Into<String>) {
        self.add_cause(true, cause);
    }

    pub fn may_roll(&mut self, cause: impl Into<String>) {
        self.add_cause(false, cause);
    }

    pub fn add_cause(&mut self, is_certain: bool, cause: impl Into<String>) {
        let causes = if is_certain { &mut self.certain_causes } else { &mut self.possible_causes };
        let cause = cause.into();
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }

    /// Makes each cause so far one that only may roll the pool.
    pub fn doubt_causes(&mut self) {
        self.possible_causes.append(&mut self.certain_causes);
    }

    pub fn has_cause(&self) -> bool {
        !self.certain_causes.is_empty() || !self.possible_causes.is_empty()
    }

    /// Notes whether something holds a roll back, before the change and after it.
    pub fn hold_roll(&mut self, is_held: [bool; 2], waits: &'static str, what: &str) {
        match is_held {
            [_, true] => self.roll_waits = self.roll_waits.or(Some(waits)),
            [true, false] => self.may_roll(format!("the end of {what}, which releases any earlier change")),
            [false, false] => {}
        }
    }

    /// Notes a pause that holds back scaling too.
    pub fn pause(&mut self, is_paused: [bool; 2]) {
        self.hold_roll(is_paused, UNTIL_PAUSE_ENDS, "the pause");
        if let [_, true] = is_paused {
            self.scaling_waits = Some(UNTIL_PAUSE_ENDS);
        }
    }

    /// `about` names the pool. A roll that surely starts now also stands for a change of size.
    pub fn effects(self, about: Effect) -> Vec<Effect> {
        let [before, after] = self.sizes;
        let resized_from = before.filter(|before| after.is_some_and(|after| after != *before));
        let about = Effect { nodes: after, ..about };
        let may = self.certain_causes.is_empty();
        let has_nodes = self.sizes.iter().flatten().all(|size| !size.is_empty());
        let roll = (has_nodes && self.has_cause()).then(|| Effect {
            action: Action::Roll,
            reasons: if may { self.possible_causes } else { self.certain_causes },
            may,
            in_place: self.in_place,
            waits: self.roll_waits,
            ..about.clone()
        });
        match roll {
            Some(roll) if !roll.may && roll.waits == self.scaling_waits => {
                vec![Effect { nodes_before: resized_from, ..roll }]
            }
            roll => {
                let scale = resized_from.zip(after).map(|(before, after)| Effect {
                    action: Action::Scale,
                    nodes_before: Some(before),
                    reasons: self
                        .dropped_field
                        .iter()
                        .map(|field| format!("the removal of {field}"))
                        .collect(),
                    may: self.dropped_field.is_some()
                        || before.least <= after.most && after.least <= before.most,
                    waits: self.scaling_waits,
                    ..about
                });
                roll.into_iter().chain(scale).collect()
            }
        }
    }
}

/// What the providers of Cluster API add to its own behaviour.
pub struct Providers {
    pub pools: &'static [PoolProvider],
    /// The kinds of control plane whose deletion deletes the cluster's pools.
    pub control_planes_that_delete_pools: &'static [&'static str],
}

/// A kind that runs a pool of machines for Cluster API, and decides when to replace them.
pub struct PoolProvider {
    pub kind: &'static str,
    /// The sizes that this spec allows, if it has bounds.
    pub range: fn(spec: &Value) -> Option<Size>,
    /// The specs are those before the change and after it. They are null if the files lack the object.
    pub add_causes: fn(specs: [&Value; 2], &MachineEdit, &mut PoolChange),
}

/// What changes about a pool's machines outside the provider's own object.
#[derive(Default)]
pub struct MachineEdit<'a> {
    /// The Kubernetes versions before and after, if they differ, and the words that name their field.
    pub version: Option<([&'a str; 2], &'static str)>,
    /// The cause to give if the bootstrap data now comes from a Secret of another name.
    pub other_bootstrap: Option<String>,
    /// The cause to give if the bootstrap data changes under the same name.
    pub edited_bootstrap: Option<String>,
}
