//! Which of several namesakes is meant: the one that shares the longest path.

use std::path::Path;

/// A location, and the number of what stands there.
pub type Place<'a> = (&'a Path, usize);

/// Sorted, so that what is within one folder stands together.
#[derive(Default)]
pub struct Places<'a>(Vec<Place<'a>>);

impl<'a> From<Vec<Place<'a>>> for Places<'a> {
    fn from(mut places: Vec<Place<'a>>) -> Self {
        places.sort_unstable();
        Self(places)
    }
}

impl<'a> Places<'a> {
    pub fn all(&self) -> &[Place<'a>] {
        &self.0
    }

    pub fn within(&self, folder: &Path) -> &[Place<'a>] {
        let from = &self.0[self.0.partition_point(|(location, _)| *location < folder)..];
        &from[..from.partition_point(|(location, _)| location.starts_with(folder))]
    }

    /// The innermost file or folder around `location` that holds any. The empty path holds all.
    pub fn meeting<'l>(&self, location: &'l Path) -> &'l Path {
        location.ancestors().find(|folder| !self.within(folder).is_empty()).unwrap_or(Path::new(""))
    }

    /// More than one is a tie.
    pub fn nearest(&self, location: &Path) -> &[Place<'a>] {
        if self.0.len() < 2 { &self.0 } else { self.within(self.meeting(location)) }
    }
}
