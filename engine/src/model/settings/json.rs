//! The settings as JSON that borrows from the payload. They come with every request, so this is cheap.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

#[derive(Clone, Debug, Default)]
pub enum Json<'a> {
    #[default]
    Null,
    Flag(bool),
    Number(Number),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Map(Vec<(Cow<'a, str>, Json<'a>)>),
    /// `releases.images`, which may be long, and which most requests do not need.
    Images(Arc<UnreadImages>),
}

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader(Position::Other).deserialize(deserializer)
    }
}

/// Reads any JSON value, and keeps `releases.images` unparsed.
struct Reader(Position);

/// Which part of the settings the reader is in.
#[derive(PartialEq)]
enum Position {
    Releases,
    Images,
    Other,
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'de>, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(number.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'de>, E> {
        Ok(Number::from_f64(number).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'de>, E> {
        Ok(Json::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json<'de>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = list.next_element()? {
            entries.push(entry);
        }
        Ok(Json::List(entries))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        if self.0 == Position::Images {
            return UnreadImages::gather(map).map(|images| Json::Images(images.into()));
        }
        let mut members = Vec::new();
        while let Some(Json::Text(key)) = map.next_key()? {
            let value = match &*key {
                "images" if self.0 == Position::Releases => map.next_value_seed(Reader(Position::Images))?,
                "releases" => map.next_value_seed(Reader(Position::Releases))?,
                _ => map.next_value()?,
            };
            members.push((key, value));
        }
        Ok(Json::Map(members))
    }
}

/// The text of a map's keys and values, end to end.
#[derive(Debug)]
pub struct UnreadImages {
    bytes: Vec<u8>,
    /// Where each key ends, and where its value does or what that is instead of text.
    ends: Vec<(usize, Result<usize, Box<Json<'static>>>)>,
}

impl UnreadImages {
    fn gather<'de, A: MapAccess<'de>>(mut map: A) -> Result<Self, A::Error> {
        let (mut bytes, mut ends) = (Vec::with_capacity(4096), Vec::with_capacity(32));
        while let Some(()) = map.next_key_seed(Append(&mut bytes))? {
            let key_end = bytes.len();
            let value = match map.next_value()? {
                Json::Text(text) => {
                    bytes.extend_from_slice(text.as_bytes());
                    Ok(bytes.len())
                }
                Json::Null => Err(Json::Null.into()),
                Json::Flag(flag) => Err(Json::Flag(flag).into()),
                Json::Number(number) => Err(Json::Number(number).into()),
                Json::List(_) => Err(Json::List(Vec::new()).into()),
                Json::Map(_) | Json::Images(_) => Err(Json::Map(Vec::new()).into()),
            };
            ends.push((key_end, value));
        }
        Ok(Self { bytes, ends })
    }

    pub(super) fn to_map(&self) -> Json<'_> {
        let text = |range| String::from_utf8_lossy(self.bytes.get(range).unwrap_or_default());
        let mut start = 0;
        let member = |(key_end, value): &(usize, Result<usize, Box<Json<'static>>>)| {
            let key = text(start..*key_end);
            start = *value.as_ref().unwrap_or(key_end);
            (
                key,
                value.as_ref().map_or_else(|other| (**other).clone(), |end| Json::Text(text(*key_end..*end))),
            )
        };
        Json::Map(self.ends.iter().map(member).collect())
    }
}

/// Takes a key as bytes, which serde_json finds the end of several times faster than text.
struct Append<'a>(&'a mut Vec<u8>);

impl<'de> DeserializeSeed<'de> for Append<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl Visitor<'_> for Append<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_bytes<E>(self, key: &[u8]) -> Result<(), E> {
        self.0.extend_from_slice(key);
        Ok(())
    }
}
