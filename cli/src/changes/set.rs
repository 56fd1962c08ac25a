//! The set of changes, which the checker judges and the planner starts from.

use std::sync::Arc;

use cluster_lifecycle_engine::model::Object;
use cluster_lifecycle_engine::read::Text;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::apply::applied;
use super::change::{Action, ObjectChange};
use super::others::{self, OtherChange};
use super::owners::{Owners, Passage};
use super::pairing::{Candidate, Match, Namespaced, earlier_versions};
use super::pruning::holds_back_edits;
use super::{labels, left_behind, namespaces};
use crate::manifest::kinds::is_judged;
use crate::manifest::{AsStored, Manifest, Origin, Problem, Seriousness, Unread};
use crate::sources::{Caveats, Inputs, Side};
use crate::yaml::Node;

pub struct Changes<'a> {
    /// The objects that the cluster will hold after the change.
    pub remaining: Vec<ObjectChange<'a>>,
    /// The objects of the base that are deleted, abandoned or out of sight.
    pub removed: Vec<ObjectChange<'a>>,
    /// The objects of other kinds that bear on ours.
    pub others: Vec<OtherChange<'a>>,
    pub caveats: Caveats,
}

impl<'a> Changes<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let namespaced = |manifest| Namespaced::new(manifest, &inputs.namespace);
        let mut caveats = Caveats::of(inputs);
        let dropped = left_behind::dropped_from_roots(inputs);
        let applied =
            inputs.current().filter(|it| it.doubt.is_some() || !dropped.contains(&*it.source.location));
        let mut now: Vec<_> = applied.map(namespaced).collect();
        let (mut then, elsewhere) = in_base_and_elsewhere(inputs);
        let within_paths = then.len();
        then.extend(elsewhere);
        let dump = latest(inputs.dumps.manifests.iter().map(namespaced));
        if !inputs.is_namespace_given {
            namespaces::adopt_from_owners(&mut then, &now);
        }
        let mut in_git = earlier_versions(&Candidate::all(&now), &Candidate::all(&then));
        let (unread_then, unread_now) =
            (only_on(Side::Base, Side::Now, inputs), only_on(Side::Now, Side::Base, inputs));
        let owners = Owners::new(inputs, &unread_now);
        let (mut handovers, mut left_out) = (HashMap::default(), HashSet::default());
        for (index, found) in in_git.matches.iter_mut().enumerate() {
            let Some(earlier) = found.index().filter(|earlier| *earlier < within_paths) else { continue };
            match owners.passage(then[earlier].manifest, now[index].manifest) {
                Passage::Same => {}
                Passage::Race(handover) => _ = handovers.insert(index, handover),
                passage => {
                    left_out.extend(matches!(passage, Passage::LeftOver).then_some(index));
                    (*found, in_git.is_taken[earlier]) = (Match::None, false);
                }
            }
        }

        let moved_out: HashSet<_> =
            inputs.moves.arrived.iter().map(|manifest| namespaced(manifest).id()).collect();
        // An owner prunes what it no longer builds, wherever the file has gone.
        let has_only_moved = |it: &Namespaced| it.manifest.owner().is_none() && moved_out.contains(&it.id());
        let unmatched = then[..within_paths].iter().zip(&in_git.is_taken).filter(|(_, is_taken)| !**is_taken);
        let mut gone: Vec<_> = unmatched.map(|(it, _)| *it).filter(|it| !has_only_moved(it)).collect();
        if !inputs.is_namespace_given {
            let (indexes, errors): (Vec<_>, Vec<_>) = namespaces::adopt(&mut now, &dump).into_iter().unzip();
            left_out.extend(indexes);
            caveats.errors.extend(errors);
            namespaces::adopt(&mut gone, &dump);
        }
        let in_dump = earlier_versions(&Candidate::all(&now), &Candidate::all(&dump));

        let change = |(index, current): (usize, &Namespaced<'a>)| {
            let matches = [in_dump.matches[index], in_git.matches[index]];
            let [in_dump, in_git] = [(matches[0], &dump), (matches[1], &then)]
                .map(|(it, among)| Some(among[it.index()?].manifest));
            let action = match in_git.or(in_dump) {
                Some(earlier) => updated(current.manifest, earlier, in_git.is_some()),
                None => why_not_compared(*current, matches.contains(&Match::Tied), &unread_then, inputs)
                    .map_or(Action::Create, Action::NotCompared),
            };
            let (Namespaced { manifest, namespace }, object) =
                (*current, stored(*current, in_dump, in_git, inputs));
            ObjectChange {
                action,
                handover: handovers.get(&index).cloned(),
                manifest,
                namespace,
                is_in_paths: true,
                in_dump,
                in_git,
                object,
            }
        };
        let kept =
            now.par_iter().with_min_len(256).enumerate().filter(|(index, _)| !left_out.contains(index));
        let mut remaining: Vec<_> = kept.map(change).collect();
        caveats.not_checked.extend(remaining.iter().filter_map(not_compared));
        caveats.notes.extend(remaining.iter().filter_map(postponed_edit));

        let live: HashMap<_, _> = dump.iter().map(|it| (it.id(), it.manifest)).collect();
        let removal = |it: &Namespaced<'a>| {
            let action = fate_of(it.manifest, &owners, &unread_now, inputs)?;
            Some(removed(*it, action, live.get(&it.id()).copied(), inputs))
        };
        let mut removed: Vec<_> = gone.iter().filter_map(removal).collect();
        caveats.notes.extend(removed.iter().filter_map(|change| postponed_deletion(change, &owners)));
        if !dump.is_empty() {
            let in_paths: HashSet<_> = now.iter().chain(&gone).map(|it| it.id()).collect();
            remaining
                .extend(dump.iter().filter(|it| !in_paths.contains(&it.id())).map(|it| only_in_dump(*it)));
        }
        labels::add_cluster_names(&mut remaining);
        let others = others::pair(inputs, &owners, &unread_now);
        left_behind::delete_with_their_namespace(&others, &mut remaining, &mut removed);
        Self { remaining, removed, others, caveats }
    }
}

