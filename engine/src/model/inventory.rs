//! Lookups answered from objects in memory, for callers that have no cluster.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::lookup::{Answer, Lookup, Query, Selection};
use super::object::{Key, Kind, Object};
use crate::read::Text;

/// A namespace and a name.
type Place = (String, String);

#[derive(Clone, Default)]
pub struct Inventory {
    objects: HashMap<(&'static Kind, Place), Arc<dyn Object>>,
    holders: HashMap<(&'static Kind, Key), BTreeSet<Place>>,
}

fn place(kind: &Kind, namespace: &str, name: &str) -> Place {
    (if kind.is_namespaced { namespace.to_owned() } else { String::new() }, name.to_owned())
}

impl Inventory {
    /// Adds an object to a namespace, in place of any of its kind and name there.
    pub fn insert(&mut self, namespace: &str, mut object: Box<dyn Object>) {
        object.metadata_mut().namespace = Text::Present(namespace.to_owned());
        self.insert_shared(object.into());
    }

    /// The same for an object that has its namespace.
    pub fn insert_shared(&mut self, object: Arc<dyn Object>) {
        let (kind, metadata) = (object.kind(), object.metadata());
        let place = place(kind, metadata.namespace(), metadata.name());
        let replaced = self.objects.insert((kind, place.clone()), object.clone());
        for key in replaced.iter().flat_map(|replaced| replaced.keys()) {
            self.holders.entry((kind, key)).or_default().remove(&place);
        }
        for key in object.keys() {
            self.holders.entry((kind, key)).or_default().insert(place.clone());
        }
    }
}

impl Lookup for Inventory {
    fn get(&self, Query { kind, namespace, .. }: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        Ok(self.objects.get(&(kind, place(kind, namespace, name))).cloned())
    }

    fn list(
        &self,
        Query { kind, namespace, .. }: Query,
        selection: &Selection,
    ) -> Answer<Vec<Arc<dyn Object>>> {
        let start = if selection.in_all_namespaces { Place::default() } else { place(kind, namespace, "") };
        let is_in_scope = |place: &&Place| selection.in_all_namespaces || place.0 == start.0;
        let holders = selection.keys.iter().filter_map(|key| self.holders.get(&(kind, key.clone())));
        let places: BTreeSet<_> = holders
            .flat_map(|places| {
                places.range(&start..).take_while(is_in_scope).take(selection.enough_for_a_key)
            })
            .collect();
        Ok(places.into_iter().filter_map(|place| self.objects.get(&(kind, place.clone())).cloned()).collect())
    }

    fn image_version(&self, _image: &str) -> Answer<Option<String>> {
        Ok(None)
    }
}
