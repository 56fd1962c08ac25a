//! An object's `metadata`, and Kubernetes' syntax for names.

use crate::read::{LongList, Text, TextMap, view};

/// The label by which Cluster API ties an object to its cluster.
pub const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";
/// Cluster API sets this annotation on an object that it made from a template.
pub const CLONED_FROM_ANNOTATION: &str = "cluster.x-k8s.io/cloned-from-name";

view! {
    pub struct Metadata {
        "name" => name: Text,
        "namespace" => namespace: Text,
        "deletionTimestamp" => deletion_timestamp: Text,
        "labels" => labels: Labels,
        // All are kept, because the settings that name the skip annotation come after them.
        "annotations" => annotations: TextMap,
        "finalizers" => finalizers: LongList<Text>,
        "ownerReferences" => owner_references: LongList<OwnerReference>,
    }

    pub struct Labels {
        "cluster.x-k8s.io/cluster-name" => cluster_name: Text,
        "topology.cluster.x-k8s.io/owned" => topology_owned: Text,
        "cluster-lifecycle-policy/protect" => protect: Text,
        "velero.io/restore-name" => restore_name: Text,
        "kustomize.toolkit.fluxcd.io/name" => flux_kustomization: Text,
        "app.kubernetes.io/managed-by" => managed_by: Text,
    }

    pub struct OwnerReference { "apiVersion" => api_version: Text }
}

impl Metadata {
    pub fn name(&self) -> &str {
        self.name.present().map_or("", String::as_str)
    }

    pub fn namespace(&self) -> &str {
        self.namespace.present().map_or("", String::as_str)
    }

    pub fn is_being_deleted(&self) -> bool {
        self.deletion_timestamp.present().is_some()
    }

    /// Whether a Cluster's topology writes this object.
    pub fn is_owned_by_topology(&self) -> bool {
        !self.labels.topology_owned.is_absent()
    }
}

pub fn annotation_path(key: &str) -> String {
    ["metadata.annotations.", key].concat()
}

/// Whether Kubernetes would take this as an object's name, or as the prefix of a key.
pub fn is_dns_subdomain(name: &str) -> bool {
    let is_label = |label: &[u8]| {
        let allowed = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        !matches!(label, [] | [b'-', ..] | [.., b'-']) && label.iter().all(allowed)
    };
    name.len() <= 253 && name.as_bytes().split(|byte| *byte == b'.').all(is_label)
}

/// Whether Kubernetes would take this as the key of a label.
pub fn is_qualified_name(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

pub fn is_label_value(value: &str) -> bool {
    let value = value.as_bytes();
    value.len() <= 63
        && [value.first(), value.last()].into_iter().flatten().all(u8::is_ascii_alphanumeric)
        && value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
}
