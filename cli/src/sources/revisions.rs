//! What the paths hold now and at the base. A root that is the same in both is rendered once, and only on demand.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::reader::{Deliveries, Reader, Survey};
use crate::manifest::{self, Collection, Manifest, Owner, Source, Unread};
use crate::render::{Output, Root};

#[derive(Clone, Copy)]
pub enum Side {
    Now,
    Base,
}

pub struct Revisions {
    files: BothSides<Collection>,
    roots: Vec<RootPair>,
    deliveries: BothSides<Deliveries>,
    /// The resource files of the roots that could not be rendered, by location.
    stand_ins: BothSides<BTreeMap<Arc<Path>, Collection>>,
}

/// It is indexed by [`Side`].
type BothSides<T> = [T; 2];

/// The roots at one location.
struct RootPair {
    roots: BothSides<Option<Arc<dyn Root>>>,
    is_unchanged: bool,
    /// None until they are rendered.
    outputs: Option<BothSides<Arc<Collection>>>,
}

impl Revisions {
    pub fn new(now: Survey, base: Survey) -> Self {
        let mut in_base: HashMap<_, _> = base.roots.iter().map(|root| (root.location(), root)).collect();
        let mut pairs: Vec<_> = now
            .roots
            .iter()
            .map(|root| [Some(root.clone()), in_base.remove(root.location()).cloned()])
            .collect();
        let gone = base.roots.iter().filter(|root| in_base.contains_key(root.location()));
        pairs.extend(gone.map(|root| [None, Some(root.clone())]));
        let pair = |roots: BothSides<Option<Arc<dyn Root>>>| {
            let [now, base] = roots.each_ref().map(|root| root.as_ref()?.digest());
            RootPair { is_unchanged: now.is_some() && now == base, roots, outputs: None }
        };
        let roots = pairs.into_iter().map(pair).collect();
        Self {
            files: [now.files, base.files],
            roots,
            deliveries: [now.deliveries, base.deliveries],
            stand_ins: Default::default(),
        }
    }

    /// Objects that come from elsewhere than the paths, and are judged like theirs.
    pub fn add_now(&mut self, collection: Collection) {
        self.files[Side::Now as usize].append(collection);
    }

    pub fn add_unread(&mut self, side: Side, unread: impl IntoIterator<Item = Unread>) {
        self.files[side as usize].unread.extend(unread);
    }

    pub fn collections(&self, side: Side) -> impl Iterator<Item = &Collection> {
        let outputs = self.roots.iter().filter_map(move |pair| Some(&*pair.outputs.as_ref()?[side as usize]));
        [&self.files[side as usize]].into_iter().chain(self.stand_ins[side as usize].values()).chain(outputs)
    }

    pub fn manifests(&self, side: Side) -> impl Iterator<Item = &Manifest> {
        self.collections(side).flat_map(|collection| &collection.manifests)
    }

    pub fn unread(&self, side: Side) -> impl Iterator<Item = &Unread> {
        self.collections(side).flat_map(|collection| &collection.unread)
    }

    /// Every object of Flux or Argo CD that applies others, whether or not those are ours.
    pub fn owners(&self, side: Side) -> impl Iterator<Item = &Owner> {
        self.deliveries[side as usize].owners.iter().map(|owner| &**owner)
    }

    /// Whether this file is now judged only as Flux or Argo CD builds it.
    pub fn is_only_built(&self, file: &Path) -> bool {
        self.deliveries[Side::Now as usize].files.contains(file)
    }

    /// Whether the owner at this location is known to apply no object at all.
    pub fn is_empty_now(&self, location: &Path) -> bool {
        self.deliveries[Side::Now as usize].empty.contains(location)
    }

    /// How many roots have not been rendered, because they are unchanged and nothing has asked for them.
    pub fn postponed(&self) -> usize {
        self.roots.iter().filter(|pair| pair.outputs.is_none()).count()
    }

    /// The resource files of the roots that have not been rendered. A file may come more than once.
    pub fn files_of_postponed_roots(&self) -> impl Iterator<Item = Arc<Source>> {
        let postponed = self.roots.iter().filter(|pair| pair.outputs.is_none());
        postponed.flat_map(RootPair::to_render).flat_map(|root| root.stand_ins())
    }

    /// Renders the roots that have changed, and those of the others that are wanted. Says whether there were any.
    pub fn render(&mut self, reader: &Reader, is_wanted: impl Fn(&dyn Root) -> bool) -> Result<bool> {
        let is_due = |pair: &&mut RootPair| {
            pair.outputs.is_none()
                && (!pair.is_unchanged || pair.to_render().any(|root| is_wanted(root.as_ref())))
        };
        let mut due: Vec<_> = self.roots.iter_mut().filter(is_due).collect();
        let roots: Vec<_> = due.iter().flat_map(|pair| pair.to_render()).cloned().collect();
        let mut outputs = reader.render(&roots)?.into_iter().map(|output| match output {
            Output::Rendered(collection) => (Arc::new(collection), None),
            Output::NotRendered(unread) => {
                (Arc::new(unread.clone().into()), Some(unread.problem.to_string()))
            }
        });
        for pair in &mut due {
            let mut next_if = |is_there: bool| is_there.then(|| outputs.next()).flatten().unwrap_or_default();
            let now = next_if(pair.roots[0].is_some());
            let base = if pair.is_unchanged { now.clone() } else { next_if(pair.roots[1].is_some()) };
            // Mere resource files must not be compared with what the other revision rendered from them.
            if let Some(failure) = now.1.as_ref().filter(|_| pair.roots[1].is_none() || base.1.is_some()) {
                for (root, stand_ins) in pair.roots.iter().zip(&mut self.stand_ins) {
                    root.iter().for_each(|root| add_stand_ins(root.as_ref(), failure, reader, stand_ins));
                }
            }
            if let Some(root) = pair.roots[0].as_ref().filter(|_| !now.0.has_kubernetes_documents) {
                self.deliveries[Side::Now as usize].empty.insert(root.location().into());
            }
            pair.outputs = Some([now.0, base.0]);
        }
        Ok(!due.is_empty())
    }
}

impl RootPair {
    fn to_render(&self) -> impl Iterator<Item = &Arc<dyn Root>> {
        self.roots.iter().flatten().take(if self.is_unchanged { 1 } else { 2 })
    }
}

fn add_stand_ins(
    root: &dyn Root,
    failure: &str,
    reader: &Reader,
    stand_ins: &mut BTreeMap<Arc<Path>, Collection>,
) {
    let doubt: Arc<str> = failure.into();
    for file in root.stand_ins() {
        stand_ins.entry(file.location.clone()).or_insert_with(|| {
            let mut collection = reader.tidy(manifest::read(file.copy_of_file(), false));
            collection.manifests.iter_mut().for_each(|manifest| manifest.doubt = Some(doubt.clone()));
            collection
        });
    }
}
