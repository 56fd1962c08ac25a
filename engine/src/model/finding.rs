//! What rules report. Text in here is raw: only `response` escapes and shortens it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::object::Kind;
use crate::read::{Known, Unverified};

/// Tells one fault from another across an update, whatever its wording or its place in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FaultKey(u64);

impl FaultKey {
    pub fn of(identity: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        identity.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// The key of a fault between two things, in either order.
    pub fn with(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// Something that is wrong with an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub path: String,
    pub problem: String,
    /// A list that ends the problem, such as the pools at fault. It may be cut short.
    pub items: Vec<Item>,
    pub item_style: ItemStyle,
    pub remedy: String,
    /// The object may be right, so this warns whatever its rule's action.
    pub warns_only: bool,
    /// The fault is a move of the version, although the path is another field's.
    pub blames_the_version: bool,
    /// The kind of another object that the same commit could write so that this one is right.
    pub cure: Option<&'static Kind>,
    key: Option<FaultKey>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub text: Arc<str>,
    /// With a key, the item counts as a separate fault when an update is compared with the stored object.
    pub key: Option<FaultKey>,
}

/// How a finding's items follow its problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemStyle {
    /// `problem: a, b`
    List,
    /// `problem a and b`
    Sentence,
}

impl Finding {
    pub fn new(path: impl Into<String>, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::of_text(path.into(), problem.into(), remedy.into())
    }

    /// Apart from `new`, so that the module holds it once and not at every call.
    #[inline(never)]
    fn of_text(path: String, problem: String, remedy: String) -> Self {
        let (items, item_style) = (Vec::new(), ItemStyle::List);
        Self {
            path,
            problem,
            items,
            item_style,
            remedy,
            warns_only: false,
            blames_the_version: false,
            cure: None,
            key: None,
        }
    }

    pub fn listing(self, items: Vec<String>) -> Self {
        self.of_items(
            ItemStyle::List,
            items.into_iter().map(|text| Item { text: text.into(), key: None }).collect(),
        )
    }

    pub fn of_items(self, item_style: ItemStyle, items: Vec<Item>) -> Self {
        Self { items, item_style, ..self }
    }

    /// Says what identifies the fault, so that an update which keeps it is not blamed for it. The default is the path.
    pub fn keyed(self, identity: impl Hash) -> Self {
        Self { key: Some(FaultKey::of(identity)), ..self }
    }

    pub fn warn_only(self) -> Self {
        self.warn_only_if(true)
    }

    pub fn warn_only_if(self, may_be_right: bool) -> Self {
        Self { warns_only: self.warns_only || may_be_right, ..self }
    }

    /// Says that writing an object of this kind could make the finding go away. The finding then only warns
    /// where a denial would keep a [`Tool`](super::Tool) from that write.
    pub fn cured_by(self, kind: impl Into<Option<&'static Kind>>) -> Self {
        Self { cure: kind.into(), ..self }
    }

    pub fn blaming_the_version(self) -> Self {
        Self { blames_the_version: true, ..self }
    }

    pub fn key(&self) -> FaultKey {
        self.key.unwrap_or_else(|| FaultKey::of(&self.path))
    }
}

/// What one rule has to say about one change.
#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub unverified: Vec<Unverified>,
}

impl Report {
    #[inline(never)]
    pub fn finding(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    #[inline(never)]
    pub fn unverified(&mut self, unverified: Unverified) {
        // One unreadable field is enough to act on, and a bad list can hold hundreds.
        let repeats =
            |known: &Unverified| *known == unverified || known.is_unreadable() && unverified.is_unreadable();
        if !self.unverified.iter().any(repeats) {
            self.unverified.push(unverified);
        }
    }

    /// Notes a part of the rule as unverified, so that its other parts can go on.
    pub fn part<T>(&mut self, part: Known<T>) -> Option<T> {
        part.map_err(|unverified| self.unverified(unverified)).ok()
    }
}
