//! Small CRDs that keep every field, for a test that has none of upstream's.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use testbed::files::{in_project, read_document};
use testbed::objects::text;

/// These belong to Kubernetes and to OpenShift, not to a platform.
const NOT_A_PLATFORMS: [&str; 2] = ["ConfigMap", "Network"];

pub fn all() -> Result<Vec<Value>> {
    let policies = crd(
        "policies.kubewarden.io",
        &["v1"],
        "ClusterAdmissionPolicy",
        "clusteradmissionpolicies",
        "Cluster",
    );
    Ok([looked_up_or_judged()?, vec![policies]].concat())
}

pub fn looked_up_or_judged() -> Result<Vec<Value>> {
    let kinds = read_document(&in_project("charts/cluster-lifecycle-policy/data/kinds.yaml"))?;
    let kinds = kinds.as_object().context("the chart's kinds are no map")?;
    let crds =
        kinds.iter().filter(|(kind, _)| !NOT_A_PLATFORMS.contains(&kind.as_str())).map(|(kind, names)| {
            let versions =
                names["version"].as_str().map_or(vec!["v1beta2", "v1beta1"], |version| vec![version]);
            crd(text(&names["group"]), &versions, kind, text(&names["resource"]), "Namespaced")
        });
    Ok(crds.collect())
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
