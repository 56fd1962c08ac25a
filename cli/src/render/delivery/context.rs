//! All that is needed to work out the inputs of a declaration.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;

use super::catalogue::Catalogue;
use crate::git::{Identity, Repository, Tree, address_of};
use crate::manifest::Document;
use crate::render::helm::{Chart, Helm};
use crate::render::kustomize::{Folder, Kustomize};
use crate::system::memo::Memo;
use crate::system::paths::{joined, name_at, repository_that_bounds};
use crate::system::programs::complaint;
use crate::walk::{Exclusions, Links, Lister};

/// What every revision of one run shares.
pub struct Renderers {
    pub kustomize: Kustomize,
    pub(in crate::render) helm: Arc<Helm>,
    /// The revision of `--base`.
    base: Option<String>,
    /// By the top of the repository.
    identities: Memo<PathBuf, Arc<Identity>>,
}

impl Renderers {
    pub fn new(allows_remote: bool, base: Option<&str>) -> Self {
        let (helm, identities) = Default::default();
        Self { kustomize: Kustomize::new(allows_remote), helm, base: base.map(str::to_owned), identities }
    }
}

/// The files of one revision, each read once however many declarations name it.
pub struct Workspace<'a> {
    pub renderers: &'a Renderers,
    pub lister: Lister,
    excluded: &'a Exclusions,
    charts: Memo<(PathBuf, Links), Arc<Chart>>,
    /// By a digest of the location and of all that decides which files are read.
    pub folders: Memo<u64, Arc<Folder>>,
}

impl<'a> Workspace<'a> {
    pub fn new(renderers: &'a Renderers, tree: &Tree, excluded: &'a Exclusions) -> Self {
        Self {
            renderers,
            lister: Lister::new(tree),
            excluded,
            charts: Memo::default(),
            folders: Memo::default(),
        }
    }

    pub fn chart(&self, top: &Path, folder: &Path, links: Links) -> Result<Arc<Chart>> {
        let read = || Chart::read(&self.lister, top, folder, links).map(Arc::new);
        self.charts.get_or_wait((folder.to_owned(), links), read)
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.excluded.hides(&name_at(file))
    }

    pub fn excludes_folder(&self, folder: &Path) -> bool {
        self.excludes(&folder.join("\0"))
    }

    pub fn excludes_name(&self, name: &str) -> bool {
        self.excluded.hides(name)
    }
}

pub struct Context<'a> {
    pub workspace: &'a Workspace<'a>,
    pub catalogue: &'a Catalogue<'a>,
    /// The addresses under which the repository deploys itself. Those of a fork's remotes differ.
    pub own_addresses: HashSet<String>,
}

impl Context<'_> {
    /// Fails with a complaint unless a change to the repository at `top` is deployed from this URL and branch.
    pub fn ensure_it_follows(&self, top: &Path, url: &str, branch: &str) -> Result<()> {
        let Renderers { identities, base, .. } = self.workspace.renderers;
        let ask_git = || Identity::of(&Repository { top: top.to_owned() }, base.as_deref()).map(Arc::new);
        let (identity, address) = (identities.get_or_wait(top.to_owned(), ask_git)?, address_of(url));
        if !identity.addresses.contains(&address) && !self.own_addresses.contains(&address) {
            return Err(complaint(format!(
                "its source is another repository, {address}, which is no Git remote here"
            )));
        }
        let branch = branch.trim_start_matches("refs/heads/");
        if !["", "HEAD"].contains(&branch) && !identity.branches.iter().any(|own| own == branch) {
            return Err(complaint(format!(
                "its source is at {branch}, so a merge here does not deploy to it"
            )));
        }
        Ok(())
    }
}

/// The top of the repository that holds a declaration.
pub fn top_of(declaration: &Document) -> Result<&Path> {
    let top = repository_that_bounds(&declaration.source.location);
    top.ok_or_else(|| complaint("it is in no Git repository, so its source is not known"))
}

/// A path that counts from a folder, even if it starts with a slash.
pub fn below(folder: &Path, path: &str) -> PathBuf {
    joined(folder, path.trim_start_matches('/'))
}
