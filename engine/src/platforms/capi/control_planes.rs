//! The one view that every control plane with a Kubernetes version is read into.
//!
//! It holds the fields of Cluster API's contract. What differs between kinds is in `providers.rs`.

use std::sync::Arc;

use super::reference::is_same_version;
use crate::model::{Kind, KubernetesVersion, Metadata, Object, stored};
use crate::read::{Fault, Integer, Known, Status, Text, View, child_path, view};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KubernetesControlPlane {
    /// This is always set in an object that its kind made.
    kind: Option<&'static Kind>,
    pub metadata: Metadata,
    pub spec: ControlPlaneSpec,
    pub status: Status<ContractVersion>,
}

view! {
    pub struct ControlPlaneSpec { "version" => version: Text, "replicas" => replicas: Integer }

    pub struct ContractVersion { "version" => version: Text }
}

impl View for KubernetesControlPlane {
    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.metadata.spoil(fault);
        self.spec.spoil(fault);
        self.status.spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        match key {
            "metadata" => Some(("metadata", &mut self.metadata)),
            "spec" => Some(("spec", &mut self.spec)),
            "status" => Some(("status", &mut self.status)),
            _ => None,
        }
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        Metadata::paths(&child_path(path, "metadata"), found);
        ControlPlaneSpec::paths(&child_path(path, "spec"), found);
        ContractVersion::paths(&child_path(path, "status"), found);
    }
}

stored!(KubernetesControlPlane, |object| object.kind.unwrap_or(&UNNAMED_KIND));

static UNNAMED_KIND: Kind = KubernetesControlPlane::kind_named("control plane", "control planes", &[]);

impl Object for KubernetesControlPlane {}

impl KubernetesControlPlane {
    pub const VERSION_PATH: &str = "spec.version";

    /// Describes a kind that is read into this view. It needs no row in the table of providers.
    pub const fn kind_named(
        name: &'static str,
        plural: &'static str,
        versions: &'static [&'static str],
    ) -> Kind {
        Kind {
            platform: "Cluster API",
            group: "controlplane.cluster.x-k8s.io",
            versions,
            new_view: |kind| Box::new(Self { kind: Some(kind), ..Self::default() }),
            ..Kind::of::<Self>(name, plural)
        }
    }

    /// The version that the spec asks for. Some providers let it be left out.
    pub fn desired_version(&self) -> Known<Option<KubernetesVersion>> {
        KubernetesVersion::in_field(&self.spec.version)
    }

    /// The version that the status reports, which is that of the oldest machine.
    pub fn running_version(&self) -> Known<Option<KubernetesVersion>> {
        KubernetesVersion::in_field(&self.status.version)
    }
}

pub fn control_plane_version_changed(old: &KubernetesControlPlane, new: &KubernetesControlPlane) -> bool {
    !is_same_version(&old.spec.version, &new.spec.version)
}
