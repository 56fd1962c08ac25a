//! Takes a cluster and its pools along a route, and keeps each step that the engine accepts.

use std::collections::HashSet;

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model::{Finding, Minor};
use cluster_lifecycle_engine::platforms::hypershift::UPGRADEABLE;
use serde_json::Value;

use super::atlas::Atlas;
use super::cluster::{Cluster, Member};
use super::edits::{Editor, applied};
use super::fleet::{Fleet, condition, text_at};
use super::hop::Hop;
use super::images::IMAGE;
use super::outcome::{FieldChange, Remarks, Risk, Step, tagged};
use super::replay::{Replay, Update, line_of};
use super::status::{finish_control_plane, finish_pool, remove_condition};
use crate::graph::Release;

const RISK: &str = "upgrade-risk";
/// An upgrade that is already stored goes on, unless it breaks one of these.
const STOPPING: [&str; 4] = ["cluster-upgradeable", "network-type", "release-supported", "upgrade-path"];

pub struct Walk<'w, 'a, 'g> {
    cluster: &'w Cluster<'a>,
    editor: Editor<'w, 'a, 'g>,
    replay: Replay<'w, 'a>,
    at: Release,
    json: Value,
    /// How the control plane names the release that it is at.
    version: FieldChange,
    /// Those whose version is known.
    pools: Vec<Pool<'w, 'a>>,
    blocked_by: HashSet<(&'static str, String)>,
    pub steps: Vec<Step>,
    pub remarks: Remarks,
}

struct Pool<'w, 'a> {
    member: &'w Member<'a>,
    json: Value,
    /// The release in its spec.
    wanted: Release,
    running: Release,
}

/// What the engine has against the first hop of a route, and would not have against every other.
pub struct Objection {
    pub denies: bool,
    /// The cluster's status says more than the graph does.
    pub adds_risk: bool,
}

impl<'w, 'a, 'g> Walk<'w, 'a, 'g> {
    /// Starts where the cluster will be once what is under way has finished.
    pub fn new(
        cluster: &'w Cluster<'a>,
        start: &Release,
        fleet: &'w Fleet<'a>,
        atlas: &'w Atlas<'g>,
    ) -> Self {
        let (editor, json) =
            (Editor::new(cluster, atlas, &fleet.settings.version_gate), cluster.control_plane.json.clone());
        let pool = |member: &'w Member<'a>| {
            let running = member.running()?.clone();
            Some(Pool {
                member,
                json: member.json.clone(),
                wanted: member.pending().unwrap_or(&running).clone(),
                running,
            })
        };
        let mut walk = Self {
            cluster,
            replay: Replay::new(fleet),
            at: start.clone(),
            version: match text_at(&json, IMAGE) {
                Some(image) => FieldChange::set(cluster.platform.version_path(), image),
                None => editor.version(start),
            },
            json,
            editor,
            pools: cluster.pools.iter().filter_map(pool).collect(),
            blocked_by: HashSet::new(),
            steps: Vec::new(),
            remarks: Remarks::default(),
        };
        walk.finish_what_is_under_way();
        walk
    }

    fn finish_what_is_under_way(&mut self) {
        let member = &self.cluster.control_plane;
        let is_pending = member.pending() == Some(&self.at);
        if member.is_rolling_out() {
            // OpenShift turns this condition off for as long as it is upgrading.
            if let Some(held) = condition(&self.json, UPGRADEABLE).filter(|it| it["status"] != "True") {
                let message = held["message"].as_str().unwrap_or_default();
                let text = format!(
                    "not checked: {UPGRADEABLE} is not True during this upgrade: \"{message}\"; plan again after it"
                );
                self.remarks.unverified.push(tagged("cluster-upgradeable", &text));
            }
            remove_condition(&mut self.json, UPGRADEABLE);
        }
        if let Some(running) = member.reported.as_ref().filter(|_| is_pending) {
            self.judge_pending(running);
        }
        // Otherwise the status stays, for what it says of the first hop.
        if is_pending || member.is_rolling_out() || member.json["status"]["version"].is_null() {
            finish_control_plane(self.cluster.platform, &mut self.json, &self.at);
        }
        self.store();
    }

    /// The spec asks for a release that has not begun to roll out, and may never.
    fn judge_pending(&mut self, running: &Release) {
        let mut old = applied(&self.json, &[self.editor.version(running)]);
        if old["status"].is_null() {
            finish_control_plane(self.cluster.platform, &mut old, running);
        }
        let new = applied(&old, std::slice::from_ref(&self.version));
        for decision in
            self.replay.review(Update { entry: self.cluster.control_plane.entry, old: &old, new: &new }, None)
        {
            match decision.outcome {
                Outcome::Finding(_) if decision.denies && STOPPING.contains(&decision.rule) => {
                    self.block(&decision)
                }
                Outcome::Finding(_) => self.remarks.warnings.push(line_of(&decision)),
                _ => {}
            }
        }
    }

    /// Pools that were waiting for the control plane follow it.
    fn store(&mut self) {
        self.replay.store(self.cluster.control_plane.entry, &self.json);
        for pool in self.pools.iter_mut().filter(|pool| pool.running < pool.wanted && pool.wanted <= self.at)
        {
            pool.running = pool.wanted.clone();
            finish_pool(self.cluster.platform, &mut pool.json, &pool.running);
            self.replay.store(pool.member.entry, &pool.json);
        }
    }

    pub fn objection_to(&self, hop: &Hop) -> Objection {
        let (.., decisions) = self.try_hop(hop);
        let is_patch = hop.to.version.minor == self.at.version.minor;
        Objection {
            denies: decisions.iter().any(|it| it.denies && (is_patch || self.is_about_the_edge(it))),
            adds_risk: hop.risks.is_empty() && decisions.iter().any(|it| self.is_about_the_edge(it)),
        }
    }

