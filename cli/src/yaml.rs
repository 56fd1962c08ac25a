//! YAML and JSON as trees that know their lines.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, NonFiniteFloatPolicy, Options, Spanned, UserMessageFormatter};

use crate::source::Mistake;

const MAX_DEPTH: usize = 100;
/// What aliases may add, beyond one value and four bytes for each byte of the file.
const SPARE_VALUES: usize = 1_000_000;
const SPARE_BYTES: usize = 64 << 20;

pub const RENDER_FIRST: &str = "render it first, and pipe the result in";

pub enum Node {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<Member>),
}

pub struct Member {
    /// None for a key that is itself a map or a list, which is how YAML reads `{{ .Values.x }}`.
    pub key: Option<String>,
    pub line: u32,
    pub value: Node,
}

impl Node {
    pub fn members(&self) -> &[Member] {
        if let Node::Map(members) = self { members } else { &[] }
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.key.as_deref() == Some(key))
    }

    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, |node, key| Some(&node.member(key)?.value))
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        if let Node::Scalar(value) = self.at(path)? { value.as_str() } else { None }
    }

    /// The line of a map's first key.
    pub fn line(&self) -> Option<u32> {
        self.members().iter().map(|member| member.line).min()
    }

    /// Without null members, which the API server drops too.
    pub fn into_json(self) -> Value {
        match self {
            Node::Scalar(value) => value,
            Node::List(entries) => entries.into_iter().map(Node::into_json).collect(),
            Node::Map(members) => {
                let members =
                    members.into_iter().filter_map(|member| Some((member.key?, member.value.into_json())));
                Value::Object(members.filter(|(_, value)| !value.is_null()).collect())
            }
        }
    }
}

/// Each object in the text, with a `kind: List` giving its items. Nothing follows an error.
///
/// An item becomes a `T` as soon as it is read, so a dump of a fleet is never held as one tree.
pub fn objects<T: From<Node>>(text: &str) -> (Vec<T>, Option<Mistake>) {
    let mut objects = Vec::new();
    for document in serde_saphyr::iter_from_str_with_options(text, options(text.len())) {
        match document {
            Ok(Document { root, items })
                if root.text_at("kind").is_some_and(|kind| kind.ends_with("List")) =>
            {
                objects.extend(items)
            }
            Ok(Document { root, .. }) => objects.push(root.into()),
            Err(error) => return (objects, Some(mistake(&error, text))),
        }
    }
    (objects, None)
}

fn options(bytes: usize) -> Options {
    let (values, unlimited) = (SPARE_VALUES + bytes, usize::MAX);
    serde_saphyr::options! {
        with_snippet: false,
        emit_comments: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: unlimited, max_replay_stack_depth: MAX_DEPTH },
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: values,
            max_recorded_anchor_events: 2 * values,
            max_total_scalar_bytes: SPARE_BYTES + 4 * bytes,
            max_recorded_anchor_bytes: SPARE_BYTES + 4 * bytes,
            // The limits above and the size of the file bound these.
            max_events: unlimited,
            max_aliases: unlimited,
            max_anchors: unlimited,
            max_documents: unlimited,
            max_merge_keys: unlimited,
            enforce_alias_anchor_ratio: false,
        },
    }
}

fn mistake(error: &Error, text: &str) -> Mistake {
    let line = error.location().map_or(1, line_of);
    let message =
        serde_saphyr::MessageFormatter::format_message(&UserMessageFormatter, error.original_error());
    let too_deep = || format!("it is past the nesting limit of {MAX_DEPTH} levels");
    let cause = match (error.budget_breach(), error.original_error()) {
        (Some(BudgetBreach::Depth { .. }), _) | (_, Error::AliasReplayStackDepthExceeded { .. }) => {
            too_deep()
        }
        // The scanner reads ahead in [[[…, and has only these words for its own limit.
        _ if message.contains("recursion limit") => too_deep(),
        (Some(_), _) => "it is past the limit on alias expansion; write the repeated parts out".to_owned(),
        (_, Error::DuplicateMappingKey { key, .. }) => {
            format!(
                "duplicate key \"{}\"; keep one of them, or put --- between two objects",
                key.as_deref().unwrap_or_default()
            )
        }
        _ if text.contains("{{") || text.contains("{%") => {
            format!(
                "YAML does not parse: {message}; if this is a template that was not rendered, {RENDER_FIRST}"
            )
        }
        _ => format!("YAML does not parse: {message}"),
    };
    Mistake { line, cause }
}

fn line_of(location: serde_saphyr::Location) -> u32 {
    location.line().try_into().unwrap_or(u32::MAX).max(1)
}

struct Document<T> {
    root: Node,
    items: Vec<T>,
}

impl<'de, T: From<Node>> Deserialize<'de> for Document<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        let root = Reader::Root(&mut |item| items.push(item.into())).deserialize(deserializer)?;
        Ok(Self { root, items })
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader::Plain.deserialize(deserializer)
    }
}

/// Hands over each entry of the root's `items`, and keeps everything else in the tree.
enum Reader<'a> {
    Root(&'a mut dyn FnMut(Node)),
    Items(&'a mut dyn FnMut(Node)),
    Plain,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),+) => {$(
        fn $method<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        }
    )+};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any YAML value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str, visit_bytes: &[u8]);

    fn visit_u128<E: de::Error>(self, number: u128) -> Result<Node, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i128<E: de::Error>(self, number: i128) -> Result<Node, E> {
        self.visit_f64(number as f64)
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = list.next_element()? {
            match &mut self {
                Reader::Items(hand_over) => hand_over(entry),
                _ => entries.push(entry),
            }
        }
        Ok(Node::List(entries))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Node, A::Error> {
        let mut members = Vec::new();
        while let Some(Spanned { value: key, defined, .. }) = map.next_key()? {
            let key = match key {
                Node::Scalar(Value::String(key)) => Some(key),
                Node::Scalar(other) => Some(other.to_string()),
                _ => None,
            };
            let reader = match &mut self {
                Reader::Root(hand_over) if key.as_deref() == Some("items") => Reader::Items(hand_over),
                _ => Reader::Plain,
            };
            members.push(Member { key, line: line_of(defined), value: map.next_value_seed(reader)? });
        }
        Ok(Node::Map(members))
    }
}
