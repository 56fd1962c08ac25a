//! Gets from the update service the graphs that a fleet needs, and no others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use cluster_lifecycle_engine::model::upgrade::{Architecture, Channel, Subscription};
use rayon::prelude::*;

use super::cluster::Cluster;
use super::fleet::Fleet;
use super::goal::Goal;
use super::library::GraphLibrary;
use crate::graph::service::Service;
use crate::graph::{Reply, Target, name_digests};

const MAX_GRAPHS: usize = 200;

/// The channel and the architecture of a graph to fetch, and whether a route may do without it.
type Need = ((Channel, Architecture), bool);

pub fn fetch(
    service: &Service,
    fleet: &mut Fleet,
    goal: Option<Goal>,
    replies: &mut Vec<Reply>,
) -> Result<()> {
    let mut asked = BTreeSet::new();
    // The first graphs may tell the version of a digest, and so which others its cluster needs.
    for _ in 0..2 {
        let known = GraphLibrary::new(replies);
        let clusters = fleet.objects.par_iter().filter_map(|it| Cluster::read(*it, fleet, &known));
        let clusters = clusters.filter(|it| it.is_asked_about() && fleet.selects(it.control_plane.object));
        let mut needed = BTreeMap::new();
        for (graph, is_optional) in clusters.flat_map_iter(|it| needs(&it, goal)).collect::<BTreeSet<_>>() {
            *needed.entry(graph).or_insert(true) &= is_optional;
        }
        needed.retain(|graph, _| asked.insert(graph.clone()));
        ensure!(
            asked.len() <= MAX_GRAPHS,
            "the fleet needs {} graphs, past the limit of {MAX_GRAPHS}",
            asked.len()
        );
        if needed.is_empty() {
            break;
        }
        for ((channel, architecture), is_optional) in needed {
            replies.extend(service.fetch(&channel, architecture, is_optional)?);
        }
        name_digests(replies, &mut fleet.settings);
    }
    Ok(())
}

fn needs(cluster: &Cluster, goal: Option<Goal>) -> Vec<Need> {
    let target: Option<Target> = match goal {
        Some(Goal::OpenShift(target)) => Some(target),
        Some(Goal::Kubernetes { .. }) => return Vec::new(),
        Some(Goal::LatestPatch) | None => None,
    };
    let Subscription { payload, architectures, channel, .. } = &cluster.subscription;
    let group = cluster.subscription.group_or_stable();
    let mut channels = Vec::new();
    match cluster.control_plane.position.settled() {
        Ok(start) if matches!(goal, Some(Goal::LatestPatch)) => {
            let running = cluster.pools.iter().filter_map(|pool| pool.position.running()).chain([start]);
            channels.extend(running.map(|it| (Channel::leading_to(it.version.minor, group), it != start)));
        }
        Ok(start) => {
            let (own, target) = (start.version.minor, target.unwrap_or(start.version.minor.next().into()));
            let has_unknown_pool = cluster.pools.iter().any(|pool| pool.position.running().is_none());
            if !target.is_reached_by(start) {
                // The next minor's channel has most of this one's releases too.
                let need = |minor| (Channel::leading_to(minor, group), minor == own && own < target.minor);
                channels.extend(target.minors_from(own).map(need));
            } else if has_unknown_pool && payload.digest.is_some() {
                channels.push((Channel::leading_to(own, group), false));
            }
        }
        Err(_) if payload.digest.is_some() => {
            channels.extend(channel.clone().map(|channel| (channel, target.is_some())));
            channels.extend(target.map(|target| (Channel::leading_to(target.minor, group), false)));
        }
        Err(_) => {}
    }
    // The service is asked for a guess at the architecture too, which it may not have.
    let of_each = |(channel, is_optional): (Channel, bool)| {
        let is_guess = |architecture: &Architecture| Some(architecture) != architectures.last();
        architectures.iter().map(move |it| ((channel.clone(), *it), is_optional || is_guess(it)))
    };
    channels.into_iter().flat_map(of_each).collect()
}
