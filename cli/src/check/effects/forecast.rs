//! Asks the engine about each object that a change reaches.

use std::collections::BTreeSet;

use cluster_lifecycle_engine::effects;
use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::model::effect::{Action, Effect, Fate};
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::capi::Cluster;
use foldhash::{HashMap, HashSet};

use super::entries;
use super::fleet::{Fleet, Question};
use crate::changes::Changes;
use crate::manifest::Document;
use crate::manifest::kinds::is_judged;
use crate::render::Wanted;
use crate::sources::Inputs;

/// Each list has the worst first.
#[derive(Default)]
pub struct Effects<'a> {
    /// What starts when the change is applied.
    pub immediate: Vec<PlacedEffect<'a>>,
    /// What something holds back, such as a pause.
    pub waiting: Vec<PlacedEffect<'a>>,
    /// How many changed objects could not be compared, so that their effects are unknown.
    pub unknown: usize,
}

pub struct PlacedEffect<'a> {
    pub effect: Effect,
    /// The manifest of the object, or of the Cluster whose topology makes it.
    pub document: &'a Document,
}

impl<'a> Effects<'a> {
    /// None for a run that has nothing to compare with.
    pub fn of(inputs: &'a Inputs, changes: &'a Changes<'a>) -> Option<Self> {
        if !inputs.compares {
            return None;
        }
        let Some(fleet) = fleet_of(inputs, changes) else { return Some(Self::default()) };
        let mut effects = effects_in(&fleet);
        effects.extend(of_handovers(inputs, changes, &effects));
        effects.sort_by(|a, b| rank(a).cmp(&rank(b)));
        let placed =
            |effect: Effect| PlacedEffect { document: fleet.entries[effect.subject].document, effect };
        let (waiting, immediate) = effects.into_iter().map(placed).partition(|it| it.effect.waits.is_some());
        let all = changes.remaining.iter().chain(&changes.removed);
        let unknown =
            all.filter(|change| entries::is_in_doubt(change) && is_judged(change.manifest.kind)).count();
        Some(Self { immediate, waiting, unknown })
    }
}

/// The objects that effects depend on, so that any root which may hold one is rendered first.
pub fn wanted(inputs: &Inputs, changes: &Changes) -> Vec<Wanted> {
    let Some(fleet) = inputs.compares.then(|| fleet_of(inputs, changes)).flatten() else { return Vec::new() };
    effects_in(&fleet);
    let mut kinds: HashMap<_, _> = KINDS.iter().map(|&kind| (kind.name.to_owned(), kind)).collect();
    // A root is searched only for a kind's name, so a kind that the engine does not know needs no more.
    let known_by_name = |name: &String| &*Box::leak(Box::new(Kind::of::<Cluster>(name.clone().leak(), "")));
    let wanted = |Question { kind, namespace, name }| Wanted {
        kind: kinds.entry(kind).or_insert_with_key(known_by_name),
        namespace,
        name: Some(name),
    };
    fleet.asked.take().into_iter().map(wanted).collect()
}

fn fleet_of<'a>(inputs: &'a Inputs, changes: &'a Changes<'a>) -> Option<Fleet<'a>> {
    entries::has_changes(changes).then(|| Fleet::new(entries::of(changes), &inputs.settings))
}

fn effects_in(fleet: &Fleet) -> Vec<Effect> {
    let changed =
        (0..fleet.entries.len()).map(|id| fleet.subject(id)).filter(|it| it.fate != Fate::Unchanged);
    let reached = changed.flat_map(|subject| effects::reached_by(subject).into_iter().chain([subject]));
    let ids: BTreeSet<_> = reached.map(|subject| subject.id).collect();
    ids.into_iter().flat_map(|id| effects::on(fleet.subject(id))).collect()
}

/// An object that passes from an owner that prunes to another is deleted if the old owner acts first.
fn of_handovers(inputs: &Inputs, changes: &Changes, known: &[Effect]) -> Vec<Effect> {
    if changes.remaining.iter().all(|change| change.handover.is_none()) {
        return Vec::new();
    }
    let mut entries = entries::of(changes);
    for entry in
        entries.iter_mut().filter(|entry| entry.change.is_some_and(|change| change.handover.is_some()))
    {
        entry.fate = Fate::Deleted;
    }
    let is_deletion = |effect: &Effect| effect.action == Action::Delete;
    let deleted: HashSet<_> =
        known.iter().filter(|it| is_deletion(it)).map(|it| (it.subject, &it.name)).collect();
    let mut effects = effects_in(&Fleet::new(entries, &inputs.settings));
    effects.retain(|effect| is_deletion(effect) && !deleted.contains(&(effect.subject, &effect.name)));
    let reason = "the move from an owner that prunes to another".to_owned();
    effects.into_iter().map(|effect| Effect { may: true, reasons: vec![reason.clone()], ..effect }).collect()
}

/// Within one action, what is certain comes first, then clusters before their parts, and large before small.
fn rank(effect: &Effect) -> impl Ord {
    let nodes = std::cmp::Reverse(effect.nodes.map(|nodes| nodes.most));
    (effect.action, effect.may, effect.role, nodes, &effect.namespace, &effect.name, &effect.kind)
}
