//! The best route from each release of a graph to one target.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::hop::Hop;
use super::target::Target;
use crate::graph::channel::{EUS, STABLE};
use crate::graph::{Channel, Graph, Release};

/// The lowest is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost<'a> {
    pub risky_steps: usize,
    steps: usize,
    end: Reverse<&'a Release>,
    next: Reverse<&'a Release>,
}

impl<'a> Cost<'a> {
    pub fn next(&self) -> &'a Release {
        self.next.0
    }
}

pub struct Routes<'a> {
    pub graph: Arc<Graph<'a>>,
    target: Target,
    /// Only for the releases that a route may pass through.
    best: HashMap<&'a Release, Cost<'a>>,
}

impl<'a> Routes<'a> {
    /// With a `group`, routes keep to the releases that are in one of its channels.
    pub fn new(graph: Arc<Graph<'a>>, target: Target, group: Option<&str>) -> Self {
        let is_of_group = |channel: &&Channel| match group {
            Some(EUS) => channel.group == EUS || channel.group == STABLE,
            _ => group.is_none_or(|group| channel.group == group),
        };
        let mut routes = Self { graph: graph.clone(), target, best: HashMap::new() };
        // Every step goes up, so the routes from a release need only those from later ones.
        for (&release, node) in graph.nodes.iter().rev() {
            if !release.is_final || !node.channels.is_empty() && !node.channels.iter().any(is_of_group) {
                continue;
            }
            let arrived = Cost { risky_steps: 0, steps: 0, end: Reverse(release), next: Reverse(release) };
            let best = if target.is_end(release) { Some(arrived) } else { routes.options(release).min() };
            routes.best.extend(best.map(|cost| (release, cost)));
        }
        routes
    }

    /// The best route by each first step.
    pub fn options(&self, from: &Release) -> impl Iterator<Item = Cost<'a>> {
        let updates = self.graph.nodes.get(from).into_iter().flat_map(|node| &node.updates);
        updates.filter(move |(to, _)| is_step(from, to)).filter_map(|(&to, risks)| {
            let Cost { risky_steps, steps, end, .. } = *self.best.get(to)?;
            let risky_steps = risky_steps + usize::from(!risks.is_empty());
            Some(Cost { risky_steps, steps: steps + 1, end, next: Reverse(to) })
        })
    }

    /// The route whose first step is to `next`, which is one of the [`options`](Self::options).
    pub fn by_way_of(&self, from: &Release, next: &'a Release) -> Vec<Hop> {
        let (mut hops, mut at) = (vec![Hop::in_graph(&self.graph, from, next)], next);
        while let Some(cost) = self.best.get(at).filter(|cost| cost.steps > 0) {
            hops.push(Hop::in_graph(&self.graph, at, cost.next()));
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
            let mut reached = HashSet::from([from]);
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
