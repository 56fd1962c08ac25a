//! YAML and JSON as a tree that borrows from its text.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use serde_json::Value;

use super::source::offset_in;

pub const MAX_DEPTH: usize = 100;
/// About what a value takes in memory, besides its text.
pub const VALUE_BYTES: usize = 64;

pub const TOO_DEEP: &str = "it is past the nesting limit of 100 levels";
pub const TOO_LARGE: &str = "it is past the limit on alias expansion; write the repeated parts out";

pub enum Node<'a> {
    Null,
    Bool(bool),
    Number(serde_json::Number),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<Member<'a>>),
}

pub struct Member<'a> {
    /// None for a key that is itself a map or a list, which is how YAML reads `{{ .Values.x }}`.
    pub key: Option<Cow<'a, str>>,
    pub value: Node<'a>,
}

impl Member<'_> {
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or_default()
    }
}

impl<'a> Node<'a> {
    pub fn members(&self) -> &[Member<'a>] {
        if let Node::Map(members) = self { members } else { &[] }
    }

    pub fn entries(&self) -> &[Node<'a>] {
        if let Node::List(entries) = self { entries } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Node::Text(text) = self { Some(text) } else { None }
    }

    pub fn member(&self, key: &str) -> Option<&Member<'a>> {
        self.members().iter().rfind(|member| member.key() == key)
    }

    pub fn at(&self, path: &str) -> Option<&Node<'a>> {
        path.split('.').try_fold(self, |node, key| Some(&node.member(key)?.value))
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.text()
    }

    pub fn entries_at(&self, path: &str) -> &[Node<'a>] {
        self.at(path).map_or(&[], Node::entries)
    }

    /// The first key or text in it, which tells where it stands.
    pub fn start(&self) -> Option<&str> {
        match self {
            Node::Text(text) => Some(text),
            Node::List(entries) => entries.iter().find_map(Node::start),
            Node::Map(members) => {
                members.iter().find_map(|member| member.key.as_deref().or_else(|| member.value.start()))
            }
            _ => None,
        }
    }

    /// The first answer for this node or one below it.
    pub fn find<'n, T>(&'n self, answer: &impl Fn(&'n Node<'a>) -> Option<T>) -> Option<T> {
        answer(self).or_else(|| match self {
            Node::List(entries) => entries.iter().find_map(|entry| entry.find(answer)),
            Node::Map(members) => members.iter().find_map(|member| member.value.find(answer)),
            _ => None,
        })
    }

    pub fn duplicate_key(&self) -> Option<&str> {
        self.find(&|node| {
            let members = node.members();
            let repeats = if members.len() < 16 {
                // Hashing costs more than this, in the maps that most objects are made of.
                (1..members.len()).find(|&at| {
                    members[at].key.is_some() && members[..at].iter().any(|it| it.key == members[at].key)
                })
            } else {
                let mut seen = HashSet::new();
                members.iter().position(|member| member.key.as_ref().is_some_and(|key| !seen.insert(key)))
            };
            repeats.map(|at| members[at].key())
        })
    }
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(json: &'a Value) -> Self {
        let member =
            |(key, value): (&'a String, &'a Value)| Member { key: Some(key.into()), value: value.into() };
        match json {
            Value::Null => Node::Null,
            Value::Bool(value) => Node::Bool(*value),
            Value::Number(number) => Node::Number(number.clone()),
            Value::String(text) => Node::Text(text.into()),
            Value::Array(entries) => Node::List(entries.iter().map(Node::from).collect()),
            Value::Object(members) => Node::Map(members.iter().map(member).collect()),
        }
    }
}

