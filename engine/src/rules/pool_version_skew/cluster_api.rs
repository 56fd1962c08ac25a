//! A MachineDeployment's or a MachinePool's version, compared with its control plane's.

use std::sync::Arc;

use crate::model::{
    Change, CommonFields, Context, Finding, Kind, KubernetesVersion, Metadata, Report, Skew, Standing, Tool,
};
use crate::platforms::capi::{
    CONTROL_PLANE_SKEW, Cluster, KUBEADM_SKEW, KUBERNETES_SKEW, KubernetesControlPlane, MachineDeployment,
    MachinePool, Reaction, WORKER_VERSION_PATH, Worker, WorkerSpec, is_same_version, skips_preflight,
};
use crate::platforms::hypershift::GENERATED_FOR_POOL;
use crate::read::Known;

pub fn touches<K: Worker>(old: &K, new: &K) -> bool {
    !is_same_version(old.spec().version(), new.spec().version())
}

pub fn check_deployment(change: &Change<MachineDeployment>, report: &mut Report) -> Known<()> {
    let MachineDeployment { metadata, spec, status } = change.object;
    let Some(comparison) = Comparison::of(change, metadata, spec)? else { return Ok(()) };
    let Comparison { worker, desired, has_topology, ref control_plane } = comparison;
    let kubeadm = (worker.minor != desired.minor && spec.kubeadm_template()?.is_some()).then(|| {
        format!("kubeadm cannot join {worker} nodes to a control plane on another minor, {desired}")
    });
    let topology =
        (has_topology && !is_same_version(spec.version(), &control_plane.spec.version)).then(|| {
            format!("{worker} differs from the control plane's {desired}, and the Cluster has a topology")
        });
    // Workers lag for a while in every upgrade, so a worker that is already stored may be right to lag.
    let may_be_stored = change.is_create() && !status.is_blank()
        || change.request.offline.is_some_and(|offline| !offline.compares);
    let checks = [
        (KUBERNETES_SKEW, comparison.out_of_skew(change), false),
        (KUBEADM_SKEW, kubeadm, may_be_stored),
        // Cluster API gained this check while it served only v1beta1, so such a server may not have it.
        (CONTROL_PLANE_SKEW, topology, may_be_stored || change.request.version == "v1beta1"),
    ];
    for (check, problem, may_be_right) in checks {
        let Some(problem) = problem else { continue };
        let is_skipped = report.part(skips_preflight(change, metadata, spec, check));
        if is_skipped != Some(true) {
            // Cluster API makes none of the checks unless the version is in the field of its contract.
            let is_held = is_skipped == Some(false) && control_plane.spec.version.text()?.is_some();
            let finding = comparison.finding(change, check, &problem, spec, change.old.map(Worker::spec));
            report.finding(finding.warn_only_if(may_be_right || !is_held));
            break;
        }
    }
    Ok(())
}

pub fn check_pool(change: &Change<MachinePool>, report: &mut Report) -> Known<()> {
    let MachinePool { metadata, spec, .. } = change.object;
    let Some(comparison) = Comparison::of(change, metadata, spec)? else { return Ok(()) };
    let Some(problem) = comparison.out_of_skew(change) else { return Ok(()) };
    // EKS upgrades a cluster by itself at the end of support, and then judges a node group by what it runs.
    let is_ahead = comparison.worker.minor > comparison.desired.minor
        && comparison.running().is_none_or(|running| comparison.worker.minor > running.minor);
    let is_refused = is_ahead && spec.template.spec.infrastructure_ref.kind.is("AWSManagedMachinePool")?;
    let finding = comparison.finding(change, KUBERNETES_SKEW, &problem, spec, change.old.map(Worker::spec));
    report.finding(finding.warn_only_if(!is_refused));
    Ok(())
}

/// A worker's version, beside its control plane.
struct Comparison {
    worker: KubernetesVersion,
    control_plane: Arc<KubernetesControlPlane>,
    /// The version in the control plane's spec, or the one to which AKS has upgraded itself.
    desired: KubernetesVersion,
    has_topology: bool,
}

