//! Answers the engine's lookups from the objects that remain after the change, as seen from the object that is being judged.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use cluster_lifecycle_engine::model::{Answer, Failure, Key, Kind, Lookup, Object, Query, Selection};
use cluster_lifecycle_engine::platforms::KINDS;
use foldhash::{HashMap, HashMapExt, HashSet};

use super::change::{Action, ObjectChange};
use super::nearest::{Located, Locations};
use super::pairing::Id;
use crate::manifest::kinds::is_judged;
use crate::render::Wanted;
use crate::sources::Hidden;

const CLUSTER_API: &str = "cluster.x-k8s.io";

/// Stands for the objects of a kind in a namespace that have a key.
type Holding<'a> = (&'static Kind, &'a str, Key);

/// The pools that name one cluster, by the innermost folder around each that holds a cluster of that name.
type PoolsByFolder<'a> = HashMap<&'a Path, Vec<usize>>;

type SharedPools<'a> = Arc<OnceLock<PoolsByFolder<'a>>>;

/// Every `usize` in it is a position in `changes`.
pub struct Index<'a> {
    changes: &'a [ObjectChange<'a>],
    removed: &'a [ObjectChange<'a>],
    /// Here a position is one in `removed`.
    removed_by_name: HashMap<Id<'a>, Locations<'a>>,
    hidden: &'a [Hidden],
    named: HashMap<Id<'a>, Locations<'a>>,
    holding: HashMap<Holding<'a>, Locations<'a>>,
    holding_anywhere: HashMap<(&'static Kind, Key), Locations<'a>>,
    /// The position of each object by its address, for [`Self::are_applied_together`].
    by_address: OnceLock<HashMap<usize, usize>>,
    /// This is worked out once for all clusters of one name, or the time would grow with their square.
    /// The first of those clusters is part of the key.
    pools_by_folder: Mutex<HashMap<(Holding<'a>, usize), SharedPools<'a>>>,
    /// What lookups have asked for, if that is being recorded.
    asked: Option<Mutex<HashSet<Wanted>>>,
}

impl<'a> Index<'a> {
    pub fn new(changes: &'a [ObjectChange<'a>], hidden: &'a [Hidden]) -> Self {
        let (mut named, mut holding) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut holding_anywhere = HashMap::<_, Vec<_>>::new();
        for (index, change) in changes.iter().enumerate() {
            let (kind, place) = (change.manifest.kind, (change.location(), index));
            named.entry((kind, change.namespace, change.manifest.name.as_str())).or_default().push(place);
            for key in BTreeSet::from_iter(change.object.keys()) {
                holding_anywhere.entry((kind, key.clone())).or_default().push(place);
                holding.entry((kind, change.namespace, key)).or_default().push(place);
            }
        }
        Self {
            changes,
            removed: &[],
            removed_by_name: HashMap::new(),
            hidden,
            named: sorted(named),
            holding: sorted(holding),
            holding_anywhere: sorted(holding_anywhere),
            by_address: OnceLock::new(),
            pools_by_folder: Mutex::default(),
            asked: None,
        }
    }

    /// An index that also knows the earlier versions of the objects that are gone.
    pub fn with_removed(self, removed: &'a [ObjectChange<'a>]) -> Self {
        let mut named = HashMap::<_, Vec<_>>::new();
        for (index, change) in removed.iter().enumerate() {
            let id = (change.manifest.kind, change.namespace, change.manifest.name.as_str());
            named.entry(id).or_default().push((change.location(), index));
        }
        Self { removed, removed_by_name: sorted(named), ..self }
    }

    /// An index that records what is asked of it, for [`Self::wanted`].
    pub fn recording(self) -> Self {
        Self { asked: Some(Mutex::default()), ..self }
    }

    /// The objects that would change an answer so far, were they added.
    pub fn wanted(self) -> Vec<Wanted> {
        self.asked.into_iter().flat_map(|asked| asked.into_inner().expect("no holder panics")).collect()
    }

    fn record(&self, kind: &'static Kind, namespace: Option<&str>, name: Option<&str>) {
        let Some(asked) = &self.asked else { return };
        let wanted =
            |kind| Wanted { kind, namespace: namespace.map(str::to_owned), name: name.map(str::to_owned) };
        let mut asked = asked.lock().expect("no holder panics");
        asked.insert(wanted(kind));
        if is_of_a_provider(kind) {
            asked.extend(KINDS.iter().filter(|other| other.group == CLUSTER_API).map(|other| wanted(other)));
        }
    }

    /// Whether an object that a lookup gave is in the subject's own file or root, and so goes to the same cluster.
    pub fn are_applied_together(&self, subject: &ObjectChange, other: &dyn Object) -> bool {
        let address = |object: &dyn Object| std::ptr::from_ref(object).addr();
        let all = || {
            self.changes.iter().enumerate().map(|(index, it)| (address(it.object.as_ref()), index)).collect()
        };
        let other = self.by_address.get_or_init(all).get(&address(other));
        other.is_some_and(|index| self.changes[*index].location() == subject.location())
    }

    pub fn seen_from(&self, subject: &'a ObjectChange<'a>) -> impl Lookup {
        if subject.action != Action::Unchanged && is_of_a_provider(subject.manifest.kind) {
            self.record(subject.manifest.kind, Some(subject.namespace), Some(&subject.manifest.name));
        }
        Viewpoint { index: self, subject, last_got: Cell::new(None) }
    }

    fn tie(&self, tied: &[Located]) -> Failure {
        let mut tied = tied.iter().map(|(_, index)| self.changes[*index].manifest);
        let (Some(one), Some(another)) = (tied.next(), tied.next()) else {
            return Failure::Undecided(String::new());
        };
        Failure::Undecided(format!(
            "the {} \"{}\" in {} and the one in {} are equally near; keep a cluster and its pools in a folder of their own",
            one.kind.name, one.name, one.source.name, another.source.name
        ))
    }

    fn unless_hidden(&self, kind: &Kind, namespace: Option<&str>) -> Answer<()> {
        let hidden = self.hidden.iter().find(|hidden| hidden.hides(kind, namespace));
        hidden.map_or(Ok(()), |hidden| Err(Failure::Undecided(hidden.reason.clone())))
    }
}

