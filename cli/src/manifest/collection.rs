//! The objects in some texts, and what in them could not be read.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::document::{Document, Manifest};
use super::unread::{Seriousness, Unread};

#[derive(Clone, Default)]
pub struct Collection {
    pub manifests: Vec<Manifest>,
    /// The objects of other kinds that bear on ours, such as a provider's templates and Flux's own.
    pub others: Vec<Document>,
    /// They are kept only for the names of their keys, which tell what Flux takes from them.
    pub secrets: Vec<Document>,
    pub unread: Vec<Unread>,
    pub has_documents: bool,
    pub has_kubernetes_documents: bool,
}

impl From<Unread> for Collection {
    fn from(unread: Unread) -> Self {
        Self { unread: vec![unread], ..Self::default() }
    }
}

impl FromIterator<Collection> for Collection {
    fn from_iter<I: IntoIterator<Item = Collection>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.append(part));
        whole
    }
}

impl Collection {
    pub fn append(&mut self, other: Self) {
        self.manifests.extend(other.manifests);
        self.others.extend(other.others);
        self.secrets.extend(other.secrets);
        self.unread.extend(other.unread);
        self.has_documents |= other.has_documents;
        self.has_kubernetes_documents |= other.has_kubernetes_documents;
    }

    pub fn has_errors(&self) -> bool {
        self.unread.iter().any(|unread| unread.seriousness >= Seriousness::Wrong)
    }

    /// A status in Git is a stub or is stale, and applying a manifest never stores one.
    pub fn clear_statuses(&mut self) {
        let objects = self.manifests.iter_mut().filter_map(|manifest| Arc::get_mut(&mut manifest.object));
        objects.for_each(|object| object.clear_status());
    }

    /// Gives a namespace to the objects that name none, as Helm and Argo CD do.
    pub fn fill_in_namespace(&mut self, namespace: &str) {
        let lacks_one = |document: &Document| document.namespace.is_none() && !document.is_wrapped;
        for manifest in self.manifests.iter_mut().filter(|it| it.kind.is_namespaced && lacks_one(it)) {
            let document = Document { namespace: Some(namespace.to_owned()), ..manifest.document.clone() };
            *manifest = Manifest::new(manifest.kind, document);
        }
        for document in
            self.others.iter_mut().chain(&mut self.secrets).filter(|it| lacks_one(it) && !it.is_namespace())
        {
            document.namespace = Some(namespace.to_owned());
        }
    }

    /// Keeps one of equal copies. Of two that differ in one file neither is kept, since either may be a patch.
    pub fn drop_repeats(&mut self, default_namespace: &str) {
        let (mut firsts, mut dropped) = (HashMap::default(), HashSet::default());
        for (index, manifest) in self.manifests.iter().enumerate().filter(|(_, it)| !it.name.is_empty()) {
            let (kind, name) = (manifest.kind, &manifest.name);
            let namespace = manifest.namespace.as_deref().unwrap_or(default_namespace);
            let first =
                *firsts.entry((kind, namespace, name, manifest.location.as_os_str())).or_insert(index);
            if first != index && self.manifests[first].is_same_as(manifest) {
                dropped.insert(index);
            } else if first != index && !manifest.is_wrapped {
                let first_line = self.manifests[first].problem("").line;
                let problem = manifest.problem(format!(
                    "{} {namespace}/{name} is defined twice in different ways{}; keep one of them",
                    kind.name,
                    first_line
                        .map(|line| format!(", here and at {}:{line}", manifest.source.name))
                        .unwrap_or_default(),
                ));
                let both = [self.manifests[first].json(), manifest.json()];
                let unread =
                    Unread::new(Seriousness::Wrong, problem, &manifest.source.location).with_content(both);
                self.unread.push(unread.with_kinds(vec![kind]).with_names(Some(name)));
                dropped.extend([first, index]);
            }
        }
        let mut indexes = 0..;
        self.manifests.retain(|_| indexes.next().is_some_and(|index| !dropped.contains(&index)));
    }
}
