//! Builds trees from the events of libyaml, of which kubectl's parser is a port too.

use std::io::{BufReader, Chain, Read};
use std::ops::Range;

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;
use libyaml_safer::{Encoding, Event, EventData, Parser, ScalarStyle};

use super::node::{Fault, MAX_DEPTH, Member, Node, TOO_DEEP, Value, duplicate_key};
use super::scalars;

/// A value weighs this much besides its text, which is about what it takes in memory.
const VALUE_WEIGHT: usize = 64;
/// Aliases may repeat what is written about as many times as kubectl allows.
const MAX_EXPANSION: usize = 100;
const FREE_EXPANSION: usize = 1_000 * VALUE_WEIGHT;
const TOO_LARGE: &str = "it is past the limit on alias expansion; write the repeated parts out";
const COMPLEX_KEY: &str = "YAML does not parse: a key is a map or a list, which is how YAML reads {{ … }}";

pub struct Document {
    pub root: Node,
    /// Where it starts, which is at its `---` if it has one.
    pub start: usize,
    pub ambiguity: Option<Fault>,
}

/// Reads every document in `text[range]`.
pub fn documents(text: &str, range: Range<usize>) -> Result<Vec<Document>, Fault> {
    let offset = range.start;
    let mut parser = Parser::new();
    parser.set_encoding(Encoding::Utf8);
    // kubectl ends the last line too.
    let line_end = if text[range.clone()].ends_with('\n') { "" } else { "\n" };
    parser.set_input(BufReader::new(text[range.clone()].as_bytes().chain(line_end.as_bytes())));
    let mut builder = Builder { parser, text, range, state: State::default() };
    // The parser panics on a tag that runs into a comma, as in `[!a, b]`.
    let parsed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.documents()));
    parsed.unwrap_or_else(|_| {
        Err(Fault { offset, cause: "YAML does not parse: a tag has no space after it".into() })
    })
}

struct Builder<'t> {
    parser: Parser<BufReader<Chain<&'t [u8], &'t [u8]>>>,
    text: &'t str,
    range: Range<usize>,
    state: State,
}

/// What is known of the document that is being built.
#[derive(Default)]
struct State {
    anchors: HashMap<String, Anchored>,
    written_weight: usize,
    aliased_weight: usize,
    /// The deepest level that was reached within the node that is being built.
    deepest: usize,
    ambiguity: Option<Fault>,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    weight: usize,
    height: usize,
}

