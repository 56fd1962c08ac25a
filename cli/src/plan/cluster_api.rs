//! The inventory's lines for Cluster API clusters, whose versions are Kubernetes'.

use std::collections::HashSet;

use cluster_lifecycle_engine::judge::Outcome as Decided;
use cluster_lifecycle_engine::model::{Kind, KubernetesVersion, Resource};
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::capi::Cluster;
use cluster_lifecycle_engine::platforms::rosa::RosaControlPlane;
use cluster_lifecycle_engine::read::Text;
use serde_json::Value;

use super::edits::applied;
use super::fleet::{Fleet, Identity, list_at, stored_json, text_at};
use super::outcome::{FieldChange, Outcome, PoolSummary, State};
use super::replay::{Replay, Update, line_of};
use crate::judge::world::Entry;

const CONTROL_PLANES: [&str; 2] = ["KubeadmControlPlane", "AWSManagedControlPlane"];
/// Each kind of worker, and where a topology lists it.
const WORKERS: [(&str, &str); 2] = [
    ("MachineDeployment", "/spec/topology/workers/machineDeployments"),
    ("MachinePool", "/spec/topology/workers/machinePools"),
];

/// A Cluster, or a control plane whose Cluster is not among the inputs.
pub struct Found<'a> {
    subject: &'a Entry<'a>,
    /// The kind and the name that the Cluster refers to.
    reference: Option<(String, String)>,
    control_plane: Option<&'a Entry<'a>>,
}

pub fn find<'a>(fleet: &Fleet<'a>) -> Vec<Found<'a>> {
    let of_cluster = |subject: &'a Entry<'a>| {
        let reference = &subject.object.downcast::<Cluster>()?.spec.control_plane_ref;
        let reference = reference.kind.present().cloned().zip(reference.name.present().cloned());
        let named = |(kind, name): &(String, String)| fleet.named(subject, kind_named(kind)?, name).ok()?;
        Some(Found { subject, control_plane: reference.as_ref().and_then(named), reference })
    };
    let mut found: Vec<_> = fleet.entries.iter().filter_map(of_cluster).collect();
    let claimed: HashSet<_> =
        found.iter().filter_map(|it| Some(Identity::of(&it.control_plane?.object))).collect();
    let is_alone = |it: &&Entry| {
        CONTROL_PLANES.contains(&it.manifest.kind.name) && !claimed.contains(&Identity::of(&it.object))
    };
    let alone = fleet.entries.iter().filter(is_alone);
    found.extend(alone.map(|subject| Found { subject, reference: None, control_plane: Some(subject) }));
    // HyperShift makes a Cluster for each HostedCluster, and a ROSAControlPlane has a line of its own.
    found.retain(|it| !(it.refers_to("HostedControlPlane") || it.is_rosa() && it.control_plane.is_some()));
    found.retain(|it| it.subject.is_in_paths || it.control_plane.is_some_and(|entry| entry.is_in_paths));
    found.retain(|it| !it.subject.object.metadata().is_being_deleted());
    found
}

fn kind_named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.name == name)
}

fn parse(text: &str) -> Option<KubernetesVersion> {
    KubernetesVersion::in_field(&Text::Present(text.to_owned())).ok()?
}

impl<'a> Found<'a> {
    fn refers_to(&self, kind: &str) -> bool {
        self.reference.as_ref().is_some_and(|(named, _)| named == kind)
    }

    /// It would be planned, were its control plane there.
    pub fn is_rosa(&self) -> bool {
        self.refers_to(RosaControlPlane::KIND.name)
    }

