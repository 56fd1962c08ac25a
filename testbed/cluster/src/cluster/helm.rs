//! Installs, upgrades and removes the published chart with real Helm.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use testbed::files::in_project;
use testbed::objects::merge;
use testbed::programs::run;

use super::Fleet;
use super::matching::apply_manifests;
use super::namespace::{Namespace, apply_once_listed};
use crate::servers::POLICY_SERVER_ACCOUNT;

const RELEASE: &str = "cluster-lifecycle";

/// Runs the command in `docs/install.md`. No values name the module, since the published chart knows it.
pub fn install_release(fleet: &Fleet, name: &str, values: &Value, flags: &[&str]) -> Result<()> {
    let mut helm = fleet.helm(&["upgrade", "--install", name, &fleet.chart, "--plain-http"]);
    run(helm.arg("--values").arg(fleet.workspace.write("values.yaml", values)).args(flags)).map(drop)
}

fn install_or_upgrade(fleet: &Fleet, values: &Value, flags: &[&str]) -> Result<()> {
    install_release(fleet, RELEASE, values, flags)
}

fn ensure_each_policy_has(fleet: &Fleet, mode: &str, settings: &Value) -> Result<()> {
    let settings = merge(json!({"lookups": {"serviceAccount": POLICY_SERVER_ACCOUNT}}), settings);
    let policies = fleet.kubectl.list("clusteradmissionpolicies")?;
    ensure!(!policies.is_empty(), "there is no policy");
    for spec in policies.iter().map(|policy| &policy["spec"]) {
        ensure!(
            spec["module"] == fleet.module && spec["mode"] == mode && spec["settings"] == settings,
            "expected {mode} and {settings}: {spec:#}"
        );
    }
    Ok(())
}

pub fn take_over(fleet: &mut Fleet) -> Result<()> {
    let manual = fs::read_to_string(in_project("docs/install.md"))?;
    let flags = manual.lines().find(|line| line.trim_start().starts_with("--take-ownership"));
    let flags: Vec<_> =
        flags.context("docs/install.md has no step to take over")?.split_whitespace().collect();

    // The manifests get a setting that the release lacks, and that must not outlive them unseen.
    let platforms = ["hypershift", "rosa", "aws"];
    let files: Vec<_> =
        platforms.iter().map(|platform| fleet.workspace.path(&format!("dist/{platform}.yaml"))).collect();
    apply_manifests(fleet, &files, &json!({"releases": {"minimum": "4.16"}}))?;
    let before = fleet.installed()?;

    let settings = json!({"onUnverified": "deny"});
    install_or_upgrade(fleet, &json!({"platforms": platforms, "settings": settings}), &flags)?;
    ensure_each_policy_has(fleet, "protect", &settings)?;
    let after = fleet.installed()?;
    for old in before {
        let is_adopted = |new: &Value| {
            new["metadata"]["uid"] == old["metadata"]["uid"]
                && new["metadata"]["annotations"]["meta.helm.sh/release-name"] == RELEASE
        };
        ensure!(after.iter().any(is_adopted), "{} was not taken over in place", old["metadata"]["name"]);
    }

    // From here on, Helm alone decides.
    install_or_upgrade(fleet, &json!({"platforms": platforms}), &[])?;
    ensure_each_policy_has(fleet, "protect", &json!({}))
}

pub fn uninstall(fleet: &mut Fleet) -> Result<()> {
    run(&mut fleet.helm(&["uninstall", RELEASE, "--wait"]))?;
    fleet.controller.stop_policy_server();
    let records =
        fleet.kubectl.run(&["get", "secrets", "--namespace=kubewarden", "--output=name"], &[])?.stdout;
    ensure!(records.is_empty(), "Helm's records are left: {records}");
    fleet.ensure_nothing_is_installed()
}

fn settings() -> Value {
    json!({"rules": {"all": "warn", "dedicated-host": "Deny", "stranded-pool": "deny"}, "releases": {"minimum": "4.20"}})
}

pub fn install_monitoring(fleet: &mut Fleet) -> Result<()> {
    fleet.kubectl.run(&["delete", "crd", "machinepools.cluster.x-k8s.io"], &[])?;
    let values = json!({
        "platforms": ["hypershift", "rosa", "aws", "nutanix", "cluster-api", "eks"],
        "mode": "monitor",
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "guarded"}},
        "settings": settings(),
    });
    install_or_upgrade(fleet, &values, &[])?;
    ensure_each_policy_has(fleet, "monitor", &settings())?;
    fleet.reconcile()?;
    let namespace = Namespace::create(fleet, "guarded")?;
    // The warning shows that the policy runs at all.
    fleet
        .kubectl
        .apply(&[namespace.healthy("hostedcluster")])?
        .passes_with_warning("[release-supported] ")?;
    fleet.kubectl.apply(&[namespace.bad_machine(json!({}))])?.passes()
}

pub fn refuse_bad_setting(fleet: &mut Fleet) -> Result<()> {
    let misspelt = json!({"settings": {"onUnverifed": "deny"}});
    let refusal = install_or_upgrade(fleet, &misspelt, &["--reuse-values"]).err().context("Helm took it")?;
    ensure!(refusal.to_string().contains("onUnverifed"), "{refusal}");
    ensure_each_policy_has(fleet, "monitor", &settings())
}

pub fn upgrade_to_protect(fleet: &mut Fleet) -> Result<()> {
    install_or_upgrade(fleet, &json!({"mode": "protect"}), &["--reuse-values"])?;
    ensure_each_policy_has(fleet, "protect", &settings())?;
    fleet.reconcile()?;
    let namespace = Namespace::create(fleet, "guarded")?;
    fleet
        .kubectl
        .apply(&[namespace.healthy("hostedcluster")])?
        .says("4.20")?
        .passes_with_warning("[release-supported] ")?;
    fleet.kubectl.apply(&[namespace.bad_machine(json!({}))])?.is_denied_by(&["dedicated-host"])
}

pub fn namespace_selector(fleet: &mut Fleet) -> Result<()> {
    fleet.kubectl.apply(&[Namespace::create(fleet, "unguarded")?.bad_machine(json!({}))])?.passes()
}

pub fn without_machine_pools(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "guarded")?);
    kubectl.store(
        &["cluster-kubeadm", "kubeadmcontrolplane", "machinedeployment"].map(|name| namespace.healthy(name)),
    )?;
    let control_plane =
        |version| namespace.object("kubeadmcontrolplane", json!({"spec": {"version": version}}));
    apply_once_listed(kubectl, &control_plane("v1.37.0"), |said| said.contains("web-md-0"))?
        .is_denied_by(&["stranded-pool"])?;
    kubectl.apply(&[control_plane("v1.34.0")])?.passes()
}
