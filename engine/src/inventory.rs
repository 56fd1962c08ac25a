//! Lookups answered from objects in memory, for callers that have no cluster.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::kinds::{HostedCluster, NodePool, Object, RosaControlPlane, RosaMachinePool, SupportedVersions};
use crate::lookup::{Answer, Lookup};
use crate::releases::version_in_settings_or_tag;
use crate::settings::Settings;
use crate::versions::Version;
use crate::view::Text;

/// By namespace and cluster name.
type ByCluster<K> = BTreeMap<(String, String), Vec<Rc<K>>>;

#[derive(Default)]
pub struct Inventory {
    hosted_clusters: ByCluster<HostedCluster>,
    node_pools: ByCluster<NodePool>,
    rosa_control_planes: ByCluster<RosaControlPlane>,
    rosa_machine_pools: ByCluster<RosaMachinePool>,
    supported_versions: BTreeMap<String, Rc<SupportedVersions>>,
}

impl Inventory {
    pub fn add(&mut self, namespace: &str, object: Object) {
        let label = object.metadata().labels.cluster_name.clone();
        match object {
            Object::HostedCluster(cluster) => {
                file(&mut self.hosted_clusters, namespace, cluster.metadata.name.clone(), cluster)
            }
            Object::NodePool(pool) => {
                file(&mut self.node_pools, namespace, pool.spec.cluster_name.clone(), pool)
            }
            Object::RosaControlPlane(cluster) => {
                file(&mut self.rosa_control_planes, namespace, label, cluster)
            }
            Object::RosaMachinePool(pool) => file(&mut self.rosa_machine_pools, namespace, label, pool),
            _ => {}
        }
    }

    /// Adds an object as it will stand just after an update: still running what `earlier` runs.
    /// An `earlier` with no status counts as running the version that it names.
    pub fn add_updated(
        &mut self,
        namespace: &str,
        mut object: Object,
        earlier: &Object,
        settings: &Settings,
    ) {
        let named =
            earlier.version_field().and_then(Text::present).and_then(|text| match earlier.kind().is_rosa() {
                true => Version::parse(text),
                false => version_in_settings_or_tag(text, settings),
            });
        let stand_in =
            named.filter(|_| earlier.lacks_status()).map(|version| Text::Present(version.to_string()));
        match (&mut object, earlier, stand_in) {
            (Object::HostedCluster(new), _, Some(version)) => {
                new.status.write().version.desired.version = version
            }
            (Object::NodePool(new), _, Some(version)) => new.status.write().version = version,
            (Object::RosaControlPlane(new), _, Some(version)) => new.status.write().version = version,
            (Object::HostedCluster(new), Object::HostedCluster(old), None) => new.status = old.status.clone(),
            (Object::NodePool(new), Object::NodePool(old), None) => new.status = old.status.clone(),
            (Object::RosaControlPlane(new), Object::RosaControlPlane(old), None) => {
                new.status = old.status.clone()
            }
            _ => {}
        }
        self.add(namespace, object);
    }

    pub fn add_supported_versions(&mut self, namespace: &str, config_map: SupportedVersions) {
        self.supported_versions.insert(namespace.to_owned(), Rc::new(config_map));
    }
}

fn file<K>(index: &mut ByCluster<K>, namespace: &str, cluster: Text, object: Box<K>) {
    if let Text::Present(cluster) = cluster {
        index.entry((namespace.to_owned(), cluster)).or_default().push(object.into());
    }
}

fn find<K>(index: &ByCluster<K>, namespace: &str, cluster: &str) -> Vec<Rc<K>> {
    index.get(&(namespace.to_owned(), cluster.to_owned())).cloned().unwrap_or_default()
}

impl Lookup for Inventory {
    fn hosted_cluster(&self, namespace: &str, name: &str) -> Answer<Option<Rc<HostedCluster>>> {
        Ok(find(&self.hosted_clusters, namespace, name).pop())
    }

    fn rosa_control_planes(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<RosaControlPlane>>> {
        Ok(find(&self.rosa_control_planes, namespace, cluster))
    }

    fn node_pools(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<NodePool>>> {
        Ok(find(&self.node_pools, namespace, cluster))
    }

    fn rosa_machine_pools(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<RosaMachinePool>>> {
        Ok(find(&self.rosa_machine_pools, namespace, cluster))
    }

    fn supported_versions(&self, namespace: &str) -> Answer<Option<Rc<SupportedVersions>>> {
        Ok(self.supported_versions.get(namespace).cloned())
    }

    fn image_version(&self, _image: &str) -> Answer<Option<String>> {
        Ok(None)
    }
}
