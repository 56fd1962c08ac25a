//! What Flux or Argo CD writes into a folder's kustomization before it builds that.

use serde_json::{Map, Value};

use crate::manifest::Field;

#[derive(Default)]
pub struct Edits {
    /// They have the names and the form that they have in a kustomization.
    pub(super) keys: Map<String, Value>,
    pub(super) patches: Vec<Field>,
}

impl Edits {
    /// Sets a key, unless the value is missing or empty.
    pub fn set(&mut self, key: &str, value: Option<impl Into<Value>>) {
        let value =
            value.map(Into::into).filter(|it| *it != "" && it.as_array().is_none_or(|it| !it.is_empty()));
        self.keys.extend(value.map(|value| (key.to_owned(), value)));
    }

    /// Copies a key from a field that has it under the same name.
    pub fn copy(&mut self, key: &str, from: &Field) {
        self.set(key, from.at(key).node().map(|node| node.to_json()));
    }

    pub fn set_patches(&mut self, list: &Field) {
        self.set("patches", list.node().map(|node| node.to_json()));
        self.patches = list.entries_at("");
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key)?.as_str()
    }

    /// A namespace or a prefix replaces the kustomization's own. An overlay around it would add to that.
    pub(super) fn apply_to(&self, kustomization: &mut Map<String, Value>) {
        for (key, new) in &self.keys {
            // Kustomize takes its keys in any letter case.
            let written = kustomization.keys().find(|written| written.eq_ignore_ascii_case(key)).cloned();
            let merged = match (written.and_then(|it| kustomization.remove(&it)), new.clone()) {
                (Some(Value::Array(mut own)), Value::Array(new)) => {
                    for entry in new {
                        let is_namesake =
                            |it: &&mut Value| entry["name"].is_string() && it["name"] == entry["name"];
                        match own.iter_mut().find(is_namesake) {
                            Some(namesake) => *namesake = entry,
                            None => own.push(entry),
                        }
                    }
                    own.into()
                }
                (Some(Value::Object(own)), Value::Object(new)) => own.into_iter().chain(new).collect(),
                (_, new) => new,
            };
            kustomization.insert(key.clone(), merged);
        }
    }
}
