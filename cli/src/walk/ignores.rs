//! What a walk passes over: `--exclude`, and `.gitignore` files.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// The globs of `--exclude`.
pub struct Exclusions(Gitignore);

impl Exclusions {
    pub fn new(globs: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new("");
        for glob in globs {
            builder.add_line(None, glob.trim_start_matches("./"))?;
        }
        Ok(Self(builder.build()?))
    }

    pub(super) fn matches(&self, path: &Path, is_folder: bool) -> bool {
        self.0.matched(path, is_folder).is_ignore()
    }

    /// Whether a walk from the working directory would pass over the file of this name.
    pub fn hides(&self, name: &str) -> bool {
        Path::new(name).ancestors().enumerate().any(|(index, path)| self.matches(path, index > 0))
    }
}

/// The `.gitignore` files of a folder and of those above it, innermost first.
#[derive(Clone, Default)]
pub struct Ignores(Option<Rc<(Gitignore, Ignores)>>);

impl Ignores {
    /// These, with the file of a folder that is entered. Git does not follow a `.gitignore` that is a link.
    pub fn entering(&self, folder: &Path) -> Self {
        let file = folder.join(".gitignore");
        match file.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            true => Self(Some(Rc::new((Gitignore::new(file).0, self.clone())))),
            false => self.clone(),
        }
    }

    pub fn hide(&self, location: &Path, is_folder: bool) -> bool {
        self.0.as_deref().is_some_and(|(own, above)| {
            let found = own.matched(location, is_folder);
            found.is_ignore() || found.is_none() && above.hide(location, is_folder)
        })
    }
}
