//! The payload of a `validate` call, read only as far as its request needs.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::request::AdmissionRequest;
use crate::model::settings::Json;
use crate::read;

#[derive(Default)]
pub(super) struct Payload<'a> {
    pub request: AdmissionRequest,
    pub settings: Json<'a>,
    /// The request passes whatever the settings are, so the reader stopped before them.
    pub needs_no_review: bool,
}

impl<'a> Payload<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        // One check of the whole is cheaper than serde_json's check of every key.
        let json = simdutf8::basic::from_utf8(bytes).ok()?;
        let payload = Self::default().filled_from(json)?;
        if !payload.request.object_came_before_kind {
            return Some(payload);
        }
        Self { request: payload.request.with_kind_only(), ..Self::default() }.filled_from(json)
    }

    fn filled_from(mut self, json: &'a str) -> Option<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        // To serde_json, a map that was left half read is an error.
        let is_whole = deserializer.deserialize_map(&mut self).and_then(|()| deserializer.end()).is_ok();
        (is_whole || self.needs_no_review).then_some(self)
    }
}

impl<'a> Visitor<'a> for &mut Payload<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a request and settings")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Json::Text(key)) = map.next_key()? {
            match &*key {
                "request" => {
                    map.next_value_seed(&mut self.request)?;
                    self.needs_no_review =
                        !self.request.object_came_before_kind && self.request.needs_no_review();
                    if self.needs_no_review {
                        break;
                    }
                }
                "settings" => self.settings = map.next_value()?,
                _ => map.next_value().map(|IgnoredAny| ())?,
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut AdmissionRequest {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        read::read(self, "", deserializer)
    }
}
