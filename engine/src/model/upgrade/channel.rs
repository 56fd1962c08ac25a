//! Update channels, such as `stable-4.20`.

use std::fmt;

use crate::model::Minor;

pub const STABLE: &str = "stable";
pub const EUS: &str = "eus";
/// OpenShift's own groups, the most cautious first.
pub const GROUPS: [&str; 4] = [STABLE, EUS, "fast", "candidate"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Channel {
    pub group: String,
    pub minor: Minor,
}

impl Channel {
    pub fn parse(text: &str) -> Option<Self> {
        let (group, minor) = text.trim().rsplit_once('-')?;
        Some(Self { group: group.to_owned(), minor: Minor::parse(minor)? })
    }

    /// The first channel of a group that has releases of this minor. Only even minors have an EUS channel.
    pub fn leading_to(minor: Minor, group: &str) -> Self {
        let is_odd = minor.above(Minor::v4(0)) % 2 == 1;
        Self { group: group.to_owned(), minor: if group == EUS && is_odd { minor.next() } else { minor } }
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.group, self.minor)
    }
}
