//! The kinds that hold a Cluster's workers.

use super::reference::{GROUP, Reference, VERSIONS};
use crate::model::{Claim, Metadata, Object, resource};
use crate::read::{Opaque, Status, Text, view};

view! {
    pub struct MachinePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: WorkerSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct WorkerSpec { "clusterName" => cluster_name: Text, "template" => template: MachineTemplate }

    pub struct MachineTemplate { "spec" => spec: MachineSpec }

    pub struct MachineSpec { "infrastructureRef" => infrastructure_ref: Reference }
}

resource! { MachinePool: "MachinePool", "machinepools", group: GROUP, versions: VERSIONS }

impl Object for MachinePool {
    fn claim(&self) -> Option<Claim<'_>> {
        self.spec.template.spec.infrastructure_ref.claim(&self.spec.cluster_name)
    }
}
