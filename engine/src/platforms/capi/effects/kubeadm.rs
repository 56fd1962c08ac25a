//! The edits of a KubeadmControlPlane's spec that replace its machines, apart from the version and the template.

use serde_json::{Value, json};

use crate::model::effect::{Defaults, Json, differences};

pub const KIND: &str = "KubeadmControlPlane";

pub const DEFAULTS: &Defaults = &[("format", r#""cloud-config""#), ("imagePullPolicy", r#""IfNotPresent""#)];

/// The controller leaves these out when it compares a machine's configuration with its own.
const IGNORED: [&str; 6] = [
    "clusterConfiguration.apiServer.timeoutForControlPlane",
    "clusterConfiguration.controlPlaneEndpoint",
    "clusterConfiguration.dns",
    "initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds",
    "joinConfiguration.discovery",
    "joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds",
];

/// The paths within the spec whose edits may replace the machines, each with whether it surely does.
pub fn edits(specs: [&Value; 2]) -> Vec<(String, bool)> {
    let mut edits = Vec::new();
    let [before, after] = specs.map(|spec| spec.at("kubeadmConfigSpec"));
    if before != after {
        for path in differences([&in_one_form(before), &in_one_form(after)], DEFAULTS) {
            if !IGNORED.iter().any(|ignored| path.starts_with(ignored)) {
                // `initConfiguration` concerns only the first machine, which may be long gone.
                edits.push((format!("kubeadmConfigSpec.{path}"), !path.starts_with("initConfiguration")));
            }
        }
    }
    let [days_before, days] = specs.map(|spec| {
        spec.at_any(&["rollout.before.certificatesExpiryDays", "rolloutBefore.certificatesExpiryDays"])
            .as_i64()
    });
    if days > days_before {
        edits.push(("rollout.before.certificatesExpiryDays".to_owned(), false));
    }
    edits
}

/// v1beta1 has maps of arguments, which Cluster API converts to v1beta2's lists in the order of their names.
pub fn in_one_form(value: &Value) -> Value {
    let Value::Object(members) = value else { return value.clone() };
    let member = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("extraArgs" | "kubeletExtraArgs", Value::Object(arguments)) => {
            let mut arguments: Vec<_> = arguments.iter().collect();
            arguments.sort_by_key(|(name, _)| *name);
            (
                key.clone(),
                arguments.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect(),
            )
        }
        _ => (key.clone(), in_one_form(value)),
    };
    Value::Object(members.iter().map(member).collect())
}
