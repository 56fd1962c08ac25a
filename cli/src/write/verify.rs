//! Compares what the edited files give with what was planned.

use cluster_lifecycle_engine::model::upgrade::{Edit, FieldPath, edited};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde_json::Value;

use super::wave::{DocumentId, PlannedEdit, Turn, Wave, title, version_field, version_of};
use super::words::ends_of;
use crate::changes::{Changes, ObjectChange, OtherChange};
use crate::manifest::Manifest;
use crate::plan::StepEffect;
use crate::sources::again::{OtherRoots, Spillover};

/// What the edits did to one object.
enum Effect {
    /// Just what was planned, which for most objects is nothing.
    AsPlanned,
    /// A pool has its version from the same value as its control plane, so it rises with it.
    Follows {
        turn: usize,
        edit: PlannedEdit,
    },
    Unplanned(String),
}

/// Says what differs from the plan. A pool that rose with its control plane is added to its turn.
pub fn differences(wave: &mut Wave, changes: &Changes) -> Vec<String> {
    let comparison = Comparison::new(wave);
    let remaining = changes.remaining.par_iter().with_min_len(256).filter(|change| change.is_in_paths);
    let effects: Vec<_> = remaining.map(|change| comparison.effect_on(change)).collect();

    let mut faults: Vec<_> = changes.caveats.errors.iter().map(ToString::to_string).collect();
    faults.extend(
        changes.removed.iter().map(|it| format!("the {} would be gone", title(it.manifest, it.namespace))),
    );
    faults.extend(changes.others.iter().filter(|it| it.is_changed() && !only_carries_values(it)).filter_map(
        |it| Some(format!("the {} would change too", title(it.now.or(it.in_git)?, it.namespace))),
    ));
    let created: HashSet<_> = changes.remaining.iter().filter(|it| it.in_git.is_none()).map(key_of).collect();
    let missing = comparison.copies.keys().filter(|key| !created.contains(*key));
    faults.extend(
        missing.map(|(kind, namespace, name)| format!("the {kind} {namespace}/{name} would not be applied")),
    );
    drop(comparison);
    for effect in effects {
        match effect {
            Effect::AsPlanned => {}
            Effect::Follows { turn, edit } => wave.turns[turn].edits.push(edit),
            Effect::Unplanned(fault) => faults.push(fault),
        }
    }
    faults
}

/// A ConfigMap, or an object of Flux or Argo CD, may hold the edited value. What it renders is compared.
fn only_carries_values(change: &OtherChange) -> bool {
    change.now.is_some_and(|it| {
        it.kind_name == "ConfigMap" || it.group == "argoproj.io" || it.group.contains("fluxcd")
    })
}

/// A kind, a namespace and a name.
type Key<'a> = (&'a str, &'a str, &'a str);

fn key_of<'a>(change: &ObjectChange<'a>) -> Key<'a> {
    (change.manifest.kind.name, change.namespace, &change.manifest.name)
}

struct Comparison<'w> {
    wave: &'w Wave,
    positions: HashMap<DocumentId, usize>,
    edits: HashMap<usize, Vec<Edit>>,
    /// What each new template should be. Several management clusters may each get one of a name.
    copies: HashMap<Key<'w>, Vec<Value>>,
}

impl<'w> Comparison<'w> {
    fn new(wave: &'w Wave) -> Self {
        let (mut edits, mut copies) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        for planned in wave.due().flat_map(|turn| &turn.edits) {
            edits.entry(planned.object).or_default().push(planned.edit.clone());
        }
        for copy in wave.due().flat_map(|turn| &turn.copies) {
            let original = &wave.objects[copy.original];
            let expected = edited(
                &edited(&original.manifest.json(), &copy.edits),
                &[Edit::set("metadata.name", &copy.name)],
            );
            copies
                .entry((original.manifest.kind.name, &*original.namespace, &*copy.name))
                .or_default()
                .push(expected);
        }
        Self { wave, positions: wave.positions(), edits, copies }
    }

