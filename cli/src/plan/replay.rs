//! Puts updates to the engine, on the fleet as the earlier ones leave it.

use std::sync::Arc;

use cluster_lifecycle_engine::judge::{self, Decision, Outcome, find_rule};
use cluster_lifecycle_engine::model::{Action, Answer, Lookup, Object, Query, Selection, UpdateGraph};
use foldhash::HashMap;
use serde_json::Value;

use super::fleet::{Fleet, FleetObject, ObjectId};

/// One cluster's steps touch no other cluster, so each has a replay of its own.
pub struct Replay<'f, 'a> {
    fleet: &'f Fleet<'a>,
    replaced: HashMap<ObjectId, Arc<dyn Object>>,
    added: Vec<Arc<dyn Object>>,
}

impl<'f, 'a> Replay<'f, 'a> {
    pub fn new(fleet: &'f Fleet<'a>) -> Self {
        Self { fleet, replaced: HashMap::default(), added: Vec::new() }
    }

    /// From now on, lookups find this JSON in place of the object.
    pub fn store(&mut self, object: FleetObject, json: &Value) {
        self.replaced.insert(object.id(), read(object, json).into());
    }

    /// From now on, a lookup by its name finds this new object. It is of the same kind and namespace as `like`.
    pub fn add(&mut self, like: FleetObject, json: &Value) {
        self.added.push(read(like, json).into());
    }

    /// The engine's decisions on an update of the object from `old` to `new`.
    pub fn review(
        &self,
        object: FleetObject<'a>,
        old: &Value,
        new: &Value,
        graph: Option<&dyn UpdateGraph>,
    ) -> Vec<Decision> {
        self.review_from(object, read(object, old).as_ref(), new, graph)
    }

    /// Like [`Self::review`], from the object as it was last stored.
    pub fn review_next(
        &self,
        object: FleetObject<'a>,
        new: &Value,
        graph: Option<&dyn UpdateGraph>,
    ) -> Vec<Decision> {
        self.review_from(
            object,
            self.replaced.get(&object.id()).map_or(object.view(), Arc::as_ref),
            new,
            graph,
        )
    }

    fn review_from(
        &self,
        object: FleetObject<'a>,
        old: &dyn Object,
        new: &Value,
        graph: Option<&dyn UpdateGraph>,
    ) -> Vec<Decision> {
        let new = read(object, new);
        let lookup =
            Overlay { below: self.fleet.seen_from(object), replaced: &self.replaced, added: &self.added };
        let request = object.request(Some(old), new.as_ref(), graph);
        judge::review(request, &self.fleet.settings, &lookup, self.fleet.now)
    }

    /// False if the settings ignore this rule, or if an annotation waives it for this object.
    pub fn is_in_force(&self, rule: &str, object: FleetObject<'a>) -> bool {
        let Fleet { settings, now, .. } = self.fleet;
        let is_ignored =
            find_rule(rule).is_none_or(|it| settings.action(rule, it.default_action) == Action::Ignore);
        let waives = |decision: &Decision| {
            decision.rule == rule && matches!(decision.outcome, Outcome::Skipped { .. })
        };
        // A request that creates the object calls for every rule, so the engine names each that is waived.
        let creation = object.request(None, object.view(), None);
        !is_ignored
            && !judge::review(creation, settings, &self.fleet.seen_from(object), *now).iter().any(waives)
    }
}

fn read(object: FleetObject, json: &Value) -> Box<dyn Object> {
    let mut view = object.kind().read(json);
    let (metadata, stored) = (view.metadata_mut(), object.view().metadata());
    metadata.namespace.clone_from(&stored.namespace);
    metadata.labels.cluster_name.clone_from(&stored.labels.cluster_name);
    view
}

/// Answers lookups as `below` does, but with the objects that earlier steps have changed.
struct Overlay<'r, L> {
    below: L,
    replaced: &'r HashMap<ObjectId, Arc<dyn Object>>,
    added: &'r [Arc<dyn Object>],
}

impl<L> Overlay<'_, L> {
    fn current(&self, object: Arc<dyn Object>) -> Arc<dyn Object> {
        self.replaced.get(&ObjectId::of(&object)).cloned().unwrap_or(object)
    }
}

impl<L: Lookup> Lookup for Overlay<'_, L> {
    fn get(&self, query: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        match self.added.iter().find(|it| it.kind() == query.kind && it.metadata().name() == name) {
            Some(added) => Ok(Some(added.clone())),
            None => Ok(self.below.get(query, name)?.map(|object| self.current(object))),
        }
    }

    fn earlier(&self, query: Query, name: &str) -> Option<Arc<dyn Object>> {
        self.below.get(query, name).ok()?
    }

    fn list(&self, query: Query, selection: &Selection) -> Answer<Vec<Arc<dyn Object>>> {
        Ok(self.below.list(query, selection)?.into_iter().map(|object| self.current(object)).collect())
    }

    fn image_version(&self, image: &str) -> Answer<Option<String>> {
        self.below.image_version(image)
    }
}
