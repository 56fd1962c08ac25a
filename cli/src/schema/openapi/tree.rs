//! A schema, whose parts are compiled only when a value reaches them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use compact_str::CompactString;
use serde_json::Value;

use super::cel::Rule;
use super::keywords::Keywords;
use crate::schema::fields::Fields;
use crate::yaml::Node;

pub struct Schema {
    node: Node,
    is_resource: bool,
    children: OnceLock<Children>,
    keywords: OnceLock<Keywords>,
    rules: OnceLock<Vec<Rule>>,
}

struct Children {
    properties: BTreeMap<CompactString, Schema>,
    defaults: Vec<(CompactString, Value)>,
    additional: Option<Box<Schema>>,
    items: Option<Box<Schema>>,
}

impl Schema {
    pub fn new(node: &Node) -> Self {
        let is_resource = node.is_true("x-kubernetes-embedded-resource");
        let (children, keywords, rules) = Default::default();
        Self { node: node.clone(), is_resource, children, keywords, rules }
    }

    /// The schema of a whole object, which has an API version, a kind and metadata whatever it says.
    pub fn of_resource(node: &Node) -> Self {
        Self { is_resource: true, ..Self::new(node) }
    }

    pub fn has_default(&self) -> bool {
        self.node.at("default").is_some()
    }

    pub(super) fn text(&self, keyword: &str) -> Option<&str> {
        self.node.text_at(keyword)
    }

    pub(super) fn is_nullable(&self) -> bool {
        self.node.is_true("nullable")
    }

    /// Whether the API server stores this field without a look at what is in it.
    pub(super) fn keeps_whole(&self, key: &str) -> bool {
        let keeps_unknown = || {
            self.node.is_true("x-kubernetes-preserve-unknown-fields")
                || self.node.is_true("additionalProperties")
        };
        self.is_resource && ["apiVersion", "kind", "metadata"].contains(&key)
            || self.field(key).is_none() && keeps_unknown()
    }

    pub(super) fn field(&self, key: &str) -> Option<&Schema> {
        let Children { properties, additional, .. } = self.children();
        properties.get(key).or(additional.as_deref())
    }

    pub(super) fn field_names(&self) -> impl Iterator<Item = &str> {
        self.children().properties.keys().map(CompactString::as_str)
    }

    pub(super) fn defaults(&self) -> &[(CompactString, Value)] {
        &self.children().defaults
    }

    pub(super) fn items(&self) -> Option<&Schema> {
        self.children().items.as_deref()
    }

    /// Whether its entries are told apart by their keys, and so can be paired with earlier ones.
    pub(super) fn is_map_list(&self) -> bool {
        self.text("x-kubernetes-list-type") == Some("map")
    }

    pub(super) fn list_keys(&self) -> impl Iterator<Item = &str> {
        self.node.entries_at("x-kubernetes-list-map-keys").iter().filter_map(Node::text)
    }

    /// What must be unique about an entry of a set or a map list. An entry of another list has nothing.
    pub(super) fn identity(&self, entry: &Value) -> Option<String> {
        if self.is_map_list() {
            Some(
                self.list_keys().map(|key| format!("{key} {}", entry[key])).collect::<Vec<_>>().join(" and "),
            )
        } else {
            (self.text("x-kubernetes-list-type") == Some("set")).then(|| entry.to_string())
        }
    }

    pub(super) fn keywords(&self) -> &Keywords {
        self.keywords.get_or_init(|| Keywords::new(&self.node))
    }

    pub(super) fn rules(&self) -> &[Rule] {
        let read = || self.node.entries_at("x-kubernetes-validations").iter().map(Rule::new).collect();
        self.rules.get_or_init(read)
    }

    fn children(&self) -> &Children {
        self.children.get_or_init(|| {
            let properties = self.node.at("properties").map_or(&[][..], Node::members);
            let default_of = |node: &Node| Some(node.at("default").filter(|it| !it.is_null())?.to_json());
            let child = |keyword| {
                let node = self.node.at(keyword).filter(|node| !node.members().is_empty())?;
                Some(Box::new(Self::new(node)))
            };
            Children {
                properties: properties.iter().map(|it| (it.key.clone(), Self::new(&it.value))).collect(),
                defaults: properties
                    .iter()
                    .filter_map(|it| Some((it.key.clone(), default_of(&it.value)?)))
                    .collect(),
                additional: child("additionalProperties"),
                items: child("items"),
            }
        })
    }
}
