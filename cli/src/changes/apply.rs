//! What `kubectl apply` makes of a manifest and the live object.

use serde_json::{Map, Value};

use crate::manifest::Manifest;

const LAST_APPLIED: &str = "/annotations/kubectl.kubernetes.io~1last-applied-configuration";

/// A live field that the manifest lacks stays, unless the last apply or the version in Git had it.
pub fn applied(manifest: &Manifest, live: &Manifest, in_git: Option<&Manifest>) -> Value {
    let (mut object, Value::Object(mut kept)) = (manifest.json(), live.json()) else {
        return manifest.json();
    };
    let last_applied = kept.get("metadata").and_then(|it| it.pointer(LAST_APPLIED));
    let last_applied = last_applied.and_then(|text| serde_json::from_str::<Value>(text.as_str()?).ok());
    // Without that record or Git's, a field that the change removes looks like one that a controller added.
    let keeps_spec = (last_applied.is_some() || in_git.is_some()) && manifest.version == live.version;
    kept.retain(|key, _| key == "metadata" || key == "spec" && keeps_spec);
    let written: Vec<_> = last_applied.into_iter().chain(in_git.map(|it| it.json())).collect();
    if let Value::Object(members) = &mut object {
        keep(members, kept, &written.iter().collect::<Vec<_>>());
    }
    object
}

fn keep(object: &mut Map<String, Value>, live: Map<String, Value>, written: &[&Value]) {
    for (key, value) in live {
        let written: Vec<_> = written.iter().filter_map(|written| written.get(&key)).collect();
        match (object.get_mut(&key), value) {
            (Some(Value::Object(members)), Value::Object(live)) => keep(members, live, &written),
            // kubectl always writes an annotation of its own, so others outlive the manifest's last one.
            (None, Value::Object(live)) if key == "annotations" => {
                let mut members = Map::new();
                keep(&mut members, live, &written);
                object.insert(key, members.into());
            }
            (None, value) if written.is_empty() => drop(object.insert(key, value)),
            _ => {}
        }
    }
}
