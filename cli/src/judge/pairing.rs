//! Gives each earlier version to at most one object of its kind, namespace and name.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::hash::Hash;

use cluster_lifecycle_engine::model::Kind;

use crate::read::manifest::Manifest;

pub type Id<'a> = (&'static Kind, &'a str, &'a str);

/// A manifest, with the namespace that it goes to.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub manifest: &'a Manifest,
    pub namespace: &'a str,
}

impl<'a> Placed<'a> {
    pub fn new(manifest: &'a Manifest, default_namespace: &'a str) -> Self {
        let namespace = manifest.namespace.as_deref().unwrap_or(default_namespace);
        Self { manifest, namespace: if manifest.kind.is_namespaced { namespace } else { "" } }
    }

    pub fn id(self) -> Id<'a> {
        (self.manifest.kind, self.namespace, &self.manifest.name)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Twin {
    #[default]
    None,
    At(usize),
    /// Nothing tells which earlier version is its own, or whether it has one.
    Tied,
}

impl Twin {
    pub fn index(self) -> Option<usize> {
        if let Twin::At(index) = self { Some(index) } else { None }
    }
}

/// For each of `now`, its earlier version among `then`.
pub fn twins(now: &[Placed], then: &[Placed]) -> Vec<Twin> {
    let mut pairing =
        Pairing { now, then, twins: vec![Twin::None; now.len()], is_taken: vec![false; then.len()] };
    if !then.is_empty() {
        let named =
            |all: &[Placed]| (0..all.len()).filter(|index| !all[*index].manifest.name.is_empty()).collect();
        for namesakes in
            pairing.groups(&Group { now: named(now), then: named(then) }, |placed| Some(placed.id()))
        {
            pairing.pair_nearest(&namesakes);
        }
    }
    pairing.twins
}

struct Pairing<'a> {
    now: &'a [Placed<'a>],
    then: &'a [Placed<'a>],
    twins: Vec<Twin>,
    is_taken: Vec<bool>,
}

#[derive(Default)]
struct Group {
    now: Vec<usize>,
    then: Vec<usize>,
}

impl<'a> Pairing<'a> {
    fn pair_nearest(&mut self, namesakes: &Group) {
        if namesakes.now.len() + namesakes.then.len() == 2 {
            return self.pair_if_plain(namesakes);
        }
        let parts = |placed: Placed<'a>| placed.manifest.location.iter();
        let deepest = namesakes.now.iter().map(|index| parts(self.now[*index]).count()).max().unwrap_or(0);
        for depth in (0..=deepest).rev() {
            for neighbours in self.groups(namesakes, |placed| first(parts(placed), depth)) {
                // A renamed folder keeps the names within it, and a file that only moved keeps its content.
                for length in (1..=deepest - depth).rev() {
                    self.pair_by(&neighbours, |placed| first(parts(placed).rev(), length));
                }
                self.pair_by(&neighbours, |placed| Some(placed.manifest.content()));
                self.pair_by(&neighbours, |_| Some(()));
                for Group { now, then } in self.groups(&neighbours, |_| Some(())) {
                    now.into_iter().for_each(|index| self.twins[index] = Twin::Tied);
                    then.into_iter().for_each(|index| self.is_taken[index] = true);
                }
            }
        }
    }

    fn pair_by<K: Eq + Hash>(&mut self, group: &Group, key: impl Fn(Placed<'a>) -> Option<K>) {
        for alike in self.groups(group, key) {
            self.pair_if_plain(&alike);
        }
    }

    /// Where all on each side are the same, it does not matter which goes with which.
    fn pair_if_plain(&mut self, Group { now, then }: &Group) {
        let are_equal = |all: &[Placed], indexes: &[usize]| {
            indexes.windows(2).all(|two| all[two[0]].manifest.is_same_as(all[two[1]].manifest))
        };
        let is_plain = are_equal(self.now, now) && are_equal(self.then, then);
        for (&now, &then) in now.iter().zip(then).filter(|_| is_plain) {
            (self.twins[now], self.is_taken[then]) = (Twin::At(then), true);
        }
    }

    /// Those that are still free, by key, where there are some on both sides.
    fn groups<K: Eq + Hash>(&self, group: &Group, key: impl Fn(Placed<'a>) -> Option<K>) -> Vec<Group> {
        let mut groups = HashMap::<K, Group>::new();
        for &index in group.now.iter().filter(|index| self.twins[**index] == Twin::None) {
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
