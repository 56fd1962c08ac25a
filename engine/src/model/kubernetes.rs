//! Kubernetes versions.

use std::fmt;

use super::versions::numbers;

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

    /// Like [`parse`](Self::parse), but gives nothing for a pre-release.
    pub fn parse_released(text: &str) -> Option<Self> {
        let before_build = text.split('+').next()?;
        Self::parse(text).filter(|_| !before_build.contains('-'))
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
