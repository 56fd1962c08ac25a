//! Where a route should end: on any release of a minor, or on one version.

use std::fmt;

use cluster_lifecycle_engine::model::upgrade::Release;
use cluster_lifecycle_engine::model::{Minor, Version};

/// A plan passes through each minor, so a mistyped one must not be far off.
const HIGHEST: Minor = Minor::v4(99);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub minor: Minor,
    patch: Option<u32>,
}

impl Target {
    pub fn parse(text: &str) -> Result<Self, String> {
        let target = match (Minor::parse(text), Version::parse(text)) {
            _ if text.contains(['-', '+']) => {
                return Err("a plan ends on a released version; leave out the suffix".into());
            }
            (Some(minor), _) => minor.into(),
            (_, Some(version)) => Self::from(version),
            _ => {
                return Err("give a minor or a version, such as 4.20, 4.20.7 or 1.35, or latest-patch".into());
            }
        };
        if target.minor > HIGHEST { Err(format!("it is past the limit of {HIGHEST}")) } else { Ok(target) }
    }

    /// 4.23 and 5.0 are one minor, but each has releases of its own.
    pub fn is_end(self, release: &Release) -> bool {
        let Version { minor, patch } = release.version;
        release.is_final
            && minor.to_string() == self.minor.to_string()
            && self.patch.is_none_or(|it| it == patch)
    }

    pub fn is_passed_by(self, release: &Release) -> bool {
        release.version > Version { minor: self.minor, patch: self.patch.unwrap_or(u32::MAX) }
    }

    pub fn is_reached_by(self, release: &Release) -> bool {
        *release >= self.first()
    }

    /// The lowest release that would do.
    pub fn first(self) -> Release {
        Version { minor: self.minor, patch: self.patch.unwrap_or(0) }.into()
    }

    /// Each minor from this one to the target's.
    pub fn minors_from(self, start: Minor) -> impl Iterator<Item = Minor> {
        let minors = std::iter::successors(Some(start), |minor| Some(minor.next()));
        minors.take_while(move |minor| *minor <= self.minor).map(move |minor| minor.written_like(self.minor))
    }
}

impl From<Minor> for Target {
    fn from(minor: Minor) -> Self {
        Self { minor, patch: None }
    }
}

impl From<Version> for Target {
    fn from(Version { minor, patch }: Version) -> Self {
        Self { minor, patch: Some(patch) }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.minor.fmt(f)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}
