use super::LongList;
use crate::view::{Annotations, Text, view};

/// The label by which Cluster API ties an object to its cluster.
pub const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";

view! {
    pub struct Metadata {
        "name" => name: Text,
        "namespace" => namespace: Text,
        "deletionTimestamp" => deletion_timestamp: Text,
        "labels" => labels: Labels,
        "annotations" => annotations: Annotations,
        "finalizers" => finalizers: LongList<Text>,
        "ownerReferences" => owner_references: LongList<OwnerReference>,
    }

    pub struct Labels {
        "cluster.x-k8s.io/cluster-name" => cluster_name: Text,
        "velero.io/restore-name" => restore_name: Text,
    }

    pub struct OwnerReference { "apiVersion" => api_version: Text }
}

impl Metadata {
    pub fn name(&self) -> &str {
        self.name.present().map_or("", String::as_str)
    }

    pub fn is_being_deleted(&self) -> bool {
        self.deletion_timestamp.present().is_some()
    }
}

/// Whether Kubernetes would take this as an object's name, or as the prefix of an annotation key.
pub fn is_dns_subdomain(name: &str) -> bool {
    let is_label = |label: &str| {
        let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        !label.is_empty() && !label.starts_with('-') && !label.ends_with('-') && label.bytes().all(allowed)
    };
    name.len() <= 253 && name.split('.').all(is_label)
}