/// The objects of the base that belong to the paths, and those that may only have moved into them.
fn in_base_and_elsewhere(inputs: &Inputs) -> (Vec<Namespaced<'_>>, Vec<Namespaced<'_>>) {
    let namespaced = |manifest| Namespaced::new(manifest, &inputs.namespace);
    let (beside, elsewhere): (Vec<_>, Vec<_>) =
        inputs.moves.gone.iter().partition(|it| inputs.was_beside_the_paths(it));
    (
        inputs.in_base().chain(beside).map(namespaced).collect(),
        elsewhere.into_iter().map(namespaced).collect(),
    )
}

/// Where several dumps hold one object, the later wins.
fn latest<'a>(all: impl DoubleEndedIterator<Item = Namespaced<'a>>) -> Vec<Namespaced<'a>> {
    let mut seen = HashSet::default();
    let mut latest: Vec<_> = all.rev().filter(|it| seen.insert(it.id())).collect();
    latest.reverse();
    latest
}

/// The unread input of one revision that the other does not have in the same form, the most serious first.
fn only_on(side: Side, other: Side, inputs: &Inputs) -> Vec<&Unread> {
    let in_other: HashSet<_> = inputs.revisions.unread(other).map(|unread| unread.digest).collect();
    let mut own: Vec<_> =
        inputs.revisions.unread(side).filter(|unread| !in_other.contains(&unread.digest)).collect();
    own.sort_by_key(|unread| std::cmp::Reverse(unread.seriousness));
    own
}

/// The unread input that may hold an object. That at the object's own place is the likeliest.
fn hiding<'u>(manifest: &Manifest, unread: impl Iterator<Item = &'u Unread>) -> Option<&'u Unread> {
    unread
        .filter(|unread| unread.may_hold(manifest))
        .min_by_key(|unread| unread.location() != &*manifest.source.location)
}

fn updated(current: &Manifest, earlier: &Manifest, is_in_git: bool) -> Action {
    let lost_its_spec = earlier.tree.member("spec").is_some() && current.tree.member("spec").is_none();
    match &current.doubt {
        Some(doubt) if is_in_git && earlier.doubt.is_none() => Action::OutOfSight(current.problem(doubt)),
        _ if is_in_git && lost_its_spec => {
            Action::OutOfSight(current.problem("it has no spec, or that key is misspelt"))
        }
        _ if earlier.is_same_as(current) => Action::Unchanged,
        _ => Action::Update,
    }
}

fn why_not_compared(
    current: Namespaced,
    is_tied: bool,
    unread_in_base: &[&Unread],
    inputs: &Inputs,
) -> Option<String> {
    let Namespaced { manifest, namespace } = current;
    if let Some(hidden) = inputs.hidden.iter().find(|hidden| hidden.hides(manifest.kind, Some(namespace))) {
        return Some(hidden.reason.clone());
    }
    if is_tied {
        return Some(
            "several objects of that name could share an earlier version; check each folder on its own"
                .into(),
        );
    }
    let unread = hiding(
        manifest,
        unread_in_base.iter().copied().filter(|unread| unread.seriousness >= Seriousness::NotChecked),
    )?;
    Some(format!("at {}, {}", inputs.base_name()?, unread.problem))
}

