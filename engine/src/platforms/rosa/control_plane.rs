//! The ROSAControlPlane kind, and its versions.

use super::networks::RosaNetworks;
use crate::model::{
    Change, Key, Metadata, Object, Reported, Settings, Version, Versioned, known_version, resource,
    version_in,
};
use crate::read::{Known, LongList, Optional, ShortList, Status, Text, view};

view! {
    pub struct RosaControlPlane {
        "metadata" => metadata: Metadata,
        "spec" => spec: RosaControlPlaneSpec,
        "status" => status: Status<RosaControlPlaneStatus>,
    }

    pub struct RosaControlPlaneSpec {
        "version" => version: Text,
        "versionGate" => version_gate: Text,
        "channel" => channel: Text,
        "channelGroup" => channel_group: Text,
        "region" => region: Text,
        "availabilityZones" => availability_zones: ShortList<Text>,
        "subnets" => subnets: ShortList<Text>,
        "endpointAccess" => endpoint_access: Text,
        "network" => network: RosaNetworks,
        "rosaNetworkRef" => network_ref: Optional<NetworkReference>,
        "controlPlaneEndpoint" => endpoint: RosaEndpoint,
    }

    pub struct NetworkReference { "name" => name: Text }

    pub struct RosaEndpoint { "host" => host: Text }

    pub struct RosaControlPlaneStatus {
        "id" => id: Text,
        "version" => version: Text,
        "availableUpgrades" => available_upgrades: LongList<Text>,
    }
}

resource! {
    RosaControlPlane: "ROSAControlPlane", "rosacontrolplanes",
    platform: "ROSA",
    group: "controlplane.cluster.x-k8s.io",
    versions: &["v1beta2"],
    listed: &["spec.version"],
    defaults: r#"{"spec": {"versionGate": "WaitForAcknowledge"}}"#,
}

impl RosaControlPlane {
    /// Whether ROSA has taken the cluster. A moved control plane keeps its endpoint, but not its status.
    pub fn is_built(&self) -> Known<bool> {
        Ok(self.status.id.text()?.is_some() || self.spec.endpoint.host.text()?.is_some())
    }
}

impl Change<'_, RosaControlPlane> {
    /// ROSA reads the networks once, when it builds the cluster.
    pub fn is_unbuilt(&self) -> Known<bool> {
        // In the checker, only the earlier version has a status.
        let old = self.old.filter(|_| self.request.offline.is_some());
        Ok(!self.object.is_built()? && !old.map_or(Ok(false), RosaControlPlane::is_built)?)
    }
}

/// Whether an update touches the networks, or the version that decides which ranges OVN takes.
pub fn networks_changed(old: &RosaControlPlane, new: &RosaControlPlane) -> bool {
    old.spec.network != new.spec.network
        || old.spec.version != new.spec.version && new.is_built() == Ok(false)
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
