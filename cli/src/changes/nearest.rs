//! Tells which of several objects with one name is meant: the one that shares the longest path.

use std::path::Path;

/// A location, and the position in some list of what stands there.
pub type Located<'a> = (&'a Path, usize);

/// They are sorted, so that what is within one folder stands together.
#[derive(Default)]
pub struct Locations<'a>(Vec<Located<'a>>);

impl<'a> From<Vec<Located<'a>>> for Locations<'a> {
    fn from(mut locations: Vec<Located<'a>>) -> Self {
        locations.sort_unstable();
        Self(locations)
    }
}

impl<'a> Locations<'a> {
    pub fn all(&self) -> &[Located<'a>] {
        &self.0
    }

    pub fn within(&self, folder: &Path) -> &[Located<'a>] {
        let from = &self.0[self.0.partition_point(|(location, _)| *location < folder)..];
        &from[..from.partition_point(|(location, _)| location.starts_with(folder))]
    }

    /// The innermost file or folder around `location` that holds any. The empty path holds all.
    pub fn innermost_shared_folder<'l>(&self, location: &'l Path) -> &'l Path {
        location.ancestors().find(|folder| !self.within(folder).is_empty()).unwrap_or(Path::new(""))
    }

    /// More than one result is a tie.
    pub fn nearest(&self, location: &Path) -> &[Located<'a>] {
        let is_one_place = self.0.first().map(|it| it.0) == self.0.last().map(|it| it.0);
        if is_one_place { &self.0 } else { self.within(self.innermost_shared_folder(location)) }
    }
}