fn not_compared(change: &ObjectChange) -> Option<Problem> {
    let ObjectChange { action: Action::NotCompared(why), manifest, namespace, .. } = change else {
        return None;
    };
    let (kind, name) = (manifest.kind.name, &manifest.name);
    let cause = format!("{kind} {namespace}/{name} was not compared with an earlier version: {why}");
    is_judged(manifest.kind).then(|| manifest.problem(cause))
}

/// None for an object that never ran.
fn fate_of(gone: &Manifest, owners: &Owners, new_unread: &[&Unread], inputs: &Inputs) -> Option<Action> {
    let hidden = || Some(Action::OutOfSight(hiding(gone, new_unread.iter().copied())?.problem.clone()));
    owners
        .fate_of(gone)
        .or_else(hidden)
        .or_else(|| (!inputs.has_become_a_base(gone)).then_some(Action::Delete))
}

/// It is judged all the same, since the change that lets it through will show no edit.
fn postponed_edit(change: &ObjectChange) -> Option<String> {
    let ObjectChange { action: Action::Update, manifest, namespace, .. } = change else { return None };
    let owner = manifest.owner().filter(|owner| holds_back_edits(owner, &manifest.tree))?;
    let (kind, name) = (manifest.kind.name, &manifest.name);
    Some(format!(
        "{} does not update {kind} {namespace}/{name} for now, but the edit is judged as if it did",
        owner.title()
    ))
}

fn postponed_deletion(change: &ObjectChange, owners: &Owners) -> Option<String> {
    let ObjectChange { action: Action::Abandon, manifest, namespace, .. } = change else { return None };
    let why = owners.why_only_postponed(manifest)?;
    Some(format!("{} {namespace}/{} is not pruned now, but {why}", manifest.kind.name, manifest.name))
}

fn removed<'a>(
    gone: Namespaced<'a>,
    action: Action,
    in_dump: Option<&'a Manifest>,
    inputs: &Inputs,
) -> ObjectChange<'a> {
    let Namespaced { manifest, namespace } = gone;
    let object = stored(gone, in_dump, Some(manifest), inputs);
    ObjectChange {
        action,
        handover: None,
        manifest,
        namespace,
        is_in_paths: true,
        in_dump,
        in_git: Some(manifest),
        object,
    }
}

fn only_in_dump(Namespaced { manifest, namespace }: Namespaced<'_>) -> ObjectChange<'_> {
    let mut object = manifest.object.clone();
    if object.metadata().namespace() != namespace {
        let mut copy = object.copy();
        copy.metadata_mut().namespace = Text::Present(namespace.to_owned());
        object = copy.into();
    }
    ObjectChange {
        action: Action::Unchanged,
        handover: None,
        manifest,
        namespace,
        is_in_paths: false,
        in_dump: None,
        in_git: None,
        object,
    }
}

/// The object as the API server will store it.
fn stored(
    current: Namespaced,
    in_dump: Option<&Manifest>,
    in_git: Option<&Manifest>,
    inputs: &Inputs,
) -> Arc<dyn Object> {
    let Namespaced { manifest, namespace } = current;
    let written = manifest.object.metadata();
    if in_dump.or(in_git).is_none() && written.namespace() == namespace && !written.is_being_deleted() {
        return manifest.object.clone();
    }
    let mut object = match in_dump {
        Some(live) => {
            let applied = Node::from(&applied(manifest, live, in_git));
            manifest.kind.read(AsStored::new(&applied).with_defaults(manifest.kind))
        }
        None => manifest.object.copy(),
    };
    object.metadata_mut().namespace = Text::Present(namespace.to_owned());
    // Only the API server sets a deletionTimestamp, so one counts only in what came from there.
    let is_from_a_cluster = matches!(manifest.source.origin, Origin::Live)
        || !inputs.compares && manifest.tree.member("status").is_some();
    if !is_from_a_cluster {
        let live = in_dump.map(|live| live.object.metadata().deletion_timestamp.clone());
        object.metadata_mut().deletion_timestamp = live.unwrap_or_default();
    }
    if let Some(earlier) = in_dump.or(in_git) {
        object.keep_status_of(earlier.object.as_ref(), &inputs.settings);
        // Cluster API puts this label back.
        let label = &mut object.metadata_mut().labels.cluster_name;
        if label.is_absent() {
            label.clone_from(&earlier.object.metadata().labels.cluster_name);
        }
    }
    object.into()
}
