//! The next step of each cluster, and what becomes of it.

use std::borrow::Cow;

use cluster_lifecycle_engine::model::upgrade::Edit;
use cluster_lifecycle_engine::platforms::upgrades::version_path;
use foldhash::HashMap;

use super::splice::Splice;
use crate::changes::Changes;
use crate::manifest::{Document, Manifest};
use crate::plan::{ObjectId, Outcome, State, Step};

/// It owns all that it needs, so that the inputs can be read again.
pub struct Wave {
    /// Every object of the paths, whether or not its cluster is selected.
    pub objects: Vec<Object>,
    pub turns: Vec<Turn>,
    /// Why no edit was kept, if none was.
    pub faults: Vec<String>,
}

pub struct Object {
    pub manifest: Manifest,
    pub namespace: String,
    /// The position of the turn whose cluster has this as its control plane or as a pool.
    pub turn: Option<usize>,
}

/// One cluster's part in the wave.
pub struct Turn {
    pub plan: Outcome,
    pub verdict: Verdict,
    /// `--live` or `--previous` will show when its step has finished.
    pub is_watched: bool,
    pub edits: Vec<PlannedEdit>,
    pub copies: Vec<PlannedCopy>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// The step is to be written, or has been.
    Due,
    /// It holds what the step waits for.
    Waiting(String),
    /// The step is due, but cannot be written for this reason.
    Refused(String),
    /// The plan is done, blocked or unknown.
    NoStep,
}

pub struct PlannedEdit {
    /// Its position among the wave's objects.
    pub object: usize,
    pub edit: Edit,
    /// It is empty for a field that follows from other edits.
    pub splices: Vec<Splice>,
}

/// A new machine template, which is a copy of another but for these edits.
pub struct PlannedCopy {
    pub original: usize,
    pub name: String,
    pub edits: Vec<Edit>,
    pub splice: Option<Splice>,
}

/// Tells one document from another, and is the same for its clones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DocumentId(usize);

impl DocumentId {
    pub fn of(document: &Document) -> Self {
        Self(document.tree.members().as_ptr().addr())
    }
}

impl Wave {
    pub fn new(plans: Vec<Outcome>, changes: &Changes) -> Self {
        let in_paths = || changes.remaining.iter().filter(|change| change.is_in_paths);
        let positions: HashMap<_, _> =
            in_paths().map(|change| ObjectId::of(&change.object)).zip(0..).collect();
        let mut objects: Vec<_> = in_paths()
            .map(|it| Object {
                manifest: it.manifest.clone(),
                namespace: it.namespace.to_owned(),
                turn: None,
            })
            .collect();
        for (turn, plan) in plans.iter().enumerate() {
            let members = plan.members.iter().filter_map(|member| positions.get(member));
            members.for_each(|position: &usize| objects[*position].turn = Some(turn));
        }
        let turns = plans.into_iter().map(|plan| Turn::new(plan, &positions)).collect();
        Self { objects, turns, faults: Vec::new() }
    }

    pub fn due(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|turn| turn.is_due())
    }

    /// The position of each object.
    pub fn positions(&self) -> HashMap<DocumentId, usize> {
        self.objects.iter().map(|object| DocumentId::of(&object.manifest)).zip(0..).collect()
    }

    pub fn is_held_up(&self) -> bool {
        let is_held_up = |turn: &Turn| matches!(turn.verdict, Verdict::Refused(_)) || turn.plan.is_held_up();
        self.turns.iter().any(is_held_up)
    }
}

impl Turn {
    fn new(plan: Outcome, positions: &HashMap<ObjectId, usize>) -> Self {
        let (mut edits, mut copies) = (Vec::new(), Vec::new());
        let position = |id: &ObjectId, kind: &str, name: &str| {
            let why =
                || format!("the {kind} {name} is only in the live cluster or a dump; pass its file too");
            positions.get(id).copied().ok_or_else(why)
        };
        let planned = plan.next_steps().iter().try_for_each(
            |Step { object, kind, name, changes, template, .. }| {
                let object = position(object, kind, name)?;
                edits.extend(changes.iter().map(|edit| PlannedEdit {
                    object,
                    edit: edit.clone(),
                    splices: Vec::new(),
                }));
                if let Some(new) = template {
                    let original = position(&new.original, new.kind, &new.copy_of)?;
                    copies.push(PlannedCopy {
                        original,
                        name: new.name.clone(),
                        edits: new.changes.clone(),
                        splice: None,
                    });
                }
                Ok(())
            },
        );
        let verdict = match plan.state {
            State::Ready => planned.map_or_else(Verdict::Refused, |()| Verdict::Due),
            State::Upgrading => Verdict::Waiting("an upgrade is under way, and has to finish first".into()),
            State::Done | State::Blocked | State::Unknown => Verdict::NoStep,
        };
        Self { plan, verdict, is_watched: false, edits, copies }
    }

    pub fn is_due(&self) -> bool {
        self.verdict == Verdict::Due
    }

    pub fn splices(&self) -> impl Iterator<Item = &Splice> {
        let copies = self.copies.iter().filter_map(|copy| copy.splice.as_ref());
        self.edits.iter().flat_map(|edit| &edit.splices).chain(copies)
    }
}

impl Object {
    pub fn title(&self) -> String {
        title(&self.manifest, &self.namespace)
    }
}

/// Such as `HostedCluster prod/east (rendered from overlays/prod)`.
pub fn title(document: &Document, namespace: &str) -> String {
    let root = document.source.rendering().and_then(|rendering| rendering.root());
    let root = root.map(|root| format!(" (rendered from {root})")).unwrap_or_default();
    format!("{} {namespace}/{}{root}", document.kind_name, document.name)
}

/// The field in which a control plane, a pool or a Cluster names its version.
pub fn version_field(manifest: &Manifest) -> Cow<'static, str> {
    version_path(&*manifest.object)
}

pub fn version_of(manifest: &Manifest) -> Option<&str> {
    manifest.tree.follow(&version_field(manifest)).node.text()
}
