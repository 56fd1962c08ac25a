//! A copy of one commit in a temporary folder, filled only as far as it is read.
//!
//! Kustomize and `--render` need real files, and plain manifests are then walked exactly as the
//! working tree's are.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};

use super::repository::Repository;
use crate::system::interrupt;
use crate::system::paths::{WORKING_DIRECTORY, joined};
use crate::system::programs::{output, output_for};
use crate::system::scratch::Scratch;

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Which files of a folder to check out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Only those that a walk would look into.
    Walked,
    Everything,
}

pub struct Checkout {
    top: PathBuf,
    copy: PathBuf,
    is_walked: fn(&Path) -> bool,
    state: Mutex<State>,
    scratch: Scratch,
}

#[derive(Default)]
struct State {
    /// The repository, and each submodule that was entered.
    repositories: Vec<Entered>,
    /// What is not in the copy yet, by location.
    waiting: BTreeMap<PathBuf, TrackedPath>,
    /// Each link that is in the copy, with the location that it leads to.
    links: BTreeMap<PathBuf, PathBuf>,
    provided: HashSet<(PathBuf, Scope)>,
    missing_submodules: Vec<PathBuf>,
}

struct Entered {
    repository: Repository,
    commit: String,
    git_folder: String,
}

struct TrackedPath {
    /// Its position among the repositories that were entered.
    repository: usize,
    /// As Git writes it.
    path: Vec<u8>,
    mode: Mode,
}

#[derive(PartialEq)]
enum Mode {
    File,
    Link,
    Submodule { commit: String },
}

impl Checkout {
    pub fn new(repository: &Repository, commit: &str, is_walked: fn(&Path) -> bool) -> Result<Self> {
        let (scratch, top) = (Scratch::new()?, repository.top.clone());
        // A renderer may take a name from the folder that it runs in.
        let copy = scratch.path().join("tree").join(top.file_name().unwrap_or_default());
        let checkout = Self { top, copy, is_walked, state: Mutex::default(), scratch };
        let postponed = interrupt::postpone();
        fs::create_dir_all(checkout.on_disk(&WORKING_DIRECTORY))?;
        checkout.enter(&mut checkout.state(), repository.clone(), commit)?;
        drop(postponed);
        Ok(checkout)
    }

    /// What is outside the repository is the same in every revision.
    pub fn on_disk(&self, location: &Path) -> PathBuf {
        match location.strip_prefix(&self.top) {
            Ok(below) => self.copy.components().chain(below.components()).collect(),
            Err(_) => location.to_owned(),
        }
    }

    pub fn location_of(&self, on_disk: &Path) -> Option<PathBuf> {
        Some(self.top.components().chain(on_disk.strip_prefix(&self.copy).ok()?.components()).collect())
    }

    /// The repository or submodule that holds a location, and its commit.
    pub fn holder_of(&self, location: &Path) -> Option<(Repository, String)> {
        let state = self.state();
        let holder =
            state.repositories.iter().rfind(|entered| location.starts_with(&entered.repository.top))?;
        Some((holder.repository.clone(), holder.commit.clone()))
    }

    /// Makes the copy lack these files, as the working tree does.
    pub fn leave_out(&self, files: &BTreeSet<PathBuf>) {
        self.state().waiting.retain(|location, _| !files.contains(location));
    }

    /// The submodules that were asked for, but lack the commit that this revision names.
    pub fn missing_submodules(&self) -> Vec<PathBuf> {
        self.state().missing_submodules.clone()
    }

    /// Removes the copy now, for a process that will end without dropping it.
    pub fn remove(&self) {
        // A folder that stays behind is readable only by its owner, and changes no verdict.
        let _ = fs::remove_dir_all(self.scratch.path());
    }

    pub fn provide_all(&self) -> Result<()> {
        self.provide(std::slice::from_ref(&self.top), Scope::Everything)
    }

