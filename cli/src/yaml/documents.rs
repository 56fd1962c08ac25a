//! Tells the documents in a text apart, as kubectl does.

use std::ops::Range;

use super::node::{Fault, Node};
use super::{json, stream};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// One document.
#[derive(Clone)]
pub struct Parsed {
    /// The part of the text that it was read from.
    pub range: Range<usize>,
    pub root: Result<Node, Fault>,
    /// The first place where tools read it in different ways.
    pub ambiguity: Option<Fault>,
}

impl Parsed {
    /// The same document, in a text where what stood at `from` now stands at `to`. None if it has a fault.
    pub fn moved(&self, from: usize, to: usize) -> Option<Self> {
        let root = self.root.as_ref().ok().filter(|_| self.ambiguity.is_none())?;
        let new_offset = |offset: usize| offset + to - from;
        Some(Self {
            range: new_offset(self.range.start)..new_offset(self.range.end),
            root: Ok(if from == to { root.clone() } else { root.moved(&new_offset) }),
            ambiguity: None,
        })
    }
}

/// Cuts a text at its `---` lines. Each part is parsed on its own, so a broken one hides no other.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let first = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    let line_starts = memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1);
    let (mut parts, mut start) = (Vec::new(), first);
    for line_start in [first].into_iter().chain(line_starts) {
        let line = text[line_start..].split_inclusive('\n').next().unwrap_or_default();
        let after_dashes = line.strip_prefix("---").map(str::trim_start);
        if after_dashes.is_some_and(|rest| rest.is_empty() || rest.starts_with('#')) {
            parts.push(start..line_start);
            // kubectl drops a whole line that ends a document. It keeps one that starts the text, where a
            // comment can end early, at a line end that only YAML knows.
            let is_kept =
                start == line_start && line.trim_end().contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']);
            start = if is_kept { line_start } else { line_start + line.len() };
        }
    }
    parts.push(start..text.len());
    parts.retain(|part| !part.is_empty());
    parts
}

/// Parses one of the parts that [`split`] gives. Empty documents are left out.
pub fn parse(text: &str, mut range: Range<usize>) -> Vec<Parsed> {
    // `cat` leaves the mark of each file that it joins.
    range.start = range.end - text[range.clone()].trim_start_matches(BYTE_ORDER_MARK).len();
    let (mut parsed, mut json_fault) = (Vec::new(), None);
    // As in kubectl, JSON values may follow each other, and what only looks like JSON may still be YAML.
    while json_fault.is_none() && is_like_json(&text[range.clone()]) {
        match json::first_value(text, range.clone()) {
            Ok(json::Read { root, ambiguity, end }) => {
                parsed.push(Parsed { range: range.start..end, root: Ok(root), ambiguity });
                range.start = end;
            }
            Err(fault) => json_fault = Some(fault),
        }
    }
    if text[range.clone()].trim_ascii().is_empty() {
        return parsed;
    }
    match stream::documents(text, range.clone()) {
        Err(fault) => parsed.push(Parsed { range, root: Err(json_fault.unwrap_or(fault)), ambiguity: None }),
        Ok(documents) => {
            let ends: Vec<_> = documents.iter().skip(1).map(|next| next.start).chain([range.end]).collect();
            for (index, (document, end)) in documents.into_iter().zip(ends).enumerate() {
                let stream::Document { root, start, ambiguity } = document;
                let ambiguity = ambiguity.or_else(|| unseen_by_kubectl(text, start).filter(|_| index > 0));
                parsed.extend((!root.is_null()).then_some(Parsed {
                    range: start..end,
                    root: Ok(root),
                    ambiguity,
                }));
            }
        }
    }
    parsed
}

/// The documents of a text that parse.
pub fn readable(text: &str) -> Vec<Node> {
    split(text).into_iter().flat_map(|part| parse(text, part)).filter_map(|parsed| parsed.root.ok()).collect()
}

fn is_like_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix(['{', '[']);
    let is_punctuation = |next: char| next.is_whitespace() || "[]{},".contains(next);
    inside.is_some_and(|inside| {
        matches!(inside.trim_start_matches(is_punctuation).chars().next(), None | Some('"'))
    })
}

/// kubectl reads one document from each part, and passes over any other in silence.
fn unseen_by_kubectl(text: &str, start: usize) -> Option<Fault> {
    let cause =
        "kubectl does not read this document, as it sees no --- before it; end each line with LF or CRLF";
    (!text[..start].ends_with('\n')).then(|| Fault { offset: start, cause: cause.into() })
}
