//! The Cluster kind.

use super::reference::{GROUP, Reference, VERSIONS};
use crate::model::{Claim, Metadata, Object, resource};
use crate::platforms::nutanix::Variables;
use crate::read::{Opaque, Status, view};

view! {
    pub struct Cluster {
        "metadata" => metadata: Metadata,
        "spec" => spec: ClusterSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct ClusterSpec { "controlPlaneRef" => control_plane_ref: Reference, "topology" => topology: Topology }

    pub struct Topology { "variables" => variables: Variables }
}

resource! { Cluster: "Cluster", "clusters", group: GROUP, versions: VERSIONS }

impl Object for Cluster {
    fn claim(&self) -> Option<Claim<'_>> {
        self.spec.control_plane_ref.claim(&self.metadata.name)
    }
}
