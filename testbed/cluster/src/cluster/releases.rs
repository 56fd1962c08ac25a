//! Two releases of the chart side by side: one warns in some namespaces, and one denies in others.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::objects::{merge, text};
use testbed::programs::run;

use super::Fleet;
use super::cluster_api::serve;
use super::helm::install_release;
use super::namespace::Namespace;

fn values(stage: &str) -> Value {
    let rules = if stage == "trial" { json!({"all": "warn"}) } else { json!({}) };
    json!({
        "platforms": ["aws", "nutanix"],
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": stage}},
        "settings": {"rules": rules},
        "commonLabels": {"stage": stage},
        "commonAnnotations": {"example.com/owner": "platform team"},
    })
}

pub fn install(fleet: &mut Fleet) -> Result<()> {
    for stage in ["trial", "production"] {
        install_release(fleet, stage, &values(stage), &[])?;
    }
    for metadata in fleet.installed()?.iter().map(|object| &object["metadata"]) {
        let annotations = &metadata["annotations"];
        ensure!(
            metadata["labels"]["stage"] == annotations["meta.helm.sh/release-name"]
                && annotations["example.com/owner"] == "platform team",
            "the common labels or annotations are missing: {metadata:#}"
        );
    }
    fleet.reconcile()
}

pub fn one_warns_and_one_denies(fleet: &mut Fleet) -> Result<()> {
    let apply_in = |name| fleet.kubectl.apply(&[Namespace::create(fleet, name)?.bad_machine(json!({}))]);
    apply_in("trial")?.passes_with_warning("[dedicated-host] ")?;
    apply_in("production")?.is_denied_by(&["dedicated-host"])?;
    apply_in("neither")?.passes()
}

pub fn nutanix_alone(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "production")?;
    let wide_services = json!({"spec": {"clusterNetwork": {"services": {"cidrBlocks": ["10.0.0.0/8"]}}}});
    let on_nutanix = merge(namespace.nutanix_cluster(json!({})), &wide_services);
    // A topology does not name its control plane yet, so the rule only warns.
    fleet.kubectl.apply(&[on_nutanix])?.passes_with_warning("[network-settings] ")?;
    fleet.kubectl.apply(&[namespace.object("cluster-kubeadm", wide_services)])?.passes()
}

pub fn audited_version(fleet: &mut Fleet) -> Result<()> {
    let ensure_audited_in = |version: &str| {
        install_release(fleet, "trial", &values("trial"), &[])?;
        let mut policies = fleet.kubectl.list("clusteradmissionpolicies")?;
        policies.retain(|policy| {
            policy["metadata"]["labels"]["stage"] == "trial"
                && policy["spec"]["backgroundAudit"] == true
                && policy["spec"]["rules"][0]["resources"][0] == "clusters"
        });
        let audited: Vec<_> =
            policies.iter().map(|policy| text(&policy["spec"]["rules"][0]["apiVersions"][0])).collect();
        ensure!(audited == [version], "Clusters are audited in {audited:?}, and not in {version} alone");
        Ok(())
    };
    serve(&fleet.kubectl, &["v1beta1"])?;
    let outcome = ensure_audited_in("v1beta1");
    serve(&fleet.kubectl, &["v1beta1", "v1beta2"]).and(outcome)?;
    ensure_audited_in("v1beta2")
}

pub fn uninstall(fleet: &mut Fleet) -> Result<()> {
    let before = fleet.installed()?.len();
    run(&mut fleet.helm(&["uninstall", "trial", "--wait"]))?;
    let left = fleet.installed()?.len();
    ensure!(2 * left == before, "of {before} objects, {left} are left for the other release");
    run(&mut fleet.helm(&["uninstall", "production", "--wait"]))?;
    fleet.controller.stop_policy_server();
    fleet.ensure_nothing_is_installed()
}
