//! The CRD defaults that rules depend on, so that a manifest reads as the API server would store it.

use cluster_lifecycle_engine::kinds::Kind;
use serde_json::{Value, json};

pub fn apply(kind: Kind, object: &mut Value) {
    // As in the API server, a default needs its parent to be there.
    let mut default = |parent: &str, key: &str, value: Value| {
        if let Some(Value::Object(members)) = object.pointer_mut(parent) {
            members.entry(key).or_insert(value);
        }
    };
    match kind {
        Kind::HostedCluster => {
            default("/spec", "networking", json!({}));
            default("/spec/networking", "networkType", json!("OVNKubernetes"));
            default("/spec/networking", "clusterNetwork", json!([{"cidr": "10.132.0.0/14"}]));
            default("/spec/networking", "serviceNetwork", json!([{"cidr": "172.31.0.0/16"}]));
        }
        Kind::NodePool => default("/spec", "arch", json!("amd64")),
        Kind::RosaControlPlane => default("/spec", "versionGate", json!("WaitForAcknowledge")),
        Kind::AwsMachine => default("/spec", "hostAffinity", json!("default")),
        Kind::AwsMachineTemplate => default("/spec/template/spec", "hostAffinity", json!("default")),
        Kind::RosaMachinePool | Kind::NutanixCluster | Kind::Cluster => {}
    }
}
