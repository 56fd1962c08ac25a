//! A pool should not lose its nodes because `replicas` was dropped.
//!
//! ## What it checks
//!
//! It warns when an update removes `replicas`, and nothing else keeps the size:
//!
//! | Object | Falls to | Unless |
//! |---|---|---|
//! | NodePool | No nodes | It has `autoScaling`. Dropping that instead has the same result |
//! | MachineDeployment, MachinePool | One machine | It has both of the autoscaler's annotations, or a MachinePool has `cluster.x-k8s.io/replicas-managed-by` |
//! | A topology's worker | One machine | It has both annotations. They may also come from its class, which this rule does not read, so it never denies a topology |
//! | KubeadmControlPlane, or a topology's control plane | One machine | |
//!
//! The annotations are `cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size` and `-max-size`. Setting
//! `replicas` to a low number on purpose is quiet.
//!
//! Cluster API's own webhook writes the 1 into a MachineDeployment, a MachinePool or a KubeadmControlPlane
//! before any policy sees it, and that looks like scaling on purpose. For those three, rely on the checker.
//!
//! ## Why
//!
//! People drop `replicas` to stop Git from fighting an autoscaler, and expect the size to stay. But a
//! client-side apply removes the field from the live object, and so does a server-side apply unless another
//! manager has set it since. The controller then goes to its default. The checker cannot see who owns the
//! field, which is why this rule warns by default.
//!
//! ## Example
//!
//! With this pool running, the update after it deletes all 12 nodes:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   replicas: 12
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   autoScaling: {min: 6, max: 20}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`setMachineDeploymentReplicas`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/capi.go)
//! - Cluster API: [`calculateMachineDeploymentReplicas`](https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047/core/webhooks/admission/machinedeployment.go)

use std::collections::HashMap;

use super::{Check, Rule};
use crate::model::{Action, Change, CommonFields, Finding, Metadata, Report};
use crate::platforms::capi::effects::sizes::{
    AUTOSCALER_MIN, SIZE_MANAGED_ELSEWHERE, SIZE_WITHOUT_REPLICAS, has_autoscaler_range,
};
use crate::platforms::capi::{
    Cluster, KubernetesControlPlane, MachineDeployment, MachinePool, Topology, TopologyWorker, Worker,
};
use crate::platforms::hypershift::NodePool;
use crate::read::{Integer, Known};

pub static RULE: Rule = Rule {
    checks: &[
        &Check::on_update(|old: &NodePool, new| new.names_no_size() && !old.names_no_size(), check_node_pool),
        &Check::on_update(worker_drops_replicas, check_worker::<MachineDeployment>),
        &Check::on_update(worker_drops_replicas, check_worker::<MachinePool>),
        &Check::on_update(kubeadm_drops_replicas, check_kubeadm),
        &Check::on_update(|old, new| !findings_in_topology(old, new).is_empty(), check_topology),
    ],
    ..Rule::new("pool-shrink", Action::Warn)
};

const PATH: &str = "spec.replicas";
const KEEP_IT: &str = "keep replicas";

fn check_node_pool(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let size = change.stored().size();
    if !size.is_empty() {
        let problem =
            format!("with neither replicas nor autoScaling, the pool falls from {} to none", size.in_nodes());
        report.finding(Finding::new(PATH, problem, "set spec.replicas or spec.autoScaling"));
    }
    Ok(())
}

/// The earlier count, if the update drops one that is above Cluster API's default.
fn dropped(old: &Integer, new: &Integer) -> Option<i64> {
    old.present().copied().filter(|count| *count > SIZE_WITHOUT_REPLICAS && new.is_absent())
}

fn falls_to_one(path: &str, what: &str, count: i64, remedy: &str) -> Finding {
    Finding::new(path, format!("without replicas, {what} falls from {count} machines to one"), remedy)
}

fn keep_or_annotate() -> String {
    format!("{KEEP_IT}, or add both the annotations {AUTOSCALER_MIN} and -max-size")
}

