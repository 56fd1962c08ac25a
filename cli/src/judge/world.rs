//! The objects as the cluster will hold them after the change, each with its earlier version.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::{Object, Settings};
use cluster_lifecycle_engine::read::Text;
use rayon::prelude::*;
use serde_json::Value;

use super::apply::applied;
use super::nearest::Places;
use super::pairing::{Id, Placed, Twin, twins};
use crate::inputs::Read;
use crate::read::kinds::is_judged;
use crate::read::manifest::Manifest;
use crate::read::node::Node;
use crate::read::source::Problem;
use crate::read::stored::Stored;

pub struct Entry<'a> {
    pub manifest: &'a Manifest,
    pub namespace: &'a str,
    /// Otherwise only a dump holds it.
    pub is_in_paths: bool,
    pub in_dump: Option<&'a Manifest>,
    pub in_git: Option<&'a Manifest>,
    /// With the status of its earlier version.
    pub object: Arc<dyn Object>,
}

impl<'a> Entry<'a> {
    pub fn earlier(&self) -> Option<&'a Manifest> {
        self.in_dump.or(self.in_git)
    }

    /// What only a dump holds is as near to one folder as to another.
    pub fn location(&self) -> &'a Path {
        if self.is_in_paths { &self.manifest.location } else { Path::new("") }
    }

    pub fn json(&self) -> Value {
        let json = self
            .in_dump
            .map_or_else(|| self.manifest.json(), |live| applied(self.manifest, live, self.in_git));
        Stored::new(&Node::from(&json)).with_defaults(self.manifest.kind).to_json()
    }
}

#[derive(Default)]
pub struct World<'a> {
    pub entries: Vec<Entry<'a>>,
    pub problems: Vec<Problem>,
    pub not_checked: Vec<Problem>,
}

impl<'a> World<'a> {
    pub fn new(read: &'a Read) -> Self {
        let mut world = Self::default();
        let placed = |manifest| Placed::new(manifest, &read.namespace);
        let mut now: Vec<_> = read.current.iter().map(placed).collect();
        let then: Vec<_> = read.in_git.iter().chain(&read.moves.gone).map(placed).collect();
        let dump = latest(read.in_dumps.iter().map(placed));
        let in_git = twins(&now, &then);

        let still_there: HashSet<_> = in_git.iter().filter_map(|twin| twin.index()).collect();
        let moved_out: HashSet<_> = read.moves.arrived.iter().map(|manifest| placed(manifest).id()).collect();
        let is_deleted =
            |(index, it): &(usize, &Placed)| !still_there.contains(index) && !moved_out.contains(&it.id());
        let mut deleted: Vec<_> =
            then[..read.in_git.len()].iter().enumerate().filter(is_deleted).map(|it| *it.1).collect();
        let mut lost = HashSet::new();
        if !read.is_namespace_given {
            for (index, problem) in adopt_namespaces(&mut now, &dump) {
                lost.insert(index);
                world.problems.push(problem);
            }
            adopt_namespaces(&mut deleted, &dump);
        }
        let in_dump = twins(&now, &dump);

        let mut entries = Vec::new();
        for (index, placed) in now.iter().enumerate().filter(|(index, _)| !lost.contains(index)) {
            let twin =
                |twins: &[Twin], among: &[Placed<'a>]| twins[index].index().map(|at| among[at].manifest);
            let earlier = (twin(&in_dump, &dump), twin(&in_git, &then));
            if matches!(earlier, (None, None)) && is_judged(placed.manifest.kind) {
                let is_tied = [&in_dump, &in_git].iter().any(|twins| twins[index] == Twin::Tied);
                world.not_checked.extend(why_not_compared(*placed, is_tied, read));
            }
            entries.push((*placed, true, earlier));
        }
        if !dump.is_empty() {
            let gone: HashSet<_> = now.iter().chain(&deleted).map(|placed| placed.id()).collect();
            entries.extend(
                dump.iter().filter(|it| !gone.contains(&it.id())).map(|it| (*it, false, (None, None))),
            );
        }
        let entry = |(placed, is_in_paths, (in_dump, in_git)): (Placed<'a>, _, _)| {
            let object = stored(placed, in_dump, in_git, &read.settings);
            Entry {
                manifest: placed.manifest,
                namespace: placed.namespace,
                is_in_paths,
                in_dump,
                in_git,
                object,
            }
        };
        world.entries = entries.into_par_iter().with_min_len(256).map(entry).collect();
        label_claimed(&mut world.entries);
        world
    }
}

/// Where several dumps hold one object, the later wins.
fn latest<'a>(all: impl DoubleEndedIterator<Item = Placed<'a>>) -> Vec<Placed<'a>> {
    let mut seen = HashSet::new();
    let mut latest: Vec<_> = all.rev().filter(|placed| seen.insert(placed.id())).collect();
    latest.reverse();
    latest
}

