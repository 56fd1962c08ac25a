//! The objects of a run, and how the planner asks about them. No other file here knows how they were read.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use cluster_lifecycle_engine::model::{
    Context, Key, Kind, Lookup, Lookups, Object, Offline, Query, Request, Resource, Selection, Settings,
    UpdateGraph,
};
use cluster_lifecycle_engine::platforms::capi;
use cluster_lifecycle_engine::read::{Known, Unverified};
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::selector::Selector;
use crate::changes::{Changes, Index, ObjectChange};
use crate::sources::Inputs;

pub struct Fleet<'a> {
    pub objects: Vec<FleetObject<'a>>,
    pub settings: Settings,
    pub now: SystemTime,
    /// The objects come from a cluster, so none is missing unless a lookup says so.
    pub is_live: bool,
    selector: Selector,
    index: Index<'a>,
    by_id: HashMap<ObjectId, FleetObject<'a>>,
    kinds_in_namespaces: HashSet<(&'static str, &'a str)>,
}

/// Tells one object from another. Names are not enough: two management clusters may each have a `prod`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectId(usize);

impl ObjectId {
    pub fn of(object: &Arc<dyn Object>) -> Self {
        Self(Arc::as_ptr(object).addr())
    }
}

/// One object of the fleet, as the cluster holds it or will hold it.
#[derive(Clone, Copy)]
pub struct FleetObject<'a>(&'a ObjectChange<'a>);

impl<'a> FleetObject<'a> {
    pub fn id(self) -> ObjectId {
        ObjectId::of(&self.0.object)
    }

    pub fn kind(self) -> &'static Kind {
        self.0.manifest.kind
    }

    pub fn namespace(self) -> &'a str {
        self.0.namespace
    }

    pub fn name(self) -> &'a str {
        &self.0.manifest.name
    }

    pub fn file(self) -> &'a str {
        &self.0.manifest.source.name
    }

    /// Otherwise only `--live` or `--previous` has it.
    pub fn is_in_paths(self) -> bool {
        self.0.is_in_paths
    }

    /// Why the cluster may get something else than this object, as when its overlay could not be rendered.
    pub fn doubt(self) -> Option<String> {
        let (kind, name, why) = (self.kind().name, self.name(), self.0.manifest.doubt.as_ref()?);
        Some(format!("the {kind} {name} is known only as it stands before rendering: {why}"))
    }

    pub fn is_being_deleted(self) -> bool {
        self.view().metadata().is_being_deleted()
    }

    /// The engine's view of it.
    pub fn view(self) -> &'a dyn Object {
        self.0.object.as_ref()
    }

    /// Its manifest, with whatever status the cluster holds for it, even one that names no version.
    pub fn json_with_any_status(self) -> Value {
        let mut json = self.0.json();
        if let Some(live) = self.0.in_dump {
            json["status"] = live.json()["status"].take();
        }
        json
    }

    /// Its manifest, with the status that the cluster holds for it, or with none.
    pub fn json(self) -> Value {
        let (Self(stored), mut json) = (self, self.json_with_any_status());
        if !stored.earlier().unwrap_or(stored.manifest).object.has_status() || !json["status"].is_object() {
            json["status"] = Value::Null;
        }
        json
    }

    /// A request that writes this object as `new`.
    pub fn request<'r>(
        self,
        old: Option<&'r dyn Object>,
        new: &'r dyn Object,
        graph: Option<&'r dyn UpdateGraph>,
    ) -> Request<'r>
    where
        'a: 'r,
    {
        // The planner says for itself when a cluster has no pools.
        let offline = Some(Offline { compares: true, knows_pools: true, graph, ..Offline::default() });
        let (version, namespace) = (&self.0.manifest.version, self.namespace());
        Request { object: new, old, version, namespace, requester: None, dry_run: false, offline }
    }

    fn labels(self) -> BTreeMap<String, String> {
        let json = self.0.json();
        let labels = json["metadata"]["labels"].as_object().into_iter().flatten();
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        labels.map(|(key, value)| (key.clone(), as_text(value))).collect()
    }

    fn query(self, kind: &'static Kind) -> Query<'a> {
        Query { kind, version: kind.versions[0], namespace: self.namespace() }
    }
}

impl<'a> Fleet<'a> {
    pub fn new(inputs: &'a Inputs, changes: &'a Changes<'a>, is_live: bool, selector: Selector) -> Self {
        let objects: Vec<_> = changes.remaining.iter().map(FleetObject).collect();
        Self {
            settings: inputs.settings.clone(),
            now: SystemTime::now(),
            is_live,
            selector,
            index: Index::new(&changes.remaining, &inputs.hidden),
            by_id: objects.iter().map(|object| (object.id(), *object)).collect(),
            kinds_in_namespaces: objects.iter().map(|it| (it.kind().name, it.namespace())).collect(),
            objects,
        }
    }

    pub fn object(&self, id: ObjectId) -> FleetObject<'a> {
        self.by_id[&id]
    }

    /// How this object was read.
    pub fn change_of(&self, id: ObjectId) -> &'a ObjectChange<'a> {
        self.by_id[&id].0
    }

    /// Whether `--selector` picks the cluster of this control plane. The labels of its Cluster count too.
    pub fn selects(&self, control_plane: FleetObject<'a>) -> bool {
        let name = control_plane.view().metadata().labels.cluster_name.present();
        let cluster =
            name.into_iter().filter_map(|it| self.named(control_plane, capi::Cluster::KIND, it).ok()?);
        self.selects_labels_of(cluster.chain([control_plane]))
    }

    /// Where two of the objects have one label, the later counts.
    pub fn selects_labels_of(&self, objects: impl Iterator<Item = FleetObject<'a>>) -> bool {
        self.selector.selects(|| objects.flat_map(FleetObject::labels).collect())
    }

    pub fn has_any(&self, kind: &Kind, namespace: &str) -> bool {
        self.kinds_in_namespaces.contains(&(kind.name, namespace))
    }

    pub fn seen_from(&self, subject: FleetObject<'a>) -> impl Lookup {
        self.index.seen_from(subject.0)
    }

    /// The object of this name in the subject's namespace.
    pub fn named(
        &self,
        subject: FleetObject<'a>,
        kind: &'static Kind,
        name: &str,
    ) -> Known<Option<FleetObject<'a>>> {
        let found = self.seen_from(subject).get(subject.query(kind), name).map_err(Unverified::from)?;
        Ok(found.map(|object| self.by_id[&ObjectId::of(&object)]))
    }

    /// The subject's pools of one kind, sorted by name, without those that are being deleted.
    pub fn pools(
        &self,
        subject: FleetObject<'a>,
        kind: &'static Kind,
        cluster_name: &str,
    ) -> Known<Vec<FleetObject<'a>>> {
        let selection = Selection::by(Key::cluster(cluster_name));
        let found =
            self.seen_from(subject).list(subject.query(kind), &selection).map_err(Unverified::from)?;
        let mut pools: Vec<_> = found.iter().map(|pool| self.by_id[&ObjectId::of(pool)]).collect();
        pools.retain(|pool| !pool.is_being_deleted());
        pools.sort_by_key(|pool| pool.name());
        Ok(pools)
    }

    /// Puts a question about one object to a platform, which may look other objects up.
    pub fn ask<T>(&self, subject: FleetObject<'a>, question: impl FnOnce(&Context) -> T) -> T {
        let lookup = self.seen_from(subject);
        let lookups = Lookups::new(&lookup);
        question(&Context::new(subject.request(None, subject.view(), None), &self.settings, &lookups, &[]))
    }
}
