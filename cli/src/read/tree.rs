//! Where files are read from: the working tree, or a copy of an earlier revision.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::git::checkout::{Checkout, Scope};

#[derive(Clone, Copy)]
pub enum Tree<'a> {
    Working,
    Earlier(&'a Checkout),
}

impl Tree<'_> {
    /// Must come before reading what is at or below these locations.
    pub fn provide(self, locations: &[PathBuf], scope: Scope) -> Result<()> {
        match self {
            Tree::Working => Ok(()),
            Tree::Earlier(checkout) => checkout.provide(locations, scope),
        }
    }

    pub fn on_disk(self, location: &Path) -> PathBuf {
        match self {
            Tree::Working => location.to_owned(),
            Tree::Earlier(checkout) => checkout.on_disk(location),
        }
    }

    /// The location once links are followed. None if nothing is there, or the revision does not hold it.
    pub fn real(self, location: &Path) -> Option<PathBuf> {
        let real = self.on_disk(location).canonicalize().ok()?;
        match self {
            Tree::Working => Some(real),
            Tree::Earlier(checkout) => checkout.location_of(&real),
        }
    }
}
