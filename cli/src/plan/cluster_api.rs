//! The outcome for a Cluster API cluster, which has Kubernetes versions and no update graph.

use std::collections::HashSet;

use cluster_lifecycle_engine::model::upgrade::edited;
use cluster_lifecycle_engine::model::{Kind, KubernetesVersion};
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::capi::upgrades::{
    self, KubernetesPosition, Spelled, WORKER_KINDS, rollout,
};
use cluster_lifecycle_engine::platforms::capi::{CONTROL_PLANE_GROUP, Cluster, KubernetesControlPlane};
use cluster_lifecycle_engine::platforms::upgrades::of_control_plane;
use cluster_lifecycle_engine::rules::{node_image, removed_flag};
use serde_json::Value;

use super::fleet::{Fleet, FleetObject};
use super::kubernetes_walk::{Course, KubernetesWalk, Moving};
use super::outcome::{Outcome, PoolSummary, State, tagged};
use super::replay::Replay;
use super::verdicts::{line_of, severity};

/// A Cluster, or a control plane whose Cluster is not among the inputs.
pub struct KubernetesCluster<'a> {
    subject: FleetObject<'a>,
    /// The kind and the name of the control plane that the Cluster refers to.
    reference: Option<(&'a String, &'a String)>,
    control_plane: Option<FleetObject<'a>>,
}

pub fn find<'a>(fleet: &Fleet<'a>) -> Vec<KubernetesCluster<'a>> {
    let of_cluster = |subject: FleetObject<'a>| {
        let cluster =
            subject.view().downcast::<Cluster>().filter(|it| !upgrades::is_made_by_hypershift(it))?;
        let reference =
            cluster.spec.control_plane_ref.kind.present().zip(cluster.spec.control_plane_ref.name.present());
        let by_contract =
            || Some(cluster.spec.control_plane_ref.by_contract(CONTROL_PLANE_GROUP).ok()??.kind);
        let control_plane = reference.and_then(|(kind, name)| {
            fleet.named(subject, kind_named(kind).or_else(by_contract)?, name).ok()?
        });
        Some(KubernetesCluster { subject, reference, control_plane })
    };
    let mut found: Vec<_> = fleet.objects.iter().copied().filter_map(of_cluster).collect();
    let claimed: HashSet<_> = found.iter().filter_map(|it| Some(it.control_plane?.id())).collect();
    let is_alone =
        |it: &&FleetObject| it.kind().is_read_as::<KubernetesControlPlane>() && !claimed.contains(&it.id());
    let alone = fleet.objects.iter().filter(is_alone);
    found.extend(alone.map(|&subject| KubernetesCluster {
        subject,
        reference: None,
        control_plane: Some(subject),
    }));
    // A control plane that is planned has a line of its own.
    found.retain(|it| !(it.would_be_planned() && it.control_plane.is_some()));
    found.retain(|it| it.subject.is_in_paths() || it.control_plane.is_some_and(FleetObject::is_in_paths));
    found.retain(|it| !it.subject.is_being_deleted());
    found
}

fn kind_named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.name == name)
}

impl<'a> KubernetesCluster<'a> {
    /// Whether it refers to a kind of control plane that the planner can upgrade.
    pub fn would_be_planned(&self) -> bool {
        self.reference.and_then(|(kind, _)| of_control_plane(kind_named(kind)?)).is_some()
    }

    pub fn is_selected(&self, fleet: &Fleet<'a>) -> bool {
        fleet.selects_labels_of([self.subject].into_iter().chain(self.control_plane))
    }

