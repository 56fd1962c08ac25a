//! Finds the Kustomize roots in a walk, and renders those that can reach one of our kinds.

mod graph;
mod kustomization;
mod origin;
mod program;

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail};
use rayon::prelude::*;

use self::graph::Graph;
use self::kustomization::{DIGESTS, FILE_NAMES, Kustomization, first_remote, references_of_plugins};
use self::program::Program;
use crate::git::checkout::Scope;
use crate::paths::{WORKING_DIRECTORY, name_at, name_of, repository_around};
use crate::read::collection::Collection;
use crate::read::source::{Origin, Problem, Source};
use crate::read::tree::Tree;
use crate::read::walk::{File, Found};

pub fn is_kustomization(file: &Path) -> bool {
    file.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
}

pub struct Root {
    /// The name of its folder.
    pub name: String,
    folder: PathBuf,
    graph: Arc<Graph>,
}

impl Root {
    /// Every file that rendering it reads.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.graph.reach(&self.folder).into_iter().flat_map(Kustomization::files)
    }
}

#[derive(Default)]
pub struct Rendered {
    pub roots: Collection,
    pub idle_components: Vec<Problem>,
}

pub struct Kustomize {
    allows_remote: bool,
    program: OnceLock<Program>,
    /// By the digest of a root's files, so that one which did not change is rendered once for both revisions.
    outputs: Mutex<HashMap<u64, Vec<u8>>>,
    /// The roots that failed in the working tree. Their files are compared with their earlier files.
    unrendered: Mutex<HashSet<PathBuf>>,
}

impl Kustomize {
    pub fn new(allows_remote: bool) -> Self {
        let (program, outputs, unrendered) = Default::default();
        Self { allows_remote, program, outputs, unrendered }
    }

    /// Leaves in `found` the files that are to be judged as they stand.
    pub fn render_roots(&self, tree: Tree, given: &[PathBuf], found: &mut Found) -> Result<Rendered> {
        let met = kustomizations_met(tree, given, found)?;
        let folders: Vec<_> = met.iter().map(|(folder, _)| folder.clone()).collect();
        let graph = Arc::new(Graph::read(tree, &folders)?);
        let (met, others): (HashMap<_, _>, HashMap<_, _>) =
            met.into_iter().partition(|(it, _)| graph.get(it).is_some());

        let roots = graph.roots(&folders);
        let read = |folder: &&Path| self.read_root(tree, &graph, folder, &met[*folder]);
        let (collections, unrendered): (Vec<_>, Vec<_>) = roots.par_iter().map(read).unzip();
        let mut rendered = Rendered { roots: collections.into_iter().collect(), ..Rendered::default() };

        let reached: HashMap<_, _> =
            roots.iter().flat_map(|root| graph.reach(root)).map(|it| (&it.file, it)).collect();
        let mut included: HashSet<_> = reached.values().flat_map(|it| it.files()).collect();
        let mut as_they_stand: HashSet<_> = unrendered.iter().flatten().collect();
        for folder in &folders {
            let Some(idle) = graph.get(folder).filter(|it| !reached.contains_key(&it.file)) else { continue };
            included.extend(&idle.other_files);
            let cause =
                "no kustomization among the paths includes this Component, so its patches were not applied";
            rendered
                .idle_components
                .extend(idle.mentions_ours.then(|| Problem::new(&met[folder].name, cause)));
        }
        found.files.retain(|file| as_they_stand.remove(&file.real) || !included.contains(&file.real));
        found.templates.retain(|file| !included.contains(&file.real));
        let beyond_the_walk = unrendered.iter().flatten().filter(|file| as_they_stand.remove(file));
        found.files.extend(beyond_the_walk.map(|real| file_at(real)));
        found.files.extend(
            folders.iter().filter_map(|it| others.get(it)).filter(|it| !included.contains(&it.real)).cloned(),
        );
        Ok(rendered)
    }

