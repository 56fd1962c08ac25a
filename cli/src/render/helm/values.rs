//! The values that a release is given, each with the place that it came from.

use std::sync::Arc;

use crate::manifest::{Excerpt, Field, Position, Source};
use crate::yaml::{self, Node};

/// One source of values. A later one wins, and an assignment wins over all others.
pub enum Layer {
    File(Arc<Source>),
    /// A map in an object of Flux or Argo CD.
    Map(Field),
    /// YAML that is written as one string, as in a ConfigMap.
    Text(Field),
    Assignment(Assignment),
}

/// What `--set` and its like do.
pub struct Assignment {
    pub flag: &'static str,
    pub path: String,
    pub value: String,
    pub written_at: Option<Field>,
}

impl Layer {
    /// The text to give Helm as a values file. An assignment has none.
    pub(super) fn text(&self) -> Option<String> {
        match self {
            Self::File(file) => Some(file.text.clone()),
            Self::Map(field) => Some(field.node()?.to_json_with_nulls().to_string()),
            Self::Text(field) => Some(field.node()?.text()?.to_owned()),
            Self::Assignment(_) => None,
        }
    }

    pub(super) fn argument(&self) -> Option<String> {
        let Self::Assignment(Assignment { flag, path, value, .. }) = self else { return None };
        Some(format!("{flag}={path}={value}"))
    }

    /// One tree for each document. An assignment has its whole path as one key.
    pub fn trees(&self) -> Vec<Node> {
        match self {
            Self::Map(field) => Vec::from_iter(field.node().cloned()),
            Self::Assignment(it) => {
                vec![Node::from(&serde_json::json!({&it.path: it.value.replace("\\,", ",")}))]
            }
            _ => yaml::readable(&self.text().unwrap_or_default()),
        }
    }

    /// Where a value of one of its trees is written.
    pub(super) fn position_of(&self, tree: &Node, path: &str) -> Option<Position> {
        let reached = tree.follow(path);
        let (start, value) = (reached.start, reached.node.span());
        match self {
            Self::File(file) => Some(Position { source: file.clone(), start, value }),
            Self::Map(field) => field.at(path).trace(),
            Self::Text(field) => field.trace_excerpt(&Excerpt { start, value }),
            Self::Assignment(assignment) => assignment.written_at.as_ref()?.trace(),
        }
    }
}
