//! The objects of the repository that declarations refer to, such as sources and ConfigMaps.

use std::sync::Mutex;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use crate::manifest::Document;
use crate::system::programs::complaint;

#[derive(Default)]
pub struct Catalogue<'a> {
    /// By kind and name.
    named: HashMap<(&'a str, &'a str), Vec<&'a Document>>,
    /// The names of the ConfigMaps and Secrets that were looked for.
    asked: Mutex<HashSet<String>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut catalogue = Self::default();
        documents.for_each(|it| catalogue.named.entry((&it.kind_name, &it.name)).or_default().push(it));
        catalogue
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &'a Document> {
        self.named.iter().filter(move |((own, _), _)| *own == kind).flat_map(|(_, all)| all.iter().copied())
    }

    pub fn named<'s>(&'s self, kind: &'s str, name: &'s str) -> &'s [&'s Document] {
        let named: &HashMap<(&str, &str), Vec<&Document>> = &self.named;
        named.get(&(kind, name)).map_or(&[], Vec::as_slice)
    }

    /// Each management cluster may have an object of this name, so the nearest to `user` is meant.
    pub fn find(
        &self,
        kind: &str,
        namespace: Option<&str>,
        name: &str,
        user: &Document,
    ) -> Result<Option<Document>> {
        if ["ConfigMap", "Secret"].contains(&kind) {
            self.asked.lock().expect("no holder panics").insert(name.to_owned());
        }
        let namespace = namespace.or(user.namespace.as_deref());
        let is_there = |it: &&Document| it.namespace.as_deref().zip(namespace).is_none_or(|(a, b)| a == b);
        let nearness =
            |it: &Document| it.location.iter().zip(user.location.iter()).take_while(|(a, b)| a == b).count();
        let namesakes: Vec<_> = self.named(kind, name).iter().copied().filter(is_there).collect();
        let best = namesakes.iter().map(|it| nearness(it)).max();
        let mut nearest = namesakes.into_iter().filter(|it| Some(nearness(it)) == best);
        let Some(first) = nearest.next() else { return Ok(None) };
        match nearest.find(|other| !other.is_same_as(first)) {
            Some(other) => Err(complaint(format!(
                "the {kind} {name} in {} and the one in {} are equally near",
                first.source.name, other.source.name
            ))),
            None => Ok(Some(first.clone())),
        }
    }

    pub fn into_asked(self) -> HashSet<String> {
        self.asked.into_inner().expect("no holder panics")
    }
}
