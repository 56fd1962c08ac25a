use super::gaps::{unknown_versions, unseen_pools};
use crate::model::{Change, Context, Finding, Key, KubernetesVersion, Metadata, Report};
use crate::platforms::capi::{
    Cluster, ControlPlaneVersions, KUBEADM_SKEW, KUBERNETES_SKEW, KubernetesControlPlane, MachineDeployment,
    MachinePool, WorkerSpec, skips_preflight,
};
use crate::read::{Cause, Known, Text, Unverified, Weight};

pub fn touches_topology(old: &Cluster, new: &Cluster) -> bool {
    old.spec.topology != new.spec.topology && old.topology_version() != new.topology_version()
}

pub fn check_control_plane<K: KubernetesControlPlane>(change: &Change<K>, report: &mut Report) -> Known<()> {
    // Its topology leaves workers behind on purpose, in a chained upgrade. The Cluster was judged.
    if change.object.metadata().is_owned_by_topology() {
        return Ok(());
    }
    let Some(rise) = Rise::of("spec.version", &change.object.versions().spec, &change.stored().versions())?
    else {
        return Ok(());
    };
    let has_workers = rise.check_workers(change, change.required_cluster_label()?, report);
    if !has_workers && change.may_lack_pools() { Err(unseen_pools()) } else { Ok(()) }
}

/// The topology controller puts its label on the Cluster too, so there it exempts nothing.
pub fn check_cluster(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let old =
        ControlPlaneVersions { spec: change.stored().topology_version()?.clone(), status: Text::Absent };
    if let Some(rise) = Rise::of("spec.topology.version", change.object.topology_version()?, &old)? {
        rise.check_workers(change, change.object.metadata.name(), report);
    }
    Ok(())
}

/// An update to a minor above the old spec's and the old status's.
struct Rise {
    path: &'static str,
    target: KubernetesVersion,
    present: Option<KubernetesVersion>,
}

#[derive(Clone, Copy, PartialEq)]
enum Left {
    OutOfSkew,
    /// Cluster API would not stop it, or it has no machine to stop.
    OutOfSkewUnstopped,
    UnableToJoin,
}

impl Rise {
    fn of(path: &'static str, field: &Text, old: &ControlPlaneVersions) -> Known<Option<Self>> {
        let Some(target) = KubernetesVersion::in_field(field)? else { return Ok(None) };
        let present = KubernetesVersion::in_field(&old.spec)?.max(KubernetesVersion::in_field(&old.status)?);
        Ok(present.is_none_or(|present| target.minor > present.minor).then_some(Self {
            path,
            target,
            present,
        }))
    }

    /// Gives false if the cluster is known to have no workers.
    fn check_workers(&self, context: &Context, cluster: &str, report: &mut Report) -> bool {
        let lenient = |why: Unverified| why.if_not_granted(Weight::Warning);
        let deployments =
            report.part(context.list::<MachineDeployment>(Key::cluster(cluster)).map_err(lenient));
        let pools = match context.list::<MachinePool>(Key::cluster(cluster)) {
            // The kind is behind a feature gate.
            Err(why) if why.cause == Cause::NotServed => Some(Vec::new()),
            listed => report.part(listed.map_err(lenient)),
        };
        let workers = deployments.iter().flatten().map(|worker| (&worker.metadata, &worker.spec, false));
        let workers =
            workers.chain(pools.iter().flatten().map(|worker| (&worker.metadata, &worker.spec, true)));

        let lowest = self.target.minor.saturating_sub(context.settings.max_minors_behind.cluster_api);
        let (mut left, mut unknown) = (Vec::new(), Vec::new());
        for (metadata, spec, is_pool) in workers.filter(|(metadata, ..)| !metadata.is_owned_by_topology()) {
            match self.leaves(lowest, metadata, spec, is_pool) {
                Ok(found) => {
                    left.extend(found.map(|(how, version)| (how, format!("{} ({version})", metadata.name()))))
                }
                Err(why) => unknown.push(format!("{} ({})", metadata.name(), why.reason)),
            }
        }
        report.unverified.extend(unknown_versions(unknown));
        for how in [Left::OutOfSkew, Left::OutOfSkewUnstopped, Left::UnableToJoin] {
            let names: Vec<_> = left.extract_if(.., |(own, _)| *own == how).map(|(_, name)| name).collect();
            if !names.is_empty() {
                report.finding(self.finding(how, lowest).listing(names).warn_only_if(how != Left::OutOfSkew));
            }
        }
        !(deployments.is_some_and(|listed| listed.is_empty())
            && pools.is_some_and(|listed| listed.is_empty()))
    }

    fn leaves(
        &self,
        lowest: u32,
        metadata: &Metadata,
        spec: &WorkerSpec,
        is_pool: bool,
    ) -> Known<Option<(Left, KubernetesVersion)>> {
        let Some(version) = KubernetesVersion::in_field(spec.version())? else { return Ok(None) };
        let is_held_to = |check| Known::Ok(skips_preflight(metadata, check)? != Some(true));
        if version.minor < lowest && is_held_to(KUBERNETES_SKEW)? {
            return Ok(Some((
                if is_pool || spec.has_no_replicas() { Left::OutOfSkewUnstopped } else { Left::OutOfSkew },
                version,
            )));
        }
        // One minor behind is the normal state of every upgrade.
        let lags = !is_pool && version.minor < self.target.minor.saturating_sub(1);
        Ok((lags && spec.kubeadm_template()?.is_some() && is_held_to(KUBEADM_SKEW)?)
            .then_some((Left::UnableToJoin, version)))
    }

    fn finding(&self, how: Left, lowest: u32) -> Finding {
        let (target, lowest) = (
            self.target,
            if how == Left::UnableToJoin { self.target.minor.saturating_sub(1) } else { lowest },
        );
        let problem = match how {
            Left::UnableToJoin => format!(
                "{target} leaves these kubeadm workers below 1.{lowest}, unable to add or replace a machine"
            ),
            _ => format!("{target} needs workers on 1.{lowest} or later, and leaves these too far behind"),
        };
        let remedy = match self.present {
            Some(present) if present.minor >= lowest => {
                format!("upgrade them to v{present} first, and let that finish")
            }
            _ => "raise the control plane by fewer minors, and bring them along between the steps".to_owned(),
        };
        Finding::new(self.path, problem, remedy)
    }
}
