//! What a change does to one object.

use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::Object;
use serde_json::Value;

use super::apply::applied;
use crate::manifest::{AsStored, Manifest, Problem};
use crate::yaml::Node;

#[derive(Clone, PartialEq)]
pub enum Action {
    Create,
    Update,
    Unchanged,
    Delete,
    /// It leaves Git, but Flux or Argo CD does not prune it, so it goes on running with nothing to manage it.
    Abandon,
    /// It was checked in the base and may still be applied, but this input hides it now.
    OutOfSight(Problem),
    /// It may have an earlier version, which could not be read for this reason. It is judged as if it were new.
    NotCompared(String),
}

/// An object passes from an owner that would delete it to another. Whichever of the two acts first wins.
#[derive(Clone)]
pub struct Handover {
    /// For example `Kustomization flux-system/old`.
    pub from: String,
    pub to: String,
    /// What an earlier change must do to make the move safe, such as `set prune: false on …`.
    pub first_step: String,
}

pub struct ObjectChange<'a> {
    pub action: Action,
    pub handover: Option<Handover>,
    /// The object after the change. For one that is deleted or out of sight, it is the one in the base.
    pub manifest: &'a Manifest,
    pub namespace: &'a str,
    /// It is false for an object that only a dump holds.
    pub is_in_paths: bool,
    pub in_dump: Option<&'a Manifest>,
    pub in_git: Option<&'a Manifest>,
    /// The engine's view of the object as the cluster will hold it, with the status of its earlier version.
    pub object: Arc<dyn Object>,
}

impl<'a> ObjectChange<'a> {
    /// The version that the change is judged against. What runs counts for more than what Git had.
    pub fn earlier(&self) -> Option<&'a Manifest> {
        self.in_dump.or(self.in_git)
    }

    /// An object that only a dump holds is as near to one folder as to another.
    pub fn location(&self) -> &'a Path {
        if self.is_in_paths { &self.manifest.location } else { Path::new("") }
    }

    /// The whole object as the cluster will hold it, with the CRD's defaults.
    pub fn json(&self) -> Value {
        let applied = self.in_dump.map(|live| Node::from(&applied(self.manifest, live, self.in_git)));
        AsStored::new(applied.as_ref().unwrap_or(&self.manifest.tree))
            .with_defaults(self.manifest.kind)
            .to_json()
    }
}
