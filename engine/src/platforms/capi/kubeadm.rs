//! The template from which kubeadm workers are bootstrapped.

use super::reference::VERSIONS;
use crate::model::{Metadata, Object, resource};
use crate::read::{Opaque, Status, view};

view! {
    pub struct KubeadmConfigTemplate { "metadata" => metadata: Metadata, "status" => status: Status<Opaque> }
}

resource! {
    KubeadmConfigTemplate: "KubeadmConfigTemplate", "kubeadmconfigtemplates",
    platform: "Cluster API",
    group: "bootstrap.cluster.x-k8s.io",
    versions: VERSIONS,
}

impl Object for KubeadmConfigTemplate {}
