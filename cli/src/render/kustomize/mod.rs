//! Finds the Kustomize roots in a walk, and builds folders for Flux and Argo CD.

mod build;
mod edits;
mod generated;
mod graph;
mod kustomization;
mod outline;
mod overlay;
mod program;
mod references;
mod root;
mod trace;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

pub use self::build::Reach;
pub use self::edits::Edits;
use self::graph::Graph;
use self::kustomization::Kustomization;
pub use self::overlay::{Folder, Overlay};
use self::program::Program;
use self::references::Role;
pub use self::root::KustomizeRoot;
use self::root::{Shared, Summary};
use crate::git::{Scope, Tree};
use crate::manifest::{Seriousness, Unread};
use crate::system::paths::repository_around;
use crate::walk::{File, Found, KUSTOMIZATION_NAMES};

#[derive(Clone)]
pub struct Kustomize(Arc<Program>);

pub struct Roots {
    pub roots: Vec<Arc<KustomizeRoot>>,
    /// The Components that mention our kinds, and that no root uses.
    pub unused_components: Vec<Unread>,
}

impl Kustomize {
    pub fn new(allows_remote: bool) -> Self {
        Self(Arc::new(Program::new(allows_remote)))
    }

    pub fn overlay(&self, folder: Arc<Folder>, edits: Edits, reach: Reach) -> Overlay {
        Overlay::new(self.0.clone(), folder, edits, reach)
    }

    /// Takes from `found` the files that kustomizations include, and leaves those to be judged as they stand.
    pub fn take_roots(&self, tree: &Tree, given: &[PathBuf], found: &mut Found) -> Result<Roots> {
        let met = kustomizations_met(tree, given, found)?;
        let folders: Vec<_> = met.iter().map(|(folder, _)| folder.clone()).collect();
        let (graph, met) = (Graph::read(tree, &folders)?, HashMap::<_, _>::from_iter(met));
        let root_folders: Vec<_> = graph.roots(&folders).into_iter().map(Path::to_owned).collect();
        let reached: HashMap<_, _> =
            root_folders.iter().flat_map(|root| graph.reach(root)).map(|it| (&it.folder, it)).collect();

        // A file that only has the name of a kustomization is read like any other.
        found.files.extend(folders.iter().filter(|it| graph.get(it).is_none()).map(|it| met[it].clone()));
        let unused: Vec<_> =
            folders.iter().filter(|it| !reached.contains_key(it)).filter_map(|it| graph.get(it)).collect();
        take_included(found, reached.values().copied(), &unused);
        let cause =
            "no kustomization among the paths includes this Component, so its patches were not applied";
        let unused_components = (unused.iter().filter(|component| component.mentions_ours))
            .map(|it| met[&it.folder].unread(Seriousness::NotChecked, cause).with_content(it.digest()))
            .collect();

        let summaries = reached.values().map(|it| (it.folder.clone(), Summary::of(it))).collect();
        let shared = Arc::new(Shared { graph, program: self.0.clone(), summaries });
        let roots = root_folders
            .iter()
            .map(|folder| Arc::new(KustomizeRoot::new(shared.clone(), folder, met[folder].clone())));
        Ok(Roots { roots: roots.collect(), unused_components })
    }
}

/// What a root includes is judged only as it is rendered, and a patch is never an object.
fn take_included<'a>(
    found: &mut Found,
    used: impl Iterator<Item = &'a Kustomization>,
    unused: &[&'a Kustomization],
) {
    let unused_patches = unused.iter().flat_map(|it| &it.files).filter(|file| file.role != Role::Resource);
    let included: Vec<_> = used.flat_map(Kustomization::all_files).chain(unused_patches).collect();
    let locations = |role: Option<Role>| -> HashSet<&Path> {
        included
            .iter()
            .filter(|file| role.is_none_or(|role| role == file.role))
            .map(|it| &*it.source.location)
            .collect()
    };
    let (all, resources) = (locations(None), locations(Some(Role::Resource)));
    for file in found.files.extract_if(.., |file| all.contains(&*file.real)) {
        if !resources.contains(&*file.real) {
            found.unread.push(
                file.unread(Seriousness::Silent, "a kustomization reads this file, but not as a resource"),
            );
        }
    }
    found.templates.retain(|file| !all.contains(&*file.real));
}

/// The kustomizations in the walk, and those above it whose patches it met, each with its real folder.
fn kustomizations_met(tree: &Tree, given: &[PathBuf], found: &mut Found) -> Result<Vec<(PathBuf, File)>> {
    let with_folder = |file: File| Some((tree.resolve(file.location.parent()?).found()?, file));
    let mut met: Vec<_> =
        std::mem::take(&mut found.kustomizations).into_iter().filter_map(with_folder).collect();
    let mut seen = HashSet::new();
    met.retain(|(folder, _)| seen.insert(folder.clone()));

    let mut above = Vec::new();
    for location in given.iter().filter_map(|location| tree.resolve(location).found()) {
        let top = repository_around(&location).unwrap_or(Path::new(""));
        let folders = location.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        above.extend(folders.filter(|folder| seen.insert(folder.to_path_buf())).map(Path::to_owned));
    }
    let files: Vec<_> =
        above.iter().flat_map(|folder| KUSTOMIZATION_NAMES.map(|name| folder.join(name))).collect();
    tree.provide(&files, Scope::Walked)?;
    let walked: HashSet<_> = found.files.iter().map(|file| file.real.as_path()).collect();
    for folder in above {
        if kustomization::patches_in(tree, &folder)?.iter().any(|patch| walked.contains(patch.as_path())) {
            met.extend(kustomization::file_in(tree, &folder).map(|(file, _)| (folder, File::at(&file))));
        }
    }
    Ok(met)
}
