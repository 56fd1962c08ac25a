//! The workers that a Cluster API control plane, or a Cluster's topology, would leave behind.

use super::gaps::{unknown_versions, unseen_pools};
use crate::model::{Change, Context, Finding, KubernetesVersion, Report, Resource, Skew, Standing};
use crate::platforms::capi::{
    Cluster, KUBEADM_SKEW, KUBERNETES_SKEW, KubernetesControlPlane, ListedWorker, MachineDeployment,
    MachinePool, Provider, Workers, annotation_skips, skips_preflight,
};
use crate::read::Known;

pub fn touches_topology(old: &Cluster, new: &Cluster) -> bool {
    old.spec.topology != new.spec.topology && old.topology_version() != new.topology_version()
}

pub fn check_control_plane(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    // In a chained upgrade a topology leaves workers behind on purpose, and the Cluster was judged already.
    if change.object.metadata.is_owned_by_topology() {
        return Ok(());
    }
    let (new, old) = (change.object, change.stored());
    let present = old.desired_version()?.max(old.running_version()?);
    let Some(rise) = Rise::of(new.version_path(), new.provider(), new.desired_version()?, present) else {
        return Ok(());
    };
    let workers = Workers::of(change, change.required_cluster_label()?);
    rise.check_workers(change, &workers, report);
    let has_none = workers.failures().next().is_none() && workers.listed().next().is_none();
    if has_none && change.may_lack_pools() { Err(unseen_pools()) } else { Ok(()) }
}

/// The topology controller puts its label on the Cluster too, so here that label exempts nothing.
pub fn check_cluster(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let (old, new) = (change.stored().topology_version()?, change.object.topology_version()?);
    let (old, new) = (KubernetesVersion::in_field(old)?, KubernetesVersion::in_field(new)?);
    let provider = change.object.provider().ok().flatten().unwrap_or(&Provider::UNKNOWN);
    if let Some(rise) = Rise::of("spec.topology.version".to_owned(), provider, new, old) {
        rise.check_workers(change, &Workers::of(change, change.object.metadata.name()), report);
    }
    Ok(())
}

/// An update to a minor above the old spec's and the old status's.
struct Rise {
    path: String,
    provider: &'static Provider,
    target: KubernetesVersion,
    /// The higher of the old spec's version and the old status's.
    present: Option<KubernetesVersion>,
}

/// What a rise does to a worker that it leaves behind.
#[derive(Clone, Copy, PartialEq)]
enum Harm {
    /// The worker is out of the allowed skew, and Cluster API gives it no new machine.
    Stopped,
    /// The worker is out of the allowed skew, but Cluster API may not stop it, or it has no machines.
    Unsupported,
    /// The skew is allowed, but kubeadm cannot join a machine that is so old.
    UnableToJoin,
}

impl Rise {
    fn of(
        path: String,
        provider: &'static Provider,
        target: Option<KubernetesVersion>,
        present: Option<KubernetesVersion>,
    ) -> Option<Self> {
        let target = target.filter(|target| present.is_none_or(|present| target.minor > present.minor))?;
        Some(Self { path, provider, target, present })
    }

    fn check_workers(&self, context: &Context, workers: &Workers, report: &mut Report) {
        workers.failures().for_each(|why| report.unverified(why.clone()));
        let skew = Skew::of_workers(self.target, context.settings);
        let (mut harmed, mut unknown) = (Vec::new(), Vec::new());
        for worker in workers.listed().filter(|worker| !worker.metadata.is_owned_by_topology()) {
            let name = worker.metadata.name();
            match self.harm_to(context, worker, skew, report) {
                Ok(Some((harm, version))) => harmed.push((harm, format!("{name} ({version})"))),
                Ok(None) => {}
                Err(why) => unknown.push(format!("{name} ({})", why.reason)),
            }
        }
        report
            .unverified
            .extend(unknown_versions(unknown).map(|why| context.gap_cured_by(MachinePool::KIND, why)));
        for harm in [Harm::Stopped, Harm::Unsupported, Harm::UnableToJoin] {
            let names: Vec<_> =
                harmed.extract_if(.., |(own, _)| *own == harm).map(|(_, name)| name).collect();
            if !names.is_empty() {
                report.finding(self.finding(harm, skew).listing(names).warn_only_if(harm != Harm::Stopped));
            }
        }
    }

    fn harm_to(
        &self,
        context: &Context,
        worker: ListedWorker,
        skew: Skew<u32>,
        report: &mut Report,
    ) -> Known<Option<(Harm, KubernetesVersion)>> {
        let ListedWorker { kind, metadata, spec } = worker;
        let Some(version) = KubernetesVersion::in_field(spec.version())? else { return Ok(None) };
        let is_pool = kind == MachinePool::KIND;
        let mut is_skipped = |check| match is_pool {
            true => report.part(annotation_skips(metadata, check)).map(|skips| skips == Some(true)),
            false => report.part(skips_preflight(context, metadata, spec, check)),
        };
        if skew.standing(version.minor) == Standing::TooFarBehind {
            match is_skipped(KUBERNETES_SKEW) {
                Some(true) => {}
                Some(false) if !is_pool && !spec.has_no_replicas() => {
                    return Ok(Some((Harm::Stopped, version)));
                }
                _ => return Ok(Some((Harm::Unsupported, version))),
            }
        }
        let lags = !is_pool && version.minor < self.previous_minor();
        Ok((lags && spec.kubeadm_template()?.is_some() && is_skipped(KUBEADM_SKEW) != Some(true))
            .then_some((Harm::UnableToJoin, version)))
    }

    /// Workers are on this minor for a while in every upgrade.
    fn previous_minor(&self) -> u32 {
        self.target.minor.saturating_sub(1)
    }

    fn finding(&self, harm: Harm, skew: Skew<u32>) -> Finding {
        let target = self.target;
        let lowest = if harm == Harm::UnableToJoin { self.previous_minor() } else { skew.lowest };
        let problem = match harm {
            Harm::UnableToJoin => format!(
                "{target} leaves these kubeadm workers below 1.{lowest}, unable to add or replace a machine"
            ),
            _ => format!("{target} needs workers on 1.{lowest} or later, and leaves these too far behind"),
        };
        let remedy = match self.present {
            Some(present) if present.minor >= lowest => {
                format!(
                    "upgrade them to {} first, and let that finish",
                    self.provider.spell_for_workers(present)
                )
            }
            _ => "raise the control plane by fewer minors, and bring them along between the steps".to_owned(),
        };
        // Only a MachineDeployment can make this a denial.
        Finding::new(&self.path, problem, remedy).cured_by(MachineDeployment::KIND)
    }
}
