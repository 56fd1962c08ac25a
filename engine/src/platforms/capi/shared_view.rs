//! A view that several kinds are read into, so that the module holds its code once.

use std::sync::Arc;

use crate::model::{Kind, Metadata, Object};
use crate::read::{Fault, Opaque, Status, View, child_path};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedView<Spec, State = Opaque> {
    /// This is always set in an object that its kind made.
    kind: Option<&'static Kind>,
    pub metadata: Metadata,
    pub spec: Spec,
    pub status: Status<State>,
}

impl<Spec: Default, State: Default> SharedView<Spec, State>
where
    Self: Object,
{
    /// Describes a kind that is read into this view.
    pub const fn kind_in(
        group: &'static str,
        platform: &'static str,
        [name, plural]: [&'static str; 2],
        versions: &'static [&'static str],
    ) -> Kind {
        let new_view = |kind| Box::new(Self::of(kind)) as _;
        Kind { platform, group, versions, new_view, ..Kind::of::<Self>(name, plural) }
    }

    pub(super) fn of(kind: &'static Kind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    pub(super) fn own_kind(&self) -> &'static Kind {
        self.kind.unwrap_or(const { &Kind::of::<Self>("object", "objects") })
    }
}

impl<Spec: View, State: View> View for SharedView<Spec, State> {
    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.metadata.spoil(fault);
        self.spec.spoil(fault);
        self.status.spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        match key {
            "metadata" => Some(("metadata", &mut self.metadata)),
            "spec" => Some(("spec", &mut self.spec)),
            "status" => Some(("status", &mut self.status)),
            _ => None,
        }
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        Metadata::paths(&child_path(path, "metadata"), found);
        Spec::paths(&child_path(path, "spec"), found);
        State::paths(&child_path(path, "status"), found);
    }
}
