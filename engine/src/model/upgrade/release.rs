//! A release by its full name. A [`Version`] does not tell 4.20.0-rc.1 from 4.20.0, but a graph does.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::architecture::Architecture;
use crate::model::Version;

/// How OpenShift's and OKD's pre-release parts begin. Any other suffix of a tag is the site's own.
const PRE_RELEASES: [&str; 5] = ["rc.", "ec.", "fc.", "0.", "okd"];

/// The name holds only letters, digits, dots and hyphens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    pub version: Version,
    /// False for a pre-release, such as 4.20.0-rc.1.
    pub is_final: bool,
    name: Arc<str>,
}

impl Release {
    /// Reads a semantic version.
    pub fn parse(text: &str) -> Option<Self> {
        let pre = semver::Version::parse(text.strip_prefix('v').unwrap_or(text)).ok()?.pre;
        let version = Version::parse(text)?;
        Some(match pre.is_empty() {
            true => version.into(),
            false => Self { version, is_final: false, name: format!("{version}-{pre}").into() },
        })
    }

    /// Reads a tag or a field of an object, which may have a suffix of any kind.
    pub fn named_by(text: &str) -> Option<Self> {
        let (text, _) = Architecture::split_tag(text);
        let is_pre_release = |(_, rest): (&str, &str)| PRE_RELEASES.iter().any(|it| rest.starts_with(it));
        let pre_release = text.split_once('-').is_some_and(is_pre_release).then(|| Self::parse(text));
        pre_release.flatten().or_else(|| Version::parse(text).map(Self::from))
    }
}

impl From<Version> for Release {
    fn from(version: Version) -> Self {
        Self { version, is_final: true, name: version.to_string().into() }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}
