//! Takes a cluster and its pools along a route, and keeps each step that the engine accepts.

use std::borrow::Cow;

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model::upgrade::{
    ClusterFacts, Edit, Platform, Proposal, Release, ReleaseImages, Remark, Severity, edited,
};
use cluster_lifecycle_engine::rules::pool_version_skew;
use serde_json::Value;

use super::cluster::{Cluster, Member};
use super::fleet::{Fleet, FleetObject};
use super::goal::Avoided;
use super::leg::{Leg, not_recommended};
use super::outcome::{Remarks, Risk, Step, StepEffect};
use super::replay::Replay;
use super::verdicts::{KnownCauses, blocks, line_of, severity};

pub struct Walk<'w, 'a> {
    platform: &'static dyn Platform,
    facts: ClusterFacts<'w>,
    replay: Replay<'w, 'a>,
    avoided: &'w Avoided,
    control_plane: Moving<'w, 'a>,
    /// The pools whose version is known.
    pools: Vec<Moving<'w, 'a>>,
    causes: KnownCauses,
    pub steps: Vec<Step>,
    pub remarks: Remarks,
}

/// A control plane or a pool, as the steps so far leave it.
struct Moving<'w, 'a> {
    object: FleetObject<'a>,
    json: Cow<'w, Value>,
    /// The release in its spec.
    wanted: Release,
    running: Release,
}

/// What the engine has against the first hop of a route, and would not have against every other.
pub struct Objection {
    pub blocks: bool,
    /// The cluster's status knows of a risk that the graph does not.
    pub adds_risk: bool,
}

impl<'w, 'a> Walk<'w, 'a> {
    /// Starts at `start`, where the cluster will be once what is under way has finished.
    pub fn new(
        cluster: &'w Cluster<'a>,
        start: &Release,
        fleet: &'w Fleet<'a>,
        images: &'w dyn ReleaseImages,
        avoided: &'w Avoided,
    ) -> Self {
        let moving = |member: &'w Member<'a>, wanted: &Release, running: &Release| Moving {
            object: member.object,
            json: Cow::Borrowed(&member.json),
            wanted: wanted.clone(),
            running: running.clone(),
        };
        let pool = |pool: &'w Member<'a>| {
            let running = pool.position.running()?;
            Some(moving(pool, pool.position.pending().unwrap_or(running), running))
        };
        let Member { position, json, .. } = &cluster.control_plane;
        let stale_spec = position.wanted.as_ref().ok().filter(|_| position.is_past_its_spec);
        let mut walk = Self {
            platform: cluster.platform,
            facts: ClusterFacts {
                original: json,
                view: cluster.view.as_ref(),
                settings: &fleet.settings,
                images,
            },
            replay: Replay::new(fleet),
            avoided,
            control_plane: moving(&cluster.control_plane, stale_spec.unwrap_or(start), start),
            pools: cluster.pools.iter().filter_map(pool).collect(),
            causes: KnownCauses::default(),
            steps: Vec::new(),
            remarks: Remarks::default(),
        };
        for Member { object, json, position } in cluster.members() {
            let health =
                fleet.ask(*object, |context| cluster.platform.health(json, position, context, fleet.now));
            walk.remark_on(*object, health);
        }
        walk.finish_what_is_under_way(&cluster.control_plane);
        walk
    }

    /// Says what the platform knows against raising this control plane at all.
    pub fn prepare_to_rise(&mut self) {
        self.remark_on(self.control_plane.object, self.platform.before_rising(&self.facts));
    }

    fn remark_on(&mut self, object: FleetObject<'a>, remarks: impl IntoIterator<Item = Remark>) {
        let pool = (object.id() != self.control_plane.object.id()).then(|| object.name());
        let counts = |remark: &Remark| remark.rule.is_none_or(|rule| self.replay.is_in_force(rule, object));
        remarks.into_iter().filter(counts).for_each(|remark| self.remarks.add_remark(remark, pool));
    }

    fn finish_what_is_under_way(&mut self, Member { object, position, .. }: &Member<'a>) {
        if position.is_rolling_out {
            let hidden = self.platform.end_rollout(self.control_plane.json.to_mut());
            self.remark_on(*object, hidden);
        }
        if let Some(running) = position.pending().and(position.reported.as_ref()) {
            self.judge_pending(running);
        }
        // Otherwise the status stays, for what it says of the first hop.
        if position.pending().is_some() || position.is_rolling_out || position.reported.is_none() {
            self.platform.finish_control_plane(self.control_plane.json.to_mut(), &self.control_plane.running);
        }
        self.store_control_plane();
    }

