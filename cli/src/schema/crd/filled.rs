//! The fields that a schema needs and a mutating webhook fills in. Webhooks run first, so these are not missing.

use serde_json::{Value, json};

/// The real image is looked up when the object is written.
const SOME_IMAGE: &str = "quay.io/openshift-release-dev/ocp-release:latest";

/// How HyperShift publishes each service that a cluster on KubeVirt leaves out.
const KUBEVIRT_SERVICES: [(&str, &str); 4] = [
    ("APIServer", "LoadBalancer"),
    ("Ignition", "Route"),
    ("Konnectivity", "Route"),
    ("OAuthServer", "Route"),
];

pub fn fill_as_webhooks_do(kind: &str, object: &mut Value, earlier: Option<&Value>) {
    let Some(spec) = object.get_mut("spec").filter(|spec| spec.is_object()) else { return };
    let is_on_kubevirt = spec["platform"]["type"] == "KubeVirt";
    if ["HostedCluster", "NodePool"].contains(&kind) {
        fill(spec, "release.image", SOME_IMAGE.into());
        if is_on_kubevirt {
            fill(spec, "platform.kubevirt", json!({}));
        }
    }
    match kind {
        "HostedCluster" if is_on_kubevirt => fill_services(spec, earlier),
        "NodePool" if is_on_kubevirt => fill(spec, "management.upgradeType", "Replace".into()),
        "MachineDeployment" | "MachineSet" => {
            fill(spec, "selector", json!({}));
            if kind == "MachineDeployment" {
                fill_strategy(spec);
            }
        }
        "KubeadmControlPlane" => fill_strategy(spec),
        _ => {}
    }
}

/// Only v1beta2 has `rollout`, and requires a type in its strategy.
fn fill_strategy(spec: &mut Value) {
    if spec["rollout"].is_object() {
        fill(spec, "rollout.strategy.type", "RollingUpdate".into());
    }
}

fn fill_services(spec: &mut Value, earlier: Option<&Value>) {
    // A stored cluster keeps the entries that it has.
    let earlier = earlier.and_then(|earlier| earlier["spec"]["services"].as_array());
    fill(spec, "services", json!([]));
    let Some(services) = spec["services"].as_array_mut() else { return };
    for (service, strategy) in KUBEVIRT_SERVICES {
        if services.iter().all(|entry| entry["service"] != service) {
            let stored = earlier.and_then(|all| all.iter().find(|entry| entry["service"] == service));
            let default = || json!({"service": service, "servicePublishingStrategy": {"type": strategy}});
            services.push(stored.cloned().unwrap_or_else(default));
        }
    }
}

/// Sets a field that is absent or empty text, unless something on the way to it is no map.
fn fill(value: &mut Value, path: &str, default: Value) {
    let Some(members) = value.as_object_mut() else { return };
    match path.split_once('.') {
        Some((key, rest)) => fill(members.entry(key).or_insert(json!({})), rest, default),
        None if members.get(path).is_none_or(|value| value == "") => {
            drop(members.insert(path.into(), default))
        }
        None => {}
    }
}
