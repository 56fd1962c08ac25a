//! A private temporary folder, which an interrupt removes too.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result};

const INTERRUPTED: i32 = 130;

static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub struct Scratch(PathBuf);

/// Nothing is removed while this is held, so that Git cannot make a folder again behind the removal.
pub fn hold() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scratch {
    pub fn new() -> Result<Self> {
        static HANDLER: Once = Once::new();
        let mut installed = Ok(());
        HANDLER.call_once(|| {
            installed = ctrlc::set_handler(|| {
                let folders = hold();
                folders.iter().for_each(|folder| remove(folder));
                std::process::exit(INTERRUPTED);
            });
        });
        installed?;

        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut folders = hold();
        let folder =
            builder.prefix("cluster-lifecycle-").tempdir().context("cannot make a temporary folder")?;
        let folder = folder.keep().canonicalize()?;
        folders.push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = hold();
        remove(&self.0);
        folders.retain(|folder| *folder != self.0);
    }
}

/// A failure leaves a folder that only its owner can read, and changes no verdict.
fn remove(folder: &Path) {
    let _ = std::fs::remove_dir_all(folder);
}
