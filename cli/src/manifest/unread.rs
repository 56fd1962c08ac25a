//! Input that may hold objects which the checker could not read.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use cluster_lifecycle_engine::model::Kind;

use super::document::Document;
use super::kinds::{has_word, named_in};
use super::problem::Problem;
use crate::system::files::digest;

/// How much is made of unread input, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Seriousness {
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
    pub seriousness: Seriousness,
    pub problem: Problem,
    location: Arc<Path>,
    /// The kinds that it names.
    kinds: Vec<&'static Kind>,
    /// A text that has the name of each object in it, where names are not made up by a template.
    names: Option<Arc<str>>,
    /// It is equal in two revisions if the input is the same in both.
    pub digest: u64,
    /// It stands for all that a root would give, and so for all that is at or below its location.
    pub is_whole_root: bool,
    /// Nothing shows that it has any of our kinds, as with a chart from a registry.
    pub may_be_unrelated: bool,
    /// It says that an object of Flux or Argo CD holds or patches ours, which is no gap once that is rendered.
    pub is_about_a_declaration: bool,
}

impl Unread {
    pub fn new(seriousness: Seriousness, problem: Problem, location: &Path) -> Self {
        Self {
            seriousness,
            problem,
            location: location.into(),
            kinds: Vec::new(),
            names: None,
            digest: digest(location),
            is_whole_root: false,
            may_be_unrelated: false,
            is_about_a_declaration: false,
        }
    }

    /// Ties it to its content, so that an edit of that counts as touching it.
    pub fn with_content(self, content: impl Hash) -> Self {
        Self { digest: digest((&self.location, content)), ..self }
    }

    pub fn with_seriousness(self, seriousness: Seriousness) -> Self {
        Self { seriousness, ..self }
    }

    pub fn for_a_whole_root(self, mentions_ours: bool) -> Self {
        Self { is_whole_root: true, may_be_unrelated: !mentions_ours, ..self }
    }

    pub(super) fn about_a_declaration(self, is_about_a_declaration: bool) -> Self {
        Self { is_about_a_declaration, ..self }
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
    pub fn may_hold(&self, document: &Document) -> bool {
        let is_at_its_place = document.source.location.starts_with(&self.location);
        let names_its_kind = self.kinds.iter().any(|kind| kind.name == document.kind_name);
        (names_its_kind || is_at_its_place && (self.kinds.is_empty() || self.is_whole_root))
            && self.may_name(document)
    }

    pub fn may_name(&self, document: &Document) -> bool {
        self.names.as_deref().is_none_or(|names| has_word(names, &document.name))
    }
}