fn worker_drops_replicas<K: Worker>(old: &K, new: &K) -> bool {
    let Metadata { annotations, .. } = new.metadata();
    dropped(&old.spec().replicas, &new.spec().replicas).is_some()
        && !has_autoscaler_range(annotations)
        && !(K::KIND.is_read_as::<MachinePool>() && annotations.has(SIZE_MANAGED_ELSEWHERE))
}

fn check_worker<K: Worker>(change: &Change<K>, report: &mut Report) -> Known<()> {
    if let Some(count) = dropped(&change.stored().spec().replicas, &change.object.spec().replicas) {
        report.finding(falls_to_one(PATH, "the pool", count, &keep_or_annotate()));
    }
    Ok(())
}

/// Other providers have defaults of their own.
fn kubeadm_drops_replicas(old: &KubernetesControlPlane, new: &KubernetesControlPlane) -> bool {
    dropped(&old.spec.replicas, &new.spec.replicas).is_some() && new.kind().name == "KubeadmControlPlane"
}

fn check_kubeadm(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    if let Some(count) = dropped(&change.stored().spec.replicas, &change.object.spec.replicas) {
        report.finding(falls_to_one(PATH, "the control plane", count, KEEP_IT));
    }
    Ok(())
}

fn check_topology(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    report.findings.extend(findings_in_topology(change.stored(), change.object));
    Ok(())
}

fn findings_in_topology(old: &Cluster, new: &Cluster) -> Vec<Finding> {
    let (Some(old), Some(new)) = (old.spec.topology.present(), new.spec.topology.present()) else {
        return Vec::new();
    };
    let may_fall = |path: &str, what: &str, count: i64, remedy: &str| {
        Finding::new(path, format!("without replicas, {what} may fall from {count} machines to one"), remedy)
            .warn_only()
    };
    let of_control_plane = dropped(&old.control_plane.replicas, &new.control_plane.replicas)
        .map(|count| may_fall("spec.topology.controlPlane.replicas", "the control plane", count, KEEP_IT));
    let mut findings = Vec::from_iter(of_control_plane);
    for ((list, before), (_, after)) in workers(old).into_iter().zip(workers(new)) {
        if before == after {
            continue;
        }
        let earlier = replicas_by_name(before);
        for (index, worker) in after.iter().enumerate() {
            if !worker.replicas.is_absent() || has_autoscaler_range(&worker.metadata.annotations) {
                continue;
            }
            let name = worker.name.present().map_or("", String::as_str);
            if let Some(count) = earlier.get(name).and_then(|replicas| dropped(replicas, &worker.replicas)) {
                let path = format!("spec.topology.workers.{list}[{index}].replicas");
                findings.push(may_fall(&path, &format!("the worker {name}"), count, &keep_or_annotate()));
            }
        }
    }
    findings
}

fn workers(topology: &Topology) -> [(&'static str, &[TopologyWorker]); 2] {
    let workers = &topology.workers;
    [("machineDeployments", workers.deployments.readable()), ("machinePools", workers.pools.readable())]
}

fn replicas_by_name(workers: &[TopologyWorker]) -> HashMap<&str, &Integer> {
    workers.iter().filter_map(|worker| Some((worker.name.present()?.as_str(), &worker.replicas))).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::*;

    #[test]
    fn a_node_pool() {
        let scene = Scene::update(Draft::new(NodePool::KIND).set(PATH, 12)).set(PATH, Value::Null);
        expect![[r#"
            [pool-shrink] spec.replicas: with neither replicas nor autoScaling, the pool falls from 12 nodes to none; set spec.replicas or spec.autoScaling
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("spec.autoScaling", json!({"min": 1, "max": 3}))]));
    }

    #[test]
    fn a_worker_of_a_topology() {
        const WORKERS: &str = "spec.topology.workers.machineDeployments";
        let old = Draft::new(Cluster::KIND).set(WORKERS, json!([{"name": "batch", "replicas": 6}]));
        let scene = Scene::update(old).set(WORKERS, json!([{"name": "new"}, {"name": "batch"}]));
        expect![[r#"
            [pool-shrink] spec.topology.workers.machineDeployments[1].replicas: without replicas, the worker batch may fall from 6 machines to one; keep replicas, or add both the annotations cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size and -max-size
        "#]].assert_eq(&scene.said_by(&RULE));
    }
}
