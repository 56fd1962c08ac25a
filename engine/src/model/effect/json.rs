//! Reads and compares the JSON of whole objects. A field of the wrong type counts as absent.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::read::child_path;

/// A key, and the value in JSON that a CRD or a webhook gives it where it is absent.
pub type Defaults = [(&'static str, &'static str)];

/// Under these keys, an empty value does not mean the same as none.
const MEANINGFUL_WHEN_EMPTY: [&str; 3] = ["spot", "spotMarketOptions", "taints"];

pub trait Json {
    /// The value at a dotted path, or null.
    fn at(&self, path: &str) -> &Value;

    /// The first of these fields that is set. API versions put one field in different places.
    fn at_any(&self, paths: &[&str]) -> &Value {
        paths.iter().map(|path| self.at(path)).find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    /// The text at a path, unless it is empty.
    fn text(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|text| !text.is_empty())
    }

    fn entries(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.at("metadata.annotations").get(key)?.as_str()
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.at("metadata.labels").get(key)?.as_str()
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.').try_fold(self, |value, key| value.get(key)).unwrap_or(&Value::Null)
    }
}

/// The dotted paths at which two values differ as a controller sees them. A list differs as a whole.
///
/// Neither an empty value nor a default that is written out differs from an absent one.
pub fn differences([before, after]: [&Value; 2], defaults: &Defaults) -> Vec<String> {
    let mut paths = Vec::new();
    if before != after {
        add_differences(&essence(before, defaults), &essence(after, defaults), "", &mut paths);
    }
    paths
}

fn add_differences(before: &Value, after: &Value, path: &str, paths: &mut Vec<String>) {
    if before == after {
        return;
    }
    let keys: BTreeSet<_> =
        [before, after].into_iter().filter_map(Value::as_object).flat_map(|members| members.keys()).collect();
    let count = paths.len();
    for key in keys {
        let [before, after] = [before, after].map(|value| value.get(key).unwrap_or(&Value::Null));
        add_differences(before, after, &child_path(path, key), paths);
    }
    if paths.len() == count {
        paths.push(path.to_owned());
    }
}

/// The value without its empty members and its defaults, or null if nothing is left.
fn essence(value: &Value, defaults: &Defaults) -> Value {
    let member = |(key, value): (&String, &Value)| {
        let is_default = defaults.iter().any(|(name, default)| {
            name == key && serde_json::to_string(value).is_ok_and(|text| text == *default)
        });
        match essence(value, defaults) {
            Value::Null if MEANINGFUL_WHEN_EMPTY.contains(&key.as_str()) => {
                Some((key.clone(), value.clone()))
            }
            kept => (!is_default && !kept.is_null()).then(|| (key.clone(), kept)),
        }
    };
    match value {
        Value::Object(members) => {
            let kept: serde_json::Map<_, _> = members.iter().filter_map(member).collect();
            if kept.is_empty() { Value::Null } else { kept.into() }
        }
        Value::Array(entries) if entries.is_empty() => Value::Null,
        Value::Array(entries) => entries.iter().map(|entry| essence(entry, defaults)).collect(),
        Value::String(text) if text.is_empty() => Value::Null,
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn empty_values_and_defaults_are_no_difference() {
        let written = json!({"a": {"b": [], "c": ""}, "list": [{"count": 1, "x": 2}], "format": "plain"});
        let bare = json!({"list": [{"x": 2}]});
        assert!(differences([&written, &bare], &[("count", "1"), ("format", r#""plain""#)]).is_empty());
        assert_eq!(differences([&written, &bare], &[]), ["format", "list"]);
    }

    #[test]
    fn asking_for_spot_instances_with_no_options_is_a_difference() {
        assert_eq!(
            differences([&json!({}), &json!({"a": {"spotMarketOptions": {}}})], &[]),
            ["a.spotMarketOptions"]
        );
    }
}
