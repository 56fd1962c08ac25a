//! Puts updates to the engine, on the fleet as the earlier ones leave it.

use std::collections::HashMap;
use std::sync::Arc;

use cluster_lifecycle_engine::judge::{self, Decision, Outcome};
use cluster_lifecycle_engine::model::{Answer, Lookup, Object, Query, Selection, UpdateGraph};
use cluster_lifecycle_engine::read::Cause;
use serde_json::Value;

use super::fleet::{Fleet, Identity, request};
use super::outcome::tagged;
use crate::judge::world::Entry;

/// One cluster's steps touch no other cluster, so each has a replay of its own.
pub struct Replay<'f, 'a> {
    fleet: &'f Fleet<'a>,
    replaced: HashMap<Identity, Arc<dyn Object>>,
}

/// An object before and after a step.
pub struct Update<'u, 'a> {
    pub entry: &'a Entry<'a>,
    pub old: &'u Value,
    pub new: &'u Value,
}

impl<'f, 'a> Replay<'f, 'a> {
    pub fn new(fleet: &'f Fleet<'a>) -> Self {
        Self { fleet, replaced: HashMap::new() }
    }

    /// From now on, lookups find the object so.
    pub fn store(&mut self, entry: &Entry, json: &Value) {
        self.replaced.insert(Identity::of(&entry.object), read(entry, json).into());
    }

    pub fn review(
        &self,
        Update { entry, old, new }: Update<'_, 'a>,
        graph: Option<&dyn UpdateGraph>,
    ) -> Vec<Decision> {
        let (old, new) = (read(entry, old), read(entry, new));
        let lookup = Overlay { below: self.fleet.seen_from(entry), replaced: &self.replaced };
        let request = request(entry, new.as_ref(), Some(old.as_ref()), graph);
        let mut decisions = judge::review(request, &self.fleet.settings, &lookup, self.fleet.now);
        // The policy will have the ConfigMap that these inputs lack, so onUnverified does not bear on it.
        decisions
            .iter_mut()
            .filter(|it| lacks_operator_range(it))
            .for_each(|decision| decision.denies = false);
        decisions
    }
}

fn read(entry: &Entry, json: &Value) -> Box<dyn Object> {
    let mut object = entry.manifest.kind.read(json);
    let (metadata, stored) = (object.metadata_mut(), entry.object.metadata());
    metadata.namespace.clone_from(&stored.namespace);
    metadata.labels.cluster_name.clone_from(&stored.labels.cluster_name);
    object
}

fn lacks_operator_range(decision: &Decision) -> bool {
    matches!(&decision.outcome, Outcome::Unverified(why) if why.cause == Cause::MissingSupportedVersions)
}

pub fn line_of(decision: &Decision) -> String {
    if lacks_operator_range(decision) {
        let text = "not checked against the operator's range; pass its ConfigMap supported-versions too";
        return tagged(decision.rule, text);
    }
    tagged(decision.rule, &decision.outcome.message())
}

struct Overlay<'r, L> {
    below: L,
    replaced: &'r HashMap<Identity, Arc<dyn Object>>,
}

impl<L> Overlay<'_, L> {
    fn current(&self, object: Arc<dyn Object>) -> Arc<dyn Object> {
        self.replaced.get(&Identity::of(&object)).cloned().unwrap_or(object)
    }
}

impl<L: Lookup> Lookup for Overlay<'_, L> {
    fn get(&self, query: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        Ok(self.below.get(query, name)?.map(|object| self.current(object)))
    }

    fn list(&self, query: Query, selection: &Selection) -> Answer<Vec<Arc<dyn Object>>> {
        Ok(self.below.list(query, selection)?.into_iter().map(|object| self.current(object)).collect())
    }

    fn image_version(&self, image: &str) -> Answer<Option<String>> {
        self.below.image_version(image)
    }
}
