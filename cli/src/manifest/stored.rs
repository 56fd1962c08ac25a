//! A manifest as the API server would store it, read and written straight from its tree.

use std::sync::LazyLock;

use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;
use foldhash::HashMap;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::{Serialize, Serializer, forward_to_deserialize_any};
use serde_json::{Error, Value};

use crate::yaml::{self, Member, Node};

static EMPTY_TEXT: LazyLock<Node> = LazyLock::new(|| Node::from(&Value::from("")));

/// A view of a tree without its null members and its managed fields. It lacks the namespace too, which one
/// copy may spell out and another leave to `--namespace`.
#[derive(Clone, Copy)]
pub struct AsStored<'n> {
    node: &'n Node,
    level: Level,
    defaults: &'n [Member],
}

/// The parts of an object that the API server treats in a way of their own.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Metadata,
    LabelsOrAnnotations,
    Other,
}

impl<'n> AsStored<'n> {
    pub fn new(manifest: &'n Node) -> Self {
        Self { node: manifest, level: Level::Root, defaults: &[] }
    }

    pub fn with_defaults(self, kind: &Kind) -> Self {
        static DEFAULTS: LazyLock<HashMap<&Kind, Node>> = LazyLock::new(|| {
            let parsed = |kind: &Kind| yaml::readable(kind.defaults).pop().expect("defaults are JSON");
            KINDS.iter().map(|&kind| (kind, parsed(kind))).collect()
        });
        Self { defaults: DEFAULTS.get(kind).map_or(&[], Node::members), ..self }
    }

    pub fn to_json(self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn plain(node: &'n Node) -> Self {
        Self { node, level: Level::Other, defaults: &[] }
    }

    /// The members are sorted, so that the order of keys in a file is no change.
    fn members(self) -> Vec<(&'n str, Self)> {
        let mut members = Vec::with_capacity(self.node.members().len() + self.defaults.len());
        members.extend(self.node.members().iter().filter_map(|it| Some((it.key.as_str(), self.member(it)?))));
        for default in self.defaults {
            if members.iter().all(|(key, _)| *key != default.key) {
                members.push((default.key.as_str(), Self::plain(&default.value)));
            }
        }
        members.sort_by_key(|(key, _)| *key);
        members
    }

    /// None for a member that is dropped.
    fn member(self, member: &'n Member) -> Option<Self> {
        let (node, level) = match (self.level, member.key.as_str(), &member.value) {
            (Level::LabelsOrAnnotations, _, node) if node.is_null() => (&*EMPTY_TEXT, Level::Other),
            (_, _, node) if node.is_null() => return None,
            (Level::Metadata, "namespace" | "managedFields", _) => return None,
            (Level::Root, "metadata", node) => (node, Level::Metadata),
            (Level::Metadata, "labels" | "annotations", node) => (node, Level::LabelsOrAnnotations),
            (_, _, node) => (node, Level::Other),
        };
        let defaults = self.defaults.iter().find(|default| default.key == member.key);
        Some(Self { node, level, defaults: defaults.map_or(&[], |default| default.value.members()) })
    }
}

impl PartialEq for AsStored<'_> {
    fn eq(&self, other: &Self) -> bool {
        use yaml::Value::{Bool, List, Map, Null, Number, Text};
        match (&self.node.value, &other.node.value) {
            (Null, Null) => true,
            (Bool(own), Bool(other)) => own == other,
            (Number(own), Number(other)) => own == other,
            (Text(own), Text(other)) => own == other,
            (List(own), List(other)) => own.iter().map(Self::plain).eq(other.iter().map(Self::plain)),
            (Map(_), Map(_)) => self.members() == other.members(),
            _ => false,
        }
    }
}

impl Serialize for AsStored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.node.value {
            yaml::Value::Null => serializer.serialize_unit(),
            yaml::Value::Bool(value) => value.serialize(serializer),
            yaml::Value::Number(number) => number.serialize(serializer),
            yaml::Value::Text(text) => serializer.serialize_str(text),
            yaml::Value::List(entries) => serializer.collect_seq(entries.iter().map(Self::plain)),
            yaml::Value::Map(_) => serializer.collect_map(self.members()),
        }
    }
}

impl<'n> Deserializer<'n> for AsStored<'n> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            yaml::Value::Null => visitor.visit_unit(),
            yaml::Value::Bool(value) => visitor.visit_bool(*value),
            yaml::Value::Number(number) => number.deserialize_any(visitor),
            yaml::Value::Text(text) => visitor.visit_borrowed_str(text),
            yaml::Value::List(entries) => {
                visitor.visit_seq(SeqDeserializer::new(entries.iter().map(Self::plain)))
            }
            yaml::Value::Map(_) => visitor.visit_map(MapDeserializer::new(self.members().into_iter())),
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

impl<'n> IntoDeserializer<'n, Error> for AsStored<'n> {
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
            serde_json::to_string(&AsStored::new(&yaml::readable(manifest)[0])).unwrap(),
            r#"{"metadata":{"labels":{"x":""}},"spec":{"b":[null],"metadata":{"namespace":"kept"}}}"#
        );
    }

    #[test]
    fn a_default_fills_only_what_is_absent_or_null() {
        let networking = |written: Value| {
            let manifest = json!({"spec": {"networking": written}});
            let node = Node::from(&manifest);
            let stored = AsStored::new(&node).with_defaults(HostedCluster::KIND);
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
