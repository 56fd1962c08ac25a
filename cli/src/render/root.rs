//! What all renderers have in common.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cluster_lifecycle_engine::model::Kind;

use crate::manifest::{Collection, Source, Unread};

/// Something that is rendered as a whole, such as an overlay.
pub trait Root: Send + Sync {
    /// It identifies the root across revisions.
    fn location(&self) -> &Path;

    /// Two revisions with the same digest render the same. None if the root's inputs are not known.
    fn digest(&self) -> Option<u64>;

    /// Tells without rendering whether the output may have such an object. In doubt, it may.
    fn may_give(&self, sought: Sought) -> bool;

    /// An error is a fault of the machine, and ends the run.
    fn render(self: Arc<Self>) -> Result<Output>;

    /// The files to judge as they stand if it cannot be rendered.
    fn stand_ins(&self) -> Vec<Arc<Source>>;
}

pub enum Output {
    Rendered(Collection),
    NotRendered(Unread),
}

/// The objects that a rule has asked for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wanted {
    pub kind: &'static Kind,
    /// None stands for every namespace.
    pub namespace: Option<String>,
    /// A name that each of them has in some field, if there is one.
    pub name: Option<String>,
}

impl Wanted {
    pub fn sought(&self) -> Sought<'_> {
        let namespace = self.namespace.as_deref().filter(|_| self.kind.is_namespaced);
        Sought { kind: Some(self.kind.name), namespace, name: self.name.as_deref() }
    }
}

/// Like [`Wanted`], for objects of any kind. None stands for all.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub kind: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub name: Option<&'a str>,
}
