//! The files that `make generate` writes from the engine.

mod chart_data;
mod packaging;
mod reference;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

pub use self::chart_data::{control_planes, infrastructure, providers_of_kinds};
use crate::files::{files_in, in_project};

/// The content that each file should have.
type Files = BTreeMap<PathBuf, String>;

/// Touches only the files that are stale, so that make rebuilds no more than it must.
pub fn write() -> Result<()> {
    let files = files()?;
    for path in stale_among(&files)? {
        match files.get(&path) {
            Some(content) => fs::write(path, content)?,
            None => fs::remove_file(path)?,
        }
    }
    Ok(())
}

/// The files that are missing, out of date or left over.
pub fn stale() -> Result<Vec<PathBuf>> {
    stale_among(&files()?)
}

fn stale_among(files: &Files) -> Result<Vec<PathBuf>> {
    let differs =
        |(path, content): &(&PathBuf, &String)| fs::read_to_string(path).ok().as_ref() != Some(content);
    let mut stale: Vec<_> = files.iter().filter(differs).map(|(path, _)| path.clone()).collect();
    let pages = files_in(&in_project(reference::PAGES))?;
    stale.extend(pages.into_iter().filter(|path| !files.contains_key(path)));
    Ok(stale)
}

fn files() -> Result<Files> {
    Ok(reference::files()?.into_iter().chain(packaging::files()?).collect())
}
