//! How many nodes a pool has.

use std::fmt;
use std::iter::Sum;

/// One number, or a range where an autoscaler decides and no status says what it chose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub least: u32,
    pub most: u32,
}

impl Size {
    pub fn exactly(nodes: i64) -> Self {
        Self::between(nodes, nodes)
    }

    pub fn between(least: i64, most: i64) -> Self {
        let count = |nodes: i64| u32::try_from(nodes.max(0)).unwrap_or(u32::MAX);
        Self { least: count(least), most: count(most.max(least)) }
    }

    /// The size that an autoscaler with this range leaves a pool at. It keeps a size that is in the range.
    pub fn keeping(self, size: Option<Self>) -> Self {
        let moved_in = |nodes: u32| nodes.max(self.least).min(self.most);
        size.map_or(self, |size| Self { least: moved_in(size.least), most: moved_in(size.most) })
    }

    pub fn is_empty(self) -> bool {
        self.most == 0
    }

    /// For example `1 node` or `2 to 5 nodes`.
    pub fn in_nodes(self) -> String {
        format!("{self} node{}", if self.least == 1 && self.most == 1 { "" } else { "s" })
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |sum, size| Self {
            least: sum.least.saturating_add(size.least),
            most: sum.most.saturating_add(size.most),
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { least, most } = self;
        if least == most { write!(f, "{least}") } else { write!(f, "{least} to {most}") }
    }
}
