//! What the checker keeps of one Kubernetes object.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::{Kind, Object};
use cluster_lifecycle_engine::read::Text;
use serde_json::Value;

use super::lines::Lines;
use super::source::Source;
use super::stored::Stored;
use super::wrappers::Item;

pub struct Manifest {
    pub kind: &'static Kind,
    /// The API version without its group.
    pub version: String,
    pub namespace: Option<String>,
    /// Empty under `generateName`.
    pub name: String,
    /// With the CRD's defaults, and any namespace that it names.
    pub object: Arc<dyn Object>,
    pub source: Arc<Source>,
    /// That of its source, and below that of its wrapper. Objects are as near as these are.
    pub location: Arc<Path>,
    pub is_wrapped: bool,
    pub lines: Lines,
    content: Content,
}

/// The manifest as JSON text, which is a tenth the size of a `Value`.
enum Content {
    InSource(Range<usize>),
    Converted(Box<str>),
}

impl Manifest {
    pub fn new(kind: &'static Kind, version: &str, item: &Item, source: &Arc<Source>, lines: Lines) -> Self {
        let text = |path| item.node.text_at(path).filter(|text| !text.is_empty()).map(str::to_owned);
        let stored = Stored::new(item.node);
        let in_source =
            item.json.and_then(|text| source.offset_of(text).map(|start| start..start + text.len()));
        let converted = || Content::Converted(serde_json::to_string(&stored).unwrap_or_default().into());
        let content = in_source.map_or_else(converted, Content::InSource);
        let location = match item.wrapper.as_deref() {
            Some([namespace, name]) => source.location.join(format!("#{namespace}/#{name}")).into(),
            None => source.location.clone(),
        };
        let (mut object, namespace) = (kind.read(stored.with_defaults(kind)), text("metadata.namespace"));
        object.metadata_mut().namespace = namespace.clone().map(Text::Present).unwrap_or_default();
        Self {
            kind,
            version: version.to_owned(),
            namespace,
            name: text("metadata.name").unwrap_or_default(),
            object: object.into(),
            source: source.clone(),
            location,
            is_wrapped: item.wrapper.is_some(),
            lines,
            content,
        }
    }

    pub fn content(&self) -> &str {
        match &self.content {
            Content::InSource(range) => &self.source.text[range.clone()],
            Content::Converted(text) => text,
        }
    }

    /// As [`Stored`], with no defaults.
    pub fn json(&self) -> Value {
        serde_json::from_str(self.content()).map(|node| Stored::new(&node).to_json()).unwrap_or_default()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.content() == other.content() || self.json() == other.json()
    }
}
