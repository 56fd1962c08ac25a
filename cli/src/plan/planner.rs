//! The outcome for one HostedCluster or ROSAControlPlane: its plan, or its line in the inventory.

use std::sync::Arc;

use cluster_lifecycle_engine::model::{Image, Settings};

use super::atlas::Atlas;
use super::cluster::{Cluster, Member, Platform};
use super::edits::GATE;
use super::fleet::{Fleet, text_at};
use super::hop::Hop;
use super::images::IMAGE;
use super::outcome::{Outcome, PoolSummary, Remarks, State, tagged};
use super::routes::{Cost, Routes};
use super::target::Target;
use super::walk::Walk;
use crate::graph::Release;
use crate::graph::channel::STABLE;

pub struct Planner<'p, 'a, 'g> {
    pub fleet: &'p Fleet<'a>,
    pub atlas: &'p Atlas<'g>,
    /// Without one, this is an inventory.
    pub target: Option<Target>,
}

impl<'a, 'g> Planner<'_, 'a, 'g> {
    pub fn outcome(&self, cluster: &Cluster<'a>) -> Outcome {
        let mut outcome = standing(cluster);
        let start = match cluster.start() {
            Ok(start) => start,
            Err(why) => {
                outcome.remarks.blockers.push(why);
                return outcome;
            }
        };
        let mut walk = Walk::new(cluster, start, self.fleet, self.atlas);
        match self.target {
            Some(target) => self.plan(&mut walk, cluster, start, target),
            None => self.look_ahead(&mut walk, cluster, start),
        }
        let Walk { steps, mut remarks, .. } = walk;
        let is_blocked = !remarks.blockers.is_empty();
        remarks.blockers.extend(unknown_pools(cluster));
        self.remark_on(cluster, start, &mut remarks);
        let is_moving = |pool: &Member| match pool.pending() {
            Some(wanted) => pool.running() < Some(wanted) && wanted <= start,
            None => pool.is_rolling_out(),
        };
        outcome.state = if is_blocked {
            State::Blocked
        } else if !remarks.blockers.is_empty() {
            State::Unknown
        } else if outcome.upgrading_to.is_some() || cluster.pools.iter().any(is_moving) {
            State::Upgrading
        } else if self.target.is_some() && steps.is_empty() {
            State::Done
        } else {
            State::Ready
        };
        Outcome { remarks, steps, ..outcome }
    }

    fn plan(&self, walk: &mut Walk, cluster: &Cluster, start: &Release, target: Target) {
        if !target.is_reached_by(start) {
            let routes = self.routes(cluster, start, target, &mut walk.remarks);
            match best_route(walk, &routes, start) {
                Some(hops) => hops.iter().for_each(|hop| walk.follow(hop)),
                None => {
                    walk.remarks.blockers.push(routes.why_none(start, cluster.group().unwrap_or(STABLE)));
                    for minor in target.minors_from(start.version.minor.next()) {
                        let stop = if minor == target.minor { target } else { minor.into() };
                        walk.follow(&Hop::supposed(stop.first()));
                    }
                }
            }
        }
        walk.finish();
    }

    /// What would hold up the next minor, were nothing else done first.
    fn look_ahead(&self, walk: &mut Walk, cluster: &Cluster, start: &Release) {
        let (next, group) = (Target::from(start.version.minor.next()), cluster.group().unwrap_or(STABLE));
        let routes = (!self.atlas.is_empty()).then(|| self.routes(cluster, start, next, &mut walk.remarks));
        let hops = routes.as_ref().and_then(|routes| best_route(walk, routes, start));
        if let Some(routes) = routes.filter(|_| hops.is_none()) {
            match routes.covers(start, group) {
                Ok(()) => walk.remarks.blockers.push(routes.why_none(start, group)),
                Err(why) => {
                    walk.remarks.unverified.push(format!("the route to {next} was not checked: {why}"))
                }
            }
        }
        for hop in hops.unwrap_or_else(|| vec![Hop::supposed(next.first())]) {
            walk.raise_control_plane(&hop);
        }
        let Remarks { warnings, unverified, .. } = &mut walk.remarks;
        for step in walk.steps.drain(..) {
            let gate =
                step.changes.into_iter().find(|change| change.field == GATE).and_then(|change| change.note);
            warnings.extend(
                gate.map(|gate| tagged("version-gate", &format!("it needs {GATE}: Acknowledge {gate}"))),
            );
            let risks = step
                .risks
                .iter()
                .map(|risk| format!("the best route to {next} has the risk {} {}", risk.name, risk.url));
            warnings.extend(risks.chain(step.warnings));
            unverified.extend(step.unverified);
        }
    }

    /// Those of the graphs that fit the cluster best and have a route, or else of all.
    fn routes(
        &self,
        cluster: &Cluster,
        start: &Release,
        target: Target,
        remarks: &mut Remarks,
    ) -> Arc<Routes<'g>> {
        let traits = cluster.traits(self.atlas);
        let choices = self.atlas.choices(&traits);
        for group in [traits.group, None] {
            for (choice, is_foreign) in &choices {
                let routes = self.atlas.routes(choice, target, group);
                if routes.options(start).next().is_some() {
                    let architecture = traits.architecture.filter(|_| *is_foreign).map(|it| it.name);
                    remarks.unverified.extend(architecture.map(|name| {
                        format!("the route is from a graph of another architecture than {name}, whose updates may differ")
                    }));
                    return routes;
                }
            }
        }
        self.atlas.routes(&choices[choices.len() - 1].0, target, None)
    }

    fn remark_on(&self, cluster: &Cluster, start: &Release, remarks: &mut Remarks) {
        let Member { json, wanted, reported, .. } = &cluster.control_plane;
        if reported.is_none() {
            let text = "no status gives a version, so the spec stands in, and a hold or an upgrade under way would not show";
            remarks.unverified.push(format!("{text}; pass --live, or a dump with --previous"));
        }
        if cluster.pools.is_empty() && cluster.hidden_pools.is_none() && !self.fleet.is_live {
            remarks
                .unverified
                .push("none of its pools is among the inputs; if it has any, pass them too".into());
        }
        if let Some(wanted) = wanted.as_ref().ok().filter(|wanted| wanted.version < start.version) {
            remarks.warnings.push(format!("it runs {start}, but its spec still names {wanted}"));
        }
        if self.target.is_some_and(|target| target.is_reached_by(start))
            || cluster.platform != Platform::HyperShift
        {
            return;
        }
        let Settings { deny_unverified, releases, .. } = &self.fleet.settings;
        let is_opaque =
            |it: Image| it.tag.is_none() && !releases.registries.iter().any(|known| it.is_within(known));
        if *deny_unverified && text_at(json, IMAGE).map(Image::parse).is_some_and(is_opaque) {
            let text =
                "the policy has no graph, and denies a digest that the cluster's status does not offer";
            remarks.unverified.push(format!("{text}; name each step's in the setting releases.images"));
        }
        if let Some(image) = text_at(json, "/spec/controlPlaneRelease/image") {
            let text = format!(
                "spec.controlPlaneRelease keeps the control plane on {image}; raise or remove it as the cluster rises"
            );
            remarks.warnings.push(text);
        }
        if let Some(until) = text_at(json, "/spec/pausedUntil").filter(|it| !it.eq_ignore_ascii_case("false"))
        {
            remarks
                .warnings
                .push(format!("spec.pausedUntil is {until}, and no upgrade starts while it is paused"));
        }
    }
}

