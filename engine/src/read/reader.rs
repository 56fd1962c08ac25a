//! Fills a view from any serde deserializer. Only bad syntax makes it fail.

use std::fmt::{self, Write};
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::fault::{Allowance, Fault, Problem};
use super::fingerprint::Fingerprint;
use super::{Token, View};

/// Reads one value into `view`. The paths of its faults start with `root`.
pub fn read<'de, D: Deserializer<'de>>(
    view: &mut dyn View,
    root: &str,
    deserializer: D,
) -> Result<(), D::Error> {
    let position = &Position { parent: None, step: Step::Key(root), allowance: &Allowance::new() };
    Reader { view, position }.deserialize(deserializer)
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// Where a value stands, as a chain on the stack that costs nothing until a fault needs it.
struct Position<'a> {
    parent: Option<&'a Position<'a>>,
    step: Step<'a>,
    allowance: &'a Allowance,
}

impl<'a> Position<'a> {
    fn child(&'a self, step: Step<'a>) -> Position<'a> {
        Position { parent: Some(self), step, allowance: self.allowance }
    }

    fn write(&self, path: &mut String) {
        if let Some(parent) = self.parent {
            parent.write(path);
        }
        // Writing to a String cannot fail.
        let _ = match self.step {
            Step::Key(key) if path.is_empty() => path.write_str(key),
            Step::Key(key) => write!(path, ".{key}"),
            Step::Index(index) => write!(path, "[{index}]"),
        };
    }
}

struct Reader<'a> {
    view: &'a mut dyn View,
    position: &'a Position<'a>,
}