    /// With the resource files to judge in its place, if it is not rendered.
    fn read_root(
        &self,
        tree: Tree,
        graph: &Arc<Graph>,
        folder: &Path,
        file: &File,
    ) -> (Collection, Vec<PathBuf>) {
        let parts = graph.reach(folder);
        if !parts.iter().any(|part| part.mentions_ours || part.remote.is_some() && self.allows_remote) {
            return Default::default();
        }
        let resources = || parts.iter().flat_map(|part| part.resources.clone()).collect();
        let unrendered = || self.unrendered.lock().expect("no holder panics");
        if matches!(tree, Tree::Earlier(_)) && unrendered().contains(folder) {
            return (Collection::default(), resources());
        }
        match self.render(tree, folder, &parts) {
            Ok(output) => {
                let name = name_of(&Path::new(&file.name).with_file_name(""));
                let root = Root { name, folder: folder.to_owned(), graph: graph.clone() };
                let source = Source::new(file.name.clone(), &file.location, Origin::Kustomize(root), output);
                (Collection::read(source, false), Vec::new())
            }
            Err(error) => {
                let here = tree.on_disk(&WORKING_DIRECTORY).join("").display().to_string();
                let cause = format!("this root was not rendered: {error:#}")
                    .replace(&here, "")
                    .replace("Error: ", "");
                let collection = Collection::unchecked(Problem::new(&file.name, cause));
                // What it renders now must not be compared with what was only a base.
                if matches!(tree, Tree::Earlier(_)) {
                    return (collection, Vec::new());
                }
                unrendered().insert(folder.to_owned());
                (collection, resources())
            }
        }
    }

    fn render(&self, tree: Tree, folder: &Path, parts: &[&Kustomization]) -> Result<Vec<u8>> {
        let program = self.program.get_or_init(|| Program::find(self.allows_remote));
        let refuse = |remote: Option<&String>| match remote {
            Some(remote) if !self.allows_remote => {
                bail!("it would fetch {remote}; pass --allow-remote if you trust it")
            }
            _ => Ok(()),
        };
        for part in parts {
            if let Some(fault) = &part.fault {
                bail!("{fault}");
            }
            refuse(part.remote.as_ref())?;
        }
        // Settings that are themselves rendered may name any file or URL. The innermost come first.
        let plugin_folders: Vec<_> = parts.iter().rev().flat_map(|part| &part.plugin_folders).collect();
        for settings in plugin_folders.iter().filter(|_| !self.allows_remote) {
            let settings = program.build(&tree.on_disk(settings))?;
            refuse(first_remote(&references_of_plugins(&String::from_utf8_lossy(&settings))).as_ref())?;
        }

        let digest = DIGESTS.hash_one(parts.iter().map(|part| (&part.file, part.digest)).collect::<Vec<_>>());
        let outputs = || self.outputs.lock().expect("no holder panics");
        if let Some(output) = outputs().get(&digest).filter(|_| plugin_folders.is_empty()) {
            return Ok(output.clone());
        }
        let output = program.build(&tree.on_disk(folder))?;
        outputs().insert(digest, output.clone());
        Ok(output)
    }
}

/// Those in the walk, and those above it whose patches it met, each by its real folder.
fn kustomizations_met(tree: Tree, given: &[PathBuf], found: &mut Found) -> Result<Vec<(PathBuf, File)>> {
    let with_folder = |file: File| Some((tree.real(file.location.parent()?)?, file));
    let mut met: Vec<_> =
        std::mem::take(&mut found.kustomizations).into_iter().filter_map(with_folder).collect();
    let mut seen = HashSet::new();
    met.retain(|(folder, _)| seen.insert(folder.clone()));

    let mut above = Vec::new();
    for location in given.iter().filter_map(|location| tree.real(location)) {
        let top = repository_around(&location).unwrap_or(Path::new(""));
        let folders = location.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        above.extend(folders.filter(|folder| seen.insert(folder.to_path_buf())).map(Path::to_owned));
    }
    let files: Vec<_> = above.iter().flat_map(|folder| FILE_NAMES.map(|name| folder.join(name))).collect();
    tree.provide(&files, Scope::Manifests)?;
    let walked: HashSet<_> = found.files.iter().map(|file| file.real.as_path()).collect();
    for folder in above {
        if let Some(file) = Kustomization::file_in(tree, &folder)
            && kustomization::patches_of(tree, &file).iter().any(|patch| walked.contains(patch.as_path()))
        {
            met.push((folder, file_at(&file)));
        }
    }
    Ok(met)
}

fn file_at(real: &Path) -> File {
    File { name: name_at(real), location: real.to_owned(), real: real.to_owned(), is_named: false }
}
