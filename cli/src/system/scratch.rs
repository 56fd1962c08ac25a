//! A private temporary folder, which an interrupt removes too.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::interrupt;

pub struct Scratch {
    /// With links resolved, as programs will print it.
    path: PathBuf,
    _removed_on_drop: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        interrupt::watch()?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut leftovers = interrupt::leftovers();
        let folder = builder.prefix("cluster-lifecycle-").tempdir();
        let folder =
            folder.context("cannot make a temporary folder; set TMPDIR to one that can be written")?;
        let path = folder.path().canonicalize()?;
        leftovers.folders.push(path.clone());
        Ok(Self { path, _removed_on_drop: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        interrupt::leftovers().folders.retain(|folder| *folder != self.path);
    }
}
