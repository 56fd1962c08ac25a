//! The outcome for each cluster of a fleet.

use std::collections::{BTreeMap, HashSet};

use cluster_lifecycle_engine::platforms::upgrades::{is_pool, of_control_plane};
use rayon::prelude::*;

use super::cluster::Cluster;
use super::cluster_api;
use super::fleet::FleetObject;
use super::goal::Goal;
use super::kubernetes_walk::Course;
use super::outcome::Outcome;
use super::planner::Planner;
use crate::console::counted;

/// The outcomes, sorted by namespace and name, and notes on what they leave out.
pub fn outcomes(planner: &Planner) -> (Vec<Outcome>, Vec<String>) {
    let Planner { fleet, graphs, goal, avoided, releases } = *planner;
    let plans_openshift = match goal {
        Some(Goal::Kubernetes { .. }) => false,
        Some(Goal::LatestPatch) => !graphs.is_empty() || releases.is_none(),
        Some(Goal::OpenShift(_)) | None => true,
    };
    let course = goal.zip(releases).filter(|(goal, _)| !matches!(goal, Goal::OpenShift(_)));
    let course = course.map(|(goal, releases)| Course { goal, releases, avoided });

    let clusters =
        fleet.objects.par_iter().with_min_len(64).filter_map(|it| Cluster::read(*it, fleet, graphs));
    let planned = clusters.map(|cluster| {
        let pools: Vec<_> = cluster.pools.iter().map(|pool| pool.object.id()).collect();
        let fate = cluster.is_asked_about().then(|| match fleet.selects(cluster.control_plane.object) {
            false => Err(Omission::NotSelected),
            true if !plans_openshift => Err(Omission::OpenShift),
            true => Ok(planner.outcome(&cluster)),
        });
        (fate, pools)
    });
    let (mut fates, pools): (Vec<_>, Vec<_>) = planned.unzip();
    fates.par_extend(cluster_api::find(fleet).par_iter().map(|found| {
        Some(match found.would_be_planned() {
            _ if !found.is_selected(fleet) => Err(Omission::NotSelected),
            true if !plans_openshift => Err(Omission::OpenShift),
            false if goal.is_some() && course.is_none() => Err(Omission::ClusterApi),
            _ => Ok(found.outcome(fleet, course)),
        })
    }));
    let (mut outcomes, mut omitted) = (Vec::new(), BTreeMap::<Omission, usize>::new());
    for fate in fates.into_iter().flatten() {
        match fate {
            Ok(outcome) => outcomes.push(outcome),
            Err(omission) => *omitted.entry(omission).or_default() += 1,
        }
    }
    outcomes.sort_by(|a, b| (&a.namespace, &a.name, a.kind).cmp(&(&b.namespace, &b.name, b.kind)));

    let owned: HashSet<_> = pools.into_iter().flatten().collect();
    let in_paths = || fleet.objects.iter().copied().filter(|object| object.is_in_paths());
    let going = in_paths().filter(|it| of_control_plane(it.kind()).is_some() && it.is_being_deleted());
    let orphans =
        in_paths().filter(|it| is_pool(it.kind()) && !it.is_being_deleted() && !owned.contains(&it.id()));
    let notes = [
        left_out(going, "cluster", "being deleted"),
        left_out(orphans, "pool", "with no cluster among the inputs"),
    ];
    let omitted = omitted.into_iter().map(|(omission, count)| omission.note(count));
    (outcomes, notes.into_iter().flatten().chain(omitted).collect())
}

/// Why a cluster of the paths has no outcome.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Omission {
    NotSelected,
    OpenShift,
    ClusterApi,
}

impl Omission {
    fn note(self, count: usize) -> String {
        let (noun, why) = match self {
            Self::NotSelected => ("cluster", " that --selector does not match"),
            Self::OpenShift => {
                ("OpenShift cluster", ", for which a plan needs graphs and an OpenShift version")
            }
            Self::ClusterApi => {
                ("Cluster API cluster", ", for which a plan needs --releases and a Kubernetes version")
            }
        };
        format!("left out: {}{why}", counted(count, noun))
    }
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
