//! OpenShift versions, and the Kubernetes that each ships.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// OpenShift 5.0 is the same release as 4.23.
const MINORS_BEFORE_5: u32 = 23;
/// OpenShift 4.y ships Kubernetes 1.(y+13).
const KUBERNETES_LEAD: u32 = 13;

/// An OpenShift minor. 5.0 equals 4.23, and each is shown as it was written.
#[derive(Clone, Copy, Debug)]
pub struct Minor {
    /// The y of this minor's 4.y name.
    ordinal: u32,
    written_as_5: bool,
    /// It stands for Kubernetes 1.y instead. See [`Minor::of_kubernetes`].
    is_kubernetes: bool,
}

impl Minor {
    pub const fn v4(minor: u32) -> Self {
        Self { ordinal: minor, written_as_5: false, is_kubernetes: false }
    }

    /// Kubernetes 1.y, for code that only compares and shows the versions of one object, whatever its platform.
    pub const fn of_kubernetes(minor: u32) -> Self {
        Self { is_kubernetes: true, ..Self::v4(minor) }
    }

    /// Reads `4.18` or `v4.18`.
    pub fn parse(text: &str) -> Option<Self> {
        let plain = !text.contains(['-', '+']);
        Version::parse(&format!("{text}.0")).filter(|_| plain).map(|version| version.minor)
    }

    /// The minor that ends the name of a channel, such as `stable-4.19`.
    pub fn of_channel(channel: &str) -> Option<Self> {
        Self::parse(channel.rsplit_once('-')?.1)
    }

    pub fn next(self) -> Self {
        Self::worked_out(self.ordinal.saturating_add(1), self.written_as_5)
    }

    pub fn back(self, minors: u32) -> Self {
        Self::worked_out(self.ordinal.saturating_sub(minors), self.written_as_5)
    }

    /// How many minors this one is above `other`, or 0.
    pub fn above(self, other: Self) -> u32 {
        self.ordinal.saturating_sub(other.ordinal)
    }

    /// The same minor, in the numbering that `other` was written in.
    pub fn written_like(self, other: Self) -> Self {
        Self::worked_out(self.ordinal, other.written_as_5)
    }

    /// No release is called 4.24 or more, so we never name one unless the user did.
    fn worked_out(ordinal: u32, written_as_5: bool) -> Self {
        Self { written_as_5: written_as_5 || ordinal > MINORS_BEFORE_5, ..Self::v4(ordinal) }
    }

    /// The y of the Kubernetes 1.y that this minor ships.
    pub fn kubernetes(self) -> u32 {
        self.ordinal.saturating_add(KUBERNETES_LEAD)
    }

    pub fn shipping_kubernetes(minor: u32) -> Self {
        Self::worked_out(minor.saturating_sub(KUBERNETES_LEAD), false)
    }
}

impl Ord for Minor {
    fn cmp(&self, other: &Self) -> Ordering {
        self.ordinal.cmp(&other.ordinal)
    }
}

impl PartialOrd for Minor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Minor {
    fn eq(&self, other: &Self) -> bool {
        self.ordinal == other.ordinal
    }
}

impl Eq for Minor {}

impl Hash for Minor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ordinal.hash(state);
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.ordinal.checked_sub(MINORS_BEFORE_5) {
            _ if self.is_kubernetes => write!(f, "1.{}", self.ordinal),
            Some(minor) if self.written_as_5 => write!(f, "5.{minor}"),
            _ => write!(f, "4.{}", self.ordinal),
        }
    }
}

/// An OpenShift version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub minor: Minor,
    pub patch: u32,
}

impl Version {
    /// Gives nothing for a major other than 4 or 5.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor, patch) = numbers(text)?;
        let minor = match major {
            4 => Minor::v4(minor),
            5 => Minor { written_as_5: true, ..Minor::v4(minor.checked_add(MINORS_BEFORE_5)?) },
            _ => return None,
        };
        Some(Self { minor, patch })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.minor, self.patch)
    }
}

pub(super) fn numbers(text: &str) -> Option<(u64, u32, u32)> {
    // No x.y.z is this long, and a field can hold megabytes.
    let (text, _) = text.split_at(text.floor_char_boundary(64));
    // The suffix is cut first, because tags such as 4.18.5-x86_64 are not valid semver.
    let core = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next()?;
    let version = semver::Version::parse(core).ok()?;
    Some((version.major, version.minor.try_into().ok()?, version.patch.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_and_suffixes_are_ignored() {
        for text in ["4.19.0", "v4.19.0", "4.19.0-rc.1", "4.19.0-x86_64", "4.19.0-okd-scos.6", "4.19.0+8a2"] {
            assert_eq!(Version::parse(text).unwrap().to_string(), "4.19.0", "{text}");
        }
    }

    #[test]
    fn other_majors_and_shapes_are_unknown() {
        for text in
            ["", "4.19", "4.19.0.1", "3.11.0", "6.0.0", "4.019.0", "4.99999999999.0", "5.4294967295.0"]
        {
            assert_eq!(Version::parse(text), None, "{text}");
        }
        for text in ["4", "4.19.0", "4.19.0-rc", "4.x"] {
            assert_eq!(Minor::parse(text), None, "{text}");
        }
    }

    #[test]
    fn five_continues_four() {
        let five_one = Minor::parse("5.1").unwrap();
        assert_eq!(five_one, Minor::v4(24));
        assert_eq!(five_one.kubernetes(), 37);
        assert_eq!([1, 2].map(|minors| five_one.back(minors).to_string()), ["5.0", "4.22"]);
        assert_eq!(Minor::v4(22).next().to_string(), "4.23");
        assert_eq!(Minor::v4(22).next().written_like(five_one).to_string(), "5.0");
        assert_eq!(Minor::v4(23).next().to_string(), "5.1");
        assert_eq!(Minor::shipping_kubernetes(37).written_like(Minor::v4(20)).to_string(), "5.1");
    }
}
