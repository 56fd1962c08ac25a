//! The kubeadm providers' kinds.

use super::reference::VERSIONS;
use crate::model::{Metadata, Object, resource};
use crate::read::{Opaque, Status, Text, view};

view! {
    pub struct KubeadmControlPlane {
        "metadata" => metadata: Metadata,
        "spec" => spec: KubeadmVersion,
        "status" => status: Status<KubeadmVersion>,
    }

    pub struct KubeadmVersion { "version" => version: Text }

    pub struct KubeadmConfigTemplate { "metadata" => metadata: Metadata, "status" => status: Status<Opaque> }
}

resource! {
    KubeadmControlPlane: "KubeadmControlPlane", "kubeadmcontrolplanes",
    platform: "Cluster API",
    group: "controlplane.cluster.x-k8s.io",
    versions: VERSIONS,
}

resource! {
    KubeadmConfigTemplate: "KubeadmConfigTemplate", "kubeadmconfigtemplates",
    platform: "Cluster API",
    group: "bootstrap.cluster.x-k8s.io",
    versions: VERSIONS,
}

impl Object for KubeadmControlPlane {}
impl Object for KubeadmConfigTemplate {}
