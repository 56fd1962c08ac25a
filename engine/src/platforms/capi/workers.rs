//! The kinds that hold a Cluster's workers.

use std::sync::Arc;

use super::bootstrap::KubeadmConfigTemplate;
use super::reference::{GROUP, Reference, VERSIONS};
use crate::model::{ClusterMember, Context, Key, Kind, Metadata, Object, Resource, resource};
use crate::read::{Cause, Integer, Known, Opaque, Status, Text, Unverified, view};

pub const WORKER_VERSION_PATH: &str = "spec.template.spec.version";

view! {
    pub struct MachineDeployment {
        "metadata" => metadata: Metadata,
        "spec" => spec: WorkerSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct MachinePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: WorkerSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct WorkerSpec {
        "clusterName" => cluster_name: Text,
        "replicas" => replicas: Integer,
        "template" => template: MachineTemplate,
    }

    pub struct MachineTemplate { "spec" => spec: MachineSpec }

    pub struct MachineSpec {
        "version" => version: Text,
        "bootstrap" => bootstrap: Bootstrap,
        "infrastructureRef" => infrastructure_ref: Reference,
    }

    pub struct Bootstrap { "configRef" => config_ref: Reference }
}

resource! {
    MachineDeployment: "MachineDeployment", "machinedeployments",
    platform: "Cluster API",
    group: GROUP,
    versions: VERSIONS,
    listed: &["spec.clusterName", "spec.replicas", "spec.template.spec.bootstrap.configRef", WORKER_VERSION_PATH],
}

resource! {
    MachinePool: "MachinePool", "machinepools",
    platform: "Cluster API",
    group: GROUP,
    versions: VERSIONS,
    listed: &["spec.clusterName", "spec.replicas", "spec.template.spec.bootstrap.configRef", "spec.template.spec.infrastructureRef", WORKER_VERSION_PATH],
}

impl Object for MachineDeployment {
    fn keys(&self) -> Vec<Key> {
        let template = self.spec.template.spec.bootstrap.config_ref.name.present();
        self.spec.cluster_key().into_iter().chain(template.map(|name| Self::key_of_bootstrap(name))).collect()
    }
}

impl Object for MachinePool {
    fn keys(&self) -> Vec<Key> {
        let infrastructure = self.claim().map(|claim| Self::key_of_infrastructure(claim.kind, claim.name));
        self.spec.cluster_key().into_iter().chain(infrastructure).collect()
    }

    fn claim(&self) -> Option<ClusterMember<'_>> {
        self.spec.template.spec.infrastructure_ref.claim(&self.spec.cluster_name)
    }
}

impl MachineDeployment {
    /// The key of the MachineDeployments that refer to a bootstrap template with this name.
    pub fn key_of_bootstrap(name: &str) -> Key {
        Key::new("bootstrap", name)
    }
}

impl MachinePool {
    /// The key of the MachinePool that refers to this object.
    pub fn key_of_infrastructure(kind: &str, name: &str) -> Key {
        Key::new("infrastructure", [kind, "/", name].concat())
    }
}

pub trait Worker: Resource {
    fn spec(&self) -> &WorkerSpec;
}

impl Worker for MachineDeployment {
    fn spec(&self) -> &WorkerSpec {
        &self.spec
    }
}

impl Worker for MachinePool {
    fn spec(&self) -> &WorkerSpec {
        &self.spec
    }
}

impl WorkerSpec {
    pub fn version(&self) -> &Text {
        &self.template.spec.version
    }

    /// An absent count is not zero, since Cluster API's webhook fills it in.
    pub fn has_no_replicas(&self) -> bool {
        self.replicas.present() == Some(&0)
    }

    /// The name of its bootstrap template, if that is kubeadm's.
    pub fn kubeadm_template(&self) -> Known<Option<&str>> {
        self.template.spec.bootstrap.config_ref.name_of(KubeadmConfigTemplate::KIND)
    }

    fn cluster_key(&self) -> Option<Key> {
        self.cluster_name.present().map(|name| Key::cluster(name))
    }
}

/// The MachineDeployments and MachinePools of one Cluster, without those that are being deleted.
///
/// Each kind has a list of its own, so one may be known while the other is not.
pub struct Workers {
    pub deployments: Known<Vec<Arc<MachineDeployment>>>,
    pub pools: Known<Vec<Arc<MachinePool>>>,
}

/// A MachineDeployment or a MachinePool, with the fields that a list has.
#[derive(Clone, Copy)]
pub struct ListedWorker<'a> {
    pub kind: &'static Kind,
    pub metadata: &'a Metadata,
    pub spec: &'a WorkerSpec,
}

impl Workers {
    /// The workers of the Cluster with this name, in the request's namespace.
    pub fn of(context: &Context, cluster: &str) -> Self {
        let deployments = context.list(Key::cluster(cluster));
        let pools = match context.list(Key::cluster(cluster)) {
            // MachinePools are behind a feature gate.
            Err(why) if why.cause == Cause::NotServed => Ok(Vec::new()),
            listed => listed,
        };
        Self { deployments, pools }
    }

    /// The workers that could be listed: deployments and then pools, each by name.
    pub fn listed(&self) -> impl Iterator<Item = ListedWorker<'_>> {
        fn listed<K: Worker>(worker: &Arc<K>) -> ListedWorker<'_> {
            ListedWorker { kind: K::KIND, metadata: worker.metadata(), spec: worker.spec() }
        }
        self.deployments.iter().flatten().map(listed).chain(self.pools.iter().flatten().map(listed))
    }

    /// The reason for each list that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Unverified> {
        self.deployments.as_ref().err().into_iter().chain(self.pools.as_ref().err())
    }
}
