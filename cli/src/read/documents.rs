//! The documents in a text, told apart and parsed as kubectl does.

use std::cell::Cell;
use std::collections::HashSet;

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::value::RawValue;

use super::node::{Builder, Node, TOO_DEEP, TOO_LARGE, VALUE_BYTES};

/// What aliases may add to a file, beyond one value for each of its bytes.
const SPARE_BYTES: usize = 64 << 20;
/// Far past the nesting limit, so that brackets within quotes do not count.
const MAX_OPEN_BRACKETS: usize = 2_000;

pub struct Document<'a> {
    pub text: &'a str,
    pub root: Result<Node<'a>, Broken>,
    /// The `apiVersion` and `kind` of the JSON List that it is an item of.
    pub list: (&'a str, &'a str),
}

pub struct Broken {
    /// Within the document's text.
    pub offset: usize,
    pub cause: String,
}

/// Each document is parsed on its own, so that a broken one hides no other. Empty ones are left out.
pub fn each<'a, T: Send>(text: &'a str, read: impl Fn(Document<'a>) -> T + Sync) -> Vec<T> {
    let ends_separator = |rest: &str| matches!(rest.trim_start().chars().next(), None | Some('#'));
    let parts = split_before(text, "\n---", ends_separator);
    let spare = SPARE_BYTES / parts.len();
    let read = |document: Document<'a>| (!matches!(document.root, Ok(Node::Null))).then(|| read(document));
    let read_part = |part: &'a str| -> Vec<T> {
        let first_line = part.lines().next().filter(|_| part.starts_with("---"));
        let separator = first_line.filter(|line| ends_separator(&line[3..])).unwrap_or_default();
        let part = &part[separator.len()..];
        let Some(List { api_version, kind, items }) = List::of(part) else {
            return parse_part(part, spare).into_iter().filter_map(read).collect();
        };
        let item = |item: &'a RawValue| {
            let root = json(item.get()).map(|mut roots| roots.pop().unwrap_or(Node::Null));
            read(Document { text: item.get(), root, list: (api_version, kind) })
        };
        items.into_par_iter().filter_map(item).collect()
    };
    parts.into_par_iter().flat_map_iter(read_part).collect()
}

/// A JSON dump. Its items are parsed apart, on every core, and the whole is never held as one tree.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct List<'a> {
    api_version: &'a str,
    kind: &'a str,
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

impl<'a> List<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let list: Self =
            serde_json::from_str(Some(text).filter(|text| text.trim_start().starts_with('{'))?).ok()?;
        (list.kind.ends_with("List") && !list.items.is_empty()).then_some(list)
    }
}

/// The documents that parse.
pub fn readable(text: &str) -> Vec<Node<'_>> {
    each(text, |document| document.root.ok()).into_iter().flatten().collect()
}

/// Cuts before each line that starts like `start`, which begins with a line end, if `accepts` the line's rest.
fn split_before<'a>(text: &'a str, start: &str, accepts: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let is_cut = |at: &usize| accepts(text[at + start.len()..].lines().next().unwrap_or_default());
    let cuts = memchr::memmem::find_iter(text.as_bytes(), start).filter(is_cut).map(|at| at + 1);
    let bounds: Vec<_> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    bounds.windows(2).map(|bounds| &text[bounds[0]..bounds[1]]).collect()
}

fn parse_part(text: &str, spare: usize) -> Vec<Document<'_>> {
    let documents = |text, parsed: Result<Vec<_>, _>| match parsed {
        Ok(roots) => {
            roots.into_iter().map(|root| Document { text, root: Ok(root), list: ("", "") }).collect()
        }
        Err(broken) => vec![Document { text, root: Err(broken), list: ("", "") }],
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

fn is_like_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix(['{', '[']);
    inside.is_some_and(|inside| {
        inside
            .trim_start_matches(|next: char| next.is_whitespace() || "[]{},".contains(next))
            .starts_with('"')
    })
}

fn parse(text: &str, spare: usize) -> Result<Vec<Node<'_>>, Broken> {
    match is_like_json(text) {
        true => json(text).or_else(|broken| yaml(text, spare).map_err(|_| broken)),
        false => yaml(text, spare),
    }
}

fn json(text: &str) -> Result<Vec<Node<'_>>, Broken> {
    let broken = |error: serde_json::Error| Broken {
        offset: text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum(),
        cause: cause("JSON", &error.to_string()),
    };
    serde_json::Deserializer::from_str(text).into_iter().map(|root| root.map_err(broken)).collect()
}

fn yaml(text: &str, spare: usize) -> Result<Vec<Node<'_>>, Broken> {
    // The scanner's time grows with the square of the depth, and it reads to the end before we can stop it.
    let mut open = 0_usize;
    let too_deep = text.bytes().position(|byte| {
        open = (open + usize::from(matches!(byte, b'[' | b'{')))
            .saturating_sub(matches!(byte, b']' | b'}').into());
        open > MAX_OPEN_BRACKETS
    });
    if let Some(offset) = too_deep {
        return Err(Broken { offset, cause: TOO_DEEP.into() });
    }
    if let Some((offset, name)) = reused_anchor(text) {
        let cause = format!("the anchor &{name} is defined twice in one document; give each its own name");
        return Err(Broken { offset, cause });
    }
    let broken = |error: yaml_serde::Error| {
        let offset =
            error.location().map_or(0, |location| location.index().min(text.len().saturating_sub(1)));
        let advice =
            if text.as_bytes().get(offset) == Some(&b'\t') { "; indent with spaces, not tabs" } else { "" };
        Broken { offset, cause: cause("YAML", &error.to_string()) + advice }
    };
    let budget = Cell::new(spare + (text.len() + 1) * (VALUE_BYTES + 1));
    let root = |document| Builder::new(text, &budget).deserialize(document).map_err(broken);
    yaml_serde::Deserializer::from_str(text).map(root).collect()
}

/// Once an anchor is defined again, yaml_serde gives its aliases the value of the next anchor, in silence.
fn reused_anchor(text: &str) -> Option<(usize, &str)> {
    let marked = |mark: u8| {
        memchr::memchr_iter(mark, text.as_bytes()).filter_map(|at| {
            let name = text[at + 1..]
                .split(|next: char| !next.is_ascii_alphanumeric() && !"-_".contains(next))
                .next()?;
            let starts_a_node = text[..at].trim_end_matches(' ').ends_with([':', '-', ',', '[', '{', '\n']);
            (starts_a_node && !name.is_empty()).then_some((at, name))
        })
    };
    let mut anchors: Vec<_> = marked(b'&').collect();
    anchors.pop()?;
    let (aliased, mut seen): (HashSet<_>, _) = (marked(b'*').map(|(_, name)| name).collect(), HashSet::new());
    anchors.into_iter().find(|(_, name)| aliased.contains(name) && !seen.insert(*name))
}

/// The parsers' line numbers start at the document, not at the file, so they are left out.
fn cause(format: &str, message: &str) -> String {
    if message.contains(TOO_DEEP) {
        TOO_DEEP.into()
    } else if message.contains(TOO_LARGE) || message.contains("repetition limit") {
        TOO_LARGE.into()
    } else {
        format!("{format} does not parse: {}", message.split(" at line ").next().unwrap_or(message))
    }
}