    fn is_about_the_edge(&self, decision: &Decision) -> bool {
        let path = self.cluster.platform.version_path();
        decision.rule == RISK
            && matches!(&decision.outcome, Outcome::Finding(finding) if finding.path == path)
    }

    fn try_hop(&self, hop: &Hop) -> (Vec<FieldChange>, Value, Vec<Decision>) {
        let changes = self.editor.of_control_plane(&self.json, &self.at, hop);
        let new = applied(&self.json, &changes);
        let update = Update { entry: self.cluster.control_plane.entry, old: &self.json, new: &new };
        let mut decisions = self.replay.review(update, Some(hop));
        // The step shows its own risks, and no cluster is offered a release that is only supposed.
        let is_idle = |it: &Decision| hop.is_supposed || !it.denies && repeats_risks(&it.outcome, hop);
        decisions.retain(|decision| !(self.is_about_the_edge(decision) && is_idle(decision)));
        (changes, new, decisions)
    }

    /// First upgrades the pools that the hop would leave too far behind, which is as late as can be.
    pub fn follow(&mut self, hop: &Hop) {
        let (was_clear, kept) = (self.remarks.blockers.is_empty(), self.steps.len());
        self.raise_pools(Some(hop.to.version.minor.back(self.cluster.max_minors_behind)));
        self.raise_control_plane(hop);
        // No node is replaced for a hop that cannot be taken. The walk goes on, to find the other blockers.
        if !was_clear || !self.remarks.blockers.is_empty() {
            self.steps.truncate(kept);
        }
    }

    pub fn raise_control_plane(&mut self, hop: &Hop) {
        let (changes, new, decisions) = self.try_hop(hop);
        let from = std::mem::replace(&mut self.at, hop.to.clone());
        self.version = changes[0].clone();
        let mut step = self.step(&self.cluster.control_plane, from, changes, &decisions);
        step.risks
            .extend(hop.risks.iter().map(|risk| Risk { name: risk.name.clone(), url: risk.url.clone() }));
        self.steps.push(step);
        self.json = new;
        finish_control_plane(self.cluster.platform, &mut self.json, &self.at);
        self.store();
    }

    /// Ends each pool on its cluster's version.
    pub fn finish(&mut self) {
        if !self.remarks.blockers.is_empty() {
            return;
        }
        self.raise_pools(None);
        for pool in &self.pools {
            let (name, ahead, end) = (pool.member.name(), (&pool.wanted).max(&pool.running), &self.at);
            if ahead > end {
                let text = format!(
                    "the pool {name} is at {ahead}, ahead of its cluster's {end}; plan to {ahead} or later, or replace the pool"
                );
                self.remarks.blockers.push(tagged("pool-version-skew", &text));
            }
        }
    }

    /// Takes the pools `below` a minor, or else all that are not there yet, to the control plane's release.
    fn raise_pools(&mut self, below: Option<Minor>) {
        let mut pools = std::mem::take(&mut self.pools);
        for pool in &mut pools {
            let is_due = below.is_none_or(|lowest| pool.running.version.minor < lowest);
            if !is_due || pool.wanted >= self.at || pool.running > self.at {
                continue;
            }
            let changes = vec![self.editor.of_pool(&pool.json, &self.at, &self.version)];
            let mut new = applied(&pool.json, &changes);
            let decisions =
                self.replay.review(Update { entry: pool.member.entry, old: &pool.json, new: &new }, None);
            let from = if pool.running < self.at { &pool.running } else { &pool.wanted };
            let step = self.step(pool.member, from.clone(), changes, &decisions);
            if !decisions.iter().any(|decision| decision.denies) {
                self.steps.push(Step { is_of_pool: true, ..step });
            }
            finish_pool(self.cluster.platform, &mut new, &self.at);
            self.replay.store(pool.member.entry, &new);
            (pool.json, pool.wanted, pool.running) = (new, self.at.clone(), self.at.clone());
        }
        self.pools = pools;
    }

    /// A step to where the control plane is at. What denies it becomes a blocker.
    fn step(
        &mut self,
        member: &Member,
        from: Release,
        changes: Vec<FieldChange>,
        decisions: &[Decision],
    ) -> Step {
        let (mut warnings, mut unverified) = (Vec::new(), Vec::new());
        for decision in decisions {
            match decision.outcome {
                _ if decision.denies => self.block(decision),
                Outcome::Finding(_) => warnings.push(line_of(decision)),
                _ => unverified.push(line_of(decision)),
            }
        }
        let (kind, name, to) = (member.entry.manifest.kind.name, member.name().to_owned(), self.at.clone());
        Step { kind, name, is_of_pool: false, from, to, risks: Vec::new(), changes, warnings, unverified }
    }

    /// One cause holds up each later hop too, and is said once.
    fn block(&mut self, decision: &Decision) {
        let cause = match &decision.outcome {
            Outcome::Finding(finding) if decision.rule != RISK => {
                finding.remedy.replace(|it: char| it.is_ascii_digit(), "")
            }
            other => other.message(),
        };
        if self.blocked_by.insert((decision.rule, cause)) {
            self.remarks.blockers.push(line_of(decision));
        }
    }
}

fn repeats_risks(outcome: &Outcome, hop: &Hop) -> bool {
    let Outcome::Finding(Finding { items, .. }) = outcome else { return false };
    !items.is_empty()
        && items.iter().all(|item| hop.risks.iter().any(|risk| item.text.starts_with(&risk.name)))
}