    fn effect_on(&self, change: &ObjectChange) -> Effect {
        let (now, name) = (change.manifest, || title(change.manifest, change.namespace));
        let Some((before, &position)) =
            change.in_git.and_then(|it| Some((it, self.positions.get(&DocumentId::of(it))?)))
        else {
            return match self.copies.get(&key_of(change)) {
                Some(expected) if expected.contains(&now.json()) => Effect::AsPlanned,
                Some(_) => Effect::Unplanned(format!(
                    "the {} would differ from its original in more than its image",
                    name()
                )),
                None if change.in_git.is_some_and(|before| before.is_same_as(now)) => Effect::AsPlanned,
                None => Effect::Unplanned(format!("the {} would be created", name())),
            };
        };
        if let Some(edits) = self.edits.get(&position) {
            return match first_difference(&edited(&before.json(), edits), &now.json()) {
                None => Effect::AsPlanned,
                Some(difference) => Effect::Unplanned(format!("in the {}, {difference}", name())),
            };
        }
        if before.is_same_as(now) {
            return Effect::AsPlanned;
        }
        let Some(turn) = self.wave.objects[position].turn.filter(|turn| self.wave.turns[*turn].is_due())
        else {
            return Effect::Unplanned(shared_with(&name()));
        };
        let edit = following(&self.wave.turns[turn], now);
        match (first_difference(&edited(&before.json(), edit.as_slice()), &now.json()), edit) {
            (None, Some(edit)) => {
                Effect::Follows { turn, edit: PlannedEdit { object: position, edit, splices: Vec::new() } }
            }
            (difference, _) => {
                Effect::Unplanned(format!("in the {}, {}", name(), difference.unwrap_or_default()))
            }
        }
    }
}

fn shared_with(title: &str) -> String {
    format!(
        "an edited value is shared with the {title}, which is not in this step; give each a value of its own"
    )
}

/// The edit that a pool has had, if it now names the release that its control plane goes to.
fn following(turn: &Turn, pool: &Manifest) -> Option<Edit> {
    let hop = turn.plan.next_steps().first().filter(|step| step.effect == StepEffect::Hop)?;
    let (version, release) = (version_of(pool)?, hop.to.to_string());
    let is_the_release = hop.changes.first()?.value.as_deref() == Some(version)
        || ends_of(release.trim_start_matches('v'), version).next().is_some();
    let note = "it has its version from the same value as its control plane";
    is_the_release.then(|| Edit::put(FieldPath::parse(&version_field(pool)), version).noting(note))
}

/// Such as `spec.channel would be "stable-4.19", and not "stable-4.20"`. An empty map counts as none.
fn first_difference(expected: &Value, found: &Value) -> Option<String> {
    fn below(path: &str, expected: &Value, found: &Value) -> Option<String> {
        if expected == found {
            return None;
        }
        let is_map = |value: &Value| value.is_object() || value.is_null();
        if !is_map(expected) || !is_map(found) {
            let shown = |value: &Value| if value.is_null() { "absent".into() } else { value.to_string() };
            return Some(format!("{} would be {}, and not {}", &path[1..], shown(found), shown(expected)));
        }
        let mut keys = [expected, found].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys());
        keys.find_map(|key| below(&format!("{path}.{key}"), &expected[key], &found[key]))
    }
    below("", expected, found)
}

/// Says which objects outside the paths have changed, but for those that are the wave's own.
pub fn spillover(wave: &Wave, roots: &OtherRoots, Spillover { changed, unknown }: Spillover) -> Vec<String> {
    let edited = wave.due().flat_map(|turn| {
        let copies = turn.copies.iter().map(|copy| (copy.original, Some(copy.name.as_str())));
        turn.edits.iter().map(|edit| (edit.object, None)).chain(copies)
    });
    let mut own = HashMap::<_, Vec<_>>::default();
    for (position, new_name) in edited.collect::<HashSet<_>>() {
        let manifest = &wave.objects[position].manifest;
        if roots.may_give(manifest) {
            own.entry((manifest.kind, new_name.unwrap_or(&manifest.name)))
                .or_default()
                .push(&manifest.namespace);
        }
    }
    // Each of the wave's objects stands for one, and one that names no namespace may be given any.
    let mut faults = Vec::new();
    for other in &changed {
        let namespaces = own.entry((other.kind, &other.name)).or_default();
        match namespaces.iter().position(|it| it.is_none() || **it == other.namespace) {
            Some(index) => _ = namespaces.swap_remove(index),
            None => faults.push(shared_with(&title(other, other.namespace.as_deref().unwrap_or("default")))),
        }
    }
    faults.extend(
        unknown.iter().map(|problem| format!("cannot tell whether other clusters share the edit: {problem}")),
    );
    faults
}
