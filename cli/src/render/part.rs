//! What Kustomize, Helm and a plain folder have in common when Flux or Argo CD calls on them.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;

use super::clues::Clues;
use crate::manifest::{Excerpt, Position, Source};
use crate::yaml::Node;

/// One source of objects. An Application may have several.
pub trait Part: Send + Sync {
    /// The real locations of the files that are judged only as it builds them.
    fn files(&self) -> Vec<PathBuf>;

    /// The files that it reads besides, and that may be manifests in their own right.
    fn other_inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Why some of its objects will be missing from what it builds.
    fn gap(&self) -> Option<String> {
        None
    }

    /// Two parts with the same digest build the same.
    fn digest(&self) -> u64;

    fn clues(&self) -> Vec<Arc<Clues>>;

    /// Whether names may be made in ways that the clues do not show.
    fn may_make(&self, _name: &str) -> bool {
        false
    }

    /// Whether it is certain that it builds nothing.
    fn is_empty(&self) -> bool {
        false
    }

    /// What it would have to fetch, if anything.
    fn remote(&self) -> Option<String> {
        None
    }

    /// The manifests that it starts from.
    fn resources(&self) -> Vec<Arc<Source>> {
        Vec::new()
    }

    /// The namespace that it gives to every object.
    fn namespace(&self) -> Option<String> {
        None
    }

    /// The error is a `Complaint` if the input is at fault.
    fn build(self: Arc<Self>) -> Result<Vec<Printed>>;
}

/// Documents that a part has built.
pub struct Printed {
    pub text: String,
    /// The name of the file, if this is the very text of one.
    pub file: Option<String>,
    pub tracer: Arc<dyn Tracer>,
}

impl Printed {
    pub fn one(text: impl Into<String>, tracer: Arc<dyn Tracer>) -> Vec<Self> {
        vec![Self { text: text.into(), file: None, tracer }]
    }
}

pub trait Tracer: Send + Sync {
    /// The place that gave a field of a built object its value, or that part of its value.
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position>;

    /// Why a placeholder may have been left in the output.
    fn why_unfilled(&self) -> Option<&str> {
        None
    }
}

/// The text of a field, or of that part of it.
pub fn text_to_trace(object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<String> {
    let text = Some(object.follow(path)).filter(|field| field.rest.is_empty())?.node.scalar()?;
    excerpt.map_or(Some(text.clone()), |it| {
        Some(text.get(it.value.clone())?.trim_matches(['"', '\'']).to_owned())
    })
}

/// The part of a template that gave an excerpt of the text that was made from it. Filling in keeps the lines.
pub fn template_of<'t>(template: &'t str, filled: &str, excerpt: Option<&Excerpt>) -> &'t str {
    let line = excerpt.and_then(|it| Some(filled.get(..it.value.start)?.matches('\n').count()));
    line.and_then(|line| template.lines().nth(line)).unwrap_or(template)
}

/// How likely it is that a finding about `whole` is about this value within it. None if it is not within it.
/// Of an image's repository and its version, the version is meant.
pub fn likelihood(value: &str, whole: &str) -> Option<(bool, bool, usize)> {
    let stands_alone = |(at, _): (usize, &str)| {
        let is_digit = |next: char| next.is_ascii_digit() || next == '.';
        let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
        !is_number || !whole[..at].ends_with(is_digit) && !whole[at + value.len()..].starts_with(is_digit)
    };
    (!value.is_empty() && whole.match_indices(value).any(stands_alone))
        .then(|| (value == whole, has_version(value), value.len()))
}

pub fn has_version(text: &str) -> bool {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|[:v-])\d+\.\d+|[0-9a-f]{64}").expect("a valid pattern"));
    VERSION.is_match(text)
}
