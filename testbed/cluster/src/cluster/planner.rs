//! The planner's `--live`: the installed policy accepts each step of its plan.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use testbed::objects::{merge, release, text};
use testbed::programs::{built_planner, run};

use super::Fleet;
use super::namespace::{Namespace, apply_once_listed};

pub fn live(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "planned")?);
    let behind = merge(release("4.15.9"), &json!({"status": {"version": "4.15.9"}}));
    let mut objects = [namespace.healthy("hostedcluster"), namespace.object("nodepool", behind)];
    kubectl.store(&objects)?;
    let stored = kubectl.list("hostedclusters,nodepools")?;

    let graph = json!({"nodes": [{"version": "4.18.5"}, {"version": "4.19.2"}], "edges": [[0, 1]]});
    let mut command = fleet.workspace.command(&built_planner("dev")?);
    command
        .args(["--to=4.19", "--format=json", "--live", "--kubeconfig"])
        .arg(&fleet.api_server.admin_config);
    command.arg("--graph").arg(fleet.workspace.write("graph.json", graph));
    let mut plan =
        || -> Result<Value> { Ok(serde_json::from_str::<Value>(&run(&mut command)?)?["clusters"][0].take()) };
    let planned = plan()?;
    ensure!(kubectl.list("hostedclusters,nodepools")? == stored, "the planner changed something");
    let steps = planned["steps"].as_array().context("the plan has no steps")?;
    let course: Vec<_> =
        steps.iter().map(|step| [text(&step["kind"]), text(&step["to"])].join(" ")).collect();
    ensure!(course == ["NodePool 4.18.5", "HostedCluster 4.19.2", "NodePool 4.19.2"], "{planned}");
    ensure!(steps.iter().all(|step| step["unverified"] == json!([])), "{planned}");

    for step in steps {
        let is_pool = step["kind"] == "NodePool";
        let object = &mut objects[usize::from(is_pool)];
        for change in step["changes"].as_array().into_iter().flatten() {
            let patch = text(&change["field"])
                .rsplit('.')
                .fold(change["value"].clone(), |value, key| json!({key: value}));
            *object = merge(object.take(), &patch);
        }
        apply_once_listed(kubectl, object, str::is_empty)
            .with_context(|| format!("the policy objects to {step}"))?;
        // No controller runs here.
        let running = json!({"desired": {"version": step["to"]}});
        *object = merge(
            object.take(),
            &json!({"status": {"version": if is_pool { &step["to"] } else { &running }}}),
        );
        kubectl.store(std::slice::from_ref(object))?;
    }
    let after = plan()?;
    ensure!(after["state"] == "done", "{after}");
    Ok(())
}
