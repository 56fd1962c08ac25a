//! A hash of a JSON value, which tells whether a value that was not kept has changed.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::fault::Allowance;

#[derive(Clone, Copy)]
pub(super) struct Fingerprint<'a> {
    allowance: &'a Allowance,
    levels_left: u8,
}

impl<'a> Fingerprint<'a> {
    pub fn new(allowance: &'a Allowance) -> Self {
        // Well short of serde_json's recursion limit, which would fail the whole read.
        Self { allowance, levels_left: 32 }
    }

    fn deeper(self) -> Self {
        Self { levels_left: self.levels_left.saturating_sub(1), ..self }
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl<'de> DeserializeSeed<'de> for Fingerprint<'_> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        if self.levels_left > 0 && !self.allowance.is_spent() {
            deserializer.deserialize_any(self)
        } else {
            IgnoredAny::deserialize(deserializer).map(|_| 0)
        }
    }
}

impl<'de> Visitor<'de> for Fingerprint<'_> {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<u64, E> {
        Ok(0)
    }

    fn visit_str<E>(self, text: &str) -> Result<u64, E> {
        Ok(hash(text))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<u64, E> {
        Ok(hash(('b', flag)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
        self.allowance.take_value();
        Ok(hash(('u', number)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<u64, E> {
        self.allowance.take_value();
        Ok(hash(('i', number)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<u64, E> {
        self.allowance.take_value();
        Ok(hash(('f', number.to_bits())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<u64, A::Error> {
        self.allowance.take_value();
        let mut print = hash('[');
        while let Some(entry) = list.next_element_seed(self.deeper())? {
            print = hash((print, entry));
            if self.allowance.is_spent() {
                return IgnoredAny.visit_seq(list).map(|_| print);
            }
        }
        Ok(print)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<u64, A::Error> {
        let mut print = hash('{');
        while let Some((key, value)) = map.next_entry_seed(self, self.deeper())? {
            // Members are mixed and then summed, so their order does not count.
            print = print.wrapping_add(hash(key.wrapping_mul(value | 1) ^ value));
        }
        Ok(print)
    }
}
