//! The tree of one document.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;
use serde::{Serialize, Serializer};

pub const MAX_DEPTH: usize = 100;
pub const TOO_DEEP: &str = "it is past the nesting limit of 100 levels";

/// Why a document cannot be read, or can be read in two ways.
#[derive(Clone, Debug)]
pub struct Fault {
    pub offset: usize,
    pub cause: String,
}

/// A clone is cheap, and shares its lists and maps with the original.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    /// Byte offsets in the whole text. An alias has those of its anchor. No text is longer than 512 MiB.
    span: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(serde_json::Number),
    Text(CompactString),
    List(Arc<[Node]>),
    Map(Arc<[Member]>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: CompactString,
    key_start: u32,
    pub value: Node,
}

impl Member {
    pub fn new(key: impl Into<CompactString>, key_start: usize, value: Node) -> Self {
        Self { key: key.into(), key_start: key_start as u32, value }
    }

    /// The offset of its key.
    pub fn start(&self) -> usize {
        self.key_start as usize
    }
}

impl Node {
    pub fn new(value: Value, span: Range<usize>) -> Self {
        Self { value, span: span.start as u32..span.end as u32 }
    }

    pub fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// The members of a map. Anything else has none.
    pub fn members(&self) -> &[Member] {
        if let Value::Map(members) = &self.value { members } else { &[] }
    }

    /// The entries of a list. Anything else has none.
    pub fn entries(&self) -> &[Node] {
        if let Value::List(entries) = &self.value { entries } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A text, a number or a truth value, as a template would print it.
    pub fn scalar(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(text.to_string()),
            Value::Number(number) => Some(number.to_string()),
            Value::Bool(value) => Some(value.to_string()),
            _ => None,
        }
    }

    /// Each scalar at or below this node, with its path from here.
    pub fn leaves(&self) -> Vec<(String, &Node)> {
        let (mut leaves, mut next) = (Vec::new(), vec![(String::new(), self)]);
        while let Some((path, node)) = next.pop() {
            let dot = if path.is_empty() { "" } else { "." };
            next.extend(node.members().iter().rev().map(|it| (format!("{path}{dot}{}", it.key), &it.value)));
            next.extend(
                node.entries().iter().enumerate().rev().map(|(at, it)| (format!("{path}[{at}]"), it)),
            );
            leaves.extend((!matches!(node.value, Value::List(_) | Value::Map(_))).then_some((path, node)));
        }
        leaves
    }

    /// Of two with this key, the later one counts.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    /// Follows a path of keys that hold no dot, such as `metadata.name`.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, |node, key| Some(&node.member(key)?.value))
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.text()
    }

    pub fn is_true_at(&self, path: &str) -> bool {
        self.at(path).is_some_and(|node| matches!(node.value, Value::Bool(true)))
    }

    pub fn entries_at(&self, path: &str) -> &[Node] {
        self.at(path).map_or(&[], Node::entries)
    }

    /// Follows the path of a finding, such as `spec.services[0].service`, as far as it exists.
    pub fn follow<'p>(&self, path: &'p str) -> Reached<'_, 'p> {
        let mut reached = Reached { node: self, start: self.span().start, rest: path };
        while let Some(next) = reached.step() {
            reached = next;
        }
        reached
    }

    /// The first answer for this node or one below it.
    pub fn find<'n, T>(&'n self, answer: &impl Fn(&'n Node) -> Option<T>) -> Option<T> {
        let below = self.entries().iter().chain(self.members().iter().map(|member| &member.value));
        answer(self).or_else(|| below.into_iter().find_map(|node| node.find(answer)))
    }

    /// A copy in which everything stands at one offset, for a tree that was parsed from a text inside another.
    pub fn placed_at(&self, offset: usize) -> Self {
        self.moved(&|_| offset)
    }

    /// A copy with other offsets.
    pub(super) fn moved(&self, new_offset: &impl Fn(usize) -> usize) -> Self {
        let member =
            |it: &Member| Member::new(it.key.clone(), new_offset(it.start()), it.value.moved(new_offset));
        let value = match &self.value {
            Value::List(entries) => {
                Value::List(entries.iter().map(|entry| entry.moved(new_offset)).collect())
            }
            Value::Map(members) => Value::Map(members.iter().map(member).collect()),
            scalar => scalar.clone(),
        };
        Self::new(value, new_offset(self.span().start)..new_offset(self.span().end))
    }

    /// Null members are left out, as the API server drops them too.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// For Helm's values, where a null removes a default.
    pub fn to_json_with_nulls(&self) -> serde_json::Value {
        match &self.value {
            Value::List(entries) => entries.iter().map(Node::to_json_with_nulls).collect(),
            Value::Map(members) => {
                members.iter().map(|it| (it.key.as_str(), it.value.to_json_with_nulls())).collect()
            }
            _ => self.to_json(),
        }
    }
}

/// How far a path led.
#[derive(Clone, Copy)]
pub struct Reached<'n, 'p> {
    pub node: &'n Node,
    /// The offset of the node's key, or else of the node.
    pub start: usize,
    /// The part of the path that does not exist.
    pub rest: &'p str,
}

impl Reached<'_, '_> {
    fn step(self) -> Option<Self> {
        if let Some((index, rest)) = self.rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            let node = self.node.entries().get(index.parse::<usize>().ok()?)?;
            return Some(Self { node, start: node.span().start, rest });
        }
        // The key of a label may hold dots, so the path is matched with the keys that are there.
        let path = self.rest.strip_prefix('.').unwrap_or(self.rest);
        let steps = self.node.members().iter().filter(|member| !member.key.is_empty()).filter_map(|member| {
            let rest = path.strip_prefix(member.key.as_str())?;
            let step = Self { node: &member.value, start: member.start(), rest };
            (rest.is_empty() || rest.starts_with(['.', '['])).then_some(step)
        });
        steps.min_by_key(|step| step.rest.len())
    }
}

/// Tools disagree on which of two equal keys counts, and two objects with no `---` between them look the same.
pub(super) fn duplicate_key(members: &[Member]) -> Option<Fault> {
    let mut seen = HashSet::new();
    let is_repeat = |(index, member): &(usize, &Member)| match members.len() {
        // Hashing costs more than this, in the small maps that most objects are made of.
        ..16 => members[..*index].iter().any(|earlier| earlier.key == member.key),
        _ => !seen.insert(&members[*index].key),
    };
    let (_, member) = members.iter().enumerate().find(is_repeat)?;
    let cause = format!("duplicate key \"{}\"; keep one of them, or put --- between two objects", member.key);
    Some(Fault { offset: member.start(), cause })
}

impl From<&serde_json::Value> for Node {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        let member = |(key, value): (&String, &Json)| Member::new(key.as_str(), 0, value.into());
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => Value::Number(number.clone()),
            Json::String(text) => Value::Text(text.into()),
            Json::Array(entries) => Value::List(entries.iter().map(Node::from).collect()),
            Json::Object(members) => Value::Map(members.iter().map(member).collect()),
        };
        Self::new(value, 0..0)
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(value) => value.serialize(serializer),
            Value::Number(number) => number.serialize(serializer),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(entries) => serializer.collect_seq(entries.iter()),
            Value::Map(members) => {
                let present = members.iter().filter(|member| !member.value.is_null());
                serializer.collect_map(present.map(|member| (member.key.as_str(), &member.value)))
            }
        }
    }
}
