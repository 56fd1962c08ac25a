//! A manifest as the API server would store it, read and written straight from its tree.

use std::sync::LazyLock;

use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;
use foldhash::HashMap;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::{Serialize, Serializer, forward_to_deserialize_any};
use serde_json::{Error, Value};

use super::node::{Member, Node};

static EMPTY_TEXT: Node = Node::Text(std::borrow::Cow::Borrowed(""));

/// Without its managed fields, and without its namespace, which one copy may spell out and another leave
/// to `--namespace`.
#[derive(Clone, Copy)]
pub struct Stored<'n> {
    node: &'n Node<'n>,
    place: Place,
    defaults: &'n [Member<'n>],
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    Metadata,
    LabelsOrAnnotations,
    Other,
}

impl<'n> Stored<'n> {
    pub fn new(manifest: &'n Node<'n>) -> Self {
        Self { node: manifest, place: Place::Root, defaults: &[] }
    }

    pub fn with_defaults(self, kind: &Kind) -> Self {
        static DEFAULTS: LazyLock<HashMap<&Kind, Node>> = LazyLock::new(|| {
            let parsed = |kind: &Kind| serde_json::from_str(kind.defaults).expect("defaults are JSON");
            KINDS.iter().map(|&kind| (kind, parsed(kind))).collect()
        });
        Self { defaults: DEFAULTS[kind].members(), ..self }
    }

    pub fn to_json(self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn plain(node: &'n Node<'n>) -> Self {
        Self { node, place: Place::Other, defaults: &[] }
    }

    /// Sorted, so that the order of keys in a file is no change.
    fn members(self) -> Vec<(&'n str, Self)> {
        let mut members = Vec::with_capacity(self.node.members().len() + self.defaults.len());
        members.extend(self.node.members().iter().filter_map(|it| Some((it.key(), self.member(it)?))));
        for default in self.defaults {
            if members.iter().all(|(key, _)| *key != default.key()) {
                members.push((default.key(), Self::plain(&default.value)));
            }
        }
        members.sort_by_key(|(key, _)| *key);
        members
    }

    /// None for one that is dropped.
    fn member(self, member: &'n Member<'n>) -> Option<Self> {
        let (node, place) = match (self.place, member.key(), &member.value) {
            (Place::LabelsOrAnnotations, _, Node::Null) => (&EMPTY_TEXT, Place::Other),
            (_, _, Node::Null) | (Place::Metadata, "namespace" | "managedFields", _) => return None,
            (Place::Root, "metadata", node) => (node, Place::Metadata),
            (Place::Metadata, "labels" | "annotations", node) => (node, Place::LabelsOrAnnotations),
            (_, _, node) => (node, Place::Other),
        };
        let defaults = self.defaults.iter().find(|default| default.key() == member.key());
        Some(Self { node, place, defaults: defaults.map_or(&[], |default| default.value.members()) })
    }
}

impl Node<'_> {
    /// Without null members, which the API server drops too.
    pub fn to_json(&self) -> Value {
        Stored::plain(self).to_json()
    }
}

impl Serialize for Stored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.node {
            Node::Null => serializer.serialize_unit(),
            Node::Bool(value) => value.serialize(serializer),
            Node::Number(number) => number.serialize(serializer),
            Node::Text(text) => text.serialize(serializer),
            Node::List(entries) => serializer.collect_seq(entries.iter().map(Self::plain)),
            Node::Map(_) => serializer.collect_map(self.members()),
        }
    }
}

impl<'n> Deserializer<'n> for Stored<'n> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            Node::Null => visitor.visit_unit(),
            Node::Bool(value) => visitor.visit_bool(*value),
            Node::Number(number) => number.deserialize_any(visitor),
            Node::Text(text) => visitor.visit_borrowed_str(text),
            Node::List(entries) => visitor.visit_seq(SeqDeserializer::new(entries.iter().map(Self::plain))),
            Node::Map(_) => visitor.visit_map(MapDeserializer::new(self.members().into_iter())),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <V: Visitor<'n>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier
    }
}

impl<'n> IntoDeserializer<'n, Error> for Stored<'n> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use cluster_lifecycle_engine::model::Resource;
    use cluster_lifecycle_engine::platforms::hypershift::HostedCluster;
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[test]
    fn nulls_are_dropped_but_a_label_with_no_value_is_empty() {
        let manifest = r#"{"spec": {"b": [null], "a": null, "metadata": {"namespace": "kept"}},
            "metadata": {"namespace": "a", "managedFields": [], "labels": {"x": null}, "annotations": null}}"#;
        assert_eq!(
            serde_json::to_string(&Stored::new(&serde_json::from_str(manifest).unwrap())).unwrap(),
            r#"{"metadata":{"labels":{"x":""}},"spec":{"b":[null],"metadata":{"namespace":"kept"}}}"#
        );
    }

    #[test]
    fn a_default_fills_only_what_is_absent_or_null() {
        let networking = |written: Value| {
            let manifest = json!({"spec": {"networking": written}});
            let node = Node::from(&manifest);
            let stored = Stored::new(&node).with_defaults(HostedCluster::KIND);
            assert_eq!(Value::deserialize(stored).unwrap(), stored.to_json());
            stored.to_json()["spec"]["networking"].take()
        };
        assert_eq!(networking(Value::Null)["serviceNetwork"], json!([{"cidr": "172.31.0.0/16"}]));
        assert_eq!(networking("wrong".into()), "wrong");
        assert_eq!(
            networking(json!({"networkType": null, "clusterNetwork": [], "serviceNetwork": 1})),
            json!({"networkType": "OVNKubernetes", "clusterNetwork": [], "serviceNetwork": 1})
        );
    }
}
