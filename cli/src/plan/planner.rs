//! The outcome for one cluster that can be upgraded: its plan, or its line in the inventory.

use std::collections::BTreeSet;
use std::sync::Arc;

use cluster_lifecycle_engine::model::upgrade::{Channel, Edit, Position, Release};

use super::cluster::{Cluster, Member};
use super::fleet::Fleet;
use super::goal::{Avoided, Goal};
use super::leg::Leg;
use super::library::GraphLibrary;
use super::outcome::{Outcome, PoolSummary, Remarks, State, tagged};
use super::releases::Releases;
use super::walk::Walk;
use crate::graph::{Cost, Graph, Routes, Target};

pub struct Planner<'p, 'a, 'g> {
    pub fleet: &'p Fleet<'a>,
    pub graphs: &'p GraphLibrary<'g>,
    /// Without a goal, this is an inventory.
    pub goal: Option<Goal>,
    /// The graphs have no update that leads to one of these.
    pub avoided: &'p Avoided,
    pub releases: Option<&'p Releases>,
}

impl<'a, 'g> Planner<'_, 'a, 'g> {
    pub fn outcome(&self, cluster: &Cluster<'a>) -> Outcome {
        let mut outcome = summary(cluster);
        let doubt = cluster.members().find_map(|member| member.object.doubt());
        let start = match doubt.map_or_else(|| cluster.control_plane.position.settled(), Err) {
            Ok(start) => start,
            Err(why) => {
                outcome.remarks.blockers.push(why);
                return outcome;
            }
        };
        let mut walk = Walk::new(cluster, start, self.fleet, self.graphs, self.avoided);
        match self.goal {
            Some(Goal::OpenShift(target)) => {
                self.raise(&mut walk, cluster, start, target);
                walk.finish(|_, reached| Some(reached.clone()));
            }
            Some(Goal::LatestPatch) => self.patch(&mut walk, cluster, start),
            _ => self.look_ahead(&mut walk, cluster, start),
        }
        let Walk { steps, mut remarks, .. } = walk;
        let is_blocked = !remarks.blockers.is_empty();
        remarks.blockers.extend(unknown_pools(cluster));
        self.remark_on_inputs(cluster, start, &mut remarks);
        let is_moving = |Member { position, .. }: &Member| match position.pending() {
            Some(wanted) => position.running() < Some(wanted) && wanted <= start,
            None => position.is_rolling_out,
        };
        outcome.state = if is_blocked {
            State::Blocked
        } else if !remarks.blockers.is_empty() {
            State::Unknown
        } else if outcome.upgrading_to.is_some() || cluster.pools.iter().any(is_moving) {
            State::Upgrading
        } else if self.goal.is_some() && steps.is_empty() {
            State::Done
        } else {
            State::Ready
        };
        Outcome { remarks, steps, ..outcome }
    }

    /// Takes the control plane to the target.
    fn raise(&self, walk: &mut Walk, cluster: &Cluster, start: &Release, target: Target) {
        if !target.is_reached_by(start) {
            let (graph, routes) = self.routes(cluster, start, target, &mut walk.remarks);
            let legs = best_route(walk, &graph, &routes, start).unwrap_or_else(|| {
                let why = routes.why_none(start, cluster.subscription.group_or_stable());
                let avoiding = if self.avoided.is_empty() { "" } else { ", or --avoid fewer releases" };
                walk.remarks.blockers.push(why + avoiding);
                let stop = |minor| if minor == target.minor { target } else { Target::from(minor) };
                let minors = target.minors_from(start.version.minor.next());
                minors.map(|minor| Leg::supposed(stop(minor).first())).collect()
            });
            legs.iter().for_each(|leg| walk.follow(leg));
            walk.prepare_to_rise();
        }
    }

    /// Takes the control plane and each pool to the newest patch of its own minor that needs no risky update.
    fn patch(&self, walk: &mut Walk, cluster: &Cluster, start: &Release) {
        let (choices, group) =
            (self.graphs.choices(&cluster.subscription), cluster.subscription.group.as_deref());
        let newest = |from: &Release, takes_risks| {
            choices.iter().find_map(|choice| self.graphs.graph(choice).newest_patch(from, group, takes_risks))
        };
        let not_in_a_graph = |release: &Release| {
            let channel = Channel::leading_to(release.version.minor, cluster.subscription.group_or_stable());
            format!("no graph has {release}; pass a current graph of {channel}")
        };
        let Some(end) = newest(start, false) else {
            return walk
                .remarks
                .blockers
                .push(format!("no route to a later patch: {}", not_in_a_graph(start)));
        };
        if end > *start {
            self.raise(walk, cluster, start, end.version.into());
        }
        walk.remarks.warnings.extend(newest(&end, true).filter(|risky| *risky > end).map(|risky| {
            format!("only updates with a known risk lead on to {risky}; to take them, plan --to {risky}")
        }));
        let mut unknown = BTreeSet::new();
        walk.finish(|pool, reached| match pool.version.minor == reached.version.minor {
            true => Some(reached.clone()),
            false => newest(pool, false).or_else(|| {
                unknown.insert(format!("a pool is left as it is, because {}", not_in_a_graph(pool)));
                None
            }),
        });
        walk.remarks.warnings.extend(unknown);
    }

    /// Finds what would hold up the next minor, were nothing else done first.
    fn look_ahead(&self, walk: &mut Walk, cluster: &Cluster, start: &Release) {
        let (next, group) =
            (Target::from(start.version.minor.next()), cluster.subscription.group_or_stable());
        let found = (!self.graphs.is_empty()).then(|| self.routes(cluster, start, next, &mut walk.remarks));
        let legs = found.as_ref().and_then(|(graph, routes)| best_route(walk, graph, routes, start));
        if let Some((_, routes)) = found.as_ref().filter(|_| legs.is_none()) {
            match routes.covers(start, group) {
                Ok(()) => walk.remarks.blockers.push(routes.why_none(start, group)),
                Err(why) => {
                    walk.remarks.unverified.push(format!("the route to {next} was not checked: {why}"))
                }
            }
        }
        for leg in legs.unwrap_or_else(|| vec![Leg::supposed(next.first())]) {
            // An inventory names no image, so it can do without one.
            walk.raise_control_plane(&leg);
        }
        let Remarks { warnings, unverified, .. } = &mut walk.remarks;
        for step in walk.steps.drain(..) {
            warnings.extend(step.changes.iter().filter_map(acknowledgement_needed));
            let risks = step
                .risks
                .iter()
                .map(|it| format!("the best route to {next} has the risk {} {}", it.name, it.url));
            warnings.extend(risks.chain(step.warnings));
            unverified.extend(step.unverified);
        }
        walk.prepare_to_rise();
    }

    /// The graphs that fit the cluster best among those that have a route, or else all of them.
    fn routes(
        &self,
        cluster: &Cluster,
        start: &Release,
        target: Target,
        remarks: &mut Remarks,
    ) -> (Arc<Graph<'g>>, Arc<Routes<'g>>) {
        let subscription = &cluster.subscription;
        let choices = self.graphs.choices(subscription);
        for group in [subscription.group.as_deref(), None] {
            for choice in &choices {
                let graph = self.graphs.graph(choice);
                let routes = graph.routes(target, group);
                if routes.options(start).next().is_some() {
                    let architecture =
                        subscription.payload.architecture.filter(|_| choice.has_other_architectures);
                    remarks.unverified.extend(architecture.map(|it| it.name).map(|name| {
                        format!("the route is from a graph of another architecture than {name}, whose updates may differ")
                    }));
                    return (graph, routes);
                }
            }
        }
        let graph = self.graphs.graph(&choices[choices.len() - 1]);
        (graph.clone(), graph.routes(target, None))
    }

    fn remark_on_inputs(&self, cluster: &Cluster, start: &Release, remarks: &mut Remarks) {
        let Position { wanted, reported, is_past_its_spec, .. } = &cluster.control_plane.position;
        if reported.is_none() {
            let text = "no status gives a version, so the spec stands in, and a hold or an upgrade under way would not show";
            remarks.unverified.push(format!("{text}; pass --live, or a dump with --previous"));
        }
        if cluster.pools.is_empty() && cluster.hidden_pools.is_none() && !self.fleet.is_live {
            remarks
                .unverified
                .push("none of its pools is among the inputs; if it has any, pass them too".into());
        }
        if let Some(wanted) = wanted.as_ref().ok().filter(|_| *is_past_its_spec) {
            remarks.warnings.push(format!("it runs {start}, but its spec still names {wanted}"));
        }
    }
}

