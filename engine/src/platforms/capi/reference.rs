//! What Cluster API's kinds share: their group, their references to each other, and how they write a version.

use crate::model::{ClusterMember, Kind};
use crate::read::{Known, Text, view};

pub const GROUP: &str = "cluster.x-k8s.io";
pub const INFRASTRUCTURE_GROUP: &str = "infrastructure.cluster.x-k8s.io";
pub const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

view! {
    pub struct Reference {
        "apiGroup" => api_group: Text,
        "apiVersion" => api_version: Text,
        "kind" => kind: Text,
        "name" => name: Text,
    }
}

impl Reference {
    /// The name that it gives, if it refers to this kind.
    pub fn name_of(&self, kind: &Kind) -> Known<Option<&str>> {
        if !self.kind.is(kind.name)? {
            return Ok(None);
        }
        let is_of_group = self.group()?.is_none_or(|group| group == kind.group);
        Ok(self.name.text()?.filter(|_| is_of_group))
    }

    /// v1beta2 gives the group by itself, and v1beta1 as a part of `apiVersion`.
    pub fn group(&self) -> Known<Option<&str>> {
        let in_v1beta1 = self.api_version.text()?.and_then(|version| Some(version.split_once('/')?.0));
        Ok(self.api_group.text()?.or(in_v1beta1))
    }

    /// Whether both refer to one object, in whichever API version.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name && self.kind == other.kind
    }

    /// Cluster API will give the object that this refers to the label of the cluster with this name.
    pub(super) fn claim<'a>(&'a self, cluster: &'a Text) -> Option<ClusterMember<'a>> {
        Some(ClusterMember {
            kind: self.kind.present()?,
            name: self.name.present()?,
            cluster: cluster.present()?,
        })
    }
}

/// Cluster API's webhooks add a leading `v` where it is missing.
pub fn is_same_version(a: &Text, b: &Text) -> bool {
    match (a.present(), b.present()) {
        (Some(a), Some(b)) => a.trim_start_matches('v') == b.trim_start_matches('v'),
        _ => a == b,
    }
}
