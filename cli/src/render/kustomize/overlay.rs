//! A folder that Flux or Argo CD builds with Kustomize, after edits of its own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use serde_json::Value;

use super::build::{Reach, build};
use super::edits::Edits;
use super::generated;
use super::graph::Graph;
use super::kustomization::{IncludedFile, Kustomization};
use super::program::Program;
use super::references::{self, Role};
use super::trace::Lineages;
use crate::git::{Scope, Tree};
use crate::manifest::{Excerpt, Position, Source};
use crate::render::clues::Clues;
use crate::render::part::{Part, Printed, Tracer};
use crate::system::files::digest;
use crate::system::paths::name_at;
use crate::system::programs::complaint;
use crate::yaml::Node;

/// A kustomization with all that it includes, which several overlays may share.
pub struct Folder {
    graph: Graph,
    location: PathBuf,
    digest: u64,
    clues: Vec<Arc<Clues>>,
    /// Why the tool would fail to build it, if that is known already.
    pub fault: Option<String>,
}

impl Folder {
    /// `resources` is for a folder with no kustomization of its own. The files that `edits` name are read too.
    pub fn read(tree: &Tree, folder: &Path, resources: Option<&[PathBuf]>, edits: &Edits) -> Result<Self> {
        tree.provide(&[folder.to_owned()], Scope::Everything)?;
        let mut top = match resources {
            Some(resources) => Kustomization::listing(tree, folder, resources)?,
            None => Kustomization::read(tree, folder)?.ok_or_else(|| {
                complaint(format!("{} has no kustomization for Kustomize", name_at(folder)))
            })?,
        };
        top.follow(tree, references::in_kustomization(&Node::from(&Value::Object(edits.keys.clone()))))?;
        Ok(Self::new(Graph::around(tree, top)?, folder))
    }

    /// For objects that are in no file, such as those that Helm has printed.
    pub fn holding(source: Arc<Source>) -> Self {
        let folder = source.location.parent().unwrap_or(&source.location).to_owned();
        let mut top = Kustomization::made_up(&folder, &[source.location.to_path_buf()]);
        top.files.push(IncludedFile { role: Role::Resource, written: source.location.to_path_buf(), source });
        Self::new(Graph::of_one(top), &folder)
    }

    fn new(graph: Graph, location: &Path) -> Self {
        let parts = graph.reach(location);
        let files = parts.iter().flat_map(|part| part.all_files()).map(|file| file.source.clone());
        let mut clues = Clues::in_manifests(files.collect());
        clues.mentions_ours = parts.iter().any(|part| part.mentions_ours);
        let digest = digest(Vec::from_iter(parts.iter().map(|part| part.digest())));
        Self { graph, location: location.to_owned(), digest, clues: vec![Arc::new(clues)], fault: None }
    }

    /// The first file or folder that it reaches through a link.
    pub fn first_link(&self) -> Option<&Path> {
        let parts = self.parts();
        let files = parts.iter().flat_map(|it| it.all_files()).map(|it| (&*it.written, &*it.source.location));
        let folders = parts.iter().flat_map(|it| &it.folders).map(|it| (&*it.written, &*it.real));
        files.chain(folders).find(|(written, real)| written != real).map(|(written, _)| written)
    }

    /// All its files but the outermost kustomization, which may be made up.
    pub fn named_files(&self) -> Vec<&Path> {
        self.parts().into_iter().flat_map(|it| it.all_files()).skip(1).map(|it| &*it.written).collect()
    }

    fn parts(&self) -> Vec<&Kustomization> {
        self.graph.reach(&self.location)
    }
}

pub struct Overlay {
    program: Arc<Program>,
    folder: Arc<Folder>,
    edits: Edits,
    reach: Reach,
    lineages: OnceLock<Lineages>,
}

impl Overlay {
    pub(super) fn new(program: Arc<Program>, folder: Arc<Folder>, edits: Edits, reach: Reach) -> Self {
        Self { program, folder, edits, reach, lineages: OnceLock::new() }
    }

    pub fn text(&self) -> Result<Arc<str>> {
        let parts = self.folder.parts();
        match &self.folder.fault {
            Some(fault) => Err(complaint(fault)),
            // Kustomize would refuse it, but Flux builds it to nothing.
            None if parts[0].lists_nothing() => Ok("".into()),
            None => self
                .program
                .remember(self.digest(), || build(&self.program, &parts, Some(&self.edits), self.reach)),
        }
    }
}

impl Part for Overlay {
    fn files(&self) -> Vec<PathBuf> {
        self.folder
            .parts()
            .iter()
            .flat_map(|it| it.all_files())
            .map(|it| it.source.location.to_path_buf())
            .collect()
    }

    fn digest(&self) -> u64 {
        digest((self.folder.digest, &self.edits.keys, self.reach, &self.folder.fault))
    }

    fn clues(&self) -> Vec<Arc<Clues>> {
        let fetches = self.program.allows_remote && self.remote().is_some();
        self.folder.clues.iter().cloned().chain(fetches.then(|| Arc::new(Clues::hidden()))).collect()
    }

    fn may_make(&self, name: &str) -> bool {
        let parts = self.folder.parts();
        let keys = parts.iter().flat_map(|part| part.keys.members());
        let is_affix = |key: &str| ["nameprefix", "namesuffix"].contains(&&*key.to_lowercase());
        let own = keys.filter(|it| is_affix(&it.key)).filter_map(|it| it.value.text());
        let edited = ["namePrefix", "nameSuffix"].into_iter().filter_map(|key| self.edits.text(key));
        own.chain(edited).any(|affix| name.contains(affix) || affix.contains('$'))
    }

    fn is_empty(&self) -> bool {
        self.folder.parts()[0].lists_nothing()
    }

    fn remote(&self) -> Option<String> {
        self.folder.parts().iter().find_map(|part| part.remote.clone())
    }

    fn resources(&self) -> Vec<Arc<Source>> {
        self.folder.parts().into_iter().flat_map(Kustomization::resources).cloned().collect()
    }

    fn namespace(&self) -> Option<String> {
        let own = self.folder.parts()[0].keys.text_at("namespace");
        self.edits.text("namespace").or(own).filter(|it| !it.is_empty()).map(str::to_owned)
    }

    fn build(self: Arc<Self>) -> Result<Vec<Printed>> {
        Ok(Printed::one(&*self.text()?, self))
    }
}

impl Tracer for Overlay {
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position> {
        let lineages = || Lineages::of(&self.folder.graph, self.folder.parts()[0], &self.edits);
        let position = self.lineages.get_or_init(lineages).trace(object, path);
        let position = position.or_else(|| generated::trace(&self.folder.parts(), object, path))?;
        match excerpt {
            Some(excerpt) => Some(position.narrowed(object.follow(path).node.text()?, excerpt)),
            None => Some(position),
        }
    }
}
