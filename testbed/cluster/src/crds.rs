//! Small CRDs that keep every field, for the kinds of which a test has none of upstream's.

use cluster_lifecycle_engine::platforms::KINDS;
use serde_json::{Value, json};

/// These belong to Kubernetes and to OpenShift, not to a platform.
const BUILT_IN: [&str; 2] = ["ConfigMap", "Network"];

pub fn all() -> Vec<Value> {
    let policies = crd(
        "policies.kubewarden.io",
        &["v1"],
        "ClusterAdmissionPolicy",
        "clusteradmissionpolicies",
        "Cluster",
    );
    [looked_up_or_judged(), vec![policies]].concat()
}

pub fn looked_up_or_judged() -> Vec<Value> {
    let kinds = KINDS.iter().filter(|kind| !BUILT_IN.contains(&kind.name));
    kinds.map(|kind| crd(kind.group, kind.versions, kind.name, kind.plural, "Namespaced")).collect()
}

/// The first version is the one stored.
fn crd(group: &str, versions: &[&str], kind: &str, plural: &str, scope: &str) -> Value {
    let version = |name: &&str| {
        let scale = json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
        json!({
            "name": name,
            "served": true,
            "storage": *name == versions[0],
            "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            "subresources": {"status": {}, "scale": scale},
        })
    };
    let versions: Vec<_> = versions.iter().map(version).collect();
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": versions},
    })
}