/// Builds a tree from either parser, within the limits.
#[derive(Clone, Copy)]
pub struct Builder<'a, 'b> {
    text: &'a str,
    bytes_left: &'b Cell<usize>,
    depth: usize,
    is_key: bool,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(text: &'a str, bytes_left: &'b Cell<usize>) -> Self {
        Self { text, bytes_left, depth: 0, is_key: false }
    }

    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.bytes_left.set(self.bytes_left.get().checked_sub(bytes).ok_or_else(|| E::custom(TOO_LARGE))?);
        Ok(())
    }

    fn below<E: de::Error>(self) -> Result<Self, E> {
        let below = Self { depth: self.depth + 1, is_key: false, ..self };
        if self.depth < MAX_DEPTH { Ok(below) } else { Err(E::custom(TOO_DEEP)) }
    }

    /// kubectl reads YAML 1.1, where these words are booleans unless they are quoted.
    fn as_boolean(self, word: &str) -> Option<bool> {
        let value = match word {
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => true,
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => false,
            _ => return None,
        };
        let before = &self.text[..offset_in(self.text, word)?];
        (!self.is_key && !before.ends_with(['"', '\'']) && !before.ends_with("!!str ")).then_some(value)
    }
}

/// For JSON, which has no aliases and no unquoted words.
impl<'a> Deserialize<'a> for Node<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        Builder::new("", &Cell::new(usize::MAX)).deserialize(deserializer)
    }
}

impl<'a> DeserializeSeed<'a> for Builder<'a, '_> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        self.spend(VALUE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_numbers {
    ($($method:ident: $written:ty as $kept:ty),+) => {$(
        fn $method<E>(self, number: $written) -> Result<Node<'a>, E> {
            Ok(match Value::from(number as $kept) {
                Value::Number(number) => Node::Number(number),
                _ => Node::Text(number.to_string().into()),
            })
        }
    )+};
}

impl<'a> Visitor<'a> for Builder<'a, '_> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any YAML value")
    }

    visit_numbers!(visit_i64: i64 as i64, visit_u64: u64 as u64, visit_f64: f64 as f64);
    visit_numbers!(visit_i128: i128 as f64, visit_u128: u128 as f64);

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        Ok(Node::Bool(value))
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node<'a>, E> {
        Ok(Node::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node<'a>, E> {
        self.spend(text.len())?;
        Ok(Node::Text(text.to_owned().into()))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Node<'a>, E> {
        self.spend(text.len())?;
        Ok(self.as_boolean(text).map_or(Node::Text(text.into()), Node::Bool))
    }

    /// A tag such as `!Ref`, which kubectl passes over.
    fn visit_enum<A: EnumAccess<'a>>(self, tagged: A) -> Result<Node<'a>, A::Error> {
        tagged.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node<'a>, A::Error> {
        let (below, mut entries) = (self.below()?, Vec::new());
        while let Some(entry) = list.next_element_seed(below)? {
            entries.push(entry);
        }
        Ok(Node::List(entries))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let (below, mut members, mut merged) = (self.below()?, Vec::new(), Vec::new());
        while let Some(key) = map.next_key_seed(Self { is_key: true, ..below })? {
            let key = match key {
                Node::Text(key) => Some(key),
                Node::List(_) | Node::Map(_) => None,
                Node::Number(number) => Some(number.to_string().into()),
                Node::Bool(value) => Some(value.to_string().into()),
                Node::Null => Some("null".into()),
            };
            match (key.as_deref(), map.next_value_seed(below)?) {
                (Some("<<"), Node::List(maps)) => merged.extend(maps),
                (Some("<<"), map @ Node::Map(_)) => merged.push(map),
                (_, value) => members.push(Member { key, value }),
            }
        }
        if !merged.is_empty() {
            merge(&mut members, merged);
        }
        Ok(Node::Map(members))
    }
}

/// A map's own keys win over those of `<<`, and the earlier of those over the later.
fn merge<'a>(members: &mut Vec<Member<'a>>, maps: Vec<Node<'a>>) {
    let mut keys: HashSet<_> = members.iter().map(|member| member.key.clone()).collect();
    for map in maps {
        if let Node::Map(others) = map {
            members.extend(others.into_iter().filter(|member| keys.insert(member.key.clone())));
        }
    }
}
