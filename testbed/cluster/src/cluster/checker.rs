//! The checker's `--live`, on a cluster that serves no MachinePool.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::objects::{text, without_status};
use testbed::programs::built_checker;

use super::Fleet;
use super::namespace::Namespace;
use crate::servers::wait_until;

const READER: &str = "pull-requests";

pub fn live(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "checked")?);
    ensure!(kubectl.list("machinepools.cluster.x-k8s.io").is_err(), "MachinePools are served");
    let behind = json!({"spec": {"release": release("4.15.9")}, "status": {"version": "4.15.9"}});
    kubectl.store(&[namespace.healthy("hostedcluster"), namespace.object("nodepool", behind)])?;
    let stored = kubectl.list("hostedclusters,nodepools")?;

    let checker = built_checker("dev")?;
    let check = |config: &Path, objects: &[Value]| -> Result<Value> {
        let manifests: Vec<_> = objects.iter().cloned().map(without_status).collect();
        let mut command = fleet.workspace.command(&checker);
        command.args(["--format=json", "--live", "--context=test", "--kubeconfig"]).arg(config);
        let output = command.arg(fleet.workspace.write("change.json", json!(manifests))).output()?;
        ensure!(matches!(output.status.code(), Some(0 | 1)), "the checker failed: {output:?}");
        Ok(
            json!({"report": serde_json::from_slice::<Value>(&output.stdout)?, "notes": String::from_utf8(output.stderr)?}),
        )
    };
    let upgrade = namespace.object("hostedcluster", json!({"spec": {"release": release("4.19.2")}}));

    let said =
        check(&fleet.api_server.admin_config, &[upgrade.clone(), namespace.healthy("machinepool-rosa")])?;
    ensure!(severity(&said, "stranded-pool") == "deny", "the live pool did not count: {said}");
    ensure!(text(&said["notes"]).contains("does not serve MachinePool"), "{said}");

    kubectl.run(&["create", "clusterrole", READER, "--verb=list", "--resource=hostedclusters"], &[])?;
    kubectl.run(&["create", "clusterrolebinding", READER, "--clusterrole", READER, "--user", READER], &[])?;
    let mut config: Value = serde_json::from_slice(&std::fs::read(&fleet.api_server.admin_config)?)?;
    config["users"][0]["user"]["as"] = READER.into();
    let config = fleet.workspace.write("reader.kubeconfig", config);
    wait_until("the grant counts", || kubectl.may(READER, &["list", "hostedclusters"]))?;
    let said = check(&config, &[upgrade, namespace.healthy("awsmachine")])?;
    ensure!(severity(&said, "stranded-pool") == "unverified", "forbidden pools counted as none: {said}");
    ensure!(
        text(&said["report"]["notChecked"][0]["reason"]).contains("forbidden to list AWSMachine"),
        "{said}"
    );

    ensure!(kubectl.list("hostedclusters,nodepools")? == stored, "the checker changed something");
    kubectl.run(&["delete", "clusterrole,clusterrolebinding", READER], &[]).map(drop)
}

fn release(version: &str) -> Value {
    json!({"image": format!("quay.io/openshift-release-dev/ocp-release:{version}-multi")})
}

fn severity<'a>(said: &'a Value, rule: &str) -> &'a str {
    let mut findings = said["report"]["findings"].as_array().into_iter().flatten();
    findings.find(|finding| finding["rule"] == rule).map_or("", |finding| text(&finding["severity"]))
}
