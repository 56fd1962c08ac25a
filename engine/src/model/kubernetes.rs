//! Kubernetes versions.

use std::fmt;

use super::versions::{Minor, Version, numbers};
use crate::read::{Cause, Known, Text, Unverified};

/// A Kubernetes version, 1.y.z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KubernetesVersion {
    pub minor: u32,
    pub patch: u32,
}

impl KubernetesVersion {
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor, patch) = numbers(text)?;
        (major == 1).then_some(Self { minor, patch })
    }

    /// The version in a Cluster API field, if that is set. EKS leaves out the patch.
    pub fn in_field(field: &Text) -> Known<Option<Self>> {
        let Some(text) = field.text()? else { return Ok(None) };
        let without_patch = || Self::parse(&[text.split(['-', '+']).next()?, ".0"].concat());
        let unknown = || {
            Unverified::new(Cause::UnknownVersion, format!("\"{text}\" is not a Kubernetes 1.y.z version"))
        };
        Self::parse(text).or_else(without_patch).map(Some).ok_or_else(unknown)
    }

    /// Like [`parse`](Self::parse), but gives nothing for a pre-release.
    pub fn parse_released(text: &str) -> Option<Self> {
        let before_build = text.split('+').next()?;
        Self::parse(text).filter(|_| !before_build.contains('-'))
    }
}

impl From<KubernetesVersion> for Version {
    fn from(KubernetesVersion { minor, patch }: KubernetesVersion) -> Self {
        Self { minor: Minor::of_kubernetes(minor), patch }
    }
}

impl fmt::Display for KubernetesVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}.{}", self.minor, self.patch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_part_is_no_pre_release() {
        assert!(KubernetesVersion::parse_released("v1.31.4+rke2-r1").is_some());
        assert!(KubernetesVersion::parse_released("1.31.4-rc.1").is_none());
    }
}