impl Builder<'_> {
    fn documents(&mut self) -> Result<Vec<Document>, Fault> {
        let mut documents = Vec::new();
        loop {
            let event = self.next()?;
            match event.data {
                EventData::StreamEnd => return Ok(documents),
                EventData::DocumentStart { .. } => {
                    let (start, first) = (self.span_of(&event).start, self.next()?);
                    let root = self.node(first, 0)?;
                    documents.push(Document {
                        root,
                        start,
                        ambiguity: std::mem::take(&mut self.state).ambiguity,
                    });
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Event, Fault> {
        self.parser.parse().map_err(|error| {
            let offset = self.offset(error.problem_mark().map_or(0, |mark| mark.index));
            let offset = offset.min(self.range.end.saturating_sub(1));
            let near = self.text.get(self.range.start..self.range.end).unwrap_or_default();
            let advice = match self.text.as_bytes().get(offset) {
                Some(b'\t') => "; indent with spaces, not tabs",
                _ if near.contains('\u{feff}') => "; remove the byte-order mark in the middle of the text",
                _ => "",
            };
            Fault { offset, cause: format!("YAML does not parse: {}{advice}", error.problem()) }
        })
    }

    fn offset(&self, index: u64) -> usize {
        (self.range.start + index as usize).min(self.range.end)
    }

    fn span_of(&self, event: &Event) -> Range<usize> {
        self.offset(event.start_mark.index)..self.offset(event.end_mark.index)
    }

    /// Builds the node that this event starts. `depth` lists and maps are open around it.
    fn node(&mut self, event: Event, depth: usize) -> Result<Node, Fault> {
        let span = self.span_of(&event);
        let fault = |cause: &str| Fault { offset: span.start, cause: cause.to_owned() };
        let weight_before = self.state.written_weight + self.state.aliased_weight;
        let deepest_before = std::mem::replace(&mut self.state.deepest, depth);
        self.state.written_weight += VALUE_WEIGHT;
        let (node, anchor) = match event.data {
            EventData::Alias { anchor } => (self.alias(&anchor, depth).map_err(fault)?, None),
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.state.written_weight += value.len();
                let value = scalars::resolve(&value, tag.as_deref(), style == ScalarStyle::Plain);
                (Node::new(value.map_err(|cause| fault(&cause))?, span), anchor)
            }
            _ if depth == MAX_DEPTH => return Err(fault(TOO_DEEP)),
            EventData::SequenceStart { anchor, .. } => (self.list(span.start, depth + 1)?, anchor),
            EventData::MappingStart { anchor, .. } => (self.map(span.start, depth + 1)?, anchor),
            _ => return Err(fault("YAML does not parse: a value is missing")),
        };
        let State { anchors, written_weight, aliased_weight, deepest, .. } = &mut self.state;
        if let Some(name) = anchor {
            let weight = *written_weight + *aliased_weight - weight_before;
            anchors.insert(name, Anchored { node: node.clone(), weight, height: *deepest - depth });
        }
        *deepest = deepest_before.max(*deepest);
        Ok(node)
    }

    fn alias(&mut self, name: &str, depth: usize) -> Result<Node, &'static str> {
        let state = &mut self.state;
        let anchored =
            state.anchors.get(name).ok_or("YAML does not parse: an alias has no anchor before it")?;
        state.aliased_weight += anchored.weight;
        state.deepest = depth + anchored.height;
        if state.aliased_weight > FREE_EXPANSION + MAX_EXPANSION * state.written_weight {
            return Err(TOO_LARGE);
        }
        if state.deepest > MAX_DEPTH { Err(TOO_DEEP) } else { Ok(anchored.node.clone()) }
    }

    fn list(&mut self, start: usize, depth: usize) -> Result<Node, Fault> {
        self.state.deepest = depth;
        let mut entries = Vec::new();
        loop {
            match self.next()? {
                end @ Event { data: EventData::SequenceEnd, .. } => {
                    return Ok(Node::new(Value::List(entries.into()), start..self.span_of(&end).end));
                }
                event => entries.push(self.node(event, depth)?),
            }
        }
    }

    fn map(&mut self, start: usize, depth: usize) -> Result<Node, Fault> {
        self.state.deepest = depth;
        let (mut own, mut merges) = (Vec::new(), Vec::new());
        let end = loop {
            let event = self.next()?;
            let Range { start: key_start, end } = self.span_of(&event);
            if event.data == EventData::MappingEnd {
                break end;
            }
            let is_merge = is_merge_key(&event.data);
            let key = key_of(self.node(event, depth)?);
            let key = key.ok_or_else(|| Fault { offset: key_start, cause: COMPLEX_KEY.into() })?;
            let value = self.next().and_then(|event| self.node(event, depth))?;
            if is_merge { &mut merges } else { &mut own }.push(Member::new(key, key_start, value));
        };
        if self.state.ambiguity.is_none() {
            self.state.ambiguity = duplicate_key(&own);
        }
        if !merges.is_empty() {
            self.merge(&mut own, &merges)?;
        }
        Ok(Node::new(Value::Map(own.into()), start..end))
    }

    /// In kubectl, a `<<` overwrites the keys above it. In Kustomize and most other tools it does not.
    fn merge(&mut self, members: &mut Vec<Member>, merges: &[Member]) -> Result<(), Fault> {
        // For each key, its position among the members and the offset at which it was set.
        let mut set_at: HashMap<CompactString, (usize, usize)> =
            members.iter().enumerate().map(|(index, it)| (it.key.clone(), (index, it.start()))).collect();
        for merge in merges {
            let fault = |cause: String| Fault { offset: merge.start(), cause };
            let is_list = matches!(merge.value.value, Value::List(_));
            let maps = if is_list { merge.value.entries() } else { std::slice::from_ref(&merge.value) };
            if maps.iter().any(|map| !matches!(map.value, Value::Map(_))) {
                return Err(fault("YAML does not parse: << takes a map or a list of maps".into()));
            }
            for merged in maps.iter().flat_map(Node::members) {
                let (index, offset) =
                    *set_at.entry(merged.key.clone()).or_insert((members.len(), merge.start()));
                if index == members.len() {
                    members.push(merged.clone());
                } else if offset < merge.start()
                    && self.state.ambiguity.is_none()
                    && members[index].value.to_json() != merged.value.to_json()
                {
                    self.state.ambiguity = Some(fault(format!(
                        "this merge key << overwrites \"{}\" above it in kubectl, but not in other tools; \
                         write one <<, before the keys of its map",
                        merged.key
                    )));
                }
            }
        }
        Ok(())
    }
}

fn is_merge_key(event: &EventData) -> bool {
    matches!(event, EventData::Scalar { value, tag, plain_implicit, .. }
        if value == "<<" && (*plain_implicit || tag.as_deref() == Some("tag:yaml.org,2002:merge")))
}

fn key_of(node: Node) -> Option<CompactString> {
    match node.value {
        Value::Text(key) => Some(key),
        Value::Number(number) => Some(number.to_compact_string()),
        Value::Bool(value) => Some(value.to_compact_string()),
        Value::Null => Some("null".into()),
        Value::List(_) | Value::Map(_) => None,
    }
}
