//! Reads the fields of an object that the engine has no view of.

use crate::yaml::{Node, Value};

pub trait Fields {
    /// The field at a path, unless it is absent or null.
    fn written(&self, path: &str) -> Option<&Node>;

    /// The first of several paths that is written, for a field that API versions spell differently.
    fn first_of<'p>(&self, paths: &[&'p str]) -> Option<(&'p str, &Node)> {
        paths.iter().find_map(|path| Some((*path, self.written(path)?)))
    }

    /// Whether a field is written, and is no empty text, list or map.
    fn has(&self, path: &str) -> bool {
        self.written(path).is_some_and(|node| !is_empty(node))
    }

    fn is_true(&self, path: &str) -> bool {
        self.written(path).is_some_and(|node| matches!(node.value, Value::Bool(true)))
    }

    fn integer(&self, path: &str) -> Option<i64> {
        if let Value::Number(number) = &self.written(path)?.value { number.as_i64() } else { None }
    }

    /// The text of a field, unless it is empty or a placeholder.
    fn final_text(&self, path: &str) -> Option<&str> {
        self.written(path)?.text().filter(|text| !text.is_empty() && !is_placeholder(text))
    }

    fn has_annotation(&self, key: &str) -> bool {
        self.written("metadata.annotations").is_some_and(|annotations| annotations.member(key).is_some())
    }
}

impl Fields for Node {
    fn written(&self, path: &str) -> Option<&Node> {
        self.at(path).filter(|node| !node.is_null())
    }
}

pub fn is_empty(node: &Node) -> bool {
    match &node.value {
        Value::Null => true,
        Value::Text(text) => text.is_empty(),
        Value::List(entries) => entries.is_empty(),
        Value::Map(members) => members.iter().all(|member| is_empty(&member.value)),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Whether a tool may still put something else in place of this text, as Flux does for `${REGION}`.
pub fn is_placeholder(text: &str) -> bool {
    text.contains("${") || text.starts_with("{{") || text.starts_with("ENC[")
}
