//! The files that Git tracks, which no `.gitignore` hides.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::git::repository::Repository;
use crate::paths::repository_around;

/// Git is asked once for each repository, and only if something in it is ignored.
#[derive(Default)]
pub struct Tracked {
    by_repository: HashMap<PathBuf, BTreeSet<PathBuf>>,
    pub failures: Vec<String>,
}

impl Tracked {
    /// Whether this is a tracked file, a submodule, or a folder that holds one.
    pub fn holds(&mut self, real: &Path) -> bool {
        let Some(top) = real.parent().and_then(repository_around) else { return false };
        let files = self.by_repository.entry(top.to_owned()).or_insert_with(|| {
            Repository { top: top.to_owned() }.tracked().unwrap_or_else(|error| {
                self.failures
                    .push(format!("passed over all that .gitignore matches, tracked or not: {error:#}"));
                BTreeSet::new()
            })
        });
        files.range(real.to_owned()..).next().is_some_and(|file| file.starts_with(real))
    }
}
