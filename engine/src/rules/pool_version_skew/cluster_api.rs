use crate::model::{Change, Context, Finding, KubernetesVersion, Metadata, Report, Skew, Standing};
use crate::platforms::capi::{
    CONTROL_PLANE_SKEW, Cluster, KUBEADM_SKEW, KUBERNETES_SKEW, KubeadmConfigTemplate, MachineDeployment,
    MachinePool, WORKER_VERSION_PATH, Worker, WorkerSpec, is_same_version, skips_preflight,
};
use crate::platforms::hypershift::GENERATED_FOR_POOL;
use crate::read::{Known, Text, Weight};

pub fn touches<K: Worker>(old: &K, new: &K) -> bool {
    !is_same_version(old.spec().version(), new.spec().version())
}

pub fn check_deployment(change: &Change<MachineDeployment>, report: &mut Report) -> Known<()> {
    let MachineDeployment { metadata, spec, status } = change.object;
    let Some(pair) = Pair::of(change, metadata, spec)? else { return Ok(()) };
    let Pair { own, control_plane, .. } = pair;
    let kubeadm = (own.minor != control_plane.minor && spec.kubeadm_template()?.is_some()).then(|| {
        format!("kubeadm cannot join {own} nodes to a control plane on another minor, {control_plane}")
    });
    let topology =
        (pair.has_topology && !is_same_version(spec.version(), &pair.control_plane_field)).then(|| {
            format!("{own} differs from the control plane's {control_plane}, and the Cluster has a topology")
        });
    // Workers lag for a while in every upgrade, so one that may be stored already may be right.
    let may_be_stored = change.is_create() && !status.is_blank()
        || change.request.offline.is_some_and(|offline| !offline.compares);
    let checks = [
        (KUBERNETES_SKEW, pair.out_of_skew(change), false),
        (KUBEADM_SKEW, kubeadm, may_be_stored),
        // Cluster API gained this check while it served only v1beta1.
        (CONTROL_PLANE_SKEW, topology, may_be_stored || change.request.version == "v1beta1"),
    ];
    for (check, problem, may_be_right) in checks {
        if let Some(problem) = problem
            && !is_skipped(change, check)?
        {
            report.finding(
                pair.finding(check, &problem, spec, change.old.map(Worker::spec)).warn_only_if(may_be_right),
            );
            break;
        }
    }
    Ok(())
}

pub fn check_pool(change: &Change<MachinePool>, report: &mut Report) -> Known<()> {
    let MachinePool { metadata, spec, .. } = change.object;
    let Some(pair) = Pair::of(change, metadata, spec)? else { return Ok(()) };
    let Some(problem) = pair.out_of_skew(change) else { return Ok(()) };
    // EKS upgrades a cluster by itself at the end of support, and then judges by what it runs.
    let is_ahead = pair.own.minor > pair.control_plane.minor
        && pair.running.is_none_or(|running| pair.own.minor > running.minor);
    let is_refused = is_ahead && spec.template.spec.infrastructure_ref.kind.is("AWSManagedMachinePool")?;
    report.finding(
        pair.finding(KUBERNETES_SKEW, &problem, spec, change.old.map(Worker::spec)).warn_only_if(!is_refused),
    );
    Ok(())
}

fn is_skipped(change: &Change<MachineDeployment>, check: &str) -> Known<bool> {
    if let Some(is_skipped) = skips_preflight(&change.object.metadata, check)? {
        return Ok(is_skipped);
    }
    let Some(name) = change.object.spec.kubeadm_template()? else { return Ok(false) };
    let template =
        change.get::<KubeadmConfigTemplate>(name).map_err(|why| why.if_not_granted(Weight::Warning))?;
    template.map_or(Ok(false), |template| Ok(skips_preflight(&template.metadata, check)? == Some(true)))
}

/// A worker's version, beside its control plane's.
struct Pair {
    own: KubernetesVersion,
    control_plane: KubernetesVersion,
    control_plane_field: Text,
    running: Option<KubernetesVersion>,
    has_topology: bool,
}

impl Pair {
    /// Nothing, where there is nothing to compare.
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
        let Some(object) = cluster.kubernetes_control_plane(context)? else { return Ok(None) };
        let Some(control_plane) = object.desired_version()? else { return Ok(None) };
        Ok(KubernetesVersion::in_field(spec.version())?.map(|own| Self {
            own,
            control_plane,
            control_plane_field: object.spec.version.clone(),
            running: object.running_version().ok().flatten(),
            has_topology: !cluster.spec.topology.is_absent(),
        }))
    }

    fn out_of_skew(&self, context: &Context) -> Option<String> {
        let Self { own, control_plane, .. } = self;
        let skew @ Skew { lowest, .. } = Skew::of_workers(*control_plane, context.settings);
        match skew.standing(own.minor) {
            Standing::Allowed => None,
            Standing::Ahead => {
                Some(format!("{own} is ahead of the control plane, which is at {control_plane}"))
            }
            Standing::TooFarBehind => Some(format!(
                "{own} is too far behind the control plane, which is at {control_plane} and allows workers from 1.{lowest}"
            )),
        }
    }

    fn finding(&self, check: &str, problem: &str, spec: &WorkerSpec, old: Option<&WorkerSpec>) -> Finding {
        let version = match self.control_plane_field.present() {
            Some(written) if self.has_topology => written.clone(),
            // A worker's version needs the patch that EKS leaves out.
            _ => format!("v{}", self.control_plane),
        };
        let alternative =
            if self.own > self.control_plane { ", or upgrade the control plane first" } else { "" };
        // A lower version may take back a rollout that went wrong.
        let is_lowered = old.is_some_and(
            |old| matches!(KubernetesVersion::in_field(old.version()), Ok(Some(before)) if self.own < before),
        );
        Finding::new(
            WORKER_VERSION_PATH,
            [problem, " (", check, ")"].concat(),
            ["use ", &version, alternative].concat(),
        )
        .warn_only_if(is_lowered || spec.has_no_replicas())
    }
}
