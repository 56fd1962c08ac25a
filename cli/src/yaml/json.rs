//! Builds a tree from JSON, which serde_json parses several times faster than a YAML parser would.

use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::node::{Fault, MAX_DEPTH, Member, Node, TOO_DEEP, Value, duplicate_key};
use super::scalars;

/// One JSON value.
pub struct Read {
    pub root: Node,
    pub ambiguity: Option<Fault>,
    /// The offset just after it.
    pub end: usize,
}

/// Reads the value that `text[range]` starts with.
pub fn first_value(text: &str, range: Range<usize>) -> Result<Read, Fault> {
    let rest = &text[range.clone()];
    let fault = |error: serde_json::Error| Fault {
        offset: range.start
            + rest.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum::<usize>(),
        cause: match error.to_string().split(" at line ").next().unwrap_or_default() {
            TOO_DEEP => TOO_DEEP.into(),
            problem => format!("JSON does not parse: {problem}"),
        },
    };
    let mut builder = Builder { text, latest: range.start, ..Builder::default() };
    let mut parser = serde_json::Deserializer::from_str(rest);
    let root = builder.deserialize(&mut parser).map_err(fault)?;
    let end = range.start + parser.into_iter::<bool>().byte_offset();
    Ok(Read { root, ambiguity: builder.ambiguity, end })
}

#[derive(Default)]
struct Builder<'t> {
    text: &'t str,
    /// serde_json gives no offsets, but lends out each string that has no escape, and that shows where the
    /// string stands. Any other value is placed at the latest such string, which is usually its key.
    latest: usize,
    depth: usize,
    /// The children of every list and map that is still open.
    entries: Vec<Node>,
    members: Vec<Member>,
    ambiguity: Option<Fault>,
}

impl Builder<'_> {
    fn here(&self, value: Value) -> Node {
        Node::new(value, self.latest..self.latest)
    }

    fn descend<E: Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(E::custom(TOO_DEEP)) } else { Ok(()) }
    }
}

impl<'t> DeserializeSeed<'t> for &mut Builder<'t> {
    type Value = Node;

    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for &mut Builder<'t> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(self.here(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        Ok(self.here(Value::Bool(value)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(self.here(Value::Number(number.into())))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(self.here(Value::Number(number.into())))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(self.here(scalars::float(number).unwrap_or_default()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(self.here(Value::Text(text.into())))
    }

    fn visit_borrowed_str<E>(self, text: &'t str) -> Result<Node, E> {
        let opening_quote = text.as_ptr().addr() - self.text.as_ptr().addr() - 1;
        self.latest = opening_quote;
        Ok(Node::new(Value::Text(text.into()), opening_quote..opening_quote + text.len() + 2))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<Node, A::Error> {
        self.descend()?;
        let (first, start) = (self.entries.len(), self.latest);
        while let Some(entry) = list.next_element_seed(&mut *self)? {
            self.entries.push(entry);
        }
        self.depth -= 1;
        Ok(Node::new(Value::List(self.entries.drain(first..).collect()), start..self.latest))
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Node, A::Error> {
        self.descend()?;
        let first = self.members.len();
        while let Some(Node { value: Value::Text(key), .. }) = map.next_key_seed(&mut *self)? {
            let key_start = self.latest;
            let value = map.next_value_seed(&mut *self)?;
            self.members.push(Member::new(key, key_start, value));
        }
        self.depth -= 1;
        if self.ambiguity.is_none() {
            self.ambiguity = duplicate_key(&self.members[first..]);
        }
        let start = self.members.get(first).map_or(self.latest, Member::start);
        Ok(Node::new(Value::Map(self.members.drain(first..).collect()), start..self.latest))
    }
}
