//! The HostedCluster kind, and its versions.

use super::cluster_spec::HostedClusterSpec;
use super::cluster_status::HostedClusterStatus;
use super::images::{image_version, version_in_settings_or_tag};
use crate::model::{
    Change, Key, Metadata, Object, Reported, Settings, Version, Versioned, is_same_image, resource,
    version_in,
};
use crate::read::{Known, Status, Text, view};

pub const CONTROL_PLANE_RELEASE_PATH: &str = "spec.controlPlaneRelease.image";

view! {
    pub struct HostedCluster {
        "metadata" => metadata: Metadata,
        "spec" => spec: HostedClusterSpec,
        "status" => status: Status<HostedClusterStatus>,
    }
}

resource! {
    HostedCluster: "HostedCluster", "hostedclusters",
    platform: "HyperShift",
    group: "hypershift.openshift.io",
    versions: &["v1beta1"],
    listed: &[
        "spec.configuration.authentication.type",
        "spec.infraID",
        "spec.platform.type",
        "spec.serviceAccountSigningKey.name",
        "spec.services",
    ],
    defaults: r#"{"spec": {"networking": {
        "networkType": "OVNKubernetes",
        "clusterNetwork": [{"cidr": "10.132.0.0/14"}],
        "serviceNetwork": [{"cidr": "172.31.0.0/16"}]
    }}}"#,
}

impl HostedCluster {
    /// Whether HyperShift upgrades the cluster although it reports that it cannot be upgraded.
    /// `annotation` is the value of its force annotation.
    pub fn is_forced(&self, annotation: &Text) -> Known<bool> {
        let names_image =
            annotation.present().is_some_and(|image| self.spec.release.image.is(image) == Ok(true));
        Ok(names_image || self.spec.control_plane_release.is_set()?)
    }

    pub fn running_version(&self) -> Known<Option<Version>> {
        let whole = version_in(&self.status.version.desired.version)?;
        // The control plane rises first, unless it has a release of its own.
        let control_plane = match self.spec.control_plane_release.get()? {
            None => version_in(&self.status.control_plane_version.desired.version)?,
            Some(_) => None,
        };
        Ok(whole.max(control_plane))
    }
}

impl Change<'_, HostedCluster> {
    /// The version of `controlPlaneRelease`, if that is new or changed.
    pub fn new_control_plane_version(&self) -> Known<Option<Version>> {
        let Some(release) = self.object.spec.control_plane_release.get()? else { return Ok(None) };
        let before = self.old.and_then(|old| old.spec.control_plane_release.present());
        let image = release
            .image
            .text()?
            .filter(|_| !before.is_some_and(|before| is_same_image(&before.image, &release.image)));
        image.map(|image| HostedCluster::resolve(self, image)).transpose()
    }
}

pub fn control_plane_release_changed(old: &HostedCluster, new: &HostedCluster) -> bool {
    old.spec.control_plane_release != new.spec.control_plane_release
}

impl Object for HostedCluster {
    fn keys(&self) -> Vec<Key> {
        let mut claims = Vec::new();
        if !self.metadata.is_being_deleted() {
            // A field of another cluster that cannot be read is passed over, since it shows no clash.
            let _ = self.spec.add_claims(self.metadata.namespace(), &self.metadata, &mut claims);
        }
        claims.into_iter().map(|claim| claim.key).collect()
    }

    fn named_version(&self, settings: &Settings) -> Option<Version> {
        version_in_settings_or_tag(self.spec.release.image.present()?, settings)
    }

    fn report_running(&mut self, version: Version) {
        self.status.write().version.desired.version = Text::Present(version.to_string());
    }
}

impl Versioned for HostedCluster {
    const VERSION_PATH: &str = "spec.release.image";

    fn version_field(&self) -> &Text {
        &self.spec.release.image
    }

    fn resolve(change: &Change<Self>, image: &str) -> Known<Version> {
        image_version(change, image, &|read| {
            read(&change.stored().status.version);
            Ok(())
        })
    }

    fn reported(&self) -> Known<Reported> {
        if self.status.is_blank() { Ok(Reported::Silent) } else { self.running_version().map(Reported::from) }
    }
}
