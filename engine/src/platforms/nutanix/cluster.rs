//! The NutanixCluster kind.

use crate::model::{Metadata, Object, resource};
use crate::read::{Opaque, Status, Text, view};

view! {
    pub struct NutanixCluster {
        "metadata" => metadata: Metadata,
        "spec" => spec: NutanixClusterSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct NutanixClusterSpec {
        "prismCentral" => prism_central: Addressed,
        "controlPlaneEndpoint" => control_plane_endpoint: Hosted,
    }

    pub struct Addressed { "address" => address: Text }

    pub struct Hosted { "host" => host: Text }
}

resource! {
    NutanixCluster: "NutanixCluster", "nutanixclusters",
    platform: "Nutanix",
    group: "infrastructure.cluster.x-k8s.io",
    versions: &["v1beta1"],
    may_be_generated: true,
}

impl Object for NutanixCluster {}
