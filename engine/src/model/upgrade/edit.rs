//! A change to one field of an object.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// The way from the top of an object to a field. It is shown as in `spec.resources[0].name`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Segment {
    Key(Cow<'static, str>),
    Index(usize),
}

impl FieldPath {
    /// From a path such as `spec.release.image`, in which no key has a dot of its own.
    pub fn dotted(path: &'static str) -> Self {
        Self(path.split('.').map(|key| Segment::Key(key.into())).collect())
    }

    /// Like [`Self::dotted`], for a path that may have indexes.
    pub fn parse(path: &str) -> Self {
        path.split(['.', '[']).fold(Self(Vec::new()), |path, part| {
            match part.strip_suffix(']').and_then(|index| index.parse().ok()) {
                Some(index) => path.entry(index),
                None => path.member(part),
            }
        })
    }

    pub fn annotation(key: &'static str) -> Self {
        Self::dotted("metadata.annotations").member(key)
    }

    pub fn member(mut self, key: &str) -> Self {
        self.0.push(Segment::Key(key.to_owned().into()));
        self
    }

    pub fn entry(mut self, index: usize) -> Self {
        self.0.push(Segment::Index(index));
        self
    }

    /// Its keys, without any indexes.
    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().filter_map(|it| if let Segment::Key(key) = it { Some(&**key) } else { None }).collect()
    }

    pub fn get<'v>(&self, object: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(object, |value, segment| match segment {
            Segment::Key(key) => value.get(&**key),
            Segment::Index(index) => value.get(index),
        })
    }

    /// Sets this field, in place of whatever is in the way. Null removes it. A list gets no new entry.
    pub fn put(&self, object: &mut Value, value: Value) {
        put(object, &self.0, value);
    }
}

fn put(json: &mut Value, path: &[Segment], value: Value) {
    let (key, rest) = match path.split_first() {
        None => return *json = value,
        Some((Segment::Key(key), rest)) => (&**key, rest),
        Some((Segment::Index(index), rest)) => {
            if let Some(entry) = json.get_mut(index) {
                put(entry, rest, value);
            }
            return;
        }
    };
    if !json.is_object() && !value.is_null() {
        *json = Value::Object(Map::new());
    }
    let Value::Object(members) = json else { return };
    if !value.is_null() {
        put(members.entry(key).or_insert(Value::Null), rest, value);
    } else if rest.is_empty() {
        members.remove(key);
    } else if let Some(member) = members.get_mut(key) {
        put(member, rest, value);
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Key(key) if position == 0 => f.write_str(key),
            Segment::Key(key) => write!(f, ".{key}"),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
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
        Self::put(FieldPath::dotted(path), value)
    }

    pub fn put(field: FieldPath, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..Self::remove(field) }
    }

    pub fn remove(field: FieldPath) -> Self {
        Self { field, value: None, note: None, acknowledges: None }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }
}

/// A copy of the object with these edits made. A number stays one, as Proxmox's ID of an image has to.
pub fn edited(object: &Value, edits: &[Edit]) -> Value {
    let mut object = object.clone();
    for Edit { field, value, .. } in edits {
        let number = value.as_ref().filter(|_| field.get(&object).is_some_and(Value::is_number));
        let number = number.and_then(|text| text.parse::<u64>().ok()).map(Value::from);
        field.put(&mut object, number.unwrap_or_else(|| value.clone().into()));
    }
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