impl Reader<'_> {
    /// `consume` reads what is left of the value.
    fn spoil<E>(
        self,
        problem: Problem,
        consume: impl FnOnce(Fingerprint) -> Result<u64, E>,
    ) -> Result<(), E> {
        let allowance = self.position.allowance;
        let is_described = allowance.take_fault();
        let fingerprint = Some(consume(Fingerprint::new(allowance))?).filter(|_| !allowance.is_spent());
        if is_described {
            self.describe(problem, fingerprint);
        } else {
            self.view.spoil(allowance.flood());
        }
        Ok(())
    }

    #[cold]
    fn describe(self, problem: Problem, fingerprint: Option<u64>) {
        let mut path = String::new();
        self.position.write(&mut path);
        self.view.spoil(&Arc::new(Fault { path, problem, fingerprint }));
    }

    fn scalar<E>(
        self,
        token: Token,
        found: &'static str,
        consume: impl FnOnce(Fingerprint) -> Result<u64, E>,
    ) -> Result<(), E> {
        match self.view.accept(token) {
            Ok(()) => Ok(()),
            Err(expected) => self.spoil(Problem::WrongType { found, expected }, consume),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.scalar(Token::Text(text), "text", |print| print.visit_str(text))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        self.scalar(Token::Flag(flag), "a boolean", |print| print.visit_bool(flag))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.scalar(Token::Number(number.try_into().ok()), "a number", |print| print.visit_u64(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.scalar(Token::Number(Some(number)), "a number", |print| print.visit_i64(number))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.scalar(Token::Number(None), "a number", |print| print.visit_f64(number))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Err(expected) = self.view.accept(Token::Object) {
            let problem = Problem::WrongType { found: "an object", expected };
            return self.spoil(problem, |print| print.visit_map(map));
        }
        while let Some(member) = map.next_key_seed(Key(self.view))? {
            match member {
                Some((key, view)) => {
                    map.next_value_seed(Reader { view, position: &self.position.child(Step::Key(key)) })?
                }
                None => map.next_value().map(|IgnoredAny| ())?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Err(expected) = self.view.accept(Token::List) {
            let problem = Problem::WrongType { found: "a list", expected };
            return self.spoil(problem, |print| print.visit_seq(list));
        }
        let stand_alone = self.view.entries_stand_alone();
        for index in 0..usize::MAX {
            let position = if stand_alone { self.position } else { &self.position.child(Step::Index(index)) };
            match list.next_element_seed(ListElement { list: self.view, position })? {
                None => break,
                Some(Fit::Kept) => {}
                Some(Fit::PastLimit { fingerprint }) => {
                    let problem = Problem::TooLong { limit: index };
                    return self.spoil(problem, |print| Ok(print.visit_seq(list)? ^ fingerprint));
                }
            }
        }
        Ok(())
    }
}

/// Reads an object's key straight into the view of its value, with no copy of the key.
struct Key<'a>(&'a mut dyn View);

type Member<'a> = Option<(&'a str, &'a mut dyn View)>;

impl<'de, 'a> DeserializeSeed<'de> for Key<'a> {
    type Value = Member<'a>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Member<'a>, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'_> for Key<'a> {
    type Value = Member<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Member<'a>, E> {
        Ok(self.0.member(key))
    }
}

/// Asks a list for room only once there is an entry to put in it.
struct ListElement<'a> {
    list: &'a mut dyn View,
    position: &'a Position<'a>,
}

enum Fit {
    Kept,
    PastLimit { fingerprint: u64 },
}

impl<'de> DeserializeSeed<'de> for ListElement<'_> {
    type Value = Fit;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Fit, D::Error> {
        Ok(match self.list.entry() {
            Some(view) => {
                Reader { view, position: self.position }.deserialize(deserializer).map(|()| Fit::Kept)?
            }
            None => Fit::PastLimit {
                fingerprint: Fingerprint::new(self.position.allowance).deserialize(deserializer)?,
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::read::{List, Text, paths_of, view};

    view! {
        struct Outer { "inner" => inner: Inner, "list" => list: List<Inner, 2> }
        struct Inner { "a" => a: Text, "b" => b: Text }
    }

    fn read(json: &str) -> Outer {
        let mut outer = Outer::default();
        super::read(&mut outer, "", &mut serde_json::Deserializer::from_str(json)).unwrap();
        outer
    }

    #[test]
    fn a_wrong_type_spoils_its_own_field_only() {
        let outer = read(r#"{"list": [{}, {"a": 4.20, "b": "kept"}]}"#);
        let entry = &outer.list.get().unwrap()[1];
        assert_eq!(entry.a.get().unwrap_err().reason, "list[1].a is a number, not text");
        assert_eq!(entry.b.text(), Ok(Some("kept")));
        assert_eq!(outer.inner.a.text(), Ok(None));
    }

    #[test]
    fn a_wrong_type_spoils_everything_below_it() {
        let outer = read(r#"{"inner": ["x"]}"#);
        assert_eq!(outer.inner.b.get().unwrap_err().reason, "inner is a list, not an object");
    }

    #[test]
    fn a_list_past_its_limit_names_the_limit_and_keeps_its_start() {
        assert_eq!(read(r#"{"list": [{}, {}]}"#).list.get().unwrap().len(), 2);
        let list = read(r#"{"list": [{"a": "x"}, {}, {"a": "y"}]}"#).list;
        assert_eq!(list.find(|entry| entry.a.is("x")).unwrap().unwrap().0, 0);
        let miss = list.find(|entry| entry.a.is("y")).unwrap_err();
        assert_eq!(miss.reason, "list is past the limit of 2 entries");
    }

    #[test]
    fn unreadable_fields_are_equal_when_their_values_are() {
        let with = |value: &str| read(&format!(r#"{{"inner": {{"a": {value}}}}}"#));
        assert_eq!(with(r#"{"x": 1, "y": [2]}"#), with(r#"{"y": [2], "x": 1}"#));
        assert_ne!(with(r#"{"x": 1, "y": 2}"#), with(r#"{"x": 2, "y": 1}"#));
        assert_ne!(with("4.18"), with("4.19"));
        assert_ne!(with("[0]"), with("[0, 0]"));
        assert_ne!(read(r#"{"list": [{}, {}, 1, 2]}"#), read(r#"{"list": [{}, {}, 1, 3]}"#));
    }

    #[test]
    fn a_flood_of_bad_values_names_its_limit_and_counts_as_unchanged() {
        let flood = format!(r#"{{"inner": {{"a": {:?}, "b": 1}}}}"#, vec![0; 300_000]);
        let inner = read(&flood).inner;
        assert_eq!(inner.a.get().unwrap_err().reason, "inner.a is a list, not text");
        assert!(inner.b.get().unwrap_err().reason.contains("past the limit of 1000 unreadable fields"));
        assert_eq!(inner.b, read(r#"{"inner": {"b": 1}}"#).inner.b);
    }

    #[test]
    fn a_change_at_the_end_of_a_very_long_list_is_a_change() {
        let ending_in =
            |last| read(&format!(r#"{{"list": [{}{{"a": "{last}"}}]}}"#, r#"{"a": "x"},"#.repeat(100_000)));
        assert_eq!(ending_in("y"), ending_in("y"));
        assert_ne!(ending_in("y"), ending_in("z"));
    }

    #[test]
    fn nesting_of_any_depth_is_read() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        let outer = read(&format!(r#"{{"other": {deep}, "inner": {{"a": {deep}, "b": "kept"}}}}"#));
        assert_eq!(outer.inner.b.text(), Ok(Some("kept")));
    }

    #[test]
    fn paths_pass_through_lists() {
        assert_eq!(paths_of::<Outer>(), ["inner.a", "inner.b", "list.a", "list.b"]);
    }
}
