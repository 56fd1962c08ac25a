//! `deletion-guard`, with the match conditions that decide which deletions reach it.

use std::slice::from_ref;

use anyhow::{Result, ensure};
use cluster_lifecycle_engine::rules::deletion_guard::{GARBAGE_COLLECTORS, PROTECT_LABEL, RULE};
use serde_json::{Value, json};
use testbed::objects::merge;

use super::namespace::Namespace;
use super::{CLUSTER_API, Fleet, LISTED_USER};

fn protected(object: Value) -> Value {
    merge(object, &json!({"metadata": {"labels": {PROTECT_LABEL: "true"}}}))
}

fn unprotect() -> Value {
    json!({"metadata": {"labels": {PROTECT_LABEL: null}}})
}

fn annotate(key: &str, value: &str) -> Value {
    json!({"metadata": {"annotations": {key: value}}})
}

fn namespace_object(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

pub fn refused_and_allowed(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "deletions")?);
    let [cluster, pool] = ["hostedcluster", "nodepool"].map(|base| protected(namespace.healthy(base)));
    // The finalizer keeps the cluster in its teardown, as HyperShift's would.
    let cluster = merge(cluster, &json!({"metadata": {"finalizers": ["example.com/teardown"]}}));
    kubectl.store(&[cluster.clone(), pool.clone()])?;
    kubectl.delete(&cluster)?.says(PROTECT_LABEL)?.is_denied_by(&[RULE.id])?;
    kubectl.delete(&pool)?.is_denied_by(&[RULE.id])?;
    // The request for each member of a collection has no name.
    let collection = "/apis/hypershift.openshift.io/v1beta1/namespaces/deletions/hostedclusters";
    kubectl
        .attempt(&["delete", "--raw", collection], &[])?
        .says("prod is protected")?
        .is_denied_by(&[RULE.id])?;

    let waive = |rules| {
        kubectl.as_user(LISTED_USER).patch(&cluster, &annotate("cluster-lifecycle-policy/skip", rules))
    };
    waive("all")?.is_accepted()?;
    kubectl.delete(&cluster)?.is_denied_by(&[RULE.id])?;
    waive(RULE.id)?.is_accepted()?;
    kubectl.delete(&cluster)?.passes_with_warning("skipped by the annotation")?;
    kubectl.delete(&pool)?.passes()?;
    kubectl.patch(&cluster, &json!({"metadata": {"finalizers": null}}))?.passes()
}

pub fn cluster_api(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "deletions")?);
    let objects = ["cluster-kubeadm-v1beta1", "kubeadmcontrolplane", "machinedeployment-v1beta1"]
        .map(|base| protected(namespace.healthy(base)));
    kubectl.store(&objects)?;
    for object in &objects {
        let reply = kubectl.delete(object)?;
        reply.is_denied_by(&[RULE.id])?;
        ensure!(!reply.stderr.contains("may be being deleted"), "the cluster could not be read: {reply:#?}");
    }
    let [cluster, control_plane, workers] = &objects;
    kubectl.as_user(CLUSTER_API).delete(workers)?.passes()?;
    kubectl.patch(cluster, &annotate("clusterctl.cluster.x-k8s.io/delete-for-move", ""))?.passes()?;
    kubectl.delete(cluster)?.passes()?;
    kubectl.delete(control_plane)?.passes()
}

pub fn protected_namespace(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, protected(namespace_object("protected")));
    kubectl.store(from_ref(&namespace))?;
    kubectl.delete(&namespace)?.says("everything in it")?.is_denied_by(&[RULE.id])?;
    kubectl.patch(&namespace, &unprotect())?.passes()?;
    kubectl.delete(&namespace)?.passes()
}

/// These policies fail closed, so whatever passes here was never sent, and made no match condition fail.
pub fn policy_server_stopped(fleet: &mut Fleet) -> Result<()> {
    fleet.controller.stop_policy_server();
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "outage")?);
    let pool = |name: &str| namespace.object("nodepool", json!({"metadata": {"name": name}}));
    let (cluster, of_the_collector) = (protected(namespace.healthy("hostedcluster")), protected(pool("a")));
    let with_labels = |name, labels| merge(pool(name), &json!({"metadata": {"labels": labels}}));
    let unprotected = [
        with_labels("b", Value::Null),
        with_labels("c", json!({"team": "web"})),
        with_labels("d", json!({PROTECT_LABEL: "false"})),
        namespace_object("unprotected"),
    ];
    kubectl.store(&[cluster.clone(), of_the_collector.clone()])?;
    kubectl.store(&unprotected)?;

    for object in &unprotected {
        kubectl.delete(object)?.passes()?;
    }
    kubectl.delete(&of_the_collector)?.says("failed calling webhook")?;
    kubectl.as_user(GARBAGE_COLLECTORS[0]).delete(&of_the_collector)?.passes()?;
    kubectl.delete(&cluster)?.says("failed calling webhook")?;
    kubectl.patch(&cluster, &unprotect())?.passes()?;
    kubectl.delete(&cluster)?.passes()
}
