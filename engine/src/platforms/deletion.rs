//! The kinds whose deletion destroys nodes, and the cluster that each belongs to.

use super::capi::{Cluster, KubernetesControlPlane, MachineDeployment, MachinePool};
use super::hypershift::{HostedCluster, NodePool};
use crate::model::{Kind, Object, Resource};
use crate::read::Known;

/// What an object is to its cluster, which decides what is lost with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Cluster,
    ControlPlane,
    Pool,
    Namespace,
}

impl Role {
    /// Nothing, if deleting an object of this kind destroys no pool and no cluster.
    pub fn of(kind: &Kind) -> Option<Self> {
        match kind.name {
            "HostedCluster" | "Cluster" => Some(Self::Cluster),
            "ROSAControlPlane" => Some(Self::ControlPlane),
            "NodePool" | "MachineDeployment" | "MachinePool" => Some(Self::Pool),
            "ROSAMachinePool" | "AWSMachinePool" | "AWSManagedMachinePool" => Some(Self::Pool),
            "Namespace" => Some(Self::Namespace),
            _ => kind.is_read_as::<KubernetesControlPlane>().then_some(Self::ControlPlane),
        }
    }
}

/// The kind of cluster that a pool or a control plane of this kind belongs to.
pub fn cluster_kind_of(kind: &Kind) -> Option<&'static Kind> {
    let cluster = if kind == NodePool::KIND { HostedCluster::KIND } else { Cluster::KIND };
    matches!(Role::of(kind)?, Role::Pool | Role::ControlPlane).then_some(cluster)
}

/// The kind and name of the cluster that a pool or a control plane says it belongs to.
pub fn cluster_of(object: &dyn Object) -> Known<Option<(&'static Kind, &str)>> {
    let Some(kind) = cluster_kind_of(object.kind()) else { return Ok(None) };
    let in_spec = None
        .or_else(|| object.downcast::<NodePool>().map(|pool| &pool.spec.cluster_name))
        .or_else(|| object.downcast::<MachineDeployment>().map(|pool| &pool.spec.cluster_name))
        .or_else(|| object.downcast::<MachinePool>().map(|pool| &pool.spec.cluster_name));
    let name = in_spec.unwrap_or(&object.metadata().labels.cluster_name);
    Ok(name.text()?.map(|name| (kind, name)))
}
