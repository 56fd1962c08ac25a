//! The ROSAControlPlane kind, and its versions.

use crate::model::{
    Change, Key, Metadata, Object, Reported, Settings, Version, Versioned, known_version, resource,
    version_in,
};
use crate::read::{Known, Status, Text, view};

view! {
    pub struct RosaControlPlane {
        "metadata" => metadata: Metadata,
        "spec" => spec: RosaControlPlaneSpec,
        "status" => status: Status<RosaControlPlaneStatus>,
    }

    pub struct RosaControlPlaneSpec {
        "version" => version: Text,
        "versionGate" => version_gate: Text,
        "network" => network: RosaNetworks,
    }

    pub struct RosaNetworks {
        "machineCIDR" => machine_cidr: Text,
        "podCIDR" => pod_cidr: Text,
        "serviceCIDR" => service_cidr: Text,
    }

    pub struct RosaControlPlaneStatus { "id" => id: Text, "version" => version: Text }
}

resource! {
    RosaControlPlane: "ROSAControlPlane", "rosacontrolplanes",
    group: "controlplane.cluster.x-k8s.io",
    versions: &["v1beta2"],
    listed: &["spec.version"],
    defaults: &[("/spec", "versionGate", r#""WaitForAcknowledge""#)],
}

impl Object for RosaControlPlane {
    fn keys(&self) -> Vec<Key> {
        key_of_label(&self.metadata)
    }

    fn named_version(&self, _settings: &Settings) -> Option<Version> {
        Version::parse(self.spec.version.present()?)
    }

    fn report_running(&mut self, version: Version) {
        self.status.write().version = Text::Present(version.to_string());
    }
}

impl Versioned for RosaControlPlane {
    const VERSION_PATH: &str = "spec.version";

    fn version_field(&self) -> &Text {
        &self.spec.version
    }

    fn resolve(_change: &Change<Self>, text: &str) -> Known<Version> {
        known_version(text)
    }

    fn reported(&self) -> Known<Reported> {
        Ok(match version_in(&self.status.version)? {
            // Older providers report an ID and never a version.
            None if self.status.is_blank() || self.status.id.text()?.is_some() => Reported::Silent,
            version => version.into(),
        })
    }
}

pub(super) fn key_of_label(metadata: &Metadata) -> Vec<Key> {
    metadata.labels.cluster_name.present().map(|name| Key::cluster(name)).into_iter().collect()
}