/// The graph's best route, unless the engine knows something against its first hop that another avoids.
fn best_route<'r, 'g>(
    walk: &Walk,
    graph: &'r Graph<'g>,
    routes: &Routes<'g>,
    start: &Release,
) -> Option<Vec<Leg<'r>>> {
    let leg = |hop| Leg { hop, graph: Some(graph) };
    let mut options: Vec<_> = routes.options(start).collect();
    options.sort_unstable();
    let mut best: Option<(bool, Cost)> = None;
    for mut cost in options {
        if best.is_some_and(|best| best <= (false, cost)) {
            break;
        }
        let objection = walk.objection_to(&leg(routes.first_hop(start, cost)));
        cost.risky_steps += usize::from(objection.adds_risk);
        best = best.into_iter().chain([(objection.blocks, cost)]).min();
    }
    best.map(|(_, cost)| routes.hops(start, cost).into_iter().map(leg).collect())
}

/// An inventory has no steps, so it names an edit that a person has to agree to in a warning.
fn acknowledgement_needed(Edit { field, value, note, acknowledges }: &Edit) -> Option<String> {
    Some(tagged((*acknowledges)?, &format!("it needs {field}: {} {}", value.as_ref()?, note.as_ref()?)))
}

/// What can be said with no graph and no rule.
fn summary(cluster: &Cluster) -> Outcome {
    let position = &cluster.control_plane.position;
    let running = position.running().filter(|_| !position.is_new);
    let is_moving = |start: &&Release| position.is_rolling_out || Some(*start) != running;
    let of_pool = |Member { object, position: pool, .. }: &Member| PoolSummary {
        kind: object.kind().name,
        name: object.name().to_owned(),
        running: pool.running().map(Release::to_string),
        upgrading_to: pool
            .pending()
            .or(pool.running().filter(|_| pool.is_rolling_out))
            .map(Release::to_string),
        minors_behind: running.zip(pool.running()).map(|(cluster, pool)| {
            let (cluster, pool) = (cluster.version.minor, pool.version.minor);
            i64::from(cluster.above(pool)) - i64::from(pool.above(cluster))
        }),
    };
    Outcome {
        running: running.map(Release::to_string),
        upgrading_to: position.settled().ok().filter(is_moving).map(Release::to_string),
        pools: cluster.pools.iter().map(of_pool).collect(),
        is_observed: position.reported.is_some() && !cluster.control_plane.json["status"].is_null(),
        members: cluster.members().map(|member| member.object.id()).collect(),
        ..Outcome::unknown(cluster.control_plane.object)
    }
}

/// The blockers for pools of unknown version. No plan can say that they stay within the skew.
fn unknown_pools(cluster: &Cluster) -> impl Iterator<Item = String> {
    let unknown = cluster.pools.iter().filter(|pool| pool.position.running().is_none()).filter_map(|pool| {
        let why = pool.position.wanted.as_ref().err()?;
        Some(format!("cannot tell the version of the pool {}: {why}", pool.object.name()))
    });
    cluster.hidden_pools.iter().map(|why| format!("cannot tell which pools it has: {why}")).chain(unknown)
}
