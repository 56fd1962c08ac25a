//! The outcome for each cluster of a fleet.

use std::collections::HashSet;

use cluster_lifecycle_engine::platforms::upgrades::{is_pool, of_control_plane};
use rayon::prelude::*;

use super::cluster::Cluster;
use super::cluster_api;
use super::fleet::FleetObject;
use super::outcome::Outcome;
use super::planner::Planner;
use crate::console::counted;

/// The outcomes, sorted by namespace and name, and notes on what they leave out.
pub fn outcomes(planner: &Planner) -> (Vec<Outcome>, Vec<String>) {
    let Planner { fleet, graphs, target } = *planner;
    let clusters =
        fleet.objects.par_iter().with_min_len(64).filter_map(|it| Cluster::read(*it, fleet, graphs));
    let planned = clusters.map(|cluster| {
        let pools: Vec<_> = cluster.pools.iter().map(|pool| pool.object.id()).collect();
        (cluster.is_asked_about().then(|| planner.outcome(&cluster)), pools)
    });
    let (outcomes, pools): (Vec<_>, Vec<_>) = planned.unzip();
    let mut outcomes: Vec<_> = outcomes.into_iter().flatten().collect();

    let (listed, others): (Vec<_>, Vec<_>) =
        cluster_api::find(fleet).into_iter().partition(|it| target.is_none() || it.would_be_planned());
    outcomes.par_extend(listed.par_iter().map(|found| found.outcome(fleet)));
    outcomes.sort_by(|a, b| (&a.namespace, &a.name, a.kind).cmp(&(&b.namespace, &b.name, b.kind)));

    let owned: HashSet<_> = pools.into_iter().flatten().collect();
    let in_paths = || fleet.objects.iter().copied().filter(|object| object.is_in_paths());
    let going = in_paths().filter(|it| of_control_plane(it.kind()).is_some() && it.is_being_deleted());
    let orphans =
        in_paths().filter(|it| is_pool(it.kind()) && !it.is_being_deleted() && !owned.contains(&it.id()));
    let not_planned = (!others.is_empty()).then(|| {
        format!("left out: {}, for the inventory only", counted(others.len(), "Cluster API cluster"))
    });
    let notes = [
        left_out(going, "cluster", "being deleted"),
        left_out(orphans, "pool", "with no cluster among the inputs"),
        not_planned,
    ];
    (outcomes, notes.into_iter().flatten().collect())
}

fn left_out<'a>(
    mut objects: impl Iterator<Item = FleetObject<'a>>,
    noun: &str,
    which: &str,
) -> Option<String> {
    let first = objects.next()?;
    let all = counted(objects.count() + 1, noun);
    Some(format!("left out: {all} {which}, such as {}/{}", first.namespace(), first.name()))
}