    /// Checks out what is at or below these locations, and wherever links among them lead.
    pub fn provide(&self, locations: &[PathBuf], scope: Scope) -> Result<()> {
        let (mut state, _postponed) = (self.state(), interrupt::postpone());
        let mut wanted = locations.to_vec();
        for _ in 0..MAX_LINKS {
            if wanted.is_empty() {
                break;
            }
            wanted.retain(|it| it.starts_with(&self.top) && state.provided.insert((it.clone(), scope)));
            let mut taken = Vec::new();
            for location in &wanted {
                self.take(&mut state, location, scope, &mut taken)?;
            }
            self.write(&mut state, &taken)?;
            wanted = wanted.iter().flat_map(|location| state.targets_of(location)).collect();
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    /// Git gets an index and a working tree of its own. In the real one, it would obey the
    /// `.gitattributes` of the change under review.
    fn git(&self, entered: &Entered, number: usize) -> Command {
        let (mut git, work_tree) = (entered.repository.git(), self.on_disk(&entered.repository.top));
        git.env("GIT_INDEX_FILE", self.scratch.path().join(format!("index-{number}")));
        git.env("GIT_DIR", &entered.git_folder).env("GIT_WORK_TREE", &work_tree).current_dir(&work_tree);
        for setting in ["core.fsmonitor", "core.sparseCheckout", "core.splitIndex", "index.sparse"] {
            git.args(["-c", &format!("{setting}=false")]);
        }
        git
    }

    fn enter(&self, state: &mut State, repository: Repository, commit: &str) -> Result<()> {
        fs::create_dir_all(self.on_disk(&repository.top))?;
        let entered = Entered { git_folder: repository.git_folder()?, repository, commit: commit.to_owned() };
        let (number, repository) = (state.repositories.len(), &entered.repository);
        output(self.git(&entered, number).args(["read-tree", commit])).context("git failed")?;
        let listed =
            output(self.git(&entered, number).args(["ls-files", "--stage", "-z"])).context("git failed")?;
        for line in listed.split(|byte| *byte == 0) {
            let Some(tab) = line.iter().position(|byte| *byte == b'\t') else { continue };
            let (head, path) = (String::from_utf8_lossy(&line[..tab]), &line[tab + 1..]);
            let mode = match head.split(' ').collect::<Vec<_>>()[..] {
                ["120000", ..] => Mode::Link,
                ["160000", commit, ..] => Mode::Submodule { commit: commit.to_owned() },
                _ => Mode::File,
            };
            state.waiting.insert(
                repository.location(path),
                TrackedPath { repository: number, path: path.to_vec(), mode },
            );
        }
        state.repositories.push(entered);
        Ok(())
    }

    /// Moves what is wanted from `waiting` to `taken`, and enters the submodules on the way.
    fn take(
        &self,
        state: &mut State,
        wanted: &Path,
        scope: Scope,
        taken: &mut Vec<(PathBuf, TrackedPath)>,
    ) -> Result<()> {
        loop {
            let on_the_way = wanted.ancestors().filter_map(|above| state.waiting.get_key_value(above));
            let below = state.waiting.range(wanted.join("\0")..).take_while(|(it, _)| it.starts_with(wanted));
            let below = below.filter(|(it, entry)| {
                scope == Scope::Everything || entry.mode != Mode::File || (self.is_walked)(it)
            });
            let locations: Vec<_> = on_the_way.chain(below).map(|(location, _)| location.clone()).collect();
            let entered = state.repositories.len();
            for location in locations {
                match state.waiting.remove_entry(&location) {
                    Some((top, TrackedPath { mode: Mode::Submodule { commit }, .. })) => {
                        self.enter_submodule(state, top, &commit)?
                    }
                    entry => taken.extend(entry),
                }
            }
            if state.repositories.len() == entered {
                return Ok(());
            }
        }
    }

    fn enter_submodule(&self, state: &mut State, top: PathBuf, commit: &str) -> Result<()> {
        let submodule = Repository { top };
        if submodule.top.join(".git").exists() && submodule.commit(commit)?.is_some() {
            return self.enter(state, submodule, commit);
        }
        state.missing_submodules.push(submodule.top);
        Ok(())
    }

    fn write(&self, state: &mut State, taken: &[(PathBuf, TrackedPath)]) -> Result<()> {
        let mut batches = BTreeMap::<_, Vec<u8>>::new();
        for (location, entry) in taken {
            batches
                .entry((entry.repository, (self.is_walked)(location)))
                .or_default()
                .extend(entry.path.iter().chain(&[0]));
        }
        for ((number, are_walked), paths) in batches {
            let mut git = self.git(&state.repositories[number], number);
            git.args(["checkout-index", "-z", "--stdin"]);
            // Git LFS would download every image and archive of that revision.
            git.envs((!are_walked).then_some(("GIT_LFS_SKIP_SMUDGE", "1")));
            output_for(&mut git, &paths).context("git failed")?;
        }
        for (location, _) in taken.iter().filter(|(_, entry)| entry.mode == Mode::Link) {
            let link = self.on_disk(location);
            // Without core.symlinks, Git writes a plain file.
            let Ok(written) = fs::read_link(&link) else { continue };
            let target = joined(location.parent().unwrap_or(location), &written);
            // An absolute link would lead back into the working tree.
            #[cfg(unix)]
            if written.is_absolute() || !target.starts_with(&self.top) {
                fs::remove_file(&link)?;
                std::os::unix::fs::symlink(self.on_disk(&target), &link)?;
            }
            state.links.insert(location.clone(), target);
        }
        Ok(())
    }
}

impl State {
    /// Where the links on the way to a location, and those below it, lead.
    fn targets_of(&self, wanted: &Path) -> Vec<PathBuf> {
        let through = wanted
            .ancestors()
            .skip(1)
            .filter_map(|above| Some(joined(self.links.get(above)?, wanted.strip_prefix(above).ok()?)));
        let below = self.links.range(wanted.to_owned()..).take_while(|(link, _)| link.starts_with(wanted));
        through.chain(below.map(|(_, target)| target.clone())).collect()
    }
}
