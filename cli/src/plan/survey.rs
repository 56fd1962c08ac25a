//! The outcome for each cluster of a fleet.

use std::collections::HashSet;

use cluster_lifecycle_engine::model::Resource;
use cluster_lifecycle_engine::platforms::hypershift::NodePool;
use cluster_lifecycle_engine::platforms::rosa::RosaMachinePool;
use rayon::prelude::*;

use super::cluster::{Cluster, Platform};
use super::cluster_api;
use super::fleet::Identity;
use super::outcome::Outcome;
use super::planner::Planner;
use crate::judge::world::Entry;
use crate::report::counted;

/// By namespace and name, and what they leave out.
pub fn outcomes(planner: &Planner) -> (Vec<Outcome>, Vec<String>) {
    let Planner { fleet, atlas, target } = planner;
    let is_going = |entry: &Entry| entry.object.metadata().is_being_deleted();
    let read =
        fleet.entries.par_iter().with_min_len(64).filter_map(|entry| Cluster::read(entry, fleet, atlas));
    let planned = read.map(|cluster| {
        let pools: Vec<_> = cluster.pools.iter().map(|pool| Identity::of(&pool.entry.object)).collect();
        (cluster.is_asked_about().then(|| planner.outcome(&cluster)), pools)
    });
    let (outcomes, pools): (Vec<_>, Vec<_>) = planned.unzip();
    let mut outcomes: Vec<_> = outcomes.into_iter().flatten().collect();

    let (listed, others): (Vec<_>, Vec<_>) =
        cluster_api::find(fleet).into_iter().partition(|it| target.is_none() || it.is_rosa());
    outcomes.par_extend(listed.par_iter().map(|found| found.outcome(fleet)));
    outcomes.sort_by(|a, b| (&a.namespace, &a.name, a.kind).cmp(&(&b.namespace, &b.name, b.kind)));

    let owned: HashSet<_> = pools.into_iter().flatten().collect();
    let is_orphan = |entry: &&Entry| {
        [NodePool::KIND, RosaMachinePool::KIND].contains(&entry.manifest.kind)
            && entry.is_in_paths
            && !is_going(entry)
            && !owned.contains(&Identity::of(&entry.object))
    };
    let going = fleet
        .entries
        .iter()
        .filter(|entry| Platform::of(entry).is_some() && entry.is_in_paths && is_going(entry));
    let mut left_out = Vec::new();
    left_out.extend(some_of(going, "cluster", "being deleted"));
    left_out.extend(some_of(
        fleet.entries.iter().filter(is_orphan),
        "pool",
        "with no cluster among the inputs",
    ));
    if !others.is_empty() {
        left_out.push(format!(
            "left out: {}, for the inventory only",
            counted(others.len(), "Cluster API cluster")
        ));
    }
    (outcomes, left_out)
}

fn some_of<'e>(mut entries: impl Iterator<Item = &'e Entry<'e>>, noun: &str, which: &str) -> Option<String> {
    let first = entries.next()?;
    let (all, name) = (counted(entries.count() + 1, noun), &first.manifest.name);
    Some(format!("left out: {all} {which}, such as {}/{name}", first.namespace))
}
