//! The manifests, and which writes they send to the policy server.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::files::{files_in, read_documents};
use testbed::objects::merge;

use super::namespace::Namespace;
use super::{FAILED_OPEN, Fleet, WAIVERS};

/// The API server's count of calls, with the webhook's name among its labels.
const CALLS: &str = "apiserver_admission_webhook_request_total";

/// Applies manifests, with these settings added to each policy.
pub fn apply_manifests(fleet: &Fleet, files: &[PathBuf], settings: &Value) -> Result<()> {
    let mut objects = Vec::new();
    for path in files {
        objects.extend(read_documents(path)?);
    }
    for policy in objects.iter_mut().filter(|object| object["kind"] == "ClusterAdmissionPolicy") {
        *policy = merge(policy.take(), &json!({"spec": {"settings": settings}}));
    }
    fleet.kubectl.run(&["apply", "-f", "-"], &objects).map(drop)
}

pub fn install_manifests(fleet: &mut Fleet) -> Result<()> {
    let folder = fleet.workspace.path("dist");
    fleet
        .kubectl
        .run(&["apply", "--dry-run=server", "--validate=strict", "-f", &folder.to_string_lossy()], &[])?;
    let mut files = files_in(&folder)?;
    files.retain(|path| path.extension().is_some_and(|ending| ending == "yaml"));
    apply_manifests(fleet, &files, &json!({"skip": {"users": WAIVERS}}))?;
    fleet.reconcile()
}

pub fn delete_manifests(fleet: &mut Fleet) -> Result<()> {
    // A scenario may have deleted some of them.
    let folder = fleet.workspace.path("dist");
    fleet.kubectl.run(&["delete", "--ignore-not-found", "-f", &folder.to_string_lossy()], &[])?;
    fleet.ensure_nothing_is_installed()
}

pub fn one_policy_for_each_version(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "versions")?);
    for (base, policy) in [
        ("cluster-kubeadm", "clusters-v1beta2"),
        ("cluster-kubeadm-v1beta1", "clusters-v1beta1"),
        ("machinedeployment", "machine-deployments-v1beta2"),
        ("machinedeployment-v1beta1", "machine-deployments-v1beta1"),
        ("kubeadmcontrolplane", "kubeadm-v1beta2"),
        ("kubeadmcontrolplane-v1beta1", "kubeadm-v1beta1"),
    ] {
        let before = kubectl.metric(CALLS)?;
        kubectl.run(&["create", "--dry-run=server", "-f", "-"], &[namespace.healthy(base)])?;
        let called: Vec<_> = kubectl
            .metric(CALLS)?
            .into_iter()
            .filter(|(series, count)| before.get(series) != Some(count))
            .collect();
        let is_expected = |series: &str| series.contains(&format!("cluster-lifecycle-{policy}."));
        ensure!(matches!(&called[..], [(series, _)] if is_expected(series)), "{base} reached {called:#?}");
    }
    Ok(())
}

pub fn policy_server_stopped(fleet: &mut Fleet) -> Result<()> {
    fleet.controller.stop_policy_server();
    let (kubectl, namespace) = (fleet.kubectl.clone(), Namespace::create(fleet, "stopped")?);
    let machine = [namespace.bad_machine(json!({"metadata": {"finalizers": ["example.com/a"]}}))];
    let before = kubectl.metric(FAILED_OPEN)?;
    kubectl.apply(&machine)?.passes()?;
    ensure!(kubectl.metric(FAILED_OPEN)? != before, "the API server does not count what fails open");

    let in_old_version = [namespace.healthy("machinedeployment-v1beta1")];
    kubectl.apply(&in_old_version)?.passes()?;

    // Under Fail, whatever is sent to the stopped server is refused, and so is a condition that errors.
    for policy in kubectl.list("clusteradmissionpolicies")? {
        kubectl.patch(&policy, &json!({"spec": {"failurePolicy": "Fail"}}))?.is_accepted()?;
    }
    fleet.controller.register_webhooks(&kubectl, &fleet.workspace)?;

    // The policy for the version that is not audited names every operation, but is sent no deletion.
    kubectl.patch(&in_old_version[0], &json!({"spec": {"replicas": 9}}))?.says("failed calling webhook")?;
    kubectl.attempt(&["delete", "--wait=false", "-f", "-"], &in_old_version)?.passes()?;

    // Without cluster-api.yaml, only Clusters on Nutanix are sent.
    kubectl.run(&["delete", "-f", &fleet.workspace.path("dist/cluster-api.yaml").to_string_lossy()], &[])?;
    fleet.controller.register_webhooks(&kubectl, &fleet.workspace)?;
    let with_variables = |variables: Value| {
        let topology = json!({"classRef": {"name": "any"}, "version": "v1.33.1", "variables": variables});
        merge(namespace.object("cluster", json!({"spec": null})), &json!({"spec": {"topology": topology}}))
    };
    let providers_own =
        with_variables(json!([{"name": "prismCentralEndpoint", "value": {"address": "192.0.2.10"}}]));
    for on_nutanix in [namespace.nutanix_cluster(json!({})), providers_own] {
        kubectl.apply(&[on_nutanix])?.says("failed calling webhook")?;
    }
    for elsewhere in [
        namespace.object("cluster", json!({"spec": {"topology": null}})),
        with_variables(Value::Null),
        with_variables(json!([{"name": "clusterConfig", "value": {"aws": {}}}])),
        with_variables(
            json!([{"name": "clusterConfig", "value": "text"}, {"name": "other", "value": {"nutanix": {}}}]),
        ),
    ] {
        kubectl.apply(&[elsewhere])?.passes()?;
    }

    let write = |arguments: &[&str]| kubectl.attempt(&[arguments, &["-f", "-"]].concat(), &machine);
    write(&["annotate", "note=sent"])?.says("failed calling webhook")?;
    for label in ["velero.io/restore-name=nightly", "topology.cluster.x-k8s.io/owned="] {
        write(&["label", label])?.says("failed calling webhook")?;
    }
    write(&["label", "team=web"])?.passes()?;
    write(&["delete", "--wait=false"])?.passes()?;
    write(&["annotate", "note=not-sent"])?.passes()
}
