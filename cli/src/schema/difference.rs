//! Compares a part of an object with its earlier version, where the defaults of a webhook are not known.

use super::fields::{Fields, is_empty, is_placeholder};
use super::objects::Object;
use crate::yaml::{Node, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// It is written before and after, with different values. Only this is sure to be a change.
    Both,
    Added,
    Dropped,
}

pub struct Difference<'a> {
    pub path: String,
    pub side: Side,
    /// The new value, or the one that is dropped.
    pub value: &'a Node,
}

pub fn differences<'a>(object: &Object<'a>, path: &str) -> Vec<Difference<'a>> {
    let Some(earlier) = object.earlier() else { return Vec::new() };
    let mut found = Vec::new();
    compare(object.now().written(path), earlier.written(path), path.to_owned(), &mut found);
    if found.iter().any(|it| it.side != Side::Both) {
        let manifests = object.earlier_manifests();
        found.retain(|it| match it.side {
            Side::Both => true,
            // Another API version may have the field in another place.
            _ if object.comparable().is_none() => false,
            Side::Added => true,
            Side::Dropped => manifests.iter().any(|manifest| manifest.follow(&it.path).rest.is_empty()),
        });
    }
    found
}

fn compare<'a>(
    now: Option<&'a Node>,
    earlier: Option<&'a Node>,
    path: String,
    found: &mut Vec<Difference<'a>>,
) {
    let (now, earlier) = match (now.filter(|it| !is_empty(it)), earlier.filter(|it| !is_empty(it))) {
        (Some(now), Some(earlier)) => (now, earlier),
        (Some(value), None) => return found.push(Difference { path, side: Side::Added, value }),
        (None, Some(value)) => return found.push(Difference { path, side: Side::Dropped, value }),
        (None, None) => return,
    };
    let differs = match (&now.value, &earlier.value) {
        (Value::Map(members), Value::Map(earlier_members)) => {
            let dropped = earlier_members.iter().filter(|it| now.member(&it.key).is_none());
            for key in members.iter().chain(dropped).map(|it| &it.key) {
                let [now, earlier] = [now, earlier].map(|map| Some(&map.member(key)?.value));
                compare(now, earlier, format!("{path}.{key}"), found);
            }
            false
        }
        (Value::List(now), Value::List(earlier)) if now.len() == earlier.len() => {
            for (index, (now, earlier)) in now.iter().zip(earlier.iter()).enumerate() {
                compare(Some(now), Some(earlier), format!("{path}[{index}]"), found);
            }
            false
        }
        (Value::List(_), Value::List(_)) => true,
        // A placeholder may stand for the value on the other side.
        (Value::Text(now), Value::Text(earlier)) => {
            now != earlier && is_placeholder(now) == is_placeholder(earlier) && !now.starts_with("ENC[")
        }
        (Value::Number(now), Value::Number(earlier)) => now.as_f64() != earlier.as_f64(),
        (Value::Bool(now), Value::Bool(earlier)) => now != earlier,
        // A value of another type is the schema's business, or that of a conversion between API versions.
        _ => false,
    };
    found.extend(differs.then_some(Difference { path, side: Side::Both, value: now }));
}
