//! The questions that are put to `git`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::paths::{Given, WORKING_DIRECTORY, repository_around};
use crate::programs::{output, output_for};

/// A hook is run with these set for its own repository, and they would be wrong for a submodule.
const INHERITED: [&str; 5] = ["GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_WORK_TREE"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Repository {
    pub top: PathBuf,
}

/// One commit's version of one file.
pub struct Revision {
    pub location: PathBuf,
    pub commit: String,
    pub parent: Option<String>,
    /// None where the commit deleted it.
    pub blob: Option<String>,
}

impl Repository {
    /// The one that the user means: a path in a submodule belongs to the repository that the command is run in.
    pub fn of(paths: &[&Given]) -> Result<Self> {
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

    pub fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.top).args(["--literal-pathspecs", "--no-optional-locks"]);
        for setting in
            ["core.splitIndex", "core.sparseCheckout", "index.sparse", "log.follow", "log.showSignature"]
        {
            git.args(["-c", &format!("{setting}=false")]);
        }
        for variable in INHERITED {
            git.env_remove(variable);
        }
        git
    }

    fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&output(self.git().args(arguments)).context("git failed")?)
            .trim()
            .to_owned())
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.text(&["rev-parse", "--is-shallow-repository"])? == "true")
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        self.text(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).ok()
    }

    /// While a merge is being made, the working tree already holds both of its sides.
    pub fn merge_base(&self, commit: &str) -> Option<String> {
        let merging = self.commit("MERGE_HEAD");
        let arguments: Vec<_> =
            ["merge-base", commit, "HEAD"].into_iter().chain(merging.as_deref()).collect();
        self.text(&arguments).ok()
    }

    pub fn tracked(&self) -> Result<BTreeSet<PathBuf>> {
        Ok(self.locations(&output(self.git().args(["ls-files", "-z"]))?).collect())
    }

    pub fn changed_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let arguments = [
            "diff",
            "--name-only",
            "--no-renames",
            "--no-relative",
            "--ignore-submodules",
            "-z",
            commit,
            "--",
        ];
        Ok(self.locations(&output(self.git().args(arguments)).context("git failed")?).collect())
    }

    /// What each commit up to this one made of these files, newest first.
    pub fn revisions(&self, commit: &str, locations: &[&Path]) -> Result<Vec<Revision>> {
        let mut revisions = Vec::new();
        // So many fit on any command line.
        for locations in locations.chunks(200) {
            let mut git = self.git();
            git.args([
                "log",
                "--format=%H %P",
                "--raw",
                "--no-abbrev",
                "--no-renames",
                "--no-color",
                "--root",
                "-z",
            ]);
            git.args(["--full-history", "--diff-merges=first-parent", commit, "--"]).args(locations);
            let log = output(&mut git).context("git failed")?;
            let (mut fields, mut commits) = (log.split(|byte| *byte == 0), Vec::new());
            while let Some(field) = fields.next() {
                let field = String::from_utf8_lossy(field);
                match field.split_whitespace().collect::<Vec<_>>().as_slice() {
                    [old_mode, mode, _, blob, _] if old_mode.starts_with(':') => revisions.push(Revision {
                        location: self.location(fields.next().unwrap_or_default()),
                        commit: commits.first().cloned().unwrap_or_default(),
                        parent: commits.get(1).cloned(),
                        blob: mode.starts_with("100").then(|| blob.to_string()),
                    }),
                    words => commits = words.iter().map(|word| word.to_string()).collect(),
                }
            }
        }
        Ok(revisions)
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

    pub fn location(&self, path: &[u8]) -> PathBuf {
        #[cfg(unix)]
        return self.top.join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path));
        #[cfg(not(unix))]
        return self.top.join(String::from_utf8_lossy(path).as_ref());
    }
}
