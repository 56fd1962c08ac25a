//! The NodePool kind, and how a pool and its cluster find each other.

use std::sync::Arc;

use super::annotations::SKIP_RELEASE_VALIDATION;
use super::hosted_cluster::HostedCluster;
use super::images::{image_version, version_in_settings_or_tag};
use super::pool_spec::{NodePoolSpec, NodePoolStatus};
use crate::model::{
    Change, ClusterVersions, Context, ControlPlane, Key, ListedPool, Metadata, Object, Pool, Reported,
    Settings, Version, Versioned, WhichVersion, is_same_image, required, resource, version_in,
};
use crate::read::{Known, Status, Text, view};

view! {
    pub struct NodePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: NodePoolSpec,
        "status" => status: Status<NodePoolStatus>,
    }
}

resource! {
    NodePool: "NodePool", "nodepools",
    platform: "HyperShift",
    group: "hypershift.openshift.io",
    versions: &["v1beta1"],
    listed: &[
        "spec.arch",
        "spec.autoScaling.max",
        "spec.autoScaling.min",
        "spec.clusterName",
        "spec.management.replace.strategy",
        "spec.management.upgradeType",
        "spec.platform.ibmcloud.providerType",
        "spec.platform.type",
        "spec.release.image",
        "spec.replicas",
        "status.nodesInfo.nodeVersions.kubeletVersion",
        "status.replicas",
        "status.version",
    ],
    defaults: r#"{"spec": {"arch": "amd64"}}"#,
}

impl Object for NodePool {
    fn keys(&self) -> Vec<Key> {
        self.spec.cluster_name.present().map(|name| Key::cluster(name)).into_iter().collect()
    }

    fn named_version(&self, settings: &Settings) -> Option<Version> {
        version_in_settings_or_tag(self.spec.release.image.present()?, settings)
    }

    fn report_running(&mut self, version: Version) {
        self.status.write().version = Text::Present(version.to_string());
    }
}

impl Versioned for NodePool {
    const VERSION_PATH: &str = "spec.release.image";

    fn version_field(&self) -> &Text {
        &self.spec.release.image
    }

    fn resolve(change: &Change<Self>, image: &str) -> Known<Version> {
        image_version(change, image, &|read| {
            change.cluster_if_any()?.inspect(|cluster| read(&cluster.status.version));
            Ok(())
        })
    }

    fn reported(&self) -> Known<Reported> {
        if self.status.is_blank() {
            Ok(Reported::Silent)
        } else {
            version_in(&self.status.version).map(Reported::from)
        }
    }
}

impl Pool for NodePool {
    const MAY_CATCH_UP: bool = true;

    fn max_minors_behind(settings: &Settings) -> u32 {
        settings.max_minors_behind.hypershift
    }

    fn cluster_versions(change: &Change<Self>) -> Known<ClusterVersions> {
        let cluster = change.cluster()?;
        let image = required(&cluster.spec.release.image, "the cluster's spec.release.image");
        let spec = image.and_then(|image| Self::resolve(change, image));
        Ok(ClusterVersions { spec, running: cluster.running_version() })
    }

    fn has_release_of_cluster(change: &Change<Self>) -> Known<bool> {
        Ok(is_same_image(&change.object.spec.release.image, &change.cluster()?.spec.release.image))
    }
}

impl Change<'_, NodePool> {
    pub fn cluster(&self) -> Known<Arc<HostedCluster>> {
        let name = self.object.spec.cluster_name.text()?.unwrap_or_default();
        self.get(name)?.ok_or_else(|| self.missing_cluster("HostedCluster", name))
    }

    /// The pool's cluster, for checks that pass when there is none.
    pub fn cluster_if_any(&self) -> Known<Option<Arc<HostedCluster>>> {
        self.get(self.object.spec.cluster_name.text()?.unwrap_or_default())
    }
}

impl Change<'_, HostedCluster> {
    pub fn node_pools(&self) -> Known<Vec<Arc<NodePool>>> {
        self.list(Key::cluster(self.object.metadata.name()))
    }

    /// The version that one of its pools counts at: the one it runs, or else its image's.
    pub fn pool_version(&self, pool: &NodePool) -> Known<Version> {
        version_in(&pool.status.version)?.map_or_else(|| self.pool_spec_version(pool), Ok)
    }

    fn pool_spec_version(&self, pool: &NodePool) -> Known<Version> {
        HostedCluster::resolve(self, required(&pool.spec.release.image, NodePool::VERSION_PATH)?)
    }
}

impl ControlPlane for HostedCluster {
    type Pool = NodePool;

    fn pools(change: &Change<Self>, counted: WhichVersion) -> Known<Vec<ListedPool>> {
        let listed = |pool: &Arc<NodePool>| ListedPool {
            name: pool.metadata.name().to_owned(),
            version: match counted {
                WhichVersion::Running => change.pool_version(pool),
                WhichVersion::AskedFor => change.pool_spec_version(pool),
            },
        };
        Ok(change.node_pools()?.iter().map(listed).collect())
    }
}

/// Whether the HostedCluster being written, or that of the NodePool being written, has HyperShift's
/// own skip annotation.
pub fn skips_release_validation(context: &Context) -> bool {
    match Change::<NodePool>::new(context) {
        Some(pool) => {
            pool.cluster().is_ok_and(|cluster| cluster.metadata.annotations.has(SKIP_RELEASE_VALIDATION))
        }
        None => {
            Change::<HostedCluster>::new(context).is_some() && context.has_waiver(SKIP_RELEASE_VALIDATION)
        }
    }
}
