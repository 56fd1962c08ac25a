//! The best route from each release of a graph to one target.

use std::cmp::Reverse;
use std::sync::Arc;

use cluster_lifecycle_engine::model::upgrade::{Channel, EUS, GROUPS, Hop, Release, STABLE};
use foldhash::{HashMap, HashSet};

use super::merged::{MergedGraph, MergedNode};
use super::target::Target;

/// What a route costs. The lowest is the best, and each field counts only where those before it are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost<'a> {
    pub risky_steps: usize,
    steps: usize,
    has_no_way_on: bool,
    end: Reverse<&'a Release>,
    next: Reverse<&'a Release>,
}

impl<'a> Cost<'a> {
    /// Where the route's first step goes.
    pub fn next(&self) -> &'a Release {
        self.next.0
    }
}

pub struct Routes<'a> {
    graph: Arc<MergedGraph<'a>>,
    target: Target,
    /// The best route from each release that a route may pass through.
    best: HashMap<&'a Release, Cost<'a>>,
    /// The releases that have a way to the next minor, directly or through later patches.
    leading_on: HashSet<&'a Release>,
}

impl<'a> Routes<'a> {
    /// With a `group`, routes keep to the releases that are in one of its channels.
    pub fn new(graph: Arc<MergedGraph<'a>>, target: Target, group: Option<&str>) -> Self {
        let may_enter = |release: &Release| is_open_to(group, release, &graph.nodes[release]);
        let mut routes =
            Self { graph: graph.clone(), target, best: HashMap::default(), leading_on: HashSet::default() };
        // Every step goes up, so the routes from a release need only those from later ones.
        for (&release, node) in graph.nodes.iter().rev() {
            let leads_on = |to: &&Release| {
                is_step(release, to)
                    && (to.version.minor > release.version.minor || routes.leading_on.contains(to))
                    && may_enter(to)
            };
            let has_way_on =
                node.updates.keys().rev().any(leads_on) || is_in_later_channel(release, node, group);
            routes.leading_on.extend(has_way_on.then_some(release));
            if !may_enter(release) {
                continue;
            }
            let (end, next) = (Reverse(release), Reverse(release));
            let arrived = Cost { risky_steps: 0, steps: 0, has_no_way_on: !has_way_on, end, next };
            let best = if target.is_end(release) { Some(arrived) } else { routes.options(release).min() };
            routes.best.extend(best.map(|cost| (release, cost)));
        }
        routes
    }

    /// Whether this release has no way to the next minor, although another of its minor has one.
    pub fn is_dead_end(&self, release: &Release) -> bool {
        self.graph.nodes.contains_key(release)
            && !self.leading_on.contains(release)
            && self.leading_on.iter().any(|other| other.version.minor == release.version.minor)
    }

    /// The first step of one of the [`options`](Self::options).
    pub fn first_hop(&self, from: &Release, option: Cost) -> Hop {
        self.graph.hop(from, option.next())
    }

    /// The best route by each first step.
    pub fn options(&self, from: &Release) -> impl Iterator<Item = Cost<'a>> {
        let updates = self.graph.nodes.get(from).into_iter().flat_map(|node| &node.updates);
        updates.filter(move |(to, _)| is_step(from, to)).filter_map(|(&to, risks)| {
            let rest = *self.best.get(to)?;
            let risky_steps = rest.risky_steps + usize::from(!risks.is_empty());
            Some(Cost { risky_steps, steps: rest.steps + 1, next: Reverse(to), ..rest })
        })
    }

    /// Every step of one of the [`options`](Self::options).
    pub fn hops(&self, from: &Release, option: Cost<'a>) -> Vec<Hop> {
        let (mut hops, mut at) = (vec![self.first_hop(from, option)], option.next());
        while let Some(cost) = self.best.get(at).filter(|cost| cost.steps > 0) {
            hops.push(self.graph.hop(at, cost.next()));
            at = cost.next();
        }
        hops
    }

    /// Whether the graph has this release, and every minor from there to the target.
    pub fn covers(&self, from: &Release, group: &str) -> Result<(), String> {
        let minors: HashSet<_> =
            self.graph.nodes.keys().filter(|it| it.is_final).map(|it| it.version.minor).collect();
        let lacking =
            self.target.minors_from(from.version.minor.next()).find(|minor| !minors.contains(minor));
        if let Some(minor) = lacking {
            let channel = Channel::leading_to(minor, group);
            return Err(format!(
                "no graph has a release of {minor}; pass the graph of {channel}, once it has one"
            ));
        }
        if !self.graph.nodes.contains_key(from) {
            return Err(format!("no graph has {from}; pass a current graph of a channel that does"));
        }
        Ok(())
    }

    /// Why there is no route, and what to do.
    pub fn why_none(&self, from: &Release, group: &str) -> String {
        let Self { graph, target, .. } = self;
        let why = self.covers(from, group).err().unwrap_or_else(|| {
            if !graph.nodes.keys().any(|release| target.is_end(release)) {
                return format!(
                    "no graph has {target}; choose a version that one has, or pass a newer graph"
                );
            }
            let mut reached = HashSet::from_iter([from]);
            for (&release, node) in graph.nodes.range::<&Release, _>(from..) {
                if reached.contains(release) {
                    let is_open =
                        |to: &&Release| to.is_final && is_step(release, to) && !target.is_passed_by(to);
                    reached.extend(node.updates.keys().copied().filter(is_open));
                }
            }
            let remedy = "wait for a release that has one, and plan again with a newer graph";
            match reached.into_iter().max().filter(|furthest| *furthest != from) {
                Some(last) if last.version.minor == target.minor => {
                    format!(
                        "no update leads to it; choose another version of {}, such as {last}",
                        target.minor
                    )
                }
                Some(last) => format!("the updates end at {last}, with no way on; {remedy}"),
                None => format!("the graph has no way on from {from}; {remedy}"),
            }
        });
        format!("no route to {target}: {why}")
    }
}

/// The policy lets a control plane go neither back nor past a minor, whatever a graph offers.
fn is_step(from: &Release, to: &Release) -> bool {
    from < to && to.version.minor <= from.version.minor.next()
}

/// Whether a cluster of this channel group may go to a release.
pub(super) fn is_open_to(group: Option<&str>, release: &Release, node: &MergedNode) -> bool {
    release.is_final && (node.channels.is_empty() || node.channels.iter().any(|it| is_of_group(it, group)))
}

/// With no group, any channel will do. A cluster on EUS passes through stable's odd minors.
fn is_of_group(channel: &Channel, group: Option<&str>) -> bool {
    group.is_none_or(|group| channel.group == group || group == EUS && channel.group == STABLE)
}

/// A release joins a later minor's channel once it has a way there, so this needs no graph of that channel.
fn is_in_later_channel(release: &Release, node: &MergedNode, group: Option<&str>) -> bool {
    let most_cautious = || GROUPS.into_iter().find(|group| node.channels.iter().any(|it| it.group == *group));
    let group = group.or_else(most_cautious);
    node.channels.iter().any(|channel| channel.minor > release.version.minor && is_of_group(channel, group))
}
