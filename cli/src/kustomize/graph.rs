//! The kustomizations that a walk met, with all that they include.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::kustomization::Kustomization;
use crate::git::checkout::Scope;
use crate::read::tree::Tree;

/// By the real location of each one's folder.
#[derive(Default)]
pub struct Graph(HashMap<PathBuf, Kustomization>);

impl Graph {
    pub fn read(tree: Tree, folders: &[PathBuf]) -> Result<Self> {
        let (mut graph, mut seen, mut next) = (Self::default(), HashSet::new(), folders.to_vec());
        tree.provide(folders, Scope::Everything)?;
        while !next.is_empty() {
            next.retain(|folder| seen.insert(folder.clone()));
            let read = |folder: PathBuf| Ok(Kustomization::read(tree, &folder)?.map(|found| (folder, found)));
            let found: Vec<_> = next.into_par_iter().map(read).collect::<Result<_>>()?;
            next = found.iter().flatten().flat_map(|(_, found)| found.folders.clone()).collect();
            graph.0.extend(found.into_iter().flatten());
        }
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
                next.extend(found.folders.iter().map(PathBuf::as_path));
            }
        }
        reached
    }

    /// Those of `folders` that no other includes, and that are no Components.
    pub fn roots<'a>(&'a self, folders: &'a [PathBuf]) -> Vec<&'a Path> {
        let included: HashSet<_> = self.0.values().flat_map(|found| &found.folders).collect();
        let (inner, outer): (Vec<_>, Vec<_>) = folders.iter().partition(|folder| included.contains(folder));
        let (mut roots, mut reached) = (Vec::new(), HashSet::new());
        // One that only a circle or an idle Component includes is a root too, or nothing would check it.
        for folder in outer.into_iter().chain(inner) {
            if self.get(folder).is_some_and(|found| !found.is_component && !reached.contains(&found.file)) {
                reached.extend(self.reach(folder).into_iter().map(|found| &found.file));
                roots.push(folder.as_path());
            }
        }
        roots
    }
}
