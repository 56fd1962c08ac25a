//! The questions that are put to `git`.

use std::collections::BTreeSet;
use std::iter::from_fn;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::system::paths::{GivenPath, WORKING_DIRECTORY, repository_around};
use crate::system::programs::{Complaint, output, output_for};

/// A hook is run with these set for its own repository, and they would be wrong for a submodule.
const INHERITED: [&str; 5] = ["GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_WORK_TREE"];

const RAW_DIFF: [&str; 6] = ["--raw", "--no-abbrev", "--no-renames", "--no-relative", "--no-color", "-z"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Repository {
    pub top: PathBuf,
}

/// A commit, with what it changed in its first parent.
pub struct Commit {
    pub id: String,
    /// None for the first commit, and where a shallow clone ends.
    pub parent: Option<String>,
    pub changes: Vec<FileChange>,
}

/// The blobs of one file on both sides of a change. A file that is new or deleted lacks one.
pub struct FileChange {
    pub location: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Repository {
    /// The repository of these paths. A path in a submodule belongs to the repository that the command is run in.
    pub fn of(paths: &[GivenPath]) -> Result<Self> {
        let first = paths.first().context("there is no path")?;
        let top = repository_around(&first.location);
        let top = top.with_context(|| format!("{} is not in a Git repository", first.path.display()))?;
        let mut repository = Self { top: top.to_owned() };
        let outside = |top: &Path| paths.iter().find(|given| !given.location.starts_with(top));
        while outside(&repository.top).is_some() || !WORKING_DIRECTORY.starts_with(&repository.top) {
            match repository.text(&["rev-parse", "--show-superproject-working-tree"])? {
                above if above.is_empty() => break,
                above => repository.top = Path::new(&above).canonicalize()?,
            }
        }
        match outside(&repository.top) {
            Some(given) => {
                bail!("{} is not in the Git repository {}", given.path.display(), repository.top.display())
            }
            None => Ok(repository),
        }
    }

    pub(super) fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.top).args(["--literal-pathspecs", "--no-optional-locks"]);
        for setting in ["log.follow", "log.showSignature"] {
            git.args(["-c", &format!("{setting}=false")]);
        }
        for variable in INHERITED {
            git.env_remove(variable);
        }
        git
    }

    fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.listed(arguments)?).trim().to_owned())
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.text(&["rev-parse", "--is-shallow-repository"])? == "true")
    }

    /// Git answers some questions with "no" by failing. That it cannot be run is no answer.
    pub(super) fn text_if_any(&self, arguments: &[&str]) -> Result<Option<String>> {
        match self.text(arguments) {
            Err(error) if error.is::<Complaint>() => Ok(None),
            answer => answer.map(Some),
        }
    }

    fn listed(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        output(self.git().args(arguments)).context("git failed")
    }

    pub(super) fn git_folder(&self) -> Result<String> {
        self.text(&["rev-parse", "--absolute-git-dir"])
    }

    pub fn commit(&self, revision: &str) -> Result<Option<String>> {
        self.text_if_any(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// While a merge is being made, the working tree already holds both of its sides.
    pub fn merge_base(&self, commit: &str) -> Result<Option<String>> {
        let merging = self.commit("MERGE_HEAD")?;
        let arguments: Vec<_> =
            ["merge-base", commit, "HEAD"].into_iter().chain(merging.as_deref()).collect();
        self.text_if_any(&arguments)
    }

    pub fn tracked(&self) -> Result<BTreeSet<PathBuf>> {
        Ok(self.locations(&self.listed(&["ls-files", "-z"])?).collect())
    }

    /// The tracked files that a sparse checkout leaves off the disk.
    pub fn outside_sparse_checkout(&self) -> Result<BTreeSet<PathBuf>> {
        let listed = self.listed(&["ls-files", "-t", "-z"])?;
        let skipped = listed.split(|byte| *byte == 0).filter_map(|line| line.strip_prefix(b"S "));
        Ok(skipped.map(|path| self.location(path)).filter(|file| file.symlink_metadata().is_err()).collect())
    }

    /// The files in which the working tree differs from a commit. Those that Git ignores do not count.
    pub fn changed_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let diff = ["diff", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules", "-z"];
        let tracked = self.listed(&[&diff[..], &[commit, "--"]].concat())?;
        let untracked = self.listed(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(self.locations(&tracked).chain(self.locations(&untracked)).collect())
    }

    /// What the index changes in a commit.
    pub fn staged_since(&self, commit: &str) -> Result<Vec<FileChange>> {
        let raw = self.listed(&[&["diff", "--cached"], &RAW_DIFF[..], &[commit, "--"]].concat())?;
        let mut fields = raw.split(|byte| *byte == 0);
        Ok(from_fn(|| self.file_change(fields.next()?, &mut fields)).collect())
    }

    /// This commit and its first parents, newest first, and at most `limit` of them.
    pub fn log(&self, commit: &str, limit: usize) -> Result<Vec<Commit>> {
        let limit = format!("--max-count={limit}");
        let log = ["log", "--format=%H %P", "--first-parent", "--diff-merges=first-parent", &limit];
        let raw = self.listed(&[&log, &RAW_DIFF[..], &[commit, "--"]].concat())?;
        let (mut fields, mut commits) = (raw.split(|byte| *byte == 0), Vec::<Commit>::new());
        while let Some(field) = fields.next() {
            if let (Some(change), Some(commit)) = (self.file_change(field, &mut fields), commits.last_mut()) {
                commit.changes.push(change);
            } else if let [id, parents @ ..] = &words(field)[..] {
                commits.push(Commit {
                    id: id.clone(),
                    parent: parents.first().cloned(),
                    changes: Vec::new(),
                });
            }
        }
        Ok(commits)
    }

    /// When HEAD and its first parents were committed, newest first, back to a time. All are in Unix time.
    pub fn commit_times_since(&self, oldest: u64) -> Result<Vec<u64>> {
        let since = format!("--max-age={oldest}");
        let times = self.text(&["log", "--format=%ct", "--first-parent", &since, "HEAD", "--"])?;
        times.lines().map(|time| time.parse().context("git gave no time for a commit")).collect()
    }

    /// Reads one entry of a raw diff. `head` is `:mode mode blob blob status`, and the path comes next.
    fn file_change<'f>(&self, head: &[u8], rest: &mut impl Iterator<Item = &'f [u8]>) -> Option<FileChange> {
        let [old_mode, new_mode, before, after, _] = <[String; 5]>::try_from(words(head)).ok()?;
        let blob = |mode: &str, id| (mode.starts_with("100") || mode == "120000").then_some(id);
        let (before, after) = (blob(old_mode.strip_prefix(':')?, before), blob(&new_mode, after));
        Some(FileChange { location: self.location(rest.next()?), before, after })
    }

    pub fn blobs(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        let all =
            output_for(self.git().args(["cat-file", "--batch=%(objectsize)"]), ids.join("\n").as_bytes())?;
        let mut rest = all.as_slice();
        let mut next = || {
            let (size, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')?);
            let (blob, after) = after[1..].split_at_checked(str::from_utf8(size).ok()?.parse().ok()?)?;
            rest = after.get(1..)?;
            Some(blob.to_vec())
        };
        ids.iter().map(|id| next().with_context(|| format!("git lacks the object {id}"))).collect()
    }

    fn locations(&self, listed: &[u8]) -> impl Iterator<Item = PathBuf> {
        listed.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(|path| self.location(path))
    }

    pub(super) fn location(&self, path: &[u8]) -> PathBuf {
        #[cfg(unix)]
        return self.top.join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path));
        #[cfg(not(unix))]
        return self.top.join(String::from_utf8_lossy(path).as_ref());
    }
}

fn words(field: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(field).split_whitespace().map(str::to_owned).collect()
}
