//! The kustomizations that a walk met, with all that they include.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::kustomization::Kustomization;
use super::references;
use crate::git::{Scope, Tree};

/// Each kustomization, by the real location of its folder.
#[derive(Default)]
pub struct Graph(HashMap<PathBuf, Kustomization>);

impl Graph {
    pub fn read(tree: &Tree, folders: &[PathBuf]) -> Result<Self> {
        Self::default().extended(tree, folders)
    }

    /// A kustomization that has been read already, with all that it includes.
    pub fn around(tree: &Tree, top: Kustomization) -> Result<Self> {
        let folders: Vec<_> = top.folders.iter().map(|folder| folder.real.clone()).collect();
        Self::of_one(top).extended(tree, &folders)
    }

    pub fn of_one(top: Kustomization) -> Self {
        Self(HashMap::from([(top.folder.clone(), top)]))
    }

    fn extended(self, tree: &Tree, folders: &[PathBuf]) -> Result<Self> {
        let mut seen: HashSet<_> = self.0.keys().cloned().collect();
        let (mut graph, mut next) = (self, folders.to_vec());
        // One call to Git for all is much faster than one for each kustomization.
        tree.provide(folders, Scope::Everything)?;
        while !next.is_empty() {
            next.retain(|folder| seen.insert(folder.clone()));
            let found = next.par_iter().map(|folder| Kustomization::read(tree, folder));
            let found: Vec<_> = found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            next = found.iter().flat_map(|found| &found.folders).map(|folder| folder.real.clone()).collect();
            graph.0.extend(found.into_iter().map(|found| (found.folder.clone(), found)));
        }
        graph.follow_plugin_folders(tree)?;
        Ok(graph)
    }

    pub fn get(&self, folder: &Path) -> Option<&Kustomization> {
        self.0.get(folder)
    }

    /// A kustomization and all that it includes, each once.
    pub fn reach<'a>(&'a self, folder: &'a Path) -> Vec<&'a Kustomization> {
        let (mut reached, mut seen, mut next) = (Vec::new(), HashSet::new(), vec![folder]);
        while let Some(folder) = next.pop() {
            if let Some(found) = self.get(folder).filter(|_| seen.insert(folder)) {
                reached.push(found);
                next.extend(found.folders.iter().map(|included| included.real.as_path()));
            }
        }
        reached
    }

    /// Those of `folders` that no other includes, and that are no Components.
    pub fn roots<'a>(&'a self, folders: &'a [PathBuf]) -> Vec<&'a Path> {
        let included: HashSet<_> =
            self.0.values().flat_map(|found| &found.folders).map(|it| &it.real).collect();
        let (inner, outer): (Vec<_>, Vec<_>) = folders.iter().partition(|folder| included.contains(folder));
        let (mut roots, mut reached) = (Vec::new(), HashSet::new());
        // One that only a circle or an unused Component includes is a root too, or nothing would check it.
        for folder in outer.into_iter().chain(inner) {
            if self.get(folder).is_some_and(|found| !found.is_component()) && !reached.contains(folder) {
                reached.extend(self.reach(folder).into_iter().map(|found| &found.folder));
                roots.push(folder.as_path());
            }
        }
        roots
    }

    /// The settings of a plugin may be in another folder, but name their files from the one that uses them.
    fn follow_plugin_folders(&mut self, tree: &Tree) -> Result<()> {
        let references_of = |user: &Kustomization| -> Vec<_> {
            let folders = user.folders.iter().filter(|folder| folder.is_plugin);
            let settings = folders.flat_map(|folder| self.reach(&folder.real)).flat_map(|it| &it.files);
            settings.flat_map(|file| references::in_plugin_settings(&file.source.text)).collect()
        };
        let mut references: HashMap<_, _> =
            self.0.iter().map(|(folder, user)| (folder.clone(), references_of(user))).collect();
        self.0
            .iter_mut()
            .try_for_each(|(folder, user)| user.follow(tree, references.remove(folder).unwrap_or_default()))
    }
}
