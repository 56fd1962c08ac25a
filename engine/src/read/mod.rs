//! Typed views of JSON, filled in one pass.
//!
//! A view names only the fields that rules read. Each is absent, unreadable or present, so a value
//! of the wrong type spoils the rules that read it and no others.

mod fault;
mod fields;
mod fingerprint;
mod known;
mod reader;

pub use fault::Fault;
pub use fields::{Field, Flag, Integer, List, LongList, Opaque, Optional, ShortList, Status, Text, TextMap};
pub use known::{Cause, Explanation, Known, Unverified, Weight};
pub use reader::read;

use std::sync::Arc;

/// The start of a JSON value, as a view is offered it.
#[derive(Clone, Copy)]
pub enum Token<'a> {
    Text(&'a str),
    Flag(bool),
    /// With its value, if that is a whole number.
    Number(Option<i64>),
    Object,
    List,
}

/// Somewhere that one JSON value is read into. A null leaves a view as it is.
///
/// The reader reaches views through `dyn`, so the module holds one copy of the JSON parser instead
/// of one for each struct.
pub trait View {
    /// Takes the value, or says what it should have been. Most views stand for an object.
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        accept_object(token)
    }

    /// Marks this view, and everything in it, as unreadable.
    fn spoil(&mut self, _fault: &Arc<Fault>) {}

    /// For an object: the view of this key, with its name in a path. Other keys are passed over.
    fn member(&mut self, _key: &str) -> Option<(&str, &mut dyn View)> {
        None
    }

    /// For a list: the view of one more entry, or nothing once the list is at its limit.
    fn entry(&mut self) -> Option<&mut dyn View> {
        None
    }

    /// For a list of whole objects, in no fixed order: paths leave out the index.
    fn entries_stand_alone(&self) -> bool {
        false
    }

    /// Adds the dotted path of each field that this view reads, where the view stands at `path`.
    fn paths(path: &str, found: &mut Vec<String>)
    where
        Self: Sized,
    {
        found.push(path.to_owned());
    }
}

/// The dotted path of each field that `V` reads. A path passes through lists without an index.
pub fn paths_of<V: View>() -> Vec<String> {
    let mut found = Vec::new();
    V::paths("", &mut found);
    found
}

/// Fills a view from JSON that is already parsed.
pub fn read_parsed<'de>(view: &mut dyn View, json: impl serde::Deserializer<'de>) {
    // Only bad syntax fails a read, and a parsed value has none.
    let _ = read(view, "", json);
}

pub(crate) fn accept_object(token: Token) -> Result<(), &'static str> {
    match token {
        Token::Object => Ok(()),
        _ => Err("an object"),
    }
}

pub fn child_path(parent: &str, key: &str) -> String {
    match parent {
        "" => key.to_owned(),
        _ => [parent, key].join("."),
    }
}

/// Declares views of JSON objects, as structs with a `"jsonKey" => field: Type` for each field.
#[macro_export]
macro_rules! view {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($key:literal => $field:ident: $type:ty),+ $(,)? }
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $visibility struct $name {
            $(pub $field: $type),+
        }

        impl $crate::read::View for $name {
            fn spoil(&mut self, fault: &std::sync::Arc<$crate::read::Fault>) {
                $($crate::read::View::spoil(&mut self.$field, fault);)+
            }

            fn member(&mut self, key: &str) -> Option<(&str, &mut dyn $crate::read::View)> {
                match key {
                    $($key => Some(($key, &mut self.$field)),)+
                    _ => None,
                }
            }

            fn paths(path: &str, found: &mut Vec<String>) {
                $(<$type as $crate::read::View>::paths(&$crate::read::child_path(path, $key), found);)+
            }
        }
    )+};
}
pub use view;
