//! Tells what becomes of an object that Flux or Argo CD applied in the base, and no longer applies in that way.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::change::{Action, Handover};
use super::pruning::{goes_with, is_suspended, prunes, refuses_to_empty, way_to_keep};
use crate::manifest::{Document, Owner, Problem, Unread};
use crate::sources::{Inputs, Side};
use crate::yaml::Node;

/// The owners after the change.
pub struct Owners<'a> {
    inputs: &'a Inputs,
    by_location: HashMap<&'a Path, &'a Owner>,
    /// Those whose location is new, by their title.
    moved: HashMap<String, Vec<&'a Owner>>,
    /// The unread input that the base did not have, the most serious first.
    new_unread: &'a [&'a Unread],
}

/// How an object of the base relates to its namesake after the change.
pub enum Passage {
    Same,
    Race(Handover),
    /// They go to different clusters.
    Apart,
    /// The namesake is only a file that its owner has let go, or that no longer shows what the owner applies.
    LeftOver,
}

impl<'a> Owners<'a> {
    pub fn new(inputs: &'a Inputs, new_unread: &'a [&'a Unread]) -> Self {
        let in_base: HashSet<_> = inputs.revisions.owners(Side::Base).map(|owner| &*owner.location).collect();
        let (mut by_location, mut moved) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for owner in inputs.revisions.owners(Side::Now) {
            by_location.insert(&*owner.location, owner);
            if !in_base.contains(&*owner.location) {
                moved.entry(owner.title()).or_default().push(owner);
            }
        }
        Self { inputs, by_location, moved, new_unread }
    }

    /// For an object that is gone. None if nothing owned it.
    pub fn fate_of(&self, gone: &Document) -> Option<Action> {
        let owner = gone.owner()?;
        Some(match self.hiding(owner, |unread| unread.may_hold(gone)) {
            Some(problem) => Action::OutOfSight(problem.clone()),
            None if self.deletes(owner, &gone.tree) => Action::Delete,
            None => Action::Abandon,
        })
    }

    /// For an abandoned object that its owner will delete once something else changes, which no check will see.
    pub fn why_only_postponed(&self, gone: &Document) -> Option<String> {
        let now = self.successor(gone.owner()?).filter(|now| prunes(now, &gone.tree))?;
        let when = if is_suspended(now) { "is resumed" } else { "has other objects, or is synced by hand" };
        (is_suspended(now) || self.is_held_back(now))
            .then(|| format!("it will be deleted when {} {when}", now.title()))
    }

    pub fn passage(&self, then: &Document, now: &Document) -> Passage {
        let Some(old) = then.owner() else { return Passage::Same };
        let new = now.owner().map(|owner| &**owner);
        if new.is_some_and(|new| new.location == old.location) {
            return Passage::Same;
        }
        if self
            .hiding(old, |unread| unread.is_whole_root && old.location.starts_with(unread.location()))
            .is_some()
        {
            return Passage::LeftOver;
        }
        if new.is_some_and(|new| !go_to_one_cluster(old, new)) {
            return Passage::Apart;
        }
        match self.contest(old, new, &then.tree) {
            None => Passage::Same,
            Some((_, None, _)) => Passage::LeftOver,
            Some((from, Some(to), moved_owner)) => {
                let object = moved_owner.map_or("it".to_owned(), Owner::title);
                Passage::Race(Handover {
                    from: from.title(),
                    to: to.title(),
                    first_step: way_to_keep(from, &object),
                })
            }
        }
    }

    /// The owner that may delete an object as it passes from `old` to `new`, and the one that takes over from
    /// that. If it is an owner of the object that passes between them, that comes third.
    fn contest<'o>(&self, old: &'o Owner, new: Option<&'o Owner>, object: &Node) -> Option<Contest<'o>> {
        let is_successor = |new: &&Owner| self.successor(old).is_some_and(|it| it.location == new.location);
        match new.filter(is_successor) {
            Some(new) => {
                let (from, to, moved) =
                    self.contest(old.parent.as_deref()?, new.parent.as_deref(), &old.tree)?;
                goes_with(old, object).then_some((from, to, moved.or(Some(old))))
            }
            None => self.deletes(old, object).then_some((old, new, None)),
        }
    }

    /// Whether an object is deleted once this owner of the base no longer applies it.
    fn deletes(&self, owner: &Owner, object: &Node) -> bool {
        match self.successor(owner) {
            Some(now) if !go_to_one_cluster(owner, now) => false,
            // The owner may act on the new commit before its own new settings reach it.
            Some(now) => {
                (prunes(owner, object) || prunes(now, object))
                    && !is_suspended(now)
                    && !self.is_held_back(now)
            }
            None => {
                owner.parent.as_ref().is_none_or(|it| self.deletes(it, &owner.tree))
                    && goes_with(owner, object)
            }
        }
    }

    fn is_held_back(&self, now: &Owner) -> bool {
        refuses_to_empty(now) && self.inputs.revisions.is_empty_now(&now.location)
    }

    /// The same owner after the change, wherever it is written then.
    fn successor(&self, owner: &Owner) -> Option<&'a Owner> {
        let nearness =
            |it: &&Owner| it.location.iter().zip(owner.location.iter()).take_while(|(a, b)| a == b).count();
        let moved = || self.moved.get(&owner.title())?.iter().copied().max_by_key(nearness);
        self.by_location.get(&*owner.location).copied().or_else(moved)
    }

    /// The problem that keeps us from seeing what an owner of the base applies now.
    fn hiding(&self, owner: &Owner, hides: impl Fn(&Unread) -> bool) -> Option<&'a Problem> {
        let successors: Vec<_> =
            owner.lineage().filter_map(|it| self.successor(it)).map(|it| &*it.location).collect();
        let is_a_successor =
            |unread: &Unread| unread.is_whole_root && successors.contains(&unread.location());
        // Where a file is left over, what is wrong with it no longer concerns the owner.
        let concerns_it =
            |unread: &Unread| unread.is_whole_root || owner.location.starts_with(unread.location());
        let found = self.new_unread.iter().find(|it| is_a_successor(it) || concerns_it(it) && hides(it))?;
        Some(&found.problem)
    }
}

type Contest<'o> = (&'o Owner, Option<&'o Owner>, Option<&'o Owner>);

/// A cluster's name and a cluster's URL may well mean the same one.
fn go_to_one_cluster(one: &Owner, other: &Owner) -> bool {
    let sort = |destination: &str| destination.split(' ').next().map(str::to_owned);
    match (&one.destination, &other.destination) {
        (Some(one), Some(other)) => one == other || sort(one) != sort(other),
        (one, other) => one == other,
    }
}