/// The graph's best, unless the engine knows something against its first hop that another avoids.
fn best_route<'r>(walk: &Walk, routes: &Routes<'r>, start: &Release) -> Option<Vec<Hop>> {
    let mut options: Vec<_> = routes.options(start).collect();
    options.sort_unstable();
    let mut best: Option<(bool, Cost)> = None;
    for mut cost in options {
        if best.is_some_and(|best| best <= (false, cost)) {
            break;
        }
        let objection = walk.objection_to(&Hop::in_graph(&routes.graph, start, cost.next()));
        cost.risky_steps += usize::from(objection.adds_risk);
        best = best.into_iter().chain([(objection.denies, cost)]).min();
    }
    best.map(|(_, cost)| routes.by_way_of(start, cost.next()))
}

/// What can be said with no graph and no rule.
fn standing(cluster: &Cluster) -> Outcome {
    let control_plane = &cluster.control_plane;
    let running = control_plane.running().filter(|_| !control_plane.is_new);
    let is_moving = |start: &&Release| control_plane.is_rolling_out() || Some(*start) != running;
    let summary = |pool: &Member| PoolSummary {
        kind: pool.entry.manifest.kind.name,
        name: pool.name().to_owned(),
        running: pool.running().map(Release::to_string),
        upgrading_to: pool
            .pending()
            .or(pool.running().filter(|_| pool.is_rolling_out()))
            .map(Release::to_string),
        minors_behind: running.zip(pool.running()).map(|(cluster, pool)| {
            let (cluster, pool) = (cluster.version.minor, pool.version.minor);
            i64::from(cluster.above(pool)) - i64::from(pool.above(cluster))
        }),
    };
    Outcome {
        running: running.map(Release::to_string),
        upgrading_to: cluster.start().ok().filter(is_moving).map(Release::to_string),
        pools: cluster.pools.iter().map(summary).collect(),
        ..Outcome::unknown(control_plane.entry)
    }
}

/// No plan can say that these stay within the skew.
fn unknown_pools(cluster: &Cluster) -> impl Iterator<Item = String> {
    let unknown = cluster.pools.iter().filter(|pool| pool.running().is_none()).filter_map(|pool| {
        let why = match cluster.platform {
            Platform::Rosa if text_at(&pool.json, "/spec/version").is_none() => {
                "it names no spec.version, so nothing upgrades it; set that to the version that it runs"
            }
            _ => pool.wanted.as_ref().err()?,
        };
        Some(format!("cannot tell the version of the pool {}: {why}", pool.name()))
    });
    cluster.hidden_pools.iter().map(|why| format!("cannot tell which pools it has: {why}")).chain(unknown)
}
