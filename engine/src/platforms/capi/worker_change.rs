//! A write of a worker that gives its machines another minor, another image or another bootstrap config.

use super::cluster::Cluster;
use super::reference::is_same_version;
use super::workers::{MachineSpec, Worker, WorkerSpec};
use crate::model::{Change, Context, KubernetesVersion, Metadata, Object};
use crate::platforms::hypershift::GENERATED_FOR_POOL;
use crate::read::{Known, Text, Unverified, Weight};

pub fn minor_changed(old: &Text, new: &Text) -> bool {
    let minor = |field| KubernetesVersion::in_field(field).map(|version| version.map(|it| it.minor));
    !is_same_version(old, new) && minor(old) != minor(new)
}

pub fn machines_changed<K: Worker>(old: &K, new: &K) -> bool {
    let (old, new) = (&old.spec().template.spec, &new.spec().template.spec);
    minor_changed(&old.version, &new.version)
        || !old.infrastructure_ref.is_same_as(&new.infrastructure_ref)
        || !old.bootstrap.config_ref.is_same_as(&new.bootstrap.config_ref)
}

/// Whether a controller makes this write for a topology or for HyperShift. Nobody would read a warning about it,
/// so it is worth no lookup. The audit and the checker have no requester, and do judge a topology's objects.
pub fn is_written_by_controller(context: &Context, metadata: &Metadata) -> bool {
    metadata.is_owned_by_topology() && context.request.requester.is_some()
        || metadata.annotations.has(GENERATED_FOR_POOL)
}

/// Whether this is the checker, and the worker is new. It then finds a fault of the worker's templates by itself.
pub fn is_judged_by_itself(context: &Context, worker: &dyn Object) -> bool {
    context.request.offline.is_some() && context.earlier(worker.kind(), worker.metadata().name()).is_none()
}

pub struct WorkerChange<'a> {
    pub spec: &'a WorkerSpec,
    pub version: KubernetesVersion,
    /// The machines before an update.
    pub old: Option<&'a MachineSpec>,
    /// Their minor, if they named one.
    pub old_minor: Option<u32>,
    /// It is being created, and the request is not the audit's.
    pub is_new: bool,
    /// A fault in the objects that it refers to only warns.
    pub may_be_right: bool,
}

impl<'a> WorkerChange<'a> {
    /// Gives nothing for a worker that names no version, or that its author is not writing.
    pub fn of<K: Worker>(change: &Change<'a, K>) -> Known<Option<Self>> {
        let worker = change.object;
        Self::of_parts(change, worker.metadata(), worker.spec(), change.old.map(Worker::spec))
    }

    fn of_parts(
        context: &Context,
        metadata: &Metadata,
        spec: &'a WorkerSpec,
        old: Option<&'a WorkerSpec>,
    ) -> Known<Option<Self>> {
        let machines = &spec.template.spec;
        let refers_to_nothing_readable = machines.infrastructure_ref.infrastructure()?.is_none()
            && machines.bootstrap.config_ref.bootstrap()?.is_none();
        if is_written_by_controller(context, metadata) || refers_to_nothing_readable {
            return Ok(None);
        }
        let Some(version) = KubernetesVersion::in_field(spec.version())? else { return Ok(None) };
        // clusterctl move creates everything again under a paused Cluster.
        if old.is_none()
            && Cluster::find(context, &spec.cluster_name).and_then(|it| it.is_paused()) == Ok(true)
        {
            return Ok(None);
        }
        Ok(Some(Self {
            spec,
            version,
            old: old.map(|old| &old.template.spec),
            old_minor: old.and_then(|old| Some(KubernetesVersion::in_field(old.version()).ok()??.minor)),
            is_new: old.is_none() && !context.request.object.has_status(),
            // A dry run sees the other objects of its commit as they were.
            may_be_right: spec.has_no_replicas()
                || context.request.dry_run
                || metadata.is_owned_by_topology(),
        }))
    }

    /// The machines before an update that keeps the minor. A fault that they have too holds nothing up.
    pub fn old_on_same_minor(&self) -> Option<&'a MachineSpec> {
        self.old.filter(|_| self.old_minor == Some(self.version.minor))
    }

    pub fn changes_minor(&self) -> bool {
        self.old_minor.is_some_and(|old| old != self.version.minor)
    }
}

/// An install that has no grant for a template is warned of that only when a minor changes.
pub fn quiet_unless(changes_minor: bool, why: Unverified) -> Unverified {
    if changes_minor { why } else { why.if_not_granted(Weight::Record) }
}
