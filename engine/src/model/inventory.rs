//! Lookups answered from objects in memory, for callers that have no cluster.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::lookup::{Answer, Lookup, Query, Selection};
use super::object::{Key, Kind, Object};
use crate::read::Text;

type NamespacedName = (String, String);

#[derive(Clone, Default)]
pub struct Inventory {
    objects: HashMap<(&'static Kind, NamespacedName), Arc<dyn Object>>,
    by_key: HashMap<(&'static Kind, Key), BTreeSet<NamespacedName>>,
}

fn namespaced_name(kind: &Kind, namespace: &str, name: &str) -> NamespacedName {
    (if kind.is_namespaced { namespace.to_owned() } else { String::new() }, name.to_owned())
}

impl Inventory {
    /// Adds an object to a namespace, in place of any of its kind and name there.
    pub fn insert(&mut self, namespace: &str, mut object: Box<dyn Object>) {
        object.metadata_mut().namespace = Text::Present(namespace.to_owned());
        self.insert_shared(object.into());
    }

    /// Like [`insert`](Self::insert), for an object whose `metadata.namespace` is set.
    pub fn insert_shared(&mut self, object: Arc<dyn Object>) {
        let (kind, metadata) = (object.kind(), object.metadata());
        let id = namespaced_name(kind, metadata.namespace(), metadata.name());
        let replaced = self.objects.insert((kind, id.clone()), object.clone());
        for key in replaced.iter().flat_map(|replaced| replaced.keys()) {
            self.by_key.entry((kind, key)).or_default().remove(&id);
        }
        for key in object.keys() {
            self.by_key.entry((kind, key)).or_default().insert(id.clone());
        }
    }
}

impl Lookup for Inventory {
    fn get(&self, Query { kind, namespace, .. }: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        Ok(self.objects.get(&(kind, namespaced_name(kind, namespace, name))).cloned())
    }

    fn list(
        &self,
        Query { kind, namespace, .. }: Query,
        selection: &Selection,
    ) -> Answer<Vec<Arc<dyn Object>>> {
        let start = if selection.in_all_namespaces {
            NamespacedName::default()
        } else {
            namespaced_name(kind, namespace, "")
        };
        let is_in_scope = |id: &&NamespacedName| selection.in_all_namespaces || id.0 == start.0;
        let by_key = selection.keys.iter().filter_map(|key| self.by_key.get(&(kind, key.clone())));
        let ids: BTreeSet<_> = by_key
            .flat_map(|ids| ids.range(&start..).take_while(is_in_scope).take(selection.enough_for_a_key))
            .collect();
        Ok(ids.into_iter().filter_map(|id| self.objects.get(&(kind, id.clone())).cloned()).collect())
    }

    fn image_version(&self, _image: &str) -> Answer<Option<String>> {
        Ok(None)
    }
}
