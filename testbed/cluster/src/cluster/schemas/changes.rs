//! Makes one random change to an object.

use fastrand::Rng;
use serde_json::{Value, json};

use super::values::{doubtful, fitting};

/// The steps from the top of a schema to one of its fields.
pub type FieldPath = Vec<Step>;

#[derive(Clone)]
pub enum Step {
    Key(String),
    /// Some entry of a list.
    Entry,
}

/// Every field below `spec`.
pub fn places(schema: &Value) -> Vec<FieldPath> {
    let (mut all, mut pending) =
        (Vec::new(), vec![(vec![Step::Key("spec".into())], &schema["properties"]["spec"])]);
    while let Some((place, schema)) = pending.pop() {
        let keys = schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        let keys = keys.chain(schema["additionalProperties"].is_object().then_some("some-key"));
        let steps = keys.map(|key| Step::Key(key.into())).chain(schema.get("items").map(|_| Step::Entry));
        pending.extend(
            steps.map(|step| ([&place[..], std::slice::from_ref(&step)].concat(), step.within(schema))),
        );
        all.push(place);
    }
    all
}

impl Step {
    fn within<'s>(&self, schema: &'s Value) -> &'s Value {
        match self {
            Step::Key(key) => schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]),
            Step::Entry => &schema["items"],
        }
    }
}

/// Changes the field at `place`, a field that the object has, or its metadata. Says what it did.
pub fn make(object: &mut Value, schema: &Value, place: &FieldPath, rng: &mut Rng) -> String {
    if rng.u8(..30) == 0 {
        return change_metadata(&mut object["metadata"], rng);
    }
    let place = if rng.u8(..3) == 0 { written_place(&object["spec"], rng) } else { place.clone() };
    let (mut value, mut schema, mut path) = (object, schema, String::new());
    for (depth, step) in place.iter().enumerate() {
        schema = step.within(schema);
        value = match step {
            Step::Key(key) => {
                path = format!("{path}.{key}");
                if !value.is_object() {
                    *value = json!({});
                }
                let is_last = depth + 1 == place.len() && depth > 0;
                if is_last && value.get(key).is_some() && rng.u8(..4) == 0 {
                    value.as_object_mut().map(|members| members.remove(key));
                    return format!("without {path}");
                }
                &mut value[key]
            }
            Step::Entry => {
                if value.as_array().is_none_or(Vec::is_empty) {
                    *value = json!([null]);
                }
                let index = rng.usize(..value.as_array().map_or(1, Vec::len));
                path = format!("{path}[{index}]");
                &mut value[index]
            }
        };
        if value.is_null() {
            *value = fitting(schema, rng);
        }
    }
    change(value, schema, rng);
    format!("with {path} = {:.200}", value.to_string())
}

fn change(value: &mut Value, schema: &Value, rng: &mut Rng) {
    match (rng.u8(..10), value) {
        (0, Value::Object(members)) => drop(members.insert("unheardOf".into(), 1.into())),
        (0, Value::Array(entries)) if !entries.is_empty() => entries.push(entries[0].clone()),
        (1, Value::Array(entries)) => entries.reverse(),
        (2 | 3, Value::Array(entries)) => entries.push(fitting(&schema["items"], rng)),
        (..6, value) => *value = fitting(schema, rng),
        (_, value) => *value = doubtful(schema, rng),
    }
}

fn written_place(mut value: &Value, rng: &mut Rng) -> FieldPath {
    let mut place = vec![Step::Key("spec".into())];
    while place.len() == 1 || rng.u8(..5) > 0 {
        let child = match value {
            Value::Object(members) => rng.choice(members).map(|(key, child)| (Step::Key(key.clone()), child)),
            Value::Array(entries) => rng.choice(entries).map(|child| (Step::Entry, child)),
            _ => None,
        };
        let Some((step, child)) = child else { break };
        place.push(step);
        value = child;
    }
    place
}

fn change_metadata(metadata: &mut Value, rng: &mut Rng) -> String {
    let field = ["labels", "annotations", "label"][rng.usize(..3)];
    let key = ["team", "example.com/team", "Example.com/team", "a/b/c", "two words", "-a"][rng.usize(..6)];
    let values = [json!("a"), json!(""), json!("two words"), json!("a".repeat(64)), json!(1), json!(true)];
    metadata[field] = json!({key: values[rng.usize(..values.len())]});
    format!("with .metadata = {metadata}")
}
