//! Answers the engine's questions about the objects around a change. Each index is built when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::time::SystemTime;

use cluster_lifecycle_engine::model::effect::{self, Link, Side, Subject};
use cluster_lifecycle_engine::model::{Object, Settings};
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::entries::ListedObject;
use crate::changes::Locations;
use crate::yaml::{self, Node};

/// Every `usize` in it is a position in `entries`.
pub struct Fleet<'a> {
    pub entries: Vec<ListedObject<'a>>,
    by_kind: HashMap<&'a str, OfKind<'a>>,
    /// For a link and the kind that it leads to, the objects that have each target.
    linked: RefCell<HashMap<(Link, String), ByTarget>>,
    /// What the engine has asked for that another root might hold.
    pub asked: RefCell<HashSet<Question>>,
    settings: &'a Settings,
    now: SystemTime,
}

type ByTarget = HashMap<Target, Vec<usize>>;

#[derive(Default)]
struct OfKind<'a> {
    all: Vec<usize>,
    /// They are keyed by namespace, and then by name.
    named: OnceCell<HashMap<&'a str, HashMap<&'a str, Locations<'a>>>>,
}

/// What a link leads to.
#[derive(PartialEq, Eq, Hash)]
enum Target {
    Found(usize),
    Missing { namespace: String, name: String },
}

/// The objects of a kind that have this name in some field. No namespace stands for all.
#[derive(PartialEq, Eq, Hash)]
pub struct Question {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl<'a> Fleet<'a> {
    pub fn new(entries: Vec<ListedObject<'a>>, settings: &'a Settings) -> Self {
        let mut by_kind = HashMap::<_, OfKind>::default();
        for (id, entry) in entries.iter().enumerate() {
            by_kind.entry(entry.document.kind_name.as_str()).or_default().all.push(id);
        }
        let (linked, asked) = Default::default();
        Self { entries, by_kind, linked, asked, settings, now: SystemTime::now() }
    }

    pub fn subject(&self, id: usize) -> Subject<'_> {
        let ListedObject { fate, namespace, document, .. } = self.entries[id];
        let (group, kind, name) = (&document.group, &document.kind_name, &document.name);
        Subject { fleet: self, id, group, kind, namespace, name, fate }
    }

    /// Of several objects with one name, this finds the nearest to `from`, and none if two are equally near.
    fn nearest(&self, from: usize, kind: &str, namespace: &str, name: &str) -> Option<usize> {
        let of_kind = self.by_kind.get(kind)?;
        let named = of_kind.named.get_or_init(|| self.by_name(&of_kind.all));
        match named.get(namespace)?.get(name)?.nearest(self.entries[from].location) {
            [(_, only)] => Some(*only),
            _ => None,
        }
    }

    fn by_name(&self, ids: &[usize]) -> HashMap<&'a str, HashMap<&'a str, Locations<'a>>> {
        let mut namespaces = HashMap::<_, HashMap<_, Vec<_>>>::default();
        for &id in ids {
            let ListedObject { namespace, document, location, .. } = self.entries[id];
            namespaces
                .entry(namespace)
                .or_default()
                .entry(document.name.as_str())
                .or_default()
                .push((location, id));
        }
        let sorted =
            |names: HashMap<_, Vec<_>>| names.into_iter().map(|(name, all)| (name, all.into())).collect();
        namespaces.into_iter().map(|(namespace, names)| (namespace, sorted(names))).collect()
    }

    fn target(&self, from: usize, kind: &str, namespace: &str, name: &str) -> Target {
        let missing = || Target::Missing { namespace: namespace.to_owned(), name: name.to_owned() };
        self.nearest(from, kind, namespace, name).map_or_else(missing, Target::Found)
    }

    fn by_target(&self, link: Link, kind: &str) -> HashMap<Target, Vec<usize>> {
        let mut by_target = HashMap::<_, Vec<_>>::default();
        for &id in self.by_kind.get(link.from).map_or(&[][..], |of_kind| &of_kind.all) {
            let entry = &self.entries[id];
            for document in entry.earlier.into_iter().chain([entry.document]) {
                let namespace = link.namespace.and_then(|keys| texts_at(&document.tree, keys).pop());
                for name in texts_at(&document.tree, link.name) {
                    let target = self.target(id, kind, namespace.unwrap_or(entry.namespace), name);
                    let ids = by_target.entry(target).or_default();
                    if ids.last() != Some(&id) {
                        ids.push(id);
                    }
                }
            }
        }
        by_target
    }

    fn record(&self, kind: &str, namespace: Option<&str>, name: &str) {
        let question = Question {
            kind: kind.to_owned(),
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
        };
        self.asked.borrow_mut().insert(question);
    }
}

/// The texts that these keys lead to, through any lists on the way.
fn texts_at<'n>(node: &'n Node, keys: &[&str]) -> Vec<&'n str> {
    let Some((key, rest)) = keys.split_first() else { return node.text().into_iter().collect() };
    match node.member(key) {
        Some(member) => texts_at(&member.value, rest),
        None => node.entries().iter().flat_map(|entry| texts_at(entry, keys)).collect(),
    }
}

impl effect::Fleet for Fleet<'_> {
    fn json(&self, id: usize, side: Side) -> &Value {
        self.entries[id].json(side)
    }

    fn view(&self, id: usize, side: Side) -> Option<&dyn Object> {
        self.entries[id].view(side)
    }

    fn named(&self, from: usize, kind: &str, namespace: &str, name: &str) -> Option<Subject<'_>> {
        let found = self.nearest(from, kind, namespace, name);
        // No other root can be nearer than the object's own.
        if found.is_none_or(|found| self.entries[found].location != self.entries[from].location) {
            self.record(kind, Some(namespace), name);
        }
        found.map(|id| self.subject(id))
    }

    fn linked(&self, from: usize, link: Link, kind: &str, name: &str) -> Vec<Subject<'_>> {
        let namespace = self.entries[from].namespace;
        self.record(link.from, link.namespace.is_none().then_some(namespace), name);
        let mut linked = self.linked.borrow_mut();
        let by_target = linked.entry((link, kind.to_owned())).or_insert_with(|| self.by_target(link, kind));
        let ids = by_target.get(&self.target(from, kind, namespace, name));
        ids.into_iter().flatten().map(|id| self.subject(*id)).collect()
    }

    fn parse_yaml(&self, text: &str) -> Vec<Value> {
        yaml::readable(text).iter().filter(|node| !node.is_null()).map(Node::to_json).collect()
    }

    fn settings(&self) -> &Settings {
        self.settings
    }

    fn now(&self) -> SystemTime {
        self.now
    }
}