    pub fn outcome(&self, fleet: &Fleet<'a>) -> Outcome {
        let mut outcome = Outcome::unknown(self.subject);
        let (own, control_plane) =
            (stored_json(self.subject), self.control_plane.map(stored_json).unwrap_or_default());
        let in_topology = text_at(&own, "/spec/topology/version");
        let (in_spec, reported) =
            (text_at(&control_plane, "/spec/version"), text_at(&control_plane, "/status/version"));
        let (wanted, running) = (in_topology.or(in_spec).or(reported), reported.or(in_spec).or(in_topology));
        let versions = wanted.and_then(parse).zip(running.and_then(parse)).filter(|_| !self.is_rosa());
        let Some((asked, runs)) = versions else {
            outcome
                .remarks
                .blockers
                .push(self.why_unknown(wanted.filter(|it| parse(it).is_none()).or(running)));
            return outcome;
        };
        // EKS chooses the patch.
        let is_eks = self.control_plane.is_some_and(|it| it.manifest.kind.name == "AWSManagedControlPlane");
        let is_moving = if is_eks { asked.minor != runs.minor } else { asked != runs };
        outcome.running = running.map(str::to_owned);
        outcome.upgrading_to = wanted.filter(|_| is_moving).map(str::to_owned);
        if reported.is_none() {
            let text =
                "no status gives a version, so the spec stands in, and an upgrade under way would not show";
            outcome.remarks.unverified.push(text.into());
        }
        let pools = self.list_pools(fleet, &own, runs, &mut outcome);

        let (entry, json, field) = match (in_topology, self.control_plane) {
            (None, Some(entry)) => (entry, &control_plane, "spec.version"),
            _ => (self.subject, &own, "spec.topology.version"),
        };
        let version = |minor: u32| FieldChange::set(field, format!("v1.{minor}.0"));
        let settled =
            applied(json, &[FieldChange { field: "status.version".into(), value: None, note: None }]);
        let new = applied(&settled, &[version(asked.max(runs).minor.saturating_add(1))]);
        for decision in Replay::new(fleet).review(Update { entry, old: &settled, new: &new }, None) {
            let lines = match decision.outcome {
                _ if decision.denies => &mut outcome.remarks.blockers,
                Decided::Finding(_) => &mut outcome.remarks.warnings,
                _ => &mut outcome.remarks.unverified,
            };
            lines.push(line_of(&decision));
        }
        outcome.state = match pools {
            _ if !outcome.remarks.blockers.is_empty() => State::Blocked,
            Err(why) => {
                outcome.remarks.blockers.push(format!("cannot tell which pools it has: {why}"));
                State::Unknown
            }
            Ok(()) if is_moving => State::Upgrading,
            Ok(()) => State::Ready,
        };
        outcome
    }

    fn why_unknown(&self, version: Option<&str>) -> String {
        match (&self.reference, version.filter(|_| !self.is_rosa())) {
            (_, Some(text)) => format!("\"{text}\" is not a Kubernetes version; correct it"),
            (Some((kind, _)), _) if kind_named(kind).is_none() => {
                format!(
                    "its version is in a {kind}, which is no kind that the policy reads; look it up there"
                )
            }
            (Some((kind, name)), _) if self.control_plane.is_none() => {
                format!("its {kind} {name} is not among the inputs; pass that too")
            }
            _ => "neither a topology nor a control plane names its version; set one".into(),
        }
    }

    fn list_pools(
        &self,
        fleet: &Fleet<'a>,
        own: &Value,
        runs: KubernetesVersion,
        outcome: &mut Outcome,
    ) -> Result<(), String> {
        let label = self.subject.object.metadata().labels.cluster_name.present();
        let is_cluster = self.subject.manifest.kind == Cluster::KIND;
        let Some(cluster) = (if is_cluster { Some(&self.subject.manifest.name) } else { label }) else {
            return Ok(());
        };
        let summary = |kind, name: &str, version: Option<&str>| PoolSummary {
            kind,
            name: name.to_owned(),
            running: version.map(str::to_owned),
            upgrading_to: None,
            minors_behind: version.and_then(parse).map(|it| i64::from(runs.minor) - i64::from(it.minor)),
        };
        for (kind, in_topology) in
            WORKERS.iter().filter_map(|(name, pointer)| Some((kind_named(name)?, pointer)))
        {
            let workers = fleet.pools(self.subject, kind, cluster).map_err(|why| why.reason.clone())?;
            for worker in &workers {
                let version = text_at(&worker.json(), "/spec/template/spec/version").map(str::to_owned);
                outcome.pools.push(summary(kind.name, &worker.manifest.name, version.as_deref()));
            }
            // Git holds a topology, and not the workers that are made from it.
            if !workers.iter().any(|worker| worker.object.metadata().is_owned_by_topology()) {
                let names = list_at(own, in_topology).iter().filter_map(|worker| worker["name"].as_str());
                outcome.pools.extend(
                    names.map(|name| summary(kind.name, name, text_at(own, "/spec/topology/version"))),
                );
            }
        }
        Ok(())
    }
}