fn sorted<K: Eq + Hash>(places: HashMap<K, Vec<Located>>) -> HashMap<K, Locations> {
    places.into_iter().map(|(key, places)| (key, places.into())).collect()
}

/// The index as one object sees it. Of several objects with one name, it finds the nearest.
struct Viewpoint<'i, 'a> {
    index: &'i Index<'a>,
    subject: &'a ObjectChange<'a>,
    /// A pool gets its cluster before it lists the cluster's other pools.
    last_got: Cell<Option<&'a ObjectChange<'a>>>,
}

impl<'a> Viewpoint<'_, 'a> {
    /// The pools of a cluster are those that no other cluster of its name is nearer to.
    fn members(&self, kind: &'static Kind, key: &Key, members: &Locations<'a>) -> Answer<Vec<usize>> {
        let Self { index, subject, .. } = *self;
        let cluster = self.last_got.get().filter(|got| got.manifest.name == key.value).unwrap_or(subject);
        let (own_kind, namespace) = (cluster.manifest.kind, cluster.namespace);
        index.record(own_kind, Some(namespace), Some(&cluster.manifest.name));
        let by_label = index.holding.get(&(own_kind, namespace, key.clone())).filter(|_| own_kind != kind);
        let namesakes =
            by_label.or_else(|| index.named.get(&(own_kind, namespace, cluster.manifest.name.as_str())));
        let Some((namesakes, [(_, first), _, ..])) = namesakes.map(|namesakes| (namesakes, namesakes.all()))
        else {
            return Ok(positions(members.all()));
        };
        let by_folder = index
            .pools_by_folder
            .lock()
            .expect("no holder panics")
            .entry(((kind, namespace, key.clone()), *first))
            .or_default()
            .clone();
        let by_folder = by_folder.get_or_init(|| {
            let mut by_folder = PoolsByFolder::new();
            members.all().iter().for_each(|(location, member)| {
                by_folder.entry(namesakes.innermost_shared_folder(location)).or_default().push(*member)
            });
            by_folder
        });
        let mut own = Vec::new();
        for (folder, members) in
            cluster.location().ancestors().chain([Path::new("")]).filter_map(|it| by_folder.get_key_value(it))
        {
            match namesakes.within(folder) {
                [_] => own.extend(members),
                tied => return Err(index.tie(tied)),
            }
        }
        Ok(own)
    }

    /// Finds what the subject belongs to. Several of one name are a tie; the engine knows what to say of others.
    fn owners(&self, owners: &Locations<'a>) -> Answer<Vec<usize>> {
        let name = |(_, index): &Located| &self.index.changes[*index].manifest.name;
        match owners.nearest(self.subject.location()) {
            tied @ [one, another, ..] if name(one) == name(another) => Err(self.index.tie(tied)),
            nearest => Ok(positions(&nearest[..nearest.len().min(2)])),
        }
    }
}

fn positions(places: &[Located]) -> Vec<usize> {
    places.iter().map(|(_, index)| *index).collect()
}

/// A provider's object gets its cluster's name from the Cluster API object that refers to it, which may be
/// in another root.
fn is_of_a_provider(kind: &Kind) -> bool {
    kind.group != CLUSTER_API && kind.group.ends_with(CLUSTER_API)
}

/// A control plane is listed by its cluster's name too, but as a pool's owner.
fn asks_for_members(kind: &Kind, key: &Key) -> bool {
    *key == Key::cluster(&key.value) && !kind.group.starts_with("controlplane.")
}