    /// Without a course, this is its line in the inventory.
    pub fn outcome(&self, fleet: &Fleet<'a>, course: Option<Course>) -> Outcome {
        let (mut outcome, own) = (Outcome::unknown(self.subject), self.subject.json());
        if let Some(doubt) = self.doubt(fleet) {
            outcome.remarks.blockers.push(doubt);
            return outcome;
        }
        let control_plane = self.control_plane.map(|object| object.kind().read(&object.json()));
        let position = KubernetesPosition::read(&own, control_plane.as_deref().and_then(|it| it.downcast()));
        let Some(position) = position.filter(|_| !self.would_be_planned()) else {
            outcome.remarks.blockers.push(self.why_no_version());
            return outcome;
        };
        let KubernetesPosition { wanted, running, is_upgrading, .. } = &position;
        let Some((asked, runs)) = wanted.version.zip(running.version) else {
            let text = if wanted.version.is_none() { &wanted.text } else { &running.text };
            outcome.remarks.blockers.push(format!("\"{text}\" is not a Kubernetes version; correct it"));
            return outcome;
        };
        outcome.running = Some(running.text.clone());
        outcome.upgrading_to = is_upgrading.then(|| wanted.text.clone());
        if !position.is_reported {
            let text =
                "no status gives a version, so the spec stands in, and an upgrade under way would not show";
            outcome.remarks.unverified.push(text.into());
        }
        let paused = fleet
            .ask(self.control_plane.unwrap_or(self.subject), |it| upgrades::pause(it, self.cluster_name()));
        paused.into_iter().for_each(|remark| outcome.remarks.add_remark(remark, None));
        let workers = self.list_workers(fleet, &own, runs, &mut outcome);

        let mut is_upgrading = *is_upgrading;
        match course {
            Some(course) => {
                is_upgrading |= self.plan(fleet, course, &position, asked.max(runs), &mut outcome)
            }
            None => self.try_next_minor(fleet, &position, asked.max(runs), &mut outcome),
        }
        outcome.state = match workers {
            _ if !outcome.remarks.blockers.is_empty() => State::Blocked,
            Err(why) => {
                outcome.remarks.blockers.push(format!("cannot tell which pools it has: {why}"));
                State::Unknown
            }
            Ok(()) if is_upgrading => State::Upgrading,
            Ok(()) if course.is_some() && outcome.steps.is_empty() => State::Done,
            Ok(()) => State::Ready,
        };
        outcome
    }

