//! A change to one field of an object.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// The keys that lead from the top of an object to a field. It is shown with dots between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<&'static str>);

impl FieldPath {
    /// From a path such as `spec.release.image`, in which no key has a dot of its own.
    pub fn dotted(path: &'static str) -> Self {
        Self(path.split('.').collect())
    }

    pub fn annotation(key: &'static str) -> Self {
        Self(vec!["metadata", "annotations", key])
    }

    pub fn keys(&self) -> &[&'static str] {
        &self.0
    }

    /// Sets this field, in place of whatever is in the way. Null removes it.
    pub fn put(&self, object: &mut Value, value: Value) {
        put(object, &self.0, value);
    }
}

fn put(json: &mut Value, keys: &[&str], value: Value) {
    let Some((key, rest)) = keys.split_first() else { return *json = value };
    if !json.is_object() && !value.is_null() {
        *json = Value::Object(Map::new());
    }
    let Value::Object(members) = json else { return };
    if !value.is_null() {
        put(members.entry(*key).or_insert(Value::Null), rest, value);
    } else if rest.is_empty() {
        members.remove(*key);
    } else if let Some(member) = members.get_mut(*key) {
        put(member, rest, value);
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

impl Serialize for FieldPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Edit {
    pub field: FieldPath,
    /// Without a value, the edit removes the field.
    pub value: Option<String>,
    /// Why the edit is needed, where that is not plain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// If the edit acknowledges something that a person has to check, this is the rule that asks for it.
    #[serde(skip)]
    pub acknowledges: Option<&'static str>,
}

impl Edit {
    /// Sets the field at a [dotted](FieldPath::dotted) path.
    pub fn set(path: &'static str, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..Self::remove(FieldPath::dotted(path)) }
    }

    pub fn remove(field: FieldPath) -> Self {
        Self { field, value: None, note: None, acknowledges: None }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }
}

/// A copy of the object with these edits made.
pub fn edited(object: &Value, edits: &[Edit]) -> Value {
    let mut object = object.clone();
    edits.iter().for_each(|edit| edit.field.put(&mut object, edit.value.clone().into()));
    object
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_edit_makes_its_parents_and_a_removal_does_not() {
        let object = json!({"metadata": {"annotations": {"a.b/c": "x", "a": "y"}}, "spec": 7});
        let edits = [
            Edit::remove(FieldPath::annotation("a.b/c")),
            Edit::remove(FieldPath::dotted("status.version")),
            Edit::set("spec.release.image", "ocp"),
        ];
        let expected =
            json!({"metadata": {"annotations": {"a": "y"}}, "spec": {"release": {"image": "ocp"}}});
        assert_eq!(edited(&object, &edits), expected);
    }
}
