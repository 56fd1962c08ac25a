//! The ROSAMachinePool kind, and how a pool and its control plane find each other.

use std::sync::Arc;

use super::control_plane::{RosaControlPlane, key_of_label};
use crate::model::{
    CLUSTER_NAME_LABEL, Change, ClusterVersions, ControlPlane, Key, ListedPool, Metadata, Object, Pool,
    Reported, Resource, Selection, Settings, Version, Versioned, WhichVersion, known_version, required,
    resource, version_in,
};
use crate::platforms::capi::{Cluster, MachinePool};
use crate::read::{Cause, Known, LongList, Status, Text, Unverified, view};

/// The condition by which a pool reports an upgrade under way, or that the last one has finished.
pub const POOL_UPGRADING: &str = "RosaMachinePoolUpgrading";

view! {
    pub struct RosaMachinePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: RosaMachinePoolSpec,
        "status" => status: Status<RosaMachinePoolStatus>,
    }

    pub struct RosaMachinePoolStatus { "conditions" => conditions: LongList<PoolCondition> }

    pub struct PoolCondition { "type" => kind: Text, "reason" => reason: Text }

    pub struct RosaMachinePoolSpec { "version" => version: Text }
}

resource! {
    RosaMachinePool: "ROSAMachinePool", "rosamachinepools",
    platform: "ROSA",
    group: "infrastructure.cluster.x-k8s.io",
    versions: &["v1beta2"],
    listed: &["spec.version"],
}

impl Object for RosaMachinePool {
    fn keys(&self) -> Vec<Key> {
        key_of_label(&self.metadata)
    }

    fn named_version(&self, _settings: &Settings) -> Option<Version> {
        Version::parse(self.spec.version.present()?)
    }
}

impl Versioned for RosaMachinePool {
    const VERSION_PATH: &str = "spec.version";
    const MAY_NAME_NONE: bool = true;

    fn version_field(&self) -> &Text {
        &self.spec.version
    }

    fn resolve(_change: &Change<Self>, text: &str) -> Known<Version> {
        known_version(text)
    }

    fn reported(&self) -> Known<Reported> {
        Ok(Reported::Never)
    }
}

impl Pool for RosaMachinePool {
    const MAY_CATCH_UP: bool = false;

    fn max_minors_behind(settings: &Settings) -> u32 {
        settings.max_minors_behind.rosa
    }

    /// The provider compares a pool with its control plane's spec, even where ROSA runs a later version.
    fn cluster_versions(change: &Change<Self>) -> Known<ClusterVersions> {
        let RosaControlPlane { spec, .. } = &*change.control_plane()?;
        let spec = required(&spec.version, "the cluster's spec.version").and_then(known_version);
        Ok(ClusterVersions { spec, running: Ok(None) })
    }
}

impl Change<'_, RosaMachinePool> {
    pub fn control_plane(&self) -> Known<Arc<RosaControlPlane>> {
        match self.required_cluster_label() {
            Err(no_label) if !no_label.is_unreadable() => self.control_plane_of_machine_pool(no_label),
            label => self.labelled_control_plane(label?),
        }
    }

    /// Cluster API adds the label only after creation, from the MachinePool that refers to the pool.
    fn control_plane_of_machine_pool(&self, no_label: Unverified) -> Known<Arc<RosaControlPlane>> {
        let key = MachinePool::key_of_infrastructure(RosaMachinePool::KIND.name, self.object.metadata.name());
        let owners = self.select::<MachinePool>(&Selection::by(key)).map_err(|why| match why.cause {
            Cause::NotServed => no_label.clone(),
            _ => why,
        })?;
        let [owner] = owners.as_slice() else { return Err(no_label) };
        Cluster::find(self, &owner.spec.cluster_name)?.control_plane(self)?.ok_or(no_label)
    }

    fn labelled_control_plane(&self, cluster: &str) -> Known<Arc<RosaControlPlane>> {
        let selection = Selection::by(Key::cluster(cluster));
        let live = match self.select::<RosaControlPlane>(&selection)?.as_slice() {
            [] => None,
            // A list lags, and `kubectl apply` writes a cluster milliseconds before its pools.
            [only] => self.get::<RosaControlPlane>(only.metadata.name())?,
            _ => {
                let reason =
                    format!("more than one ROSAControlPlane has the label {CLUSTER_NAME_LABEL}={cluster}");
                return Err(Unverified::new(Cause::Other, reason));
            }
        };
        live.filter(|live| selection.holds(live.as_ref()))
            .ok_or_else(|| self.missing_cluster("ROSAControlPlane of cluster", cluster))
    }
}

impl ControlPlane for RosaControlPlane {
    type Pool = RosaMachinePool;

    fn pools(change: &Change<Self>, counted: WhichVersion) -> Known<Vec<ListedPool>> {
        // Cluster API adds the label after creation, and a new pool with no version takes its cluster's.
        if change.is_create() && change.cluster_label()?.is_none() {
            return Ok(Vec::new());
        }
        let versionless =
            || Err(Unverified::new(Cause::Other, "it names no spec.version, so nothing upgrades it"));
        let listed = |pool: &Arc<RosaMachinePool>| {
            let version = version_in(&pool.spec.version)
                .transpose()
                .or_else(|| (counted == WhichVersion::Running && !change.is_create()).then(versionless))?;
            Some(ListedPool { name: pool.metadata.name().to_owned(), version })
        };
        Ok(change.list(Key::cluster(change.required_cluster_label()?))?.iter().filter_map(listed).collect())
    }
}
