//! `--base`: the objects as they were at a Git revision.
//!
//! The revision's manifests are checked out into a temporary folder, so that they are walked and
//! read exactly as the working tree's are. The repository itself is not changed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::collection::{Collection, Placed};
use crate::manifest::Id;
use crate::source::STDIN;
use crate::walk::{EXTENSIONS, Found, Walker, has_extension};

#[derive(Default)]
pub struct Base {
    within_paths: Collection,
    /// The files outside the given paths that have changed, then and now. An object may have moved
    /// in from one, or out to one.
    outside_then: Collection,
    outside_now: Collection,
    pub notes: Vec<String>,
}

impl Base {
    pub fn read(revision: &str, paths: &[PathBuf], walker: &Walker, namespace: &str) -> Result<Self> {
        let paths: Vec<_> = paths.iter().filter(|path| *path != Path::new(STDIN)).collect();
        ensure!(
            !paths.is_empty(),
            "standard input has no history for --base; render the earlier revision too, and pass it with --previous"
        );
        // A path that does not exist is reported with the other files.
        let located: Vec<_> =
            paths.into_iter().filter_map(|given| Some((given, given.canonicalize().ok()?))).collect();
        let Some((_, first)) = located.first() else { return Ok(Self::default()) };
        let repository = Repository::around(first)?;
        let commit = repository.commit(revision)?;
        let relative = |(given, absolute): &(&PathBuf, PathBuf)| {
            let outside = || {
                format!(
                    "--base: {} is not in the Git repository {}",
                    given.display(),
                    repository.top.display()
                )
            };
            absolute.strip_prefix(&repository.top).map(Path::to_owned).with_context(outside)
        };
        let relative = located.iter().map(relative).collect::<Result<Vec<_>>>()?;

        let scratch = tempfile::tempdir()?;
        let copy = repository.check_out(&commit, &relative, scratch.path())?;
        let copies =
            relative.iter().map(|path| copy.join(path)).zip(&located).filter(|(copy, _)| copy.exists());
        let within_paths = Collection::read(
            copies.flat_map(|(copy, (given, _))| walker.walk(&copy, given)).collect(),
            namespace,
        );

        let mut changed = repository.changed_since(&commit)?;
        changed.retain(|file| {
            has_extension(file, &EXTENSIONS) && !relative.iter().any(|path| file.starts_with(path))
        });
        let outside = |top: &Path| {
            let file = |path: &PathBuf| Found::File {
                path: top.join(path),
                name: String::new(),
                may_be_other_json: true,
            };
            Collection::read(
                changed.iter().filter(|path| top.join(path).is_file()).map(file).collect(),
                namespace,
            )
        };
        // Not an error: the change under review may be the one that mends the file.
        let note = |problem| format!("what could not be read at {revision} is judged as new: {problem}");
        let notes = within_paths.problems.iter().map(note).collect();
        Ok(Self { within_paths, outside_then: outside(&copy), outside_now: outside(&repository.top), notes })
    }

    pub fn earlier(&self, id: &Id) -> Option<&Placed> {
        // One that is still in the other file is a namesake, as in another overlay.
        self.within_paths
            .get(id)
            .or_else(|| self.outside_then.get(id).filter(|_| !self.outside_now.contains(id)))
    }

    /// For an object that is not in the given paths now.
    pub fn was_deleted(&self, id: &Id) -> bool {
        self.within_paths.contains(id) && !self.outside_now.contains(id)
    }
}

struct Repository {
    top: PathBuf,
}

impl Repository {
    fn around(path: &Path) -> Result<Self> {
        let top = path.ancestors().find(|folder| folder.join(".git").exists());
        Ok(Self {
            top: top
                .with_context(|| format!("--base: {} is not in a Git repository", path.display()))?
                .into(),
        })
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.top).args(["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]);
        git
    }

    fn commit(&self, revision: &str) -> Result<String> {
        let commit = output(self.git().args([
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ]));
        let commit = commit.with_context(|| {
            format!("--base: cannot find the Git ref {revision}; in a shallow clone, fetch it first")
        })?;
        Ok(String::from_utf8(commit)?.trim().to_owned())
    }

    /// Gives the top of the copy, which holds every manifest and whatever is in `paths`.
    fn check_out(&self, commit: &str, paths: &[PathBuf], scratch: &Path) -> Result<PathBuf> {
        let (copy, list) = (scratch.join("tree"), scratch.join("files"));
        // Marks the top of the copy for the walk.
        fs::create_dir_all(copy.join(".git"))?;
        let git = || {
            let mut git = self.git();
            git.env("GIT_INDEX_FILE", scratch.join("index"));
            git
        };
        output(git().args(["read-tree", commit]))?;
        let manifests =
            EXTENSIONS.iter().chain(&["gitignore"]).map(|extension| format!(":(icase)*.{extension}"));
        let named = paths
            .iter()
            .filter(|path| self.top.join(path).is_file())
            .map(|path| format!(":(literal){}", path.display()));
        fs::write(&list, output(git().args(["ls-files", "-z", "--"]).args(manifests).args(named))?)?;
        let prefix = format!("--prefix={}/", copy.display());
        output(git().args(["checkout-index", "-z", "--stdin", &prefix]).stdin(File::open(&list)?))?;
        Ok(copy)
    }

    fn changed_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let names = output(self.git().args(["diff-index", "--name-only", "-z", commit, "--"]))?;
        Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(PathBuf::from).collect())
    }
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot run git")?;
    ensure!(output.status.success(), "git said: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
