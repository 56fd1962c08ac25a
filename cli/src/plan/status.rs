//! What controllers will report, so that a later step is judged as it will be.

use serde_json::{Value, json};

use super::cluster::Platform;
use super::fleet::{list_at, put, text_at};
use super::images::IMAGE;
use crate::graph::Release;

/// The control plane once it runs the release in its spec. What it is then offered is not known.
pub fn finish_control_plane(platform: Platform, json: &mut Value, release: &Release) {
    match platform {
        Platform::HyperShift => {
            let image = text_at(json, IMAGE);
            let mut history = vec![json!({"version": release, "image": image, "state": "Completed"})];
            history.extend_from_slice(list_at(json, "/status/version/history"));
            let version = json!({"desired": {"version": release, "image": image}, "history": history});
            put(json, &["status", "version"], version);
            put(json, &["status", "controlPlaneVersion"], Value::Null);
            remove_condition(json, "ClusterVersionRetrievedUpdates");
        }
        Platform::Rosa => {
            put(json, &["status", "version"], json!(release));
            put(json, &["status", "availableUpgrades"], Value::Null);
            put(json, &["status", "availableChannels"], Value::Null);
            if text_at(json, "/spec/versionGate") == Some("Acknowledge") {
                put(json, &["spec", "versionGate"], "WaitForAcknowledge".into());
            }
        }
    }
}

pub fn finish_pool(platform: Platform, json: &mut Value, release: &Release) {
    if platform == Platform::HyperShift {
        put(json, &["status", "version"], json!(release));
        put(json, &["status", "nodesInfo"], Value::Null);
    }
}

pub fn remove_condition(json: &mut Value, kind: &str) {
    if let Some(Value::Array(conditions)) = json.pointer_mut("/status/conditions") {
        conditions.retain(|condition| condition["type"] != kind);
    }
}
