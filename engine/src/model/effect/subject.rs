//! The objects that a change is made of, as the commands hand them to the engine.

use std::time::SystemTime;

use serde_json::Value;

use crate::model::{Object, Settings};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

pub const BOTH_SIDES: [Side; 2] = [Side::Before, Side::After];

/// What the change does to an object's own manifest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Created,
    Updated,
    Unchanged,
    Deleted,
    /// It leaves Git, and nothing prunes it.
    Abandoned,
}

/// A field in which objects of one kind give the name of another object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    pub from: &'static str,
    /// The keys that lead to the name. They pass through lists.
    pub name: &'static [&'static str],
    /// The keys that lead to the other object's namespace, if that may differ.
    pub namespace: Option<&'static [&'static str]>,
}

impl Link {
    pub const fn new(from: &'static str, name: &'static [&'static str]) -> Self {
        Self { from, name, namespace: None }
    }
}

/// Every object before and after a change. A number stands for one of them, and is its [`Subject::id`].
pub trait Fleet {
    /// The whole object. One that exists on only one side is the same on both.
    fn json(&self, id: usize, side: Side) -> &Value;

    /// The engine's view of the object, if its kind has one.
    fn view(&self, id: usize, side: Side) -> Option<&dyn Object>;

    /// The object that `from` means by this kind, namespace and name.
    fn named(&self, from: usize, kind: &str, namespace: &str, name: &str) -> Option<Subject<'_>>;

    /// The objects whose link, on either side, names what `from` means by this kind and name.
    fn linked(&self, from: usize, link: Link, kind: &str, name: &str) -> Vec<Subject<'_>>;

    /// The documents in a YAML text, such as a ConfigMap's.
    fn parse_yaml(&self, text: &str) -> Vec<Value>;

    fn settings(&self) -> &Settings;

    fn now(&self) -> SystemTime;
}

/// One object of a [`Fleet`].
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub fleet: &'a dyn Fleet,
    pub id: usize,
    pub group: &'a str,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub fate: Fate,
}

impl<'a> Subject<'a> {
    pub fn json(self, side: Side) -> &'a Value {
        self.fleet.json(self.id, side)
    }

    /// The object before the change and after it.
    pub fn sides(self) -> [&'a Value; 2] {
        BOTH_SIDES.map(|side| self.json(side))
    }

    pub fn views<K: Object>(self) -> Option<[&'a K; 2]> {
        let view = |side| self.fleet.view(self.id, side)?.downcast();
        Some([view(Side::Before)?, view(Side::After)?])
    }

    /// An object in the same namespace.
    pub fn find(self, kind: &str, name: &str) -> Option<Self> {
        self.fleet.named(self.id, kind, self.namespace, name)
    }

    /// The objects that name this one.
    pub fn named_by(self, link: Link) -> Vec<Self> {
        self.fleet.linked(self.id, link, self.kind, self.name)
    }

    /// Whether it comes or goes as a whole.
    pub fn comes_or_goes(self) -> bool {
        !matches!(self.fate, Fate::Updated | Fate::Unchanged)
    }
}