/// Gives a manifest with no namespace that of its live twin. Returns those that have several.
fn adopt_namespaces<'a>(manifests: &mut [Placed<'a>], dump: &[Placed<'a>]) -> Vec<(usize, Problem)> {
    let lacks_one =
        |placed: &Placed| placed.manifest.namespace.is_none() && placed.manifest.kind.is_namespaced;
    if dump.is_empty() || !manifests.iter().any(lacks_one) {
        return Vec::new();
    }
    let spoken_for: HashSet<Id> = manifests.iter().filter(|it| !lacks_one(it)).map(|it| it.id()).collect();
    let mut namespaces = HashMap::<_, Vec<_>>::new();
    for (kind, namespace, name) in dump.iter().map(|it| it.id()).filter(|id| !spoken_for.contains(id)) {
        namespaces.entry((kind, name)).or_default().push(namespace);
    }
    let (mut adopted, mut new, mut several) = (Vec::new(), Vec::new(), Vec::new());
    for (index, placed) in manifests.iter_mut().enumerate().filter(|(_, placed)| lacks_one(placed)) {
        let Manifest { kind, name, source, lines, location, .. } = placed.manifest;
        match namespaces.get(&(*kind, name.as_str())).map(Vec::as_slice) {
            Some([only]) => {
                placed.namespace = only;
                adopted.extend(is_judged(kind).then_some((&**location, index)));
            }
            Some([one, another, ..]) => {
                let cause = format!(
                    "{} {name} names no namespace, and there is one in {one} and one in {another}; pass --namespace",
                    kind.name
                );
                several.push((index, source.problem(Some(lines.start), cause)));
            }
            _ => new.push(index),
        }
    }
    // A new object is applied to the same namespace as those around it.
    let (adopted, mut agreed) = (Places::from(adopted), HashMap::new());
    for index in new {
        let folder = adopted.meeting(&manifests[index].manifest.location);
        let namespace = *agreed.entry(folder).or_insert_with(|| {
            let mut around = adopted.within(folder).iter().map(|(_, index)| manifests[*index].namespace);
            around.next().filter(|first| around.all(|other| other == *first))
        });
        manifests[index].namespace = namespace.unwrap_or(manifests[index].namespace);
    }
    several
}

/// For an object that is judged as new, although it may not be.
fn why_not_compared(Placed { manifest, namespace }: Placed, is_tied: bool, read: &Read) -> Option<Problem> {
    let hidden = read.hidden.iter().find(|hidden| hidden.hides(manifest.kind, Some(namespace)));
    let tie = is_tied.then_some(
        "several objects of that name could share an earlier version; check each folder on its own",
    );
    let why = hidden.map(|hidden| hidden.reason.as_str()).or(tie)?;
    let cause = format!(
        "{} {namespace}/{} was judged as new, not as a change: {why}",
        manifest.kind.name, manifest.name
    );
    Some(manifest.source.problem(Some(manifest.lines.start), cause))
}

fn stored(
    placed: Placed,
    in_dump: Option<&Manifest>,
    in_git: Option<&Manifest>,
    settings: &Settings,
) -> Arc<dyn Object> {
    let Placed { manifest, namespace } = placed;
    if in_dump.or(in_git).is_none() && manifest.object.metadata().namespace() == namespace {
        return manifest.object.clone();
    }
    let mut object = match in_dump {
        Some(live) => {
            let json = applied(manifest, live, in_git);
            manifest.kind.read(Stored::new(&Node::from(&json)).with_defaults(manifest.kind))
        }
        None => manifest.object.copy(),
    };
    object.metadata_mut().namespace = Text::Present(namespace.to_owned());
    if let Some(earlier) = in_dump.or(in_git) {
        object.keep_status_of(earlier.object.as_ref(), settings);
        // Cluster API puts this label back.
        let label = &mut object.metadata_mut().labels.cluster_name;
        if label.is_absent() {
            label.clone_from(&earlier.object.metadata().labels.cluster_name);
        }
    }
    object.into()
}

/// Cluster API gives its cluster-name label to the objects that a Cluster or a MachinePool refers to.
fn label_claimed(entries: &mut [Entry]) {
    let mut claims = HashMap::<_, Vec<_>>::new();
    for (index, entry) in entries.iter().enumerate() {
        if let Some(claim) = entry.object.claim() {
            claims
                .entry((claim.kind, entry.namespace, claim.name))
                .or_default()
                .push((entry.location(), index));
        }
    }
    let claims: HashMap<_, _> =
        claims.into_iter().map(|(claimed, claimers)| (claimed, Places::from(claimers))).collect();
    let label_of = |entry: &Entry| {
        let claimers =
            claims.get(&(entry.manifest.kind.name, entry.namespace, entry.manifest.name.as_str()))?;
        let mut clusters =
            claimers.nearest(entry.location()).iter().filter_map(|(_, index)| entries[*index].object.claim());
        let first =
            clusters.next().filter(|_| entry.object.metadata().labels.cluster_name.is_absent())?.cluster;
        clusters.all(|other| other.cluster == first).then(|| first.to_owned())
    };
    let labels: Vec<_> = entries.iter().map(label_of).collect();
    for (entry, label) in entries.iter_mut().zip(labels) {
        if let Some(label) = label {
            let mut object = entry.object.copy();
            object.metadata_mut().labels.cluster_name = Text::Present(label);
            entry.object = object.into();
        }
    }
}
