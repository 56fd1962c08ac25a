//! The manifests in some texts, and what in them could not be checked.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::manifest::Manifest;
use super::source::Problem;

#[derive(Default)]
pub struct Collection {
    pub manifests: Vec<Manifest>,
    /// Input that is wrong.
    pub problems: Vec<Problem>,
    /// Input that may be right, but needs rendering or fetching first.
    pub not_checked: Vec<Problem>,
    pub notes: Vec<String>,
    pub has_documents: bool,
    pub has_kubernetes_documents: bool,
}

impl FromIterator<Collection> for Collection {
    fn from_iter<I: IntoIterator<Item = Collection>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.append(part));
        whole
    }
}

impl Collection {
    pub fn failed(problem: Problem) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }

    pub fn unchecked(problem: Problem) -> Self {
        Self { not_checked: vec![problem], ..Self::default() }
    }

    pub fn noting(note: String) -> Self {
        Self { notes: vec![note], ..Self::default() }
    }

    pub fn append(&mut self, other: Self) {
        self.manifests.extend(other.manifests);
        self.problems.extend(other.problems);
        self.not_checked.extend(other.not_checked);
        self.notes.extend(other.notes);
        self.has_documents |= other.has_documents;
        self.has_kubernetes_documents |= other.has_kubernetes_documents;
    }

    /// Keeps one of equal copies. Of two that differ in one file neither is used, since either may be a patch.
    pub fn without_repeats(mut self, default_namespace: &str) -> Self {
        let (mut firsts, mut dropped) = (HashMap::with_capacity(self.manifests.len()), HashSet::new());
        for (index, manifest) in self.manifests.iter().enumerate().filter(|(_, it)| !it.name.is_empty()) {
            let Manifest { kind, name, source, .. } = manifest;
            let namespace = manifest.namespace.as_deref().unwrap_or(default_namespace);
            let first = match firsts.entry((kind, namespace, name, manifest.location.as_os_str())) {
                Entry::Occupied(first) => *first.get(),
                Entry::Vacant(place) => *place.insert(index),
            };
            if first != index && self.manifests[first].is_same_as(manifest) {
                dropped.insert(index);
            } else if first != index && !manifest.is_wrapped {
                let there = source.problem(Some(self.manifests[first].lines.start), "").line;
                let cause = format!(
                    "{} {namespace}/{name} is defined twice in different ways{}; keep one of them",
                    kind.name,
                    there.map(|line| format!(", here and at {}:{line}", source.name)).unwrap_or_default(),
                );
                self.problems.push(source.problem(Some(manifest.lines.start), cause));
                dropped.extend([first, index]);
            }
        }
        let mut indexes = 0..;
        self.manifests.retain(|_| indexes.next().is_some_and(|index| !dropped.contains(&index)));
        self
    }
}
