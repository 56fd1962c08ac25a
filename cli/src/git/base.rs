//! The objects as they were at `--base`.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::checkout::Checkout;
use super::repository::Repository;
use crate::paths::{Given, name_at};
use crate::read::collection::Collection;
use crate::read::manifest::Manifest;
use crate::read::reader::Reader;
use crate::read::source::{Problem, Source};
use crate::read::tree::Tree;
use crate::read::walk::may_give_objects;

pub struct Base {
    pub repository: Repository,
    pub commit: String,
    pub checkout: Checkout,
    paths: Vec<Given>,
}

/// The objects that have left or entered the given paths.
#[derive(Default)]
pub struct Moves {
    /// They are gone from a file outside the paths, so they may have moved in.
    pub gone: Vec<Manifest>,
    /// They are new in a file outside the paths, so they may have moved out.
    pub arrived: Vec<Manifest>,
}

impl Base {
    /// None if there is nothing to compare with, as before the first commit.
    pub fn open(revision: &str, paths: &[Given], notes: &mut Vec<String>) -> Result<Option<Self>> {
        ensure!(
            !paths.iter().all(Given::is_stdin),
            "standard input has no history; use --render, or render the earlier revision too and pass it with --previous"
        );
        // A path that does not exist is reported with the other files.
        let paths: Vec<_> =
            paths.iter().filter(|given| !given.is_stdin() && given.location.exists()).collect();
        if paths.is_empty() {
            return Ok(None);
        }
        let repository = Repository::of(&paths)?;
        // This is the first question, so a repository that Git refuses is reported in Git's own words.
        let is_shallow = repository.is_shallow()?;
        let has_commits = repository.commit("HEAD").is_some();
        let commit = match repository.commit(revision) {
            Some(commit) => commit,
            None if !has_commits && ["HEAD", "@"].contains(&revision) => return Ok(None),
            None if is_shallow => {
                bail!("cannot find the Git ref {revision}; this clone is shallow, so fetch it first")
            }
            None => bail!("cannot find the Git ref {revision}"),
        };
        let commit = repository.merge_base(&commit).unwrap_or_else(|| {
            let why = if is_shallow { " in this shallow clone" } else { "" };
            notes.push(format!("{revision} and HEAD have no merge base{why}, so the change is judged against {revision} itself"));
            commit
        });
        let checkout = Checkout::new(&repository, &commit)?;
        Ok(Some(Self { repository, commit, checkout, paths: paths.into_iter().cloned().collect() }))
    }

    pub fn read(&self, reader: &Reader) -> Result<Collection> {
        Ok(without_status(reader.read(Tree::Earlier(&self.checkout), &self.paths)?))
    }

    /// The places that hold objects whose earlier versions Git cannot give.
    pub fn gaps(&self, current: &[Manifest], earlier: &[Manifest]) -> Vec<Problem> {
        let mut seen: HashSet<_> =
            earlier.iter().map(|manifest| manifest.source.location.as_os_str()).collect();
        let missing = self.checkout.missing_submodules();
        let gap = |source: &Source| {
            let real = source.location.canonicalize().ok()?;
            let why = match missing.iter().find(|submodule| real.starts_with(submodule)) {
                Some(submodule) => format!(
                    "the submodule {} lacks its commit of --base; fetch its history",
                    name_at(submodule)
                ),
                None if real.starts_with(&self.repository.top) => return None,
                None => "a link leads out of the repository, so it has no history".into(),
            };
            Some(Problem::new(
                &source.name,
                format!("its objects were judged as new, not as a change: {why}"),
            ))
        };
        let new_sources = current
            .iter()
            .map(|manifest| &*manifest.source)
            .filter(|it| seen.insert(it.location.as_os_str()));
        new_sources.filter_map(gap).collect()
    }

    /// Reads only the files that have changed.
    pub fn moves(&self, reader: &Reader) -> Result<Moves> {
        let within: HashSet<_> = self.paths.iter().map(|given| given.location.as_path()).collect();
        let mut changed = self.repository.changed_since(&self.commit)?;
        changed
            .retain(|file| may_give_objects(file) && !file.ancestors().any(|above| within.contains(above)));
        if changed.is_empty() || reader.render.is_some() {
            return Ok(Moves::default());
        }
        let changed: Vec<_> = changed.iter().map(|file| Given::at(file)).collect();
        let now = reader.read(Tree::Working, &changed)?.manifests;
        let then = without_status(reader.read(Tree::Earlier(&self.checkout), &changed)?).manifests;
        let place = |it: &Manifest| (it.kind, it.namespace.clone(), it.name.clone(), it.location.clone());
        let (before, after): (HashSet<_>, HashSet<_>) =
            (then.iter().map(place).collect(), now.iter().map(place).collect());
        let is_outside = |it: &Manifest| !it.location.ancestors().any(|above| within.contains(above));
        Ok(Moves {
            gone: then.into_iter().filter(|it| is_outside(it) && !after.contains(&place(it))).collect(),
            arrived: now.into_iter().filter(|it| is_outside(it) && !before.contains(&place(it))).collect(),
        })
    }
}

/// A status in Git is a stub or is stale, and applying a manifest never stores one.
pub fn without_status(mut collection: Collection) -> Collection {
    let objects = collection.manifests.iter_mut().filter_map(|manifest| Arc::get_mut(&mut manifest.object));
    objects.for_each(|object| object.clear_status());
    collection
}
