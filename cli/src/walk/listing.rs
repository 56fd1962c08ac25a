//! Finds and reads the files that an object of Flux or Argo CD names, wherever in the repository they are.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::ignores::Ignores;
use super::tracked::Tracked;
use super::walker::LEADS_OUTSIDE;
use crate::git::{Resolved, Scope, Tree};
use crate::manifest::Source;
use crate::system::paths::{may_lead_to, name_at, repository_that_bounds};
use crate::system::programs::complaint;

/// Links to folders can multiply the files in one without end.
const MAX_LINKED_FILES: usize = 20_000;

pub struct Lister {
    pub tree: Tree,
    tracked: Mutex<Tracked>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Links {
    Dropped,
    FollowedToFiles,
    Followed,
}

#[derive(Clone)]
pub struct Listed {
    pub location: PathBuf,
    /// Its location once links are followed. None if it leads out of the repository.
    pub real: Option<PathBuf>,
}

impl Listed {
    pub fn readable(&self) -> Result<&Path> {
        self.real.as_deref().ok_or_else(|| complaint(format!("{}: {LEADS_OUTSIDE}", name_at(&self.location))))
    }
}

impl Lister {
    pub fn new(tree: &Tree) -> Self {
        Self { tree: tree.clone(), tracked: Mutex::default() }
    }

    /// Where a location in the repository at `top` leads. None if nothing is there.
    pub fn find(&self, top: &Path, location: &Path, links: Links) -> Result<Option<PathBuf>> {
        let outside = || complaint(format!("{}: {LEADS_OUTSIDE}", name_at(location)));
        if !may_lead_to(top, location) {
            return Err(outside());
        }
        self.tree.provide(&[location.to_owned()], Scope::Walked)?;
        match self.tree.resolve_from(top, location) {
            Resolved::At(real) => Ok(Some(real).filter(|real| links != Links::Dropped || real == location)),
            Resolved::Missing => Ok(None),
            Resolved::Outside => Err(outside()),
        }
    }

    pub fn find_folder(&self, top: &Path, location: &Path, links: Links) -> Result<PathBuf> {
        let folder = self.find(top, location, links)?.filter(|real| self.tree.on_disk(real).is_dir());
        folder.ok_or_else(|| complaint(format!("there is no folder {}", name_at(location))))
    }

    /// None if no file is there.
    pub fn find_file(&self, top: &Path, location: &Path, links: Links) -> Result<Option<Arc<Source>>> {
        let file = self.find(top, location, links)?.filter(|real| self.tree.on_disk(real).is_file());
        file.map(|real| self.read(&real)).transpose()
    }

    pub fn read(&self, real: &Path) -> Result<Arc<Source>> {
        Ok(Arc::new(Source::read(&self.tree.on_disk(real), name_at(real), real)?))
    }

    /// The files below a real folder that Git does not ignore, in the order of their names.
    pub fn files_below(
        &self,
        folder: &Path,
        scope: Scope,
        links: Links,
        enters: &dyn Fn(&Path) -> bool,
    ) -> Result<Vec<Listed>> {
        self.tree.provide(&[folder.to_owned()], scope)?;
        let top = repository_that_bounds(folder).unwrap_or(folder);
        let above: Vec<_> = folder.ancestors().skip(1).take_while(|it| it.starts_with(top)).collect();
        let ignores = above.iter().rfold(Ignores::default(), |ignores, it| self.entering(&ignores, it));
        let (mut files, mut linked) = (Vec::new(), 0);
        let mut next = vec![(folder.to_owned(), folder.to_owned(), ignores)];
        while let Some((location, real_folder, ignores)) = next.pop() {
            let ignores = self.entering(&ignores, &real_folder);
            let children = fs::read_dir(self.tree.on_disk(&real_folder));
            for child in children.with_context(|| format!("cannot list {}", name_at(&location)))? {
                let (name, file_type) =
                    child.and_then(|child| Ok((child.file_name(), child.file_type()?)))?;
                let (location, mut real) = (location.join(&name), real_folder.join(&name));
                if name.eq_ignore_ascii_case(".git")
                    || self.is_ignored(&ignores, &real, file_type.is_dir())?
                {
                    continue;
                }
                linked += usize::from(location != real);
                if linked > MAX_LINKED_FILES {
                    return Err(complaint(format!("links in {} lead to too many files", name_at(folder))));
                }
                if file_type.is_symlink() {
                    match self.tree.resolve_from(top, &real) {
                        _ if links == Links::Dropped => continue,
                        Resolved::At(target) => real = target,
                        Resolved::Missing => continue,
                        Resolved::Outside => {
                            files.push(Listed { location, real: None });
                            continue;
                        }
                    }
                }
                let on_disk = self.tree.on_disk(&real);
                let may_enter =
                    !file_type.is_symlink() || links == Links::Followed && !real_folder.starts_with(&real);
                if on_disk.is_file() {
                    files.push(Listed { location, real: Some(real) });
                } else if on_disk.is_dir() && may_enter && enters(&location) {
                    next.push((location, real, ignores.clone()));
                }
            }
        }
        files.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(files)
    }

    /// An earlier revision has only tracked files.
    fn entering(&self, ignores: &Ignores, folder: &Path) -> Ignores {
        if self.tree.is_working() { ignores.entering(folder) } else { ignores.clone() }
    }

    fn is_ignored(&self, ignores: &Ignores, real: &Path, is_folder: bool) -> Result<bool> {
        Ok(ignores.hide(real, is_folder) && !self.tracked.lock().expect("no holder panics").holds(real)?)
    }
}
