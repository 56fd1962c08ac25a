//! The object of Flux or Argo CD that applies a manifest.

use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString;

use crate::yaml::Node;

/// A Kustomization, a HelmRelease, an Application or an ApplicationSet.
pub struct Owner {
    pub kind: CompactString,
    pub namespace: Option<String>,
    pub name: String,
    /// The object itself.
    pub tree: Node,
    /// The owner that applies this one.
    pub parent: Option<Arc<Owner>>,
    /// The location of what it applies. It is no file, but lies below the owner's own location.
    pub location: Arc<Path>,
    /// The cluster that it applies them to, such as `server https://east`. None is the tool's own cluster.
    pub destination: Option<String>,
}

impl Owner {
    /// For example `Kustomization flux-system/east`.
    pub fn title(&self) -> String {
        let namespace = self.namespace.as_ref().map(|it| format!("{it}/")).unwrap_or_default();
        format!("{} {namespace}{}", self.kind, self.name)
    }

    /// This owner, the one that applies it, and so on.
    pub fn lineage(&self) -> impl Iterator<Item = &Owner> {
        std::iter::successors(Some(self), |owner| owner.parent.as_deref())
    }
}
