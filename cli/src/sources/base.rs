//! The revision that `--base` names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::reader::Reader;
use crate::git::{Checkout, FileChange, Repository, Resolved, Scope, Tree};
use crate::manifest::kinds::may_be_looked_up;
use crate::manifest::{Seriousness, Unread};
use crate::system::paths::{GivenPath, name_at, repository_around};
use crate::walk::{File, LEADS_OUTSIDE, is_walked, may_give_objects};

pub struct Base {
    /// The revision as the user named it.
    pub name: String,
    pub repository: Repository,
    pub commit: String,
    pub checkout: Arc<Checkout>,
    /// The files in which the working tree differs from it, in sorted order.
    pub changed: Vec<PathBuf>,
    /// The paths of the run, but for standard input.
    pub paths: Vec<GivenPath>,
    outside_sparse_checkout: BTreeSet<PathBuf>,
}

impl Base {
    /// None if there is nothing to compare with, as before the first commit.
    pub fn open(revision: &str, paths: &[GivenPath], notes: &mut Vec<String>) -> Result<Option<Self>> {
        let paths: Vec<_> = paths.iter().filter(|given| !given.is_stdin()).cloned().collect();
        ensure!(
            !paths.is_empty(),
            "standard input has no history; use --render, or render the earlier revision too and pass it with --previous"
        );
        let repository = Repository::of(&paths)?;
        // This is the first question, so a repository that Git refuses is reported in Git's own words.
        let is_shallow = repository.is_shallow()?;
        let commit = match repository.commit(revision)? {
            Some(commit) => commit,
            None if ["HEAD", "@"].contains(&revision) => return Ok(None),
            None if is_shallow => {
                bail!("cannot find the Git ref {revision}; this clone is shallow, so fetch it first")
            }
            None => bail!("cannot find the Git ref {revision}"),
        };
        let commit = repository.merge_base(&commit)?.unwrap_or_else(|| {
            let why = if is_shallow { " in this shallow clone" } else { "" };
            notes.push(format!("{revision} and HEAD have no merge base{why}, so the change is judged against {revision} itself"));
            commit
        });
        let checkout = Arc::new(Checkout::new(&repository, &commit, is_walked)?);
        // Were these files in the base alone, they would look deleted.
        let outside_sparse_checkout = repository.outside_sparse_checkout()?;
        checkout.leave_out(&outside_sparse_checkout);
        let mut changed = repository.changed_since(&commit)?;
        changed.sort();
        Ok(Some(Self {
            name: revision.to_owned(),
            repository,
            commit,
            checkout,
            changed,
            paths,
            outside_sparse_checkout,
        }))
    }

    pub fn tree(&self) -> Tree {
        Tree::Earlier(self.checkout.clone())
    }

    /// Git does not list the files of a submodule, so those may have.
    pub fn has_changed(&self, file: &Path) -> bool {
        self.changed.binary_search_by(|changed| changed.as_path().cmp(file)).is_ok()
            || repository_around(file) != Some(&self.repository.top)
    }

    /// Whether the base has a file or folder here.
    pub fn has(&self, location: &Path) -> Result<bool> {
        self.checkout.provide(&[location.to_owned()], Scope::Walked)?;
        Ok(self.checkout.on_disk(location).symlink_metadata().is_ok())
    }

    /// The changed files that a sparse checkout keeps us from reading.
    pub fn changes_off_disk(&self, reader: &Reader) -> Result<Vec<Unread>> {
        if self.outside_sparse_checkout.is_empty() {
            return Ok(Vec::new());
        }
        let mut unread = Vec::new();
        for FileChange { location, before, after } in self.repository.staged_since(&self.commit)? {
            if self.outside_sparse_checkout.contains(&location)
                && may_give_objects(&location)
                && self.paths.iter().any(|given| location.starts_with(&given.location))
                && !reader.excluded.hides(&name_at(&location))
            {
                let blobs = self
                    .repository
                    .blobs(&before.iter().chain(&after).map(String::as_str).collect::<Vec<_>>())?;
                let is_ours = blobs.iter().any(|blob| may_be_looked_up(&String::from_utf8_lossy(blob)));
                let cause = "it has changed, but lies outside the sparse checkout; add it with git sparse-checkout add";
                unread.push(
                    File::at(&location)
                        .unread(if is_ours { Seriousness::Failure } else { Seriousness::NotChecked }, cause),
                );
            }
        }
        Ok(unread)
    }

    /// The submodules whose earlier files Git cannot give.
    pub fn submodules_without_history(&self) -> Vec<Unread> {
        let cause = "this submodule lacks its commit of the base; fetch its history";
        self.checkout
            .missing_submodules()
            .iter()
            .map(|top| File::at(top).unread(Seriousness::NotChecked, cause))
            .collect()
    }

    /// A `--render` command follows any link, so the change may add none that leads out of the repository.
    pub fn refuse_new_links_to_the_outside(&self) -> Result<()> {
        let leads_outside =
            |file: &&PathBuf| file.is_symlink() && matches!(Tree::Working.resolve(file), Resolved::Outside);
        match self.changed.iter().find(leads_outside) {
            Some(link) => bail!("{}: {LEADS_OUTSIDE}, and --render is not run", name_at(link)),
            None => Ok(()),
        }
    }
}
