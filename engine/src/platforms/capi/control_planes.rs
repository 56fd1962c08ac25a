//! The control planes whose Kubernetes version workers are held to.

use std::sync::Arc;

use super::cluster::Cluster;
use super::kubeadm::KubeadmControlPlane;
use super::workers::is_same_version;
use crate::model::{Context, Resource};
use crate::platforms::aws::AwsManagedControlPlane;
use crate::read::{Known, Text, Weight};

#[derive(Clone)]
pub struct ControlPlaneVersions {
    pub spec: Text,
    pub status: Text,
}

pub trait KubernetesControlPlane: Resource {
    fn versions(&self) -> ControlPlaneVersions;
}

impl KubernetesControlPlane for KubeadmControlPlane {
    fn versions(&self) -> ControlPlaneVersions {
        ControlPlaneVersions { spec: self.spec.version.clone(), status: self.status.version.clone() }
    }
}

impl KubernetesControlPlane for AwsManagedControlPlane {
    fn versions(&self) -> ControlPlaneVersions {
        ControlPlaneVersions { spec: self.spec.version.clone(), status: self.status.version.clone() }
    }
}

impl Cluster {
    /// Nothing, if the Cluster has no control plane or one of another kind.
    pub fn control_plane_versions(&self, context: &Context) -> Known<Option<ControlPlaneVersions>> {
        Ok(match self.control_plane::<KubeadmControlPlane>(context)? {
            Some(kubeadm) => Some(kubeadm.versions()),
            None => self.control_plane::<AwsManagedControlPlane>(context)?.map(|eks| eks.versions()),
        })
    }

    /// Nothing, unless the Cluster refers to this kind.
    pub fn control_plane<K: Resource>(&self, context: &Context) -> Known<Option<Arc<K>>> {
        let Some(name) = self.spec.control_plane_ref.name_of(K::KIND)? else { return Ok(None) };
        let found = context.get(name).map_err(|why| why.if_not_granted(Weight::Warning))?;
        found.map(Some).ok_or_else(|| context.missing_cluster(K::KIND.name, name))
    }
}

pub fn control_plane_version_changed<K: KubernetesControlPlane>(old: &K, new: &K) -> bool {
    !is_same_version(&old.versions().spec, &new.versions().spec)
}
