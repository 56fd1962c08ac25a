//! Gives each earlier version to at most one object of its kind, namespace and name.

use std::ffi::OsStr;
use std::hash::Hash;

use cluster_lifecycle_engine::model::Kind;
use foldhash::HashMap;

use crate::manifest::{Document, Manifest};

/// A kind, a namespace and a name.
pub type Id<'a> = (&'static Kind, &'a str, &'a str);

/// A manifest, with the namespace that it goes to.
#[derive(Clone, Copy)]
pub struct Namespaced<'a> {
    pub manifest: &'a Manifest,
    pub namespace: &'a str,
}

impl<'a> Namespaced<'a> {
    pub fn new(manifest: &'a Manifest, default_namespace: &'a str) -> Self {
        let namespace = manifest.namespace.as_deref().unwrap_or(default_namespace);
        Self { manifest, namespace: if manifest.kind.is_namespaced { namespace } else { "" } }
    }

    pub fn id(self) -> Id<'a> {
        (self.manifest.kind, self.namespace, &self.manifest.name)
    }
}

/// An object of any kind that is to be paired, with the namespace that it goes to.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub document: &'a Document,
    pub namespace: &'a str,
}

impl<'a> Candidate<'a> {
    pub fn new(document: &'a Document, default_namespace: &'a str) -> Self {
        Self { document, namespace: document.namespace.as_deref().unwrap_or(default_namespace) }
    }

    pub fn all(manifests: &[Namespaced<'a>]) -> Vec<Self> {
        manifests.iter().map(|it| Self { document: it.manifest, namespace: it.namespace }).collect()
    }

    /// Its group, kind, namespace and name.
    pub fn id(self) -> [&'a str; 4] {
        [&self.document.group, &self.document.kind_name, self.namespace, &self.document.name]
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Match {
    #[default]
    None,
    At(usize),
    /// Nothing tells which earlier version is its own, or whether it has one.
    Tied,
}

impl Match {
    pub fn index(self) -> Option<usize> {
        if let Match::At(index) = self { Some(index) } else { None }
    }
}

pub struct Matches {
    /// For each of `now`, its earlier version among `then`.
    pub matches: Vec<Match>,
    /// For each of `then`, whether it is or may be the earlier version of any.
    pub is_taken: Vec<bool>,
}

pub fn earlier_versions(now: &[Candidate], then: &[Candidate]) -> Matches {
    let mut pairing =
        Pairing { now, then, matches: vec![Match::None; now.len()], is_taken: vec![false; then.len()] };
    if !then.is_empty() {
        let named = |all: &[Candidate]| {
            (0..all.len()).filter(|index| !all[*index].document.name.is_empty()).collect()
        };
        for namesakes in
            pairing.groups(&Group { now: named(now), then: named(then) }, |object| Some(object.id()))
        {
            pairing.pair_nearest(&namesakes);
        }
    }
    Matches { matches: pairing.matches, is_taken: pairing.is_taken }
}

struct Pairing<'a> {
    now: &'a [Candidate<'a>],
    then: &'a [Candidate<'a>],
    matches: Vec<Match>,
    is_taken: Vec<bool>,
}

/// Positions in `now` and in `then`.
#[derive(Default)]
struct Group {
    now: Vec<usize>,
    then: Vec<usize>,
}

impl<'a> Pairing<'a> {
    fn pair_nearest(&mut self, namesakes: &Group) {
        if namesakes.now.len() + namesakes.then.len() == 2 {
            return self.pair_if_interchangeable(namesakes);
        }
        let parts = |object: Candidate<'a>| object.document.location.iter();
        let deepest = namesakes.now.iter().map(|index| parts(self.now[*index]).count()).max().unwrap_or(0);
        for depth in (0..=deepest).rev() {
            for neighbours in self.groups(namesakes, |object| first(parts(object), depth)) {
                // A renamed folder keeps the names within it, and a file that only moved keeps its content.
                for length in (1..=deepest - depth).rev() {
                    self.pair_by(&neighbours, |object| first(parts(object).rev(), length));
                }
                self.pair_by(&neighbours, |object| Some(object.document.json()));
                self.pair_by(&neighbours, |_| Some(()));
                for Group { now, then } in self.groups(&neighbours, |_| Some(())) {
                    now.into_iter().for_each(|index| self.matches[index] = Match::Tied);
                    then.into_iter().for_each(|index| self.is_taken[index] = true);
                }
            }
        }
    }

    fn pair_by<K: Eq + Hash>(&mut self, group: &Group, key: impl Fn(Candidate<'a>) -> Option<K>) {
        for alike in self.groups(group, key) {
            self.pair_if_interchangeable(&alike);
        }
    }

    /// Where all on each side are the same, it does not matter which goes with which.
    fn pair_if_interchangeable(&mut self, Group { now, then }: &Group) {
        let are_equal = |all: &[Candidate], indexes: &[usize]| {
            indexes.windows(2).all(|two| all[two[0]].document.is_same_as(all[two[1]].document))
        };
        let are_interchangeable = are_equal(self.now, now) && are_equal(self.then, then);
        for (&now, &then) in now.iter().zip(then).filter(|_| are_interchangeable) {
            (self.matches[now], self.is_taken[then]) = (Match::At(then), true);
        }
    }

    /// Groups the objects that are still unpaired by a key, and keeps the groups where there are some on both sides.
    fn groups<K: Eq + Hash>(&self, group: &Group, key: impl Fn(Candidate<'a>) -> Option<K>) -> Vec<Group> {
        let mut groups = HashMap::<K, Group>::default();
        for &index in group.now.iter().filter(|index| self.matches[**index] == Match::None) {
            key(self.now[index]).into_iter().for_each(|key| groups.entry(key).or_default().now.push(index));
        }
        for &index in group.then.iter().filter(|index| !self.is_taken[**index]) {
            if let Some(group) = key(self.then[index]).and_then(|key| groups.get_mut(&key)) {
                group.then.push(index);
            }
        }
        groups.into_values().filter(|group| !group.then.is_empty()).collect()
    }
}

fn first<'a>(parts: impl Iterator<Item = &'a OsStr>, count: usize) -> Option<Vec<&'a OsStr>> {
    Some(parts.take(count).collect::<Vec<_>>()).filter(|parts| parts.len() == count)
}
