//! JSON and YAML, each through its parser. As in kubectl, what only looks like JSON may still be YAML.

use std::cell::Cell;
use std::collections::HashSet;

use serde::de::DeserializeSeed;

use super::node::{Builder, Node, TOO_DEEP, TOO_LARGE, VALUE_BYTES};

/// Far past the nesting limit, so that brackets within quotes do not count.
const MAX_OPEN_BRACKETS: usize = 2_000;

pub struct Broken {
    /// Within the text that was parsed.
    pub offset: usize,
    pub cause: String,
}

pub fn is_like_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix(['{', '[']);
    inside.is_some_and(|inside| {
        inside
            .trim_start_matches(|next: char| next.is_whitespace() || "[]{},".contains(next))
            .starts_with('"')
    })
}

/// `spare` is how many bytes its aliases may add.
pub fn parse(text: &str, spare: usize) -> Result<Vec<Node<'_>>, Broken> {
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