    /// The spec asks for a release that has not begun to roll out, and may never.
    fn judge_pending(&mut self, running: &Release) {
        let mut new = self.control_plane.json.clone().into_owned();
        let mut old = edited(&new, &[self.platform.name_release(&self.facts, running)]);
        if old["status"].is_null() {
            self.platform.finish_control_plane(&mut old, running);
            new["status"] = old["status"].clone();
        }
        let decisions = self.replay.review(self.control_plane.object, &old, &new, None);
        for decision in decisions.iter().filter(|it| matches!(it.outcome, Outcome::Finding(_))) {
            match blocks(decision) && self.platform.rules_that_stop_an_upgrade().contains(&decision.rule) {
                true => self.block(decision),
                false => self.remarks.warnings.push(line_of(decision)),
            }
        }
    }

    /// Lets lookups find the control plane as it is now. Pools that were waiting for it follow it.
    fn store_control_plane(&mut self) {
        let Moving { object, json, running: reached, .. } = &self.control_plane;
        self.replay.store(*object, json);
        for pool in self.pools.iter_mut().filter(|pool| pool.running < pool.wanted && pool.wanted <= *reached)
        {
            pool.running = pool.wanted.clone();
            self.platform.finish_pool(pool.json.to_mut(), &pool.running);
            self.replay.store(pool.object, &pool.json);
        }
    }

    pub fn objection_to(&self, leg: &Leg) -> Objection {
        let is_patch = leg.hop.to.version.minor == self.control_plane.running.version.minor;
        // Only a risk or a status can speak against one release of the next minor, and not against the others.
        if !is_patch && leg.hop.risks.is_empty() && self.facts.original["status"].is_null() {
            return Objection { blocks: false, adds_risk: false };
        }
        let (.., decisions) = self.try_leg(leg);
        let is_about_this_hop = |decision: &Decision| not_recommended(decision).is_some();
        Objection {
            blocks: decisions.iter().any(|it| blocks(it) && (is_patch || is_about_this_hop(it))),
            adds_risk: leg.hop.risks.is_empty() && decisions.iter().any(is_about_this_hop),
        }
    }

    fn try_leg(&self, leg: &Leg) -> (Proposal, Value, Vec<Decision>) {
        let Moving { object, json, running, .. } = &self.control_plane;
        let proposal = self.platform.raise_control_plane(&self.facts, json, running, &leg.hop);
        let new = edited(json, &proposal.edits);
        let mut decisions = self.replay.review_next(*object, &new, Some(leg));
        decisions.retain(|decision| !leg.makes_redundant(decision));
        (proposal, new, decisions)
    }

    /// Takes one hop, after upgrading the pools that it would leave too far behind. That is as late as can be.
    pub fn follow(&mut self, leg: &Leg) {
        let kept = self.steps.len();
        self.clean_up();
        let lowest = self.platform.skew(leg.hop.to.version.minor, self.facts.settings).lowest;
        self.raise_pools(|pool, reached| (pool.version.minor < lowest).then(|| reached.clone()));
        let missing_image = self.raise_control_plane(leg);
        self.block_once("image", missing_image.filter(|_| !leg.is_supposed()));
        self.clean_up();
        // No node is replaced for a hop that cannot be taken. The walk goes on, to find the other blockers.
        if !self.remarks.blockers.is_empty() {
            self.steps.truncate(kept);
        }
    }

    /// Takes one hop and nothing else. Returns why its image cannot be named, if it cannot.
    pub fn raise_control_plane(&mut self, leg: &Leg) -> Option<String> {
        let (Proposal { edits, refusal, missing_image }, new, decisions) = self.try_leg(leg);
        let Moving { object, running, .. } = &self.control_plane;
        let mut step = Step::new(StepEffect::Hop, *object, running, &leg.hop.to, edits);
        step.risks.extend(leg.hop.risks.iter().map(|it| Risk { name: it.name.clone(), url: it.url.clone() }));
        self.record(step, &decisions);
        self.block_once("refusal", refusal);
        let (object, to) = (self.control_plane.object, leg.hop.to.clone());
        self.control_plane = Moving { object, json: Cow::Owned(new), wanted: to.clone(), running: to };
        self.platform.finish_control_plane(self.control_plane.json.to_mut(), &leg.hop.to);
        self.store_control_plane();
        missing_image
    }

    /// Ends each pool on the release that `destination` chooses, from the pool's own and the control plane's.
    pub fn finish(&mut self, destination: impl FnMut(&Release, &Release) -> Option<Release>) {
        if !self.remarks.blockers.is_empty() {
            return;
        }
        self.clean_up();
        self.update_stale_spec();
        self.raise_pools(destination);
        let (rule, end) = (pool_version_skew::RULE.id, &self.control_plane.running);
        for Moving { object, wanted, running, .. } in &self.pools {
            let (name, ahead) = (object.name(), wanted.max(running));
            if ahead > end && self.replay.is_in_force(rule, *object) {
                let text = format!(
                    "the pool {name} is at {ahead}, ahead of its cluster's {end}; plan to {ahead} or later, or replace the pool"
                );
                self.remarks.add_remark(Remark::new(Severity::Blocker, text).of_rule(rule), None);
            }
        }
    }