    fn workers(&self, fleet: &Fleet<'a>) -> impl Iterator<Item = FleetObject<'a>> {
        WORKER_KINDS
            .into_iter()
            .filter_map(|kind| fleet.pools(self.subject, kind, self.cluster_name()?).ok())
            .flatten()
    }

    fn doubt(&self, fleet: &Fleet<'a>) -> Option<String> {
        [self.subject]
            .into_iter()
            .chain(self.control_plane)
            .chain(self.workers(fleet))
            .find_map(FleetObject::doubt)
    }

    /// Adds the steps to the outcome, and says whether machines are still being replaced for an earlier one.
    fn plan(
        &self,
        fleet: &Fleet<'a>,
        course: Course,
        position: &KubernetesPosition,
        start: KubernetesVersion,
        outcome: &mut Outcome,
    ) -> bool {
        let setter = position.set_by.and(self.control_plane).unwrap_or(self.subject);
        let mut is_rolling_out = self
            .control_plane
            .into_iter()
            .chain([setter])
            .any(|it| rollout::is_rolling_out(&it.json_with_any_status()));
        (outcome.members, outcome.is_observed) = (vec![setter.id()], position.is_reported);
        let mut workers = Vec::new();
        for worker in self.workers(fleet) {
            let json = worker.json_with_any_status();
            let spelled = upgrades::worker_version(&json);
            let version = spelled.as_ref().and_then(|it| it.version);
            is_rolling_out |= rollout::is_rolling_out(&json);
            outcome.is_observed &= rollout::would_show_a_rollout(&json);
            match spelled.zip(version) {
                // A topology raises its own workers, one after another.
                _ if worker.view().metadata().is_owned_by_topology() => {
                    is_rolling_out |= version.is_some_and(|version| version < start);
                }
                Some((spelled, version)) => {
                    outcome.members.push(worker.id());
                    workers.push(Moving::new(worker, worker.json(), version, &spelled));
                }
                None => outcome.remarks.warnings.push(format!(
                    "the pool {} names no Kubernetes version, so it is left as it is",
                    worker.name()
                )),
            }
        }
        let mut walk = KubernetesWalk::new(course, fleet, position);
        walk.run(Moving::new(setter, setter.json(), start, &position.wanted), workers);
        outcome.remarks.blockers.extend(walk.blocker);
        outcome.remarks.warnings.extend(walk.warnings);
        outcome.steps = walk.steps;
        is_rolling_out
    }

    /// Puts the rise to the next minor to the engine: that of the cluster, and then that of each worker.
    fn try_next_minor(
        &self,
        fleet: &Fleet<'a>,
        position: &KubernetesPosition,
        present: KubernetesVersion,
        outcome: &mut Outcome,
    ) {
        let next = KubernetesVersion { minor: present.minor.saturating_add(1), patch: 0 };
        let setter = position.set_by.and(self.control_plane).unwrap_or(self.subject);
        let old = upgrades::settled(&setter.json(), present);
        let replay = Replay::new(fleet);
        for decision in replay.review(setter, &old, &edited(&old, &[position.raise_to(next)]), None) {
            outcome.remarks.add(severity(&decision), line_of(&decision));
        }
        // A ClusterClass may give its workers other images and flags on the next minor.
        for worker in self.workers(fleet).filter(|worker| !worker.view().metadata().is_owned_by_topology()) {
            let old = worker.json();
            let decisions = replay.review(worker, &old, &upgrades::raised_worker(&old, next), None);
            for decision in
                decisions.iter().filter(|it| [node_image::RULE.id, removed_flag::RULE.id].contains(&it.rule))
            {
                let text = format!("the pool {}: {}", worker.name(), decision.outcome.message());
                outcome.remarks.add(severity(decision), tagged(decision.rule, &text));
            }
        }
    }

    fn cluster_name(&self) -> Option<&'a str> {
        upgrades::cluster_name(self.subject.kind(), self.subject.view().metadata())
    }

    fn why_no_version(&self) -> String {
        match self.reference {
            Some((kind, name)) if self.control_plane.is_none() => {
                format!("its {kind} {name} is not among the inputs; pass that too")
            }
            _ => "neither a topology nor a control plane names its version; set one".into(),
        }
    }

    fn list_workers(
        &self,
        fleet: &Fleet<'a>,
        own: &Value,
        runs: KubernetesVersion,
        outcome: &mut Outcome,
    ) -> Result<(), String> {
        let Some(cluster_name) = self.cluster_name() else { return Ok(()) };
        for kind in WORKER_KINDS {
            let summary = |name: &str, version: Option<Spelled>| PoolSummary {
                kind: kind.name,
                name: name.to_owned(),
                minors_behind: version
                    .as_ref()
                    .and_then(|it| Some(i64::from(runs.minor) - i64::from(it.version?.minor))),
                running: version.map(|it| it.text),
                upgrading_to: None,
            };
            let workers = fleet.pools(self.subject, kind, cluster_name).map_err(|why| why.reason.clone())?;
            for worker in &workers {
                outcome.pools.push(summary(worker.name(), upgrades::worker_version(&worker.json())));
                if let Some(remark) = fleet.ask(*worker, |context| upgrades::pause(context, None)) {
                    outcome.remarks.add_remark(remark, Some(worker.name()));
                }
            }
            // Git holds a topology, and not the workers that are made from it.
            if !workers.iter().any(|worker| worker.view().metadata().is_owned_by_topology()) {
                let (names, version) = upgrades::workers_in_topology(own, kind);
                outcome.pools.extend(names.iter().map(|name| summary(name, version.clone())));
            }
        }
        Ok(())
    }
}
