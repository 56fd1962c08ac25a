//! What a rule is given: the request, the settings, and lookups that are made at most once.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::finding::{Cause, Known, Unverified};
use crate::kinds::{
    CLUSTER_NAME_LABEL, HostedCluster, Judged, Kind, NodePool, Object, Resource, RosaControlPlane,
    RosaMachinePool, SupportedVersions, is_dns_subdomain,
};
use crate::lookup::Lookup;
use crate::releases::Releases;
use crate::settings::Settings;

/// A CREATE, or an UPDATE if it has an old object.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub object: &'a Object,
    pub old: Option<&'a Object>,
    pub namespace: &'a str,
    /// The audit scanner and the offline checker have none.
    pub requester: Option<Requester<'a>>,
    pub dry_run: bool,
    /// The old object comes from a file, so a blank status says nothing about what has run.
    pub offline: bool,
}

#[derive(Clone, Copy)]
pub struct Requester<'a> {
    pub username: &'a str,
    pub groups: &'a [&'a str],
}

pub struct Change<'a> {
    pub request: Request<'a>,
    pub settings: &'a Settings,
    /// The image that HyperShift is told to upgrade to regardless, where that annotation counts.
    pub forced_image: Option<&'a str>,
    pub(crate) lookup: &'a dyn Lookup,
    pub(crate) releases: Releases,
    parent: OnceCell<Known<Rc<HostedCluster>>>,
    node_pools: OnceCell<Known<Vec<Rc<NodePool>>>>,
    rosa_parent: OnceCell<Known<Rc<RosaControlPlane>>>,
    rosa_pools: OnceCell<Known<Vec<Rc<RosaMachinePool>>>>,
    supported_versions: OnceCell<Known<Rc<SupportedVersions>>>,
}

impl<'a> Change<'a> {
    pub fn new(
        request: Request<'a>,
        settings: &'a Settings,
        lookup: &'a dyn Lookup,
        forced_image: Option<&'a str>,
    ) -> Self {
        Self {
            request,
            settings,
            forced_image,
            lookup,
            releases: Releases::default(),
            parent: OnceCell::new(),
            node_pools: OnceCell::new(),
            rosa_parent: OnceCell::new(),
            rosa_pools: OnceCell::new(),
            supported_versions: OnceCell::new(),
        }
    }

    pub fn kind(&self) -> Kind {
        self.request.object.kind()
    }

    pub fn is_create(&self) -> bool {
        self.request.old.is_none()
    }

    /// The object being written, if it is of this kind.
    pub fn object<K: Judged>(&self) -> Option<&'a K> {
        K::of(self.request.object)
    }

    pub fn old<K: Judged>(&self) -> Option<&'a K> {
        self.request.old.and_then(K::of)
    }

    /// The object whose status counts: an update cannot bring a status of its own.
    pub fn stored<K: Judged>(&self) -> Option<&'a K> {
        self.old().or_else(|| self.object())
    }

    /// The cluster of the NodePool being written.
    pub fn hosted_cluster(&self, pool: &NodePool) -> Known<&HostedCluster> {
        let parent = once(&self.parent, || {
            let name = pool.spec.cluster_name.text()?.unwrap_or_default();
            // The host puts the name in a URL, and no object has a name that is not valid.
            let found = match is_dns_subdomain(name) {
                true => self.lookup.hosted_cluster(self.request.namespace, name)?,
                false => None,
            };
            found.ok_or_else(|| self.missing_cluster(format_args!("HostedCluster \"{name}\"")))
        });
        parent.map(Rc::as_ref)
    }

    /// Like [`hosted_cluster`](Self::hosted_cluster), for rules to which a missing cluster means a pass.
    pub fn hosted_cluster_if_any(&self, pool: &NodePool) -> Known<Option<&HostedCluster>> {
        match self.hosted_cluster(pool) {
            Err(why) if why.cause == Cause::MissingCluster => Ok(None),
            other => other.map(Some),
        }
    }

    /// The cluster of the ROSAMachinePool being written.
    pub fn rosa_control_plane(&self) -> Known<&RosaControlPlane> {
        let parent = once(&self.rosa_parent, || {
            let cluster = self.required_cluster_label()?;
            match self.lookup.rosa_control_planes(self.request.namespace, cluster)?.as_slice() {
                [] => Err(self.missing_cluster(format_args!("ROSAControlPlane of cluster \"{cluster}\""))),
                [only] => Ok(only.clone()),
                _ => Err(Unverified::new(
                    Cause::Other,
                    format!("more than one ROSAControlPlane has the label {CLUSTER_NAME_LABEL}={cluster}"),
                )),
            }
        });
        parent.map(Rc::as_ref)
    }

    /// The pools of the HostedCluster being written, by name, without those being deleted.
    pub fn node_pools(&self) -> Known<&[Rc<NodePool>]> {
        let cluster = self.request.object.metadata().name();
        let pools =
            once(&self.node_pools, || Ok(live(self.lookup.node_pools(self.request.namespace, cluster)?)));
        pools.map(Vec::as_slice)
    }

    /// The pools of the ROSAControlPlane being written, by name, without those being deleted.
    pub fn rosa_machine_pools(&self) -> Known<&[Rc<RosaMachinePool>]> {
        let pools = once(&self.rosa_pools, || {
            Ok(live(self.lookup.rosa_machine_pools(self.request.namespace, self.required_cluster_label()?)?))
        });
        pools.map(Vec::as_slice)
    }

    pub fn supported_versions(&self) -> Known<&SupportedVersions> {
        let namespace = &self.settings.releases.operator_namespace;
        let config_map = once(&self.supported_versions, || {
            self.lookup.supported_versions(namespace)?.ok_or_else(|| {
                let reason =
                    format!("there is no ConfigMap {} in namespace {namespace}", SupportedVersions::NAME);
                Unverified::new(Cause::MissingSupportedVersions, reason)
            })
        });
        config_map.map(Rc::as_ref)
    }

    /// The cluster-name label, from the old object if the update drops it.
    pub fn cluster_label(&self) -> Known<Option<&'a str>> {
        let label = |object: &'a Object| object.metadata().labels.cluster_name.text();
        match (label(self.request.object)?, self.request.old) {
            (None, Some(old)) => label(old),
            (found, _) => Ok(found),
        }
    }

    fn required_cluster_label(&self) -> Known<&'a str> {
        self.cluster_label()?.ok_or_else(|| {
            let reason =
                format!("the label {CLUSTER_NAME_LABEL} is missing; add it, with the Cluster's name");
            Unverified::new(Cause::Other, reason)
        })
    }

    fn missing_cluster(&self, cluster: std::fmt::Arguments) -> Unverified {
        let reason = format!("there is no {cluster} in namespace {}", self.request.namespace);
        Unverified::new(Cause::MissingCluster, reason)
    }
}

fn once<T>(cell: &OnceCell<Known<T>>, ask: impl FnOnce() -> Known<T>) -> Known<&T> {
    cell.get_or_init(ask).as_ref().map_err(Clone::clone)
}

/// Sorted, because the host lists objects in no fixed order.
fn live<K: Resource>(mut pools: Vec<Rc<K>>) -> Vec<Rc<K>> {
    pools.retain(|pool| !pool.metadata().is_being_deleted());
    pools.sort_unstable_by(|a, b| a.metadata().name().cmp(b.metadata().name()));
    pools
}
