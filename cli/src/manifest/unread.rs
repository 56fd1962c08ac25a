//! Input that may hold objects which the checker could not read.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::Kind;

use super::document::Manifest;
use super::kinds::{has_word, named_in};
use super::problem::Problem;
use crate::system::files::digest;

/// How much is made of unread input, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Weight {
    /// It is probably none of ours. It matters only if one of our objects has vanished into it.
    Silent,
    Note,
    /// It may be right, but needs rendering or fetching first.
    NotChecked,
    /// It is wrong, and ends the run with exit 2 unless the change under review leaves it alone.
    Wrong,
    /// The machine or the call is at fault. It ends the run with exit 2, whichever revision it is in.
    Failure,
}

#[derive(Clone)]
pub struct Unread {
    pub weight: Weight,
    pub problem: Problem,
    location: Arc<Path>,
    /// The kinds that it names.
    kinds: Vec<&'static Kind>,
    /// A text that has the name of each object in it, where names are not made up by a template.
    names: Option<Arc<str>>,
    /// It is equal in two revisions if the input is the same in both.
    pub digest: u64,
}

impl Unread {
    pub fn new(weight: Weight, problem: Problem, location: &Path) -> Self {
        Self {
            weight,
            problem,
            location: location.into(),
            kinds: Vec::new(),
            names: None,
            digest: digest(location),
        }
    }

    /// Ties it to its content, so that an edit of that counts as touching it.
    pub fn with_content(self, content: impl Hash) -> Self {
        Self { digest: digest((&self.location, content)), ..self }
    }

    pub fn with_weight(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    pub fn with_kinds(self, kinds: Vec<&'static Kind>) -> Self {
        Self { kinds, ..self }
    }

    pub fn with_names(self, names: Option<&str>) -> Self {
        Self { names: names.map(Into::into), ..self }
    }

    /// Adds the kinds that these texts name. They count for objects that were in other files.
    pub fn also_holding<'t>(mut self, texts: impl Iterator<Item = &'t str>) -> Self {
        self.kinds.extend(texts.flat_map(named_in));
        self.kinds.sort();
        self.kinds.dedup();
        self
    }

    /// For a remark on input that hides no object.
    pub fn holding_nothing(self) -> Self {
        self.with_names(Some(""))
    }

    pub fn location(&self) -> &Path {
        &self.location
    }

    /// Whether this object of another revision may be in it.
    pub fn may_hold(&self, manifest: &Manifest) -> bool {
        let is_at_its_place = manifest.source.location.starts_with(&self.location);
        let may_be_its_kind = self.kinds.contains(&manifest.kind) || self.kinds.is_empty() && is_at_its_place;
        may_be_its_kind && self.names.as_deref().is_none_or(|names| has_word(names, &manifest.name))
    }
}
