//! The documents in a text, told apart as kubectl does.

use rayon::prelude::*;

use super::dump;
use super::node::Node;
use super::parse::{Broken, is_like_json, parse};

/// What aliases may add to a file, beyond one value for each of its bytes.
const SPARE_BYTES: usize = 64 << 20;

pub struct Document<'a> {
    pub text: &'a str,
    pub root: Result<Node<'a>, Broken>,
    /// The text is this root and no more, in JSON.
    pub is_json_item: bool,
}

/// Each document is parsed on its own, so that a broken one hides no other. Empty ones are left out.
pub fn each<'a, T: Send>(text: &'a str, read: impl Fn(Document<'a>) -> T + Sync) -> Vec<T> {
    let ends_separator = |rest: &str| matches!(rest.trim_start().chars().next(), None | Some('#'));
    let parts = split_before(text, "\n---", ends_separator);
    let spare = SPARE_BYTES / parts.len();
    let read_part = |part: &'a str| -> Vec<T> {
        let first_line = part.starts_with("---").then(|| part.lines().next()).flatten();
        let separator = first_line.filter(|line| ends_separator(&line[3..])).unwrap_or_default();
        let part = &part[separator.len()..];
        dump::each_item(part, spare, &read).unwrap_or_else(|| {
            let documents = parse_part(part, spare).into_iter();
            documents.filter(|document| !matches!(document.root, Ok(Node::Null))).map(&read).collect()
        })
    };
    parts.into_par_iter().flat_map_iter(read_part).collect()
}

/// The documents that parse.
pub fn readable(text: &str) -> Vec<Node<'_>> {
    each(text, |document| document.root.ok()).into_iter().flatten().collect()
}

/// Cuts before each line that starts like `start`, which begins with a line end, if `accepts` the line's rest.
pub fn split_before<'a>(text: &'a str, start: &str, accepts: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let is_cut = |at: &usize| accepts(text[at + start.len()..].lines().next().unwrap_or_default());
    let cuts = memchr::memmem::find_iter(text.as_bytes(), start).filter(is_cut).map(|at| at + 1);
    let bounds: Vec<_> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    bounds.windows(2).map(|bounds| &text[bounds[0]..bounds[1]]).collect()
}

fn parse_part(text: &str, spare: usize) -> Vec<Document<'_>> {
    let documents = |text, parsed: Result<Vec<_>, _>| match parsed {
        Ok(roots) => {
            roots.into_iter().map(|root| Document { text, root: Ok(root), is_json_item: false }).collect()
        }
        Err(broken) => vec![Document { text, root: Err(broken), is_json_item: false }],
    };
    match parse(text, spare) {
        // In a stream of JSON, each object starts a line.
        Err(_) if is_like_json(text) && text.trim_start().contains("\n{") => {
            let objects = split_before(text, "\n{", |_| true);
            let spare = spare / objects.len();
            objects.into_iter().flat_map(|text| documents(text, parse(text, spare))).collect()
        }
        parsed => documents(text, parsed),
    }
}
