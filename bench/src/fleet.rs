//! What one request costs when its lookups list a large fleet.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::cases::tag_set;
use testbed::files::{in_project, read_document};
use testbed::objects::{base, merge, patched, release, request, without_status};
use testbed::world::World;

use crate::fuel::report_against_limits;
use crate::meter::policy;
use crate::{Targets, heading, workload};

/// A request, and the size of the fleet that it must cope with.
struct Load {
    request: Value,
    size: usize,
    /// The rule that denies the request, which it can only do if it has read the fleet.
    rule: &'static str,
}

impl Load {
    /// Runs among a tenth of the fleet and among all of it. `member` takes an index and their count.
    fn measure(
        &self,
        label: &str,
        member: impl Fn(usize, usize) -> Value,
        targets: &mut Targets,
    ) -> Result<()> {
        let (settings, mut fuel) = (workload::settings()?, Vec::new());
        for count in [self.size / 10, self.size] {
            let members = (0..count).map(|index| member(index, count));
            let world = World::of(members.chain([base("supported-versions")]).collect());
            let call = policy().validate(&self.request, &settings, &world)?;
            let was_judged = tag_set(call.answer.denial()).contains(self.rule);
            ensure!(was_judged, "{count} {label}: the fleet was not judged: {:?}", call.answer);
            report_against_limits(&format!("{count} {label}"), &call, targets);
            fuel.push(call.cost.fuel);
        }
        targets.check(
            fuel[1] <= 11 * fuel[0],
            format!("{label}: at most 11 times the fuel for ten times as many"),
        );
        Ok(())
    }

    /// For the upgrade of `cluster`, whose pools are copies of `stranded`.
    fn measure_pools(&self, cluster: &str, stranded: &Value, targets: &mut Targets) -> Result<()> {
        let kind = stranded["kind"].as_str().unwrap_or_default();
        for (label, own) in [("three of them its own", 3), ("all its own", usize::MAX)] {
            let pool = |index: usize, count: usize| {
                let cluster = if index < own { cluster.to_owned() } else { format!("other-{}", index / 3) };
                // Listed in no order, as the host does.
                let name = format!("pool-{}", index * 7919 % count);
                merge(
                    stranded.clone(),
                    &json!({"metadata": {"name": name}, "spec": {"clusterName": cluster}}),
                )
            };
            self.measure(&format!("{kind}s, {label}"), pool, targets)?;
        }
        Ok(())
    }
}

/// The object of one of the benchmark's requests, without what the host drops from a list.
fn listed(request: &str) -> Result<Value> {
    let stored = read_document(&in_project(format!("bench/requests/{request}.json")))?["object"].take();
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": null});
    Ok(merge(stored, &json!({"metadata": {"managedFields": null, "annotations": annotations}})))
}

pub fn node_pools(targets: &mut Targets) -> Result<()> {
    heading("A HostedCluster's upgrade", &["In its namespace", "Fuel", "Memory"]);
    let upgrade = request(&patched("hostedcluster", release("4.19.2")), Some(&base("hostedcluster")));
    let stranded = merge(listed("nodepool-scale")?, &json!({"status": {"version": "4.15.11"}}));
    Load { request: upgrade, size: 5_000, rule: "stranded-pool" }.measure_pools("prod", &stranded, targets)
}

pub fn machine_deployments(targets: &mut Targets) -> Result<()> {
    heading("A KubeadmControlPlane's upgrade", &["In its namespace", "Fuel", "Memory"]);
    let upgraded = patched("kubeadmcontrolplane", json!({"spec": {"version": "v1.34.1"}}));
    let upgrade = request(&upgraded, Some(&base("kubeadmcontrolplane")));
    // Field masks never cut metadata, so it has what the API server and the controller add.
    let uid = "61f0e368-00f6-4d49-b5e6-3e5792179b96";
    let metadata = json!({
        "annotations": {"machinedeployment.clusters.x-k8s.io/revision": "3"},
        "creationTimestamp": "2026-01-10T09:00:00Z",
        "finalizers": ["cluster.x-k8s.io/machinedeployment"],
        "generation": 3,
        "ownerReferences": [{"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "name": "web", "uid": uid}],
        "resourceVersion": "48213977",
        "uid": uid,
    });
    let behind = json!({"metadata": metadata, "spec": {"template": {"spec": {"version": "v1.30.4"}}}});
    let load = Load { request: upgrade, size: 5_000, rule: "stranded-pool" };
    load.measure_pools("web", &patched("machinedeployment", behind), targets)
}

pub fn hosted_clusters(targets: &mut Targets) -> Result<()> {
    heading("A new HostedCluster", &["In all namespaces", "Fuel", "Memory"]);
    let stored = listed("hostedcluster-relabel")?;
    let with_hostnames = |name: &str| {
        let service = |service: &str| {
            let route = json!({"hostname": format!("{}.{name}.example.com", service.to_lowercase())});
            json!({"service": service, "servicePublishingStrategy": {"type": "Route", "route": route}})
        };
        json!({"spec": {"services": (["APIServer", "OAuthServer", "Konnectivity", "Ignition"].map(service))}})
    };
    for (label, has_hostnames) in [("HostedClusters", false), ("HostedClusters, four hostnames each", true)] {
        let cluster = |namespace: &str, name: &str| {
            let infra_id = format!("{name}-x7k2p");
            let own =
                json!({"metadata": {"namespace": namespace, "name": name}, "spec": {"infraID": infra_id}});
            let cluster = merge(stored.clone(), &own);
            if has_hostnames { merge(cluster, &with_hostnames(name)) } else { cluster }
        };
        // Only the last has the new cluster's control-plane namespace.
        let other = |index: usize, count: usize| match index + 1 == count {
            true => cluster("clusters-eu", "prod"),
            false => cluster(&format!("team-{}", index % 50), &format!("cluster-{index}")),
        };
        let create = request(&without_status(cluster("clusters", "eu-prod")), None);
        Load { request: create, size: 2_000, rule: "cluster-collision" }.measure(label, other, targets)?;
    }
    Ok(())
}
