//! One Kubernetes object, as a file or a renderer gives it.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::{Kind, Object};
use cluster_lifecycle_engine::read::Text;
use compact_str::CompactString;
use serde_json::Value;

use super::owner::Owner;
use super::problem::Problem;
use super::source::{Origin, Position, Source};
use super::stored::AsStored;
use super::wrappers::Item;
use crate::yaml::Node;

/// An object of any kind.
#[derive(Clone)]
pub struct Document {
    pub group: CompactString,
    /// The API version without its group.
    pub version: CompactString,
    pub kind_name: CompactString,
    pub namespace: Option<String>,
    /// It is empty under `generateName`.
    pub name: String,
    pub tree: Node,
    pub source: Arc<Source>,
    /// The location of its source, extended by the name of any wrapper around it. Two objects are as near
    /// to each other as their locations are.
    pub location: Arc<Path>,
    pub is_wrapped: bool,
}

impl Document {
    pub(super) fn new(item: &Item, source: &Arc<Source>) -> Self {
        let text = |path| item.node.text_at(path).filter(|text| !text.is_empty()).map(str::to_owned);
        let (group, version) = item.api_version.rsplit_once('/').unwrap_or(("", item.api_version));
        let location = match item.wrapper.as_deref() {
            Some([namespace, name]) => source.location.join(format!("#{namespace}/#{name}")).into(),
            None => source.location.clone(),
        };
        Self {
            group: group.into(),
            version: version.into(),
            kind_name: item.kind.into(),
            namespace: text("metadata.namespace"),
            name: text("metadata.name").unwrap_or_default(),
            tree: item.node.clone(),
            source: source.clone(),
            location,
            is_wrapped: item.wrapper.is_some(),
        }
    }

    pub fn is_namespace(&self) -> bool {
        self.group.is_empty() && self.kind_name == "Namespace"
    }

    /// For a file of settings, which is no Kubernetes object.
    pub fn without_a_kind(tree: Node, source: &Arc<Source>) -> Self {
        Self::new(&Item { node: &tree, api_version: "", kind: "", wrapper: None }, source)
    }

    /// The object as [`AsStored`] gives it, with no defaults.
    pub fn json(&self) -> Value {
        AsStored::new(&self.tree).to_json()
    }

    /// Whether the API server would store the same for both.
    pub fn is_same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree.members(), other.tree.members())
            || AsStored::new(&self.tree) == AsStored::new(&other.tree)
    }

    /// Where a field is written, or else its nearest parent. None if no file shows it.
    pub fn trace(&self, path: &str) -> Option<Position> {
        match &self.source.origin {
            Origin::File => {
                let reached = self.tree.follow(path);
                Some(Position {
                    source: self.source.clone(),
                    start: reached.start,
                    value: reached.node.span(),
                })
            }
            Origin::Rendered(rendering) => rendering.trace(&self.tree, path),
            Origin::Live => None,
        }
    }

    pub fn owner(&self) -> Option<&Arc<Owner>> {
        self.source.rendering()?.owner()
    }

    /// Whether it tells Flux or Argo CD to apply other objects.
    pub fn is_declaration(&self) -> bool {
        matches!(
            (self.group.as_str(), self.kind_name.as_str()),
            ("kustomize.toolkit.fluxcd.io", "Kustomization")
                | ("helm.toolkit.fluxcd.io", "HelmRelease")
                | ("argoproj.io", "Application" | "ApplicationSet")
        )
    }

    /// A problem at the object's first line.
    pub fn problem(&self, cause: impl ToString) -> Problem {
        self.source.problem(Some(self.tree.span().start), cause)
    }
}

/// An object of a kind that the engine knows.
#[derive(Clone)]
pub struct Manifest {
    pub document: Document,
    pub kind: &'static Kind,
    /// The engine's view of it, with the CRD's defaults and any namespace that it names.
    pub object: Arc<dyn Object>,
    /// Why this may not be the object that the cluster gets, as when its overlay could not be rendered.
    pub doubt: Option<Arc<str>>,
}

impl Manifest {
    pub(super) fn new(kind: &'static Kind, document: Document) -> Self {
        let mut object = kind.read(AsStored::new(&document.tree).with_defaults(kind));
        object.metadata_mut().namespace = document.namespace.clone().map(Text::Present).unwrap_or_default();
        Self { document, kind, object: object.into(), doubt: None }
    }
}

impl Deref for Manifest {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}
