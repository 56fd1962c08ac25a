//! A temporary folder with copies of just the files that a renderer may read.
//!
//! A pull request is untrusted. Whatever a renderer is tricked into asking for, neither `.git` nor a link
//! out of the repository is there.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::system::interrupt;
use crate::system::paths::WORKING_DIRECTORY;
use crate::system::scratch::Scratch;

/// A proxy for renderers. No such port exists, so a download fails before it connects.
pub const NO_PROXY_AT_ALL: &str = "http://127.0.0.1:65536";

pub struct Stage(Scratch);

impl Stage {
    pub fn new() -> Result<Self> {
        Scratch::new().map(Self)
    }

    /// Where the copy of a location is.
    pub fn path_of(&self, location: &Path) -> PathBuf {
        let names = location.components().filter(|part| matches!(part, Component::Normal(_)));
        self.0.path().components().chain(names).collect()
    }

    pub fn write(&self, location: &Path, content: &[u8]) -> Result<()> {
        self.create(location, |path| fs::write(path, content))
    }

    /// Makes one location lead to another, as a link in the repository does.
    pub fn link_folder(&self, location: &Path, target: &Path) -> Result<()> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_dir as symlink;
        self.create(location, |path| if path.exists() { Ok(()) } else { symlink(self.path_of(target), path) })
    }

    /// Rewrites a renderer's message so that it names the user's files, and not their copies.
    pub fn with_real_names(&self, message: &str) -> String {
        let working_directory = self.path_of(&WORKING_DIRECTORY).join("");
        message
            .replace(&*working_directory.to_string_lossy(), "")
            .replace(&*self.0.path().to_string_lossy(), "")
    }

    fn create(&self, location: &Path, create: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
        let (path, _postponed) = (self.path_of(location), interrupt::postpone());
        let created = fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| create(&path));
        created.with_context(|| format!("cannot write to the temporary folder {}", self.0.path().display()))
    }
}
