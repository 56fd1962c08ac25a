//! What the API server does to a value before it validates it.

use std::collections::HashMap;

use serde_json::Value;

use super::fault::{Fault, below, nearest};
use super::tree::Schema;

/// A field that the schema does not have.
pub struct Unknown {
    pub fault: Fault,
    /// Its path without list indexes, and its value. They stay the same when its entry moves in a list.
    pub identity: (String, Value),
}

/// Takes out the unknown fields, and fills in the defaults.
pub fn prepare(schema: &Schema, value: &mut Value, path: &str, unknown: &mut Vec<Unknown>) {
    match value {
        // A map where something else belongs is a wrong type, and its keys are no further faults.
        Value::Object(members) if schema.text("type").is_none_or(|name| name == "object") => {
            members.retain(|key, value| {
                let is_known = schema.field(key).is_some() || schema.keeps_whole(key);
                unknown.extend((!is_known).then(|| unknown_field(schema, path, key, value.take())));
                is_known
            });
            for (key, default) in schema.defaults() {
                members.entry(key.as_str()).or_insert_with(|| default.clone());
            }
            for (key, value) in members.iter_mut().filter(|(_, it)| it.is_object() || it.is_array()) {
                if let Some(field) = schema.field(key).filter(|_| !schema.keeps_whole(key)) {
                    prepare(field, value, &below(path, key), unknown);
                }
            }
        }
        Value::Array(entries) => {
            let Some(items) = schema.items() else { return };
            for (index, entry) in entries.iter_mut().enumerate() {
                prepare(items, entry, &format!("{path}[{index}]"), unknown);
            }
        }
        _ => {}
    }
}

fn unknown_field(parent: &Schema, path: &str, key: &str, value: Value) -> Unknown {
    let holds_it =
        |name: &&str| parent.field(name).is_some_and(|it| it.field_names().any(|name| name == key));
    let remedy = match (nearest(key, parent.field_names()), parent.field_names().find(holds_it)) {
        (Some(name), _) => format!("write {name}"),
        (None, Some(name)) => format!("move it under {name}, or remove it"),
        (None, None) => "remove it, or check its indentation".to_owned(),
    };
    let path = below(path, key);
    let identity = (path.split(['[', ']']).step_by(2).collect(), value);
    Unknown { fault: Fault::new(&path, "the schema has no such field", remedy), identity }
}

/// Puts the earlier entries of each set and map list in today's order, since their order is no change.
pub fn align(schema: &Schema, now: &Value, earlier: &mut Value) {
    match (now, earlier) {
        (Value::Object(now), Value::Object(earlier)) => {
            for (key, earlier) in earlier {
                if let (Some(field), Some(now)) = (schema.field(key), now.get(key)) {
                    align(field, now, earlier);
                }
            }
        }
        (Value::Array(now), Value::Array(earlier)) => {
            // An entry without its keys is never taken for an earlier one.
            earlier.retain(|entry| schema.list_keys().all(|key| entry.get(key).is_some()));
            let positions: HashMap<_, _> = now
                .iter()
                .enumerate()
                .filter_map(|(at, entry)| Some((schema.identity(entry)?, at)))
                .collect();
            let position = |entry: &Value| positions.get(&schema.identity(entry)?).copied();
            earlier.sort_by_cached_key(position);
            // Two sets of one size are equal if each earlier entry is still there, even one that is repeated.
            if !schema.is_map_list()
                && earlier.len() == now.len()
                && earlier.iter().all(|it| position(it).is_some())
            {
                earlier.clone_from(now);
            }
            let Some(items) = schema.items() else { return };
            for (index, earlier) in earlier.iter_mut().enumerate() {
                if let Some(now) = now.get(position(earlier).unwrap_or(index)) {
                    align(items, now, earlier);
                }
            }
        }
        _ => {}
    }
}
