//! The HostedCluster kind, and its versions.

use super::cluster_spec::HostedClusterSpec;
use super::cluster_status::HostedClusterStatus;
use super::images::{image_version, version_in_settings_or_tag};
use crate::model::{Change, Metadata, Object, Reported, Settings, Version, Versioned, resource, version_in};
use crate::read::{Known, Status, Text, view};

view! {
    pub struct HostedCluster {
        "metadata" => metadata: Metadata,
        "spec" => spec: HostedClusterSpec,
        "status" => status: Status<HostedClusterStatus>,
    }
}

resource! {
    HostedCluster: "HostedCluster", "hostedclusters",
    group: "hypershift.openshift.io",
    versions: &["v1beta1"],
    defaults: &[
        ("/spec", "networking", "{}"),
        ("/spec/networking", "networkType", r#""OVNKubernetes""#),
        ("/spec/networking", "clusterNetwork", r#"[{"cidr": "10.132.0.0/14"}]"#),
        ("/spec/networking", "serviceNetwork", r#"[{"cidr": "172.31.0.0/16"}]"#),
    ],
}

impl HostedCluster {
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

impl Object for HostedCluster {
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
