//! Tells when objects were given the versions that they have now.
//!
//! It goes back from the working tree along first parents, and compares each object with what it was before a
//! commit. So a new comment or a moved file changes no age, and a merged change dates from its merge.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;

use super::arguments::{Arguments, given};
use super::history::versions_in;
use super::inputs::Inputs;
use crate::git::{Checkout, FileChange, Repository, Tree};
use crate::manifest::{Collection, Manifest};
use crate::system::paths::GivenPath;
use crate::walk::{is_kustomization, is_walked};

/// The youngest is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    /// The version was set before the time that was asked about.
    Old,
    CommittedAt(SystemTime),
    /// The clone is shallow, and its oldest commit is from this time.
    AtLeastSince(SystemTime),
    Uncommitted,
}

pub struct Ages<'a> {
    pub inputs: &'a Inputs,
    pub arguments: &'a Arguments,
    pub repository: &'a Repository,
    pub version_of: fn(&Manifest) -> Option<&str>,
}

/// An object whose age is still open, as it was in the oldest commit that has been looked at.
struct Open {
    index: usize,
    manifest: Manifest,
}

impl Ages<'_> {
    /// Gives one age for each object. Without `since`, no commit is looked at.
    pub fn of(&self, objects: &[&Manifest], since: Option<SystemTime>) -> Result<Vec<Age>> {
        let Some(head) = self.repository.commit("HEAD")? else {
            return Ok(vec![Age::Uncommitted; objects.len()]);
        };
        let mut ages = vec![Age::Old; objects.len()];
        let mut open: Vec<_> =
            objects.iter().enumerate().map(|(index, it)| Open { index, manifest: (*it).clone() }).collect();
        for index in self.take_changed(&mut open, &head, &self.repository.changed_since(&head)?)? {
            ages[index] = Age::Uncommitted;
        }
        let Some(since) = since else { return Ok(ages) };
        let since = since.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let times = self.repository.commit_times_since(since + 1)?;
        for (commit, time) in self.repository.log(&head, times.len())?.iter().zip(times) {
            let time = UNIX_EPOCH + Duration::from_secs(time);
            let Some(parent) = &commit.parent else {
                let age = if self.repository.is_shallow()? { Age::AtLeastSince } else { Age::CommittedAt };
                open.iter().for_each(|it| ages[it.index] = age(time));
                break;
            };
            for index in
                self.take_changed(&mut open, parent, &self.that_may_set_a_version(&commit.changes)?)?
            {
                ages[index] = Age::CommittedAt(time);
            }
            if open.is_empty() {
                break;
            }
        }
        Ok(ages)
    }

    /// Rendering a commit is slow, so a file that keeps all its versions and digests is passed over.
    fn that_may_set_a_version(&self, changes: &[FileChange]) -> Result<Vec<PathBuf>> {
        let (mut files, mut compared, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for FileChange { location, before, after } in changes {
            match (before, after) {
                (Some(before), Some(after)) if is_walked(location) && !is_kustomization(location) => {
                    ids.extend([before.as_str(), after]);
                    compared.push(location);
                }
                _ => files.push(location.clone()),
            }
        }
        let blobs = if ids.is_empty() { Vec::new() } else { self.repository.blobs(&ids)? };
        let differ =
            |both: &[Vec<u8>]| both[0].contains(&0) || !versions_in(&both[0]).eq(versions_in(&both[1]));
        files.extend(
            compared.into_iter().zip(blobs.chunks(2)).filter(|it| differ(it.1)).map(|it| it.0.clone()),
        );
        Ok(files)
    }

    /// Takes out the objects that had another version at `commit`, or were not there. Since that commit, only
    /// `files` have changed.
    fn take_changed(&self, open: &mut Vec<Open>, commit: &str, files: &[PathBuf]) -> Result<Vec<usize>> {
        let homes = homes_made_from(open, files);
        if homes.is_empty() {
            return Ok(Vec::new());
        }
        let tree = Tree::Earlier(Arc::new(Checkout::new(self.repository, commit, is_walked)?));
        let (mut concerned, others): (Vec<_>, Vec<_>) =
            open.drain(..).partition(|it| homes.contains(&it.manifest.source.location));
        *open = others;
        let mut changed = Vec::new();
        let (all, at_home) =
            (given(&self.arguments.paths), Vec::from_iter(homes.iter().map(|it| GivenPath::at(it))));
        let roots: HashSet<_> = homes.iter().flat_map(|home| home.ancestors()).collect();
        // A root of Flux or Argo CD is no file to read. An object that is not found may have moved.
        let first = if concerned.iter().any(|it| it.manifest.owner().is_some()) { &all } else { &at_home };
        for (paths, is_any_root_wanted) in [(first, false), (&all, true)] {
            if concerned.is_empty() {
                break;
            }
            let earlier = self
                .inputs
                .reader
                .read_some(&tree, paths, |root| is_any_root_wanted || roots.contains(root.location()))?;
            let by_name = by_name(&earlier);
            concerned.retain(|Open { index, manifest }| {
                let Some(then) = nearest(&by_name, manifest) else { return true };
                match (self.version_of)(then) == (self.version_of)(manifest) {
                    true => open.push(Open { index: *index, manifest: then.clone() }),
                    false => changed.push(*index),
                }
                false
            });
        }
        changed.extend(concerned.iter().map(|it| it.index));
        Ok(changed)
    }
}

/// The files and roots of these objects that any of `files` has a part in.
fn homes_made_from(open: &[Open], files: &[PathBuf]) -> BTreeSet<Arc<Path>> {
    let (files, mut seen) = (HashSet::<&Path>::from_iter(files.iter().map(PathBuf::as_path)), HashSet::new());
    let sources =
        open.iter().map(|it| &it.manifest.source).filter(|it| !files.is_empty() && seen.insert(&it.location));
    // A submodule is listed as one file.
    let has_changed = |input: &Path| input.ancestors().any(|above| files.contains(above));
    let concerned = sources.filter(|source| match source.rendering() {
        Some(rendering) => rendering.inputs().is_none_or(|inputs| inputs.iter().any(|it| has_changed(it))),
        None => {
            has_changed(&source.location) || source.location.canonicalize().is_ok_and(|it| has_changed(&it))
        }
    });
    concerned.map(|source| source.location.clone()).collect()
}

/// The objects of one kind, namespace and name, by their locations.
type ByName<'m> = HashMap<(&'m str, Option<&'m str>, &'m str), HashMap<&'m Path, &'m Manifest>>;

fn name_of(manifest: &Manifest) -> (&str, Option<&str>, &str) {
    (manifest.kind.name, manifest.namespace.as_deref(), &manifest.name)
}

fn by_name(collection: &Collection) -> ByName<'_> {
    let mut by_name = ByName::new();
    for manifest in &collection.manifests {
        by_name.entry(name_of(manifest)).or_default().insert(&manifest.location, manifest);
    }
    by_name
}

/// The namesake at the same location, or else the only one.
fn nearest<'m>(by_name: &ByName<'m>, wanted: &'m Manifest) -> Option<&'m Manifest> {
    let namesakes = by_name.get(&name_of(wanted))?;
    namesakes.get(&*wanted.location).or(namesakes.values().next().filter(|_| namesakes.len() == 1)).copied()
}