    fn clean_up(&mut self) {
        let edits = self.platform.clean_up(&self.control_plane.json);
        if !edits.is_empty() {
            self.edit_control_plane(StepEffect::CleanUp, self.control_plane.running.clone(), edits);
        }
    }

    /// A pool is compared with its control plane's spec, so that has to name what the control plane runs.
    fn update_stale_spec(&mut self) {
        let Moving { wanted, running, .. } = &mut self.control_plane;
        if wanted < running {
            let note = "it runs this version already, and no pool can go past its spec";
            let edit = self.platform.name_release(&self.facts, running).noting(note);
            let stale = std::mem::replace(wanted, running.clone());
            self.edit_control_plane(StepEffect::StaleSpec, stale, vec![edit]);
        }
    }

    /// Takes a step that changes the control plane's spec, and not what it runs.
    fn edit_control_plane(&mut self, effect: StepEffect, from: Release, edits: Vec<Edit>) {
        let Moving { object, json, running, .. } = &self.control_plane;
        let new = edited(json, &edits);
        let decisions = self.replay.review_next(*object, &new, None);
        self.record(Step::new(effect, *object, &from, running, edits), &decisions);
        self.control_plane.json = Cow::Owned(new);
        self.store_control_plane();
    }

    /// Takes each pool to the release that `destination` chooses, unless it is there already.
    fn raise_pools(&mut self, mut destination: impl FnMut(&Release, &Release) -> Option<Release>) {
        for index in 0..self.pools.len() {
            let Moving { wanted, running, .. } = &self.pools[index];
            let to = destination(running, &self.control_plane.running);
            if let Some(to) =
                to.filter(|to| wanted < to && running <= to && *to <= self.control_plane.running)
            {
                self.update_stale_spec();
                self.raise_pool(index, &to);
            }
        }
    }

    fn raise_pool(&mut self, index: usize, to: &Release) {
        let Moving { object, json, wanted, running } = &self.pools[index];
        // A pool takes its image from a control plane on the same release, so one that stays behind gets a likeness.
        let likeness = (*to != self.control_plane.running)
            .then(|| edited(&self.control_plane.json, &[self.platform.name_release(&self.facts, to)]));
        let Proposal { edits, refusal, missing_image } = self.platform.raise_pool(
            &self.facts,
            likeness.as_ref().unwrap_or(&self.control_plane.json),
            json,
            to,
        );
        let refusal = refusal.or(self.avoided.has(to).then(|| {
            format!("it would follow its cluster to {to}, which --avoid names; take the cluster to a later patch first")
        }));
        let (object, mut new) = (*object, edited(json, &edits));
        let decisions = self.replay.review(object, json, &new, None);
        let step =
            Step::new(StepEffect::Pool, object, if running < to { running } else { wanted }, to, edits);
        match refusal.or(missing_image) {
            None => self.record(step, &decisions),
            // A release that the cluster cannot reach may have no image for a pool either, which is no news.
            Some(_) if !self.remarks.blockers.is_empty() => {}
            Some(why) => self.remarks.add_remark(Remark::new(Severity::Blocker, why), Some(object.name())),
        }
        self.platform.finish_pool(&mut new, to);
        self.replay.store(object, &new);
        self.pools[index] = Moving { object, json: Cow::Owned(new), wanted: to.clone(), running: to.clone() };
    }

    /// Keeps a step with what the engine says of it. If the engine blocks it, it keeps the blockers instead.
    fn record(&mut self, mut step: Step, decisions: &[Decision]) {
        for decision in decisions {
            match severity(decision) {
                Severity::Blocker => self.block(decision),
                Severity::Warning => step.warnings.push(line_of(decision)),
                Severity::Unverified => step.unverified.push(line_of(decision)),
            }
        }
        // A blocked hop is dropped together with the steps around it, and an inventory still shows its warnings.
        if step.effect == StepEffect::Hop || !decisions.iter().any(blocks) {
            self.steps.push(step);
        }
    }

    fn block(&mut self, decision: &Decision) {
        if self.causes.is_new_decision(decision) {
            self.remarks.blockers.push(line_of(decision));
        }
    }

    fn block_once(&mut self, cause: &str, blocker: Option<String>) {
        self.remarks.blockers.extend(blocker.filter(|_| self.causes.is_new(cause)));
    }
}
