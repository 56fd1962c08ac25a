//! How the objects of one cluster find each other.

use serde_json::Value;

use crate::model::CLUSTER_NAME_LABEL;
use crate::model::effect::{Fate, Json, Link, Providers, Side, Subject};

pub const CLUSTER: &str = "Cluster";
pub const CLASS: &str = "ClusterClass";
pub const DEPLOYMENT: &str = "MachineDeployment";
pub const MACHINE_POOL: &str = "MachinePool";

const TOPOLOGY_OWNED_LABEL: &str = "topology.cluster.x-k8s.io/owned";
const BY_CLUSTER_NAME: &[&str] = &["spec", "clusterName"];
const BY_LABEL: &[&str] = &["metadata", "labels", CLUSTER_NAME_LABEL];
const USERS_OF_CONTROL_PLANE: Link = Link::new(CLUSTER, &["spec", "controlPlaneRef", "name"]);
const USERS_OF_PROVIDER_POOL: Link =
    Link::new(MACHINE_POOL, &["spec", "template", "spec", "infrastructureRef", "name"]);

/// What an object is to Cluster API. Providers name their kinds by a convention, which this relies on.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Cluster,
    Class,
    ControlPlane,
    Infrastructure,
    /// A MachineDeployment or a MachinePool.
    Worker,
    /// The object that a MachinePool's `infrastructureRef` names.
    ProviderPool,
    BootstrapConfig,
    Template,
    Other,
}

impl Sort {
    pub fn of(subject: Subject) -> Self {
        match (subject.group.strip_suffix("cluster.x-k8s.io"), subject.kind) {
            (None, _) => Sort::Other,
            (Some(""), CLUSTER) => Sort::Cluster,
            (Some(""), CLASS) => Sort::Class,
            (Some(""), DEPLOYMENT | MACHINE_POOL) => Sort::Worker,
            (_, kind) if kind.ends_with("Template") => Sort::Template,
            (_, kind) if kind.ends_with("ControlPlane") => Sort::ControlPlane,
            (_, kind) if kind.ends_with(MACHINE_POOL) => Sort::ProviderPool,
            (Some("infrastructure."), kind) if kind.ends_with(CLUSTER) => Sort::Infrastructure,
            (Some("bootstrap."), _) => Sort::BootstrapConfig,
            _ => Sort::Other,
        }
    }
}

/// The cluster of one object. The files may lack the Cluster itself, and the object may not even name it.
#[derive(Clone, Copy)]
pub struct Family<'a> {
    member: Subject<'a>,
    pub name: Option<&'a str>,
    pub cluster: Option<Subject<'a>>,
}

impl<'a> Family<'a> {
    pub fn of(member: Subject<'a>) -> Self {
        // Nothing can move to another cluster, so the earlier name is the one that holds.
        let name_in = |worker: Subject<'a>| worker.json(Side::Before).text("spec.clusterName");
        let cluster = match Sort::of(member) {
            Sort::Cluster => Some(member),
            Sort::ControlPlane => user_of(member, USERS_OF_CONTROL_PLANE, "spec.controlPlaneRef"),
            _ => None,
        };
        let name = match Sort::of(member) {
            Sort::Worker => name_in(member),
            Sort::ProviderPool => machine_pool_of(member).and_then(name_in),
            _ => cluster.map(|cluster| cluster.name),
        };
        let name = name.or_else(|| member.json(Side::Before).label(CLUSTER_NAME_LABEL));
        Self { member, name, cluster: cluster.or_else(|| member.find(CLUSTER, name?)) }
    }

    /// Whether the cluster's topology writes this object. Its effects are then told from the Cluster.
    pub fn generates(self, part: Subject) -> bool {
        self.cluster.is_some_and(|cluster| !cluster.json(Side::After).at("spec.topology").is_null())
            && part.json(Side::After).label(TOPOLOGY_OWNED_LABEL).is_some()
    }

    /// The control plane and the workers.
    pub fn parts(self, providers: &Providers) -> Vec<Subject<'a>> {
        self.control_plane(providers).into_iter().chain(self.workers(providers)).collect()
    }

    /// A provider's pool counts as a worker where the files lack its MachinePool.
    pub fn workers(self, providers: &Providers) -> Vec<Subject<'a>> {
        let own = [DEPLOYMENT, MACHINE_POOL]
            .into_iter()
            .flat_map(|kind| self.linked(Link::new(kind, BY_CLUSTER_NAME)));
        let of_providers =
            providers.pools.iter().flat_map(|provider| self.linked(Link::new(provider.kind, BY_LABEL)));
        let all = own.chain(of_providers.filter(|pool| machine_pool_of(*pool).is_none()));
        all.filter(|worker| Self::of(*worker).name == self.name).collect()
    }

    /// What becomes of the cluster, as far as its workers are concerned.
    pub fn fate(self, providers: &Providers) -> Option<Fate> {
        let own = self.cluster.map(|cluster| cluster.fate);
        let may_delete_pools = |kind: &str| providers.control_planes_that_delete_pools.contains(&kind);
        let kind =
            self.cluster.and_then(|cluster| cluster.json(Side::Before).text("spec.controlPlaneRef.kind"));
        let control_plane =
            kind.is_none_or(may_delete_pools).then(|| self.control_plane(providers)).flatten();
        let of_control_plane = control_plane.map(|control_plane| control_plane.fate);
        of_control_plane.filter(|fate| *fate == Fate::Deleted).or(own).or(of_control_plane)
    }

    fn control_plane(self, providers: &Providers) -> Option<Subject<'a>> {
        if let Some(cluster) = self.cluster {
            return referred_to(cluster, cluster.json(Side::Before).at("spec.controlPlaneRef"));
        }
        let kinds = providers.control_planes_that_delete_pools.iter();
        let labelled: Vec<_> = kinds.flat_map(|kind| self.linked(Link::new(kind, BY_LABEL))).collect();
        if let [only] = labelled.as_slice() { Some(*only) } else { None }
    }

    fn linked(self, link: Link) -> Vec<Subject<'a>> {
        let from = self.cluster.unwrap_or(self.member);
        self.name.map(|name| from.fleet.linked(from.id, link, CLUSTER, name)).unwrap_or_default()
    }
}

pub fn machine_pool_of(provider_pool: Subject<'_>) -> Option<Subject<'_>> {
    user_of(provider_pool, USERS_OF_PROVIDER_POOL, "spec.template.spec.infrastructureRef")
}

/// The object that a reference in `from` names.
pub fn referred_to<'a>(from: Subject<'a>, reference: &Value) -> Option<Subject<'a>> {
    from.find(reference.text("kind")?, reference.text("name")?)
}

/// Of several users, as when a cluster is renamed, the one that is deleted counts: it owns the object now.
fn user_of<'a>(used: Subject<'a>, link: Link, reference: &str) -> Option<Subject<'a>> {
    let is_of_its_kind =
        |user: &Subject| user.sides().iter().any(|it| it.at(reference).text("kind") == Some(used.kind));
    used.named_by(link).into_iter().filter(is_of_its_kind).min_by_key(|user| user.fate != Fate::Deleted)
}
