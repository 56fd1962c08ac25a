//! The CPU architectures that a release is built for.

/// An architecture has one name in Go and in the update service, and another at the end of a release's tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Architecture {
    pub name: &'static str,
    pub tag_suffix: &'static str,
}

impl Architecture {
    pub const MULTI: Self = Self { name: "multi", tag_suffix: "-multi" };
    pub const AMD64: Self = Self { name: "amd64", tag_suffix: "-x86_64" };
    const ALL: [Self; 5] = [
        Self::MULTI,
        Self::AMD64,
        Self { name: "arm64", tag_suffix: "-aarch64" },
        Self { name: "ppc64le", tag_suffix: "-ppc64le" },
        Self { name: "s390x", tag_suffix: "-s390x" },
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(name))
    }

    /// A tag without its architecture, and that architecture.
    pub fn split_tag(tag: &str) -> (&str, Option<Self>) {
        let split = |known: Self| Some((tag.strip_suffix(known.tag_suffix)?, Some(known)));
        Self::ALL.into_iter().find_map(split).unwrap_or((tag, None))
    }
}
