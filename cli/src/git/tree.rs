//! Where files are read from: the working tree, or a copy of an earlier revision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::checkout::{Checkout, Scope};
use crate::system::paths::may_lead_to;

#[derive(Clone)]
pub enum Tree {
    Working,
    Earlier(Arc<Checkout>),
}

/// Where a location leads once links are followed.
pub enum Resolved {
    At(PathBuf),
    Missing,
    /// It leads out of the repository or into `.git`, and must not be read.
    Outside,
}

impl Resolved {
    pub fn found(self) -> Option<PathBuf> {
        if let Self::At(real) = self { Some(real) } else { None }
    }
}

impl Tree {
    pub fn is_working(&self) -> bool {
        matches!(self, Self::Working)
    }

    /// Call this before reading what is at or below these locations.
    pub fn provide(&self, locations: &[PathBuf], scope: Scope) -> Result<()> {
        match self {
            Self::Working => Ok(()),
            Self::Earlier(checkout) => checkout.provide(locations, scope),
        }
    }

    pub fn on_disk(&self, location: &Path) -> PathBuf {
        match self {
            Self::Working => location.to_owned(),
            Self::Earlier(checkout) => checkout.on_disk(location),
        }
    }

    /// Resolves a path from the command line, or a link that a walk met.
    pub fn resolve(&self, location: &Path) -> Resolved {
        self.resolve_from(location, location)
    }

    /// Resolves a location that the file or folder at `from` refers to.
    pub fn resolve_from(&self, from: &Path, location: &Path) -> Resolved {
        let Ok(on_disk) = self.on_disk(location).canonicalize() else { return Resolved::Missing };
        let real = match self {
            Self::Working => Some(on_disk),
            Self::Earlier(checkout) => checkout.location_of(&on_disk),
        };
        real.filter(|real| may_lead_to(from, real)).map_or(Resolved::Outside, Resolved::At)
    }
}
