//! The files that Git tracks, which no `.gitignore` hides.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::git::Repository;
use crate::system::paths::repository_around;

/// Git is asked once for each repository, and only when the answer is needed.
#[derive(Default)]
pub struct Tracked(HashMap<PathBuf, BTreeSet<PathBuf>>);

impl Tracked {
    /// Whether this is a tracked file, a submodule, or a folder that holds one.
    pub fn holds(&mut self, real: &Path) -> Result<bool> {
        Ok(self.first_from(real)?.is_some_and(|file| file.starts_with(real)))
    }

    /// Git tracks no folder but a submodule.
    pub fn is_submodule(&mut self, folder: &Path) -> Result<bool> {
        Ok(self.first_from(folder)?.is_some_and(|file| file == folder))
    }

    fn first_from(&mut self, real: &Path) -> Result<Option<&PathBuf>> {
        let Some(top) = real.parent().and_then(repository_around) else { return Ok(None) };
        if !self.0.contains_key(top) {
            self.0.insert(top.to_owned(), Repository { top: top.to_owned() }.tracked()?);
        }
        Ok(self.0[top].range(real.to_owned()..).next())
    }
}
