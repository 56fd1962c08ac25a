//! Any bytes as the payload of `validate`. The files in `test_data/rules` make a starting corpus.

#![no_main]

use std::time::SystemTime;

use cluster_lifecycle_engine::admission::admit;
use cluster_lifecycle_engine::inventory::Inventory;
use cluster_lifecycle_engine::kinds::{Kind, Object, SupportedVersions};
use cluster_lifecycle_engine::view::read_json;
use serde_json::json;

/// One object of each kind, which the examples' names and labels find.
fn fleet() -> Inventory {
    let mut inventory = Inventory::default();
    for &kind in Kind::ALL {
        let version = if kind == Kind::HostedCluster {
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
            "spec": {"clusterName": "prod", "version": "4.16.9", "release": {"image": "a/b:4.18.5"}},
            "status": {"version": version, "payloadArch": "ARM64"},
        });
        inventory.add("clusters", Object::from_json(kind, &object));
    }
    let mut supported = SupportedVersions::default();
    read_json(&mut supported, &json!({"data": {"supported-versions": r#"{"versions": ["4.14", "5.1"]}"#}}));
    inventory.add_supported_versions("hypershift", supported);
    inventory
}

thread_local!(static FLEET: Inventory = fleet());

libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    let response = FLEET.with(|fleet| admit(payload, fleet, SystemTime::UNIX_EPOCH));
    let (message, warnings) = (response.message.unwrap_or_default(), response.warnings.concat());
    assert!(message.len() <= 4096 && warnings.len() <= 4096);
    assert!(!warnings.contains(char::is_control));
    assert!(response.warnings.iter().all(|warning| warning.starts_with('[')));
    assert!(response.accepted || message.lines().rev().skip(1).all(|line| line.starts_with('[')));
});
