//! The objects of a run, and how the planner asks about them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use cluster_lifecycle_engine::model::{
    Change, Context, Key, Kind, Lookup, Lookups, Object, Offline, Query, Reported, Request, Selection,
    Settings, UpdateGraph, Version, Versioned,
};
use cluster_lifecycle_engine::read::{Known, Unverified};
use serde_json::Value;

use crate::inputs::Read;
use crate::judge::lookup::Index;
use crate::judge::world::{Entry, World};

pub struct Fleet<'a> {
    pub entries: &'a [Entry<'a>],
    pub settings: Settings,
    pub now: SystemTime,
    /// The objects come from a cluster, so none is missing unless a lookup says so.
    pub is_live: bool,
    index: Index<'a>,
    by_identity: HashMap<Identity, &'a Entry<'a>>,
    kinds_in_namespaces: HashSet<(&'static str, &'a str)>,
}

/// Names are not enough: the folders of two management clusters may each hold a `prod`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(usize);

impl Identity {
    pub fn of(object: &Arc<dyn Object>) -> Self {
        Self(Arc::as_ptr(object).addr())
    }
}

impl<'a> Fleet<'a> {
    pub fn new(read: &'a Read, world: &'a World<'a>, is_live: bool) -> Self {
        Self {
            entries: &world.entries,
            settings: read.settings.clone(),
            now: SystemTime::now(),
            is_live,
            index: Index::new(&world.entries, &read.hidden),
            by_identity: world.entries.iter().map(|entry| (Identity::of(&entry.object), entry)).collect(),
            kinds_in_namespaces: world
                .entries
                .iter()
                .map(|it| (it.manifest.kind.name, it.namespace))
                .collect(),
        }
    }

    pub fn has_any(&self, kind: &Kind, namespace: &str) -> bool {
        self.kinds_in_namespaces.contains(&(kind.name, namespace))
    }

    pub fn seen_from(&self, subject: &'a Entry<'a>) -> impl Lookup {
        self.index.seen_from(subject)
    }

    /// The object of this name in the subject's namespace.
    pub fn named(
        &self,
        subject: &'a Entry<'a>,
        kind: &'static Kind,
        name: &str,
    ) -> Known<Option<&'a Entry<'a>>> {
        let found = self.seen_from(subject).get(query(subject, kind), name).map_err(Unverified::from)?;
        Ok(found.map(|object| self.by_identity[&Identity::of(&object)]))
    }

    /// The pools of the subject, whose name as a cluster is given, by name. None is being deleted.
    pub fn pools(
        &self,
        subject: &'a Entry<'a>,
        kind: &'static Kind,
        cluster: &str,
    ) -> Known<Vec<&'a Entry<'a>>> {
        let selection = Selection::by(Key::cluster(cluster));
        let found =
            self.seen_from(subject).list(query(subject, kind), &selection).map_err(Unverified::from)?;
        let staying = found.iter().filter(|pool| !pool.metadata().is_being_deleted());
        let mut pools: Vec<_> = staying.map(|pool| self.by_identity[&Identity::of(pool)]).collect();
        pools.sort_by_key(|pool| &pool.manifest.name);
        Ok(pools)
    }

    /// The version that an object asks for and the one that it reports, as the engine reads them.
    pub fn versions<K: Versioned>(&self, entry: &'a Entry<'a>) -> (Known<Version>, Known<Reported>) {
        let lookup = self.seen_from(entry);
        let lookups = Lookups::new(&lookup);
        let context =
            Context::new(request(entry, entry.object.as_ref(), None, None), &self.settings, &lookups, &[]);
        let change = Change::<K>::new(&context).expect("the caller has matched the kind");
        (change.spec_version(change.object), change.object.reported())
    }
}

fn query<'a>(subject: &Entry<'a>, kind: &'static Kind) -> Query<'a> {
    Query { kind, version: kind.versions[0], namespace: subject.namespace }
}

pub fn request<'r>(
    entry: &'r Entry,
    object: &'r dyn Object,
    old: Option<&'r dyn Object>,
    graph: Option<&'r dyn UpdateGraph>,
) -> Request<'r> {
    // The planner says for itself when a cluster has no pools.
    let offline = Offline { compares: true, knows_pools: true, graph, ..Offline::default() };
    let (version, namespace) = (&entry.manifest.version, entry.namespace);
    Request { object, old, version, namespace, requester: None, dry_run: false, offline: Some(offline) }
}

/// An object's manifest, with the status that the cluster holds for it, or with none.
pub fn stored_json(entry: &Entry) -> Value {
    let mut json = entry.json();
    if let Some(live) = entry.in_dump {
        json["status"] = live.json()["status"].take();
    }
    if !entry.earlier().unwrap_or(entry.manifest).object.has_status() || !json["status"].is_object() {
        json["status"] = Value::Null;
    }
    json
}

/// The text at a JSON pointer, unless it is empty.
pub fn text_at<'j>(json: &'j Value, pointer: &str) -> Option<&'j str> {
    json.pointer(pointer)?.as_str().filter(|text| !text.is_empty())
}

pub fn list_at<'j>(json: &'j Value, pointer: &str) -> &'j [Value] {
    json.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub fn condition<'j>(json: &'j Value, kind: &str) -> Option<&'j Value> {
    list_at(json, "/status/conditions").iter().find(|condition| condition["type"] == kind)
}

/// Sets the field at a path of keys, in place of whatever is in the way.
pub fn put(json: &mut Value, keys: &[&str], value: Value) {
    let Some((first, rest)) = keys.split_first() else { return *json = value };
    if !json.is_object() {
        *json = serde_json::json!({});
    }
    put(&mut json[first], rest, value);
}
