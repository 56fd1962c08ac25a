//! The objects of a set of changes in one form, whether or not the engine has a view of them.

use std::cell::OnceCell;
use std::path::Path;

use cluster_lifecycle_engine::model::Object;
use cluster_lifecycle_engine::model::effect::{Fate, Side};
use foldhash::HashMap;
use serde_json::Value;

use crate::changes::{Action, Changes, ObjectChange, OtherChange};
use crate::manifest::{AsStored, Document, Origin};

pub struct ListedObject<'a> {
    pub fate: Fate,
    pub namespace: &'a str,
    /// The object after the change, or before it if it is gone.
    pub document: &'a Document,
    /// The earlier version, if the change edits the object.
    pub earlier: Option<&'a Document>,
    /// None for a kind that the engine has no view of.
    pub change: Option<&'a ObjectChange<'a>>,
    pub location: &'a Path,
    /// The object before the change and after it. Most objects are never asked for.
    json: [OnceCell<Box<Value>>; 2],
}

pub fn has_changes(changes: &Changes) -> bool {
    !changes.removed.is_empty()
        || changes
            .remaining
            .iter()
            .any(|change| change.action != Action::Unchanged || change.handover.is_some())
        || changes.others.iter().any(OtherChange::is_changed)
}

/// Whether the change touches an object, and we cannot tell how.
pub fn is_in_doubt(change: &ObjectChange) -> bool {
    match change.action {
        Action::OutOfSight(_) | Action::NotCompared(_) => true,
        Action::Create | Action::Update => change.manifest.doubt.is_some(),
        Action::Unchanged | Action::Delete | Action::Abandon => false,
    }
}

pub fn of<'a>(changes: &'a Changes<'a>) -> Vec<ListedObject<'a>> {
    // An object of another kind leaves in the way that the known objects beside it do.
    let ways_out: HashMap<_, _> =
        changes.removed.iter().map(|change| (change.location(), fate_of(change))).collect();
    let known = changes.remaining.iter().chain(&changes.removed).map(ListedObject::of_known);
    known.chain(changes.others.iter().filter_map(|other| ListedObject::of_other(other, &ways_out))).collect()
}

fn fate_of(change: &ObjectChange) -> Fate {
    match change.action {
        _ if is_in_doubt(change)
            || matches!(change.manifest.source.origin, Origin::Live) && change.action == Action::Create =>
        {
            Fate::Unchanged
        }
        Action::Create => Fate::Created,
        Action::Update => Fate::Updated,
        Action::Delete => Fate::Deleted,
        Action::Abandon => Fate::Abandoned,
        Action::Unchanged | Action::OutOfSight(_) | Action::NotCompared(_) => Fate::Unchanged,
    }
}

impl<'a> ListedObject<'a> {
    fn of_known(change: &'a ObjectChange<'a>) -> Self {
        let fate = fate_of(change);
        Self {
            fate,
            namespace: change.namespace,
            document: change.manifest,
            earlier: change.earlier().filter(|_| fate == Fate::Updated).map(|earlier| &earlier.document),
            change: Some(change),
            location: change.location(),
            json: Default::default(),
        }
    }

    fn of_other(other: &OtherChange<'a>, ways_out: &HashMap<&Path, Fate>) -> Option<Self> {
        let in_paths = other.now.or(other.in_git);
        let document = in_paths.or(other.in_dump)?;
        let location = in_paths.map_or(Path::new(""), |document| &document.location);
        let fate = match (other.now, other.earlier()) {
            _ if !other.is_changed() || matches!(document.source.origin, Origin::Live) => Fate::Unchanged,
            (Some(_), Some(_)) => Fate::Updated,
            (Some(_), None) => Fate::Created,
            (None, _) => ways_out.get(location).copied().unwrap_or(Fate::Deleted),
        };
        let earlier = other.earlier().filter(|_| fate == Fate::Updated);
        Some(Self {
            fate,
            namespace: other.namespace,
            document,
            earlier,
            change: None,
            location,
            json: Default::default(),
        })
    }

    pub fn json(&self, side: Side) -> &Value {
        let [before, after] = &self.json;
        match (side, self.earlier, self.change) {
            (Side::Before, Some(earlier), Some(change)) => before.get_or_init(|| {
                with_live_status(
                    AsStored::new(&earlier.tree).with_defaults(change.manifest.kind).to_json(),
                    change,
                )
            }),
            (Side::Before, Some(earlier), None) => before.get_or_init(|| earlier.json().into()),
            (_, _, Some(change)) => after.get_or_init(|| with_live_status(change.json(), change)),
            (_, _, None) => after.get_or_init(|| self.document.json().into()),
        }
    }

    pub fn view(&self, side: Side) -> Option<&'a dyn Object> {
        let change = self.change?;
        // What is deleted is what runs, which a dump knows better than Git.
        let is_earlier = side == Side::Before && self.fate == Fate::Updated || self.fate == Fate::Deleted;
        let earlier = change.earlier().filter(|_| is_earlier);
        Some(earlier.map_or(&change.object, |earlier| &earlier.object).as_ref())
    }
}

/// A status in Git is a stub or is stale, so only a dump's counts.
fn with_live_status(mut object: Value, change: &ObjectChange) -> Box<Value> {
    let live = change.in_dump.or(Some(change.manifest).filter(|_| !change.is_in_paths));
    if let Value::Object(members) = &mut object {
        members.remove("status");
        members.extend(
            live.and_then(|live| live.tree.at("status"))
                .map(|status| ("status".to_owned(), status.to_json())),
        );
    }
    object.into()
}
