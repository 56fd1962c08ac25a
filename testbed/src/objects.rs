//! Builds objects and requests from the healthy objects in `cases/objects`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::files::{files_in, in_project, read_document, stem};

pub fn base(name: &str) -> Value {
    static BASES: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
        let paths = files_in(&in_project("testbed/cases/objects")).expect("the base objects are there");
        paths.iter().map(|path| (stem(path), read_document(path).expect("a base object parses"))).collect()
    });
    BASES.get(name).unwrap_or_else(|| panic!("there is no base object {name}")).clone()
}

/// Gives one of the healthy objects, with a patch merged into it.
pub fn patched(name: &str, patch: Value) -> Value {
    merge(base(name), &patch)
}

/// Builds the object that a case describes as `{from: NAME, ...patch}`.
pub fn build(description: &Value) -> Value {
    let start = description["from"].as_str().map_or(json!({}), base);
    merge(merge(start, description), &json!({"from": null}))
}

/// A JSON merge patch, except that lists of named items merge by name.
pub fn merge(base: Value, patch: &Value) -> Value {
    let are_named =
        |items: &[Value]| !items.is_empty() && items.iter().all(|item| item.get("name").is_some());
    match (base, patch) {
        (base, Value::Object(changes)) => {
            let mut members = if let Value::Object(members) = base { members } else { Default::default() };
            for (key, change) in changes {
                let before = members.remove(key).unwrap_or_default();
                if !change.is_null() {
                    members.insert(key.clone(), merge(before, change));
                }
            }
            members.into()
        }
        (Value::Array(mut items), Value::Array(changes)) if are_named(&items) && are_named(changes) => {
            for change in changes {
                match items.iter_mut().find(|item| item["name"] == change["name"]) {
                    Some(item) => *item = merge(item.take(), change),
                    None => items.push(merge(Value::Null, change)),
                }
            }
            items.into()
        }
        _ => patch.clone(),
    }
}

/// The patch that gives a HostedCluster or NodePool the release with this tag.
pub fn release(version: &str) -> Value {
    json!({"spec": {"release": {"image": format!("quay.io/openshift-release-dev/ocp-release:{version}-multi")}}})
}

pub fn without_status(object: Value) -> Value {
    merge(object, &json!({"status": null}))
}

pub fn is_same_object(a: &Value, b: &Value) -> bool {
    a["kind"] == b["kind"] && ["namespace", "name"].iter().all(|key| a["metadata"][key] == b["metadata"][key])
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The name of a kind's resource, which for every kind in these tests is regular.
pub fn plural(kind: &str) -> String {
    kind.to_lowercase() + "s"
}

/// The AdmissionRequest of an administrator: an UPDATE if there is an old object, or else a CREATE.
pub fn request(object: &Value, old: Option<&Value>) -> Value {
    let api_version = text(&object["apiVersion"]);
    let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
    let mut request = json!({
        "uid": "7f0b2c1e-5a44-4a57-9d0e-3c6f1f1b8a10",
        "kind": {"group": group, "version": version, "kind": object["kind"]},
        "resource": {"group": group, "version": version, "resource": plural(text(&object["kind"]))},
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "userInfo": {"username": "admin", "groups": ["system:authenticated"]},
        "dryRun": false,
        "object": object,
        "oldObject": old,
    });
    drop_null_fields(&mut request);
    request
}

/// The real host leaves out a request's null fields.
pub fn drop_null_fields(request: &mut Value) {
    if let Some(fields) = request.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
}
