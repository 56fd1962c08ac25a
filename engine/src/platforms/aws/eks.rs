//! The control plane of an EKS cluster.

use crate::model::{Metadata, Object, resource};
use crate::read::{Status, Text, view};

view! {
    pub struct AwsManagedControlPlane {
        "metadata" => metadata: Metadata,
        "spec" => spec: EksVersion,
        "status" => status: Status<EksVersion>,
    }

    pub struct EksVersion { "version" => version: Text }
}

resource! {
    AwsManagedControlPlane: "AWSManagedControlPlane", "awsmanagedcontrolplanes",
    platform: "Cluster API",
    group: "controlplane.cluster.x-k8s.io",
    versions: &["v1beta2"],
}

impl Object for AwsManagedControlPlane {}