impl Comparison {
    /// Gives nothing for a worker that this rule does not judge, or where either version is not set.
    fn of(context: &Context, metadata: &Metadata, spec: &WorkerSpec) -> Known<Option<Self>> {
        if metadata.is_owned_by_topology()
            || metadata.annotations.has(GENERATED_FOR_POOL)
            || spec.version().text()?.is_none()
            || spec.template.spec.infrastructure_ref.kind.is("ROSAMachinePool")?
        {
            return Ok(None);
        }
        let cluster = Cluster::find(context, &spec.cluster_name)?;
        // clusterctl move creates everything again under a paused Cluster.
        if is_same_version(spec.version(), cluster.topology_version()?)
            || context.is_create() && cluster.is_paused()?
        {
            return Ok(None);
        }
        let Some(control_plane) = cluster.kubernetes_control_plane(context)? else { return Ok(None) };
        let desired = control_plane.desired_version()?.max(control_plane.self_upgraded_version()?);
        let Some(desired) = desired else { return Ok(None) };
        let has_topology = !cluster.spec.topology.is_absent();
        Ok(KubernetesVersion::in_field(spec.version())?.map(|worker| Self {
            worker,
            control_plane,
            desired,
            has_topology,
        }))
    }

    fn running(&self) -> Option<KubernetesVersion> {
        self.control_plane.running_version().ok().flatten()
    }

    fn out_of_skew(&self, context: &Context) -> Option<String> {
        let Self { worker, desired, .. } = *self;
        let skew @ Skew { lowest, .. } = Skew::of_workers(desired, context.settings);
        match skew.standing(worker.minor) {
            Standing::Allowed => None,
            Standing::Ahead => Some(format!("{worker} is ahead of the control plane, which is at {desired}")),
            Standing::TooFarBehind => Some(format!(
                "{worker} is too far behind the control plane, which is at {desired} and allows workers from 1.{lowest}"
            )),
        }
    }

    /// The control plane's kind, if the same commit could move it to the worker's version.
    fn cure(&self) -> Option<&'static Kind> {
        let provider = self.control_plane.provider();
        let takes_upgrade_back = provider.on_lower_minor != Reaction::Refuses
            && self.running().is_some_and(|running| running.minor == self.worker.minor);
        // With a topology, the commit holds the Cluster instead. Every tool gets as far as writing that.
        let can_follow =
            !self.has_topology && (provider.may_upgrade(self.desired, self.worker) || takes_upgrade_back);
        can_follow.then(|| self.control_plane.kind())
    }

    fn finding(
        &self,
        context: &Context,
        check: &str,
        problem: &str,
        spec: &WorkerSpec,
        old: Option<&WorkerSpec>,
    ) -> Finding {
        let version = match self.control_plane.spec.version.present() {
            // A distribution's suffix names one build, which the workers need too.
            Some(written) if self.has_topology || written.contains('+') => written.clone(),
            _ => self.control_plane.provider().spell_for_workers(self.desired),
        };
        let alternative =
            if self.worker > self.desired { ", or upgrade the control plane first" } else { "" };
        // A lower version may take back a rollout that went wrong.
        let is_lowered = old.is_some_and(
            |old| matches!(KubernetesVersion::in_field(old.version()), Ok(Some(before)) if self.worker < before),
        );
        // Helm goes on past a refused update. But the release then fails, and a rollback undoes the control plane.
        let helm_writes_cure_next = context.tool == Some(Tool::Helm)
            && self.cure().is_some_and(|kind| kind.name > context.request.object.kind().name);
        let note = if helm_writes_cure_next {
            " (this only warns, since Helm writes the control plane later)"
        } else {
            ""
        };
        Finding::new(
            WORKER_VERSION_PATH,
            [problem, " (", check, ")"].concat(),
            ["use ", &version, alternative, note].concat(),
        )
        .warn_only_if(is_lowered || spec.has_no_replicas() || helm_writes_cure_next)
        .cured_by(self.cure())
    }
}
