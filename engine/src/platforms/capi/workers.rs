//! The kinds that hold a Cluster's workers.

use super::kubeadm::KubeadmConfigTemplate;
use super::reference::{GROUP, Reference, VERSIONS};
use crate::model::{Claim, Key, Metadata, Object, Resource, resource};
use crate::read::{Integer, Known, Opaque, Status, Text, view};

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
    listed: &["spec.clusterName", "spec.replicas", "spec.template.spec.infrastructureRef", WORKER_VERSION_PATH],
}

impl Object for MachineDeployment {
    fn keys(&self) -> Vec<Key> {
        self.spec.cluster_key().into_iter().collect()
    }
}

impl Object for MachinePool {
    fn keys(&self) -> Vec<Key> {
        let infrastructure = self.claim().map(|claim| Self::key_of_infrastructure(claim.kind, claim.name));
        self.spec.cluster_key().into_iter().chain(infrastructure).collect()
    }

    fn claim(&self) -> Option<Claim<'_>> {
        self.spec.template.spec.infrastructure_ref.claim(&self.spec.cluster_name)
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

    /// Absent is not zero: Cluster API's webhook fills it in.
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

/// Cluster API's webhooks add a leading `v` where it is missing.
pub fn is_same_version(a: &Text, b: &Text) -> bool {
    match (a.present(), b.present()) {
        (Some(a), Some(b)) => a.trim_start_matches('v') == b.trim_start_matches('v'),
        _ => a == b,
    }
}
