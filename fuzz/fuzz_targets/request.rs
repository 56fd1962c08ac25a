//! Any bytes as the payload of `validate`. `make fixtures` writes a starting corpus to `target/e2e`.

#![no_main]

use std::time::SystemTime;

use cluster_lifecycle_engine::admission::admit;
use cluster_lifecycle_engine::model::{Inventory, Resource};
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::hypershift::{HostedCluster, SupportedVersions};
use serde_json::json;

/// One object of each kind in two namespaces, which the examples' names and labels find.
fn fleet() -> Inventory {
    let mut inventory = Inventory::default();
    for &kind in KINDS {
        let version = if kind == HostedCluster::KIND {
            json!({"desired": {"version": "4.18.5"}})
        } else {
            json!("4.15.9")
        };
        let object = json!({
            "metadata": {
                "name": "prod",
                "labels": {"cluster.x-k8s.io/cluster-name": "shop"},
                "annotations": {"cluster-lifecycle-policy/minimum-kubelet-version": "1.30.0"},
            },
            "spec": {
                "clusterName": "prod",
                "version": if kind.platform == "ROSA" { "4.16.9" } else { "v1.33.1" },
                "release": {"image": "a/b:4.18.5"},
                "infraID": "stage-b4n8q",
                "platform": {"type": "AWS"},
                "networking": {"networkType": "OVNKubernetes", "clusterNetwork": [{"cidr": "10.132.0.0/22"}]},
                "services": [{"service": "APIServer", "servicePublishingStrategy": {"type": "NodePort", "nodePort": {"port": 30443}}}],
                "controlPlaneRef": {"kind": "KubeadmControlPlane", "name": "prod"},
                "controlPlaneEndpoint": {"host": "192.0.2.20"},
                "template": {"spec": {"version": "v1.29.9"}},
                "cidrBlock": "10.1.0.0/16",
            },
            "status": {"version": version, "payloadArch": "ARM64"},
        });
        for namespace in ["clusters", "other"] {
            inventory.insert(namespace, kind.read(&object));
        }
    }
    let data = json!({"supported-versions": r#"{"versions": ["4.14", "5.1"]}"#});
    let supported = json!({"metadata": {"name": SupportedVersions::NAME}, "data": data});
    inventory.insert("hypershift", SupportedVersions::KIND.read(&supported));
    inventory
}

thread_local!(static FLEET: Inventory = fleet());

libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    let response = FLEET.with(|fleet| admit(payload, |_| fleet.clone(), SystemTime::UNIX_EPOCH));
    let (message, warnings) = (response.message.unwrap_or_default(), response.warnings.concat());
    assert!(message.len() <= 4096 && warnings.len() <= 4096);
    assert!(!warnings.contains(char::is_control));
    assert!(response.warnings.iter().all(|warning| warning.starts_with('[')));
    assert!(response.accepted || message.lines().rev().skip(1).all(|line| line.starts_with('[')));
});
