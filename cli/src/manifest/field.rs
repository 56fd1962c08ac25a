//! A field of a document, kept so that a value which came from it can be traced later.

use std::sync::Arc;

use super::document::Document;
use super::source::{Excerpt, Origin, Position, Source};
use crate::yaml::{Node, Value};

#[derive(Clone)]
pub struct Field {
    pub document: Document,
    /// It is written as in a finding, such as `spec.patches[0]`.
    pub path: String,
}

impl Field {
    pub fn new(document: &Document, path: &str) -> Self {
        Self { document: document.clone(), path: path.to_owned() }
    }

    /// The text of a file, as one value.
    pub fn whole_file(file: &Arc<Source>) -> Self {
        let text = Node::new(Value::Text(file.text.as_str().into()), 0..file.text.len());
        Self::new(&Document::without_a_kind(text, file), "")
    }

    /// The field at a path within this one.
    pub fn at(&self, path: &str) -> Self {
        let dot = if path.is_empty() || self.path.is_empty() || path.starts_with('[') { "" } else { "." };
        Self::new(&self.document, &format!("{}{dot}{path}", self.path))
    }

    /// None if the field is missing or null.
    pub fn node(&self) -> Option<&Node> {
        let reached = self.document.tree.follow(&self.path);
        (reached.rest.is_empty() && !reached.node.is_null()).then_some(reached.node)
    }

    /// The text at a path within this field, unless it is empty.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.node()?.text_at(path).filter(|text| !text.is_empty())
    }

    pub fn is_true_at(&self, path: &str) -> bool {
        self.node().is_some_and(|node| node.is_true_at(path))
    }

    pub fn entries_at(&self, path: &str) -> Vec<Self> {
        let list = self.at(path);
        let length = list.node().map_or(0, |node| node.entries().len());
        (0..length).map(|index| list.at(&format!("[{index}]"))).collect()
    }

    /// The texts in the list at a path within this field.
    pub fn texts_at(&self, path: &str) -> Vec<&str> {
        self.node().map_or(&[][..], |node| node.entries_at(path)).iter().filter_map(Node::text).collect()
    }

    pub fn trace(&self) -> Option<Position> {
        self.document.trace(&self.path)
    }

    /// For a field whose text is itself a document: where a part of that is written.
    pub fn trace_excerpt(&self, excerpt: &Excerpt) -> Option<Position> {
        match &self.document.source.origin {
            Origin::Rendered(rendering) => rendering.trace_excerpt(&self.document.tree, &self.path, excerpt),
            _ => Some(self.trace()?.narrowed(self.node()?.text()?, excerpt)),
        }
    }
}
