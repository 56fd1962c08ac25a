use super::Metadata;
use crate::view::{Status, Text, view};

view! {
    pub struct RosaControlPlane {
        "metadata" => metadata: Metadata,
        "spec" => spec: RosaControlPlaneSpec,
        "status" => status: Status<RosaControlPlaneStatus>,
    }

    pub struct RosaControlPlaneSpec {
        "version" => version: Text,
        "versionGate" => version_gate: Text,
        "network" => network: RosaNetwork,
    }

    pub struct RosaNetwork {
        "machineCIDR" => machine_cidr: Text,
        "podCIDR" => pod_cidr: Text,
        "serviceCIDR" => service_cidr: Text,
    }

    pub struct RosaControlPlaneStatus { "id" => id: Text, "version" => version: Text }

    pub struct RosaMachinePool { "metadata" => metadata: Metadata, "spec" => spec: RosaMachinePoolSpec }

    pub struct RosaMachinePoolSpec { "version" => version: Text }
}