impl Lookup for Viewpoint<'_, '_> {
    fn earlier(&self, Query { kind, namespace, .. }: Query, name: &str) -> Option<Arc<dyn Object>> {
        let namespace = if kind.is_namespaced { namespace } else { "" };
        let Index { changes, named, removed, removed_by_name, .. } = self.index;
        let nearest = |by_name: &HashMap<Id, Locations>| -> Vec<usize> {
            let namesakes = by_name.get(&(kind, namespace, name));
            namesakes.map(|it| positions(it.nearest(self.subject.location()))).unwrap_or_default()
        };
        let kept = nearest(named).into_iter().map(|index| &changes[index]);
        let mut all: Vec<_> =
            kept.chain(nearest(removed_by_name).into_iter().map(|index| &removed[index])).collect();
        let nearness = |it: &ObjectChange| {
            it.location().iter().zip(self.subject.location()).take_while(|(a, b)| a == b).count()
        };
        let best = all.iter().map(|it| nearness(it)).max()?;
        all.retain(|it| nearness(it) == best);
        let [only] = all[..] else { return None };
        Some(if only.is_in_paths { only.earlier()?.object.clone() } else { only.object.clone() })
    }

    fn get(&self, Query { kind, namespace, .. }: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        let namespace = if kind.is_namespaced { namespace } else { "" };
        let named: &HashMap<Id, Locations> = &self.index.named;
        let namesakes = named.get(&(kind, namespace, name));
        // No other root can be nearer than the subject's own.
        let is_in_own_root = namesakes.is_some_and(|it| !it.within(self.subject.location()).is_empty());
        if !is_in_own_root || is_of_a_provider(kind) {
            self.index.record(kind, Some(namespace), Some(name));
        }
        let Some(namesakes) = namesakes else {
            return self.index.unless_hidden(kind, Some(namespace)).map(|()| None);
        };
        let change_at = |(_, index): &Located| &self.index.changes[*index];
        let found = match namesakes.nearest(self.subject.location()) {
            [only] => change_at(only),
            // Each site may keep its own copy of what is only looked up.
            [first, others @ ..]
                if !is_judged(kind)
                    && others
                        .iter()
                        .all(|other| change_at(other).manifest.is_same_as(change_at(first).manifest)) =>
            {
                change_at(first)
            }
            tied => return Err(self.index.tie(tied)),
        };
        self.last_got
            .set(self.last_got.get().filter(|_| found.namespace != self.subject.namespace).or(Some(found)));
        Ok(Some(found.object.clone()))
    }

    fn list(
        &self,
        Query { kind, namespace, .. }: Query,
        selection: &Selection,
    ) -> Answer<Vec<Arc<dyn Object>>> {
        let mut found = Vec::new();
        let holding: &HashMap<Holding, Locations> = &self.index.holding;
        for key in &selection.keys {
            let is_spelt_out = *key == Key::cluster(&key.value) && !is_of_a_provider(kind);
            let in_namespace = Some(namespace).filter(|_| !selection.in_all_namespaces);
            self.index.record(kind, in_namespace, is_spelt_out.then_some(&key.value));
            if selection.in_all_namespaces {
                // A clash within the subject's own file or root is certain, so those must not be crowded out.
                let Some(holders) = self.index.holding_anywhere.get(&(kind, key.clone())) else { continue };
                for holders in [holders.within(self.subject.location()), holders.all()] {
                    found.extend(positions(&holders[..holders.len().min(selection.enough_for_a_key)]));
                }
            } else if let Some((_, index)) =
                holding.get(&(kind, namespace, key.clone())).and_then(|it| it.all().first())
            {
                let holders = &self.index.holding[&(kind, self.index.changes[*index].namespace, key.clone())];
                let holders = if asks_for_members(kind, key) {
                    self.members(kind, key, holders)
                } else if kind == self.subject.manifest.kind {
                    Ok(positions(&holders.all()[..holders.all().len().min(selection.enough_for_a_key)]))
                } else {
                    self.owners(holders)
                };
                found.extend(holders?.into_iter().take(selection.enough_for_a_key));
            }
        }
        found.sort_unstable();
        found.dedup();
        // An owner in the files is an answer. Any other list would be only a part of one.
        let is_whole =
            !selection.in_all_namespaces && !selection.keys.iter().any(|key| asks_for_members(kind, key));
        if found.is_empty() || !is_whole {
            self.index.unless_hidden(kind, Some(namespace).filter(|_| !selection.in_all_namespaces))?;
        }
        Ok(found.into_iter().map(|index: usize| self.index.changes[index].object.clone()).collect())
    }

    fn image_version(&self, _image: &str) -> Answer<Option<String>> {
        Ok(None)
    }
}
