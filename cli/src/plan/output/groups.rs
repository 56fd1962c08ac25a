//! Gathers the clusters that share a route, and their steps.

use std::collections::BTreeMap;

use super::{grouped, position_of_cluster, position_of_pool};
use crate::plan::outcome::{Outcome, Risk, State, Step, StepEffect, StepVersion};

/// What the clusters of one group have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shared<'a> {
    pub state: State,
    pub kind: &'static str,
    pub route: Vec<(&'a StepVersion, &'a [Risk])>,
    pub blockers: &'a [String],
    pub warnings: &'a [String],
    /// In an inventory: where the cluster is, and then its pools.
    pub positions: Vec<String>,
}

pub struct Group<'a> {
    pub shared: Shared<'a>,
    pub clusters: Vec<&'a Outcome>,
}

/// The steps of a group that have the same effect, and come after the same number of hops.
pub type Stage<'a> = Vec<(&'a Outcome, &'a Step)>;

/// The groups are sorted by state, and then with the largest first.
pub fn groups(clusters: &[Outcome], is_inventory: bool) -> Vec<Group<'_>> {
    let keyed = clusters.iter().map(|cluster| {
        let hops = cluster.steps.iter().filter(|step| step.effect == StepEffect::Hop);
        let shared = Shared {
            state: cluster.state,
            kind: cluster.kind,
            route: hops.map(|hop| (&hop.to, &hop.risks[..])).collect(),
            blockers: &cluster.remarks.blockers,
            warnings: &cluster.remarks.warnings,
            positions: if is_inventory { positions(cluster) } else { Vec::new() },
        };
        (shared, cluster)
    });
    let mut groups: Vec<_> =
        grouped(keyed).into_iter().map(|(shared, clusters)| Group { shared, clusters }).collect();
    groups.sort_by_key(|group| (group.shared.state, std::cmp::Reverse(group.clusters.len())));
    groups
}

fn positions(cluster: &Outcome) -> Vec<String> {
    let mut pools: Vec<_> =
        cluster.pools.iter().map(|it| (it.minors_behind, position_of_pool(it, cluster))).collect();
    pools.sort();
    pools.dedup();
    [position_of_cluster(cluster)].into_iter().chain(pools.into_iter().map(|(_, text)| text)).collect()
}

impl<'a> Group<'a> {
    pub fn stages(&self) -> Vec<Stage<'a>> {
        let mut stages = BTreeMap::<_, Stage>::new();
        for &cluster in &self.clusters {
            let mut hops = 0;
            for step in &cluster.steps {
                hops += usize::from(step.effect == StepEffect::Hop);
                stages.entry((hops, step.effect)).or_default().push((cluster, step));
            }
        }
        stages.into_values().collect()
    }
}
