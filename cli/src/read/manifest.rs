//! What the checker keeps of one Kubernetes object.

use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::{Kind, Object};
use serde_json::Value;

use super::lines::Lines;
use super::node::Node;
use super::source::Source;
use super::wrappers::Item;

pub struct Manifest {
    pub kind: &'static Kind,
    /// The API version without its group.
    pub version: String,
    pub namespace: Option<String>,
    /// Empty under `generateName`.
    pub name: String,
    /// With the CRD's defaults.
    pub object: Box<dyn Object>,
    pub source: Arc<Source>,
    /// That of its source, and below that of its wrapper. Objects are as near as these are.
    pub location: Arc<Path>,
    pub is_wrapped: bool,
    pub lines: Lines,
    /// As written, in the order of its keys and without its namespace. Text is a tenth the size of a `Value`.
    pub content: Box<str>,
}

impl Manifest {
    pub fn new(kind: &'static Kind, version: &str, item: &Item, source: &Arc<Source>, lines: Lines) -> Self {
        let text = |path| item.node.text_at(path).filter(|text| !text.is_empty()).map(str::to_owned);
        let mut json = as_stored(item.node);
        let content = serde_json::to_string(&json).unwrap_or_default().into();
        kind.apply_defaults(&mut json);
        let location = match item.wrapper.as_deref() {
            Some([namespace, name]) => source.location.join(format!("#{namespace}/#{name}")).into(),
            None => source.location.clone(),
        };
        Self {
            kind,
            version: version.to_owned(),
            namespace: text("metadata.namespace"),
            name: text("metadata.name").unwrap_or_default(),
            object: kind.read(&json),
            source: source.clone(),
            location,
            is_wrapped: item.wrapper.is_some(),
            lines,
            content,
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.content).unwrap_or_default()
    }
}

fn as_stored(object: &Node) -> Value {
    let mut json = object.to_json();
    if let Some(Value::Object(metadata)) = json.get_mut("metadata") {
        metadata.remove("namespace");
        metadata.remove("managedFields");
    }
    // The API server stores a label or an annotation with no value as "".
    for map in ["labels", "annotations"] {
        let members =
            object.at("metadata").and_then(|metadata| metadata.at(map)).map_or(&[][..], Node::members);
        for member in members.iter().filter(|member| matches!(member.value, Node::Null)) {
            json["metadata"][map][member.key()] = "".into();
        }
    }
    json
}
