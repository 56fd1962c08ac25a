//! Answers the engine's lookups from the world, as seen from the object that is being judged.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use cluster_lifecycle_engine::model::{Answer, Failure, Key, Kind, Lookup, Object, Query, Selection};
use foldhash::{HashMap, HashMapExt};

use super::nearest::{Place, Places};
use super::pairing::Id;
use super::world::Entry;
use crate::live::Hidden;
use crate::read::kinds::is_judged;

/// The objects of a kind in a namespace that have a key.
type Holding<'a> = (&'static Kind, &'a str, Key);

/// Each member of a cluster, by the innermost folder that holds a cluster of that name too.
type ByMeeting<'a> = HashMap<&'a Path, Vec<usize>>;

type Meetings<'a> = Arc<OnceLock<ByMeeting<'a>>>;

pub struct Index<'a> {
    entries: &'a [Entry<'a>],
    hidden: &'a [Hidden],
    named: HashMap<Id<'a>, Places<'a>>,
    holding: HashMap<Holding<'a>, Places<'a>>,
    holding_anywhere: HashMap<(&'static Kind, Key), Vec<usize>>,
    /// Worked out once for all the namesakes, whose first one is the key. Else the time would grow with their square.
    meetings: Mutex<HashMap<(Holding<'a>, usize), Meetings<'a>>>,
}

impl<'a> Index<'a> {
    pub fn new(entries: &'a [Entry<'a>], hidden: &'a [Hidden]) -> Self {
        let (mut named, mut holding) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut holding_anywhere = HashMap::<_, Vec<_>>::new();
        for (index, entry) in entries.iter().enumerate() {
            let (kind, place) = (entry.manifest.kind, (entry.location(), index));
            named.entry((kind, entry.namespace, entry.manifest.name.as_str())).or_default().push(place);
            for key in BTreeSet::from_iter(entry.object.keys()) {
                holding_anywhere.entry((kind, key.clone())).or_default().push(index);
                holding.entry((kind, entry.namespace, key)).or_default().push(place);
            }
        }
        Self {
            entries,
            hidden,
            named: sorted(named),
            holding: sorted(holding),
            holding_anywhere,
            meetings: Mutex::default(),
        }
    }

    pub fn seen_from(&self, subject: &'a Entry<'a>) -> impl Lookup {
        Viewpoint { index: self, subject, last_got: Cell::new(None) }
    }

    fn tie(&self, tied: &[Place]) -> Failure {
        let mut tied = tied.iter().map(|(_, index)| self.entries[*index].manifest);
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

fn sorted<K: Eq + Hash>(places: HashMap<K, Vec<Place>>) -> HashMap<K, Places> {
    places.into_iter().map(|(key, places)| (key, places.into())).collect()
}

struct Viewpoint<'i, 'a> {
    index: &'i Index<'a>,
    subject: &'a Entry<'a>,
    /// A pool gets its cluster before it lists the cluster's other pools.
    last_got: Cell<Option<&'a Entry<'a>>>,
}

impl<'a> Viewpoint<'_, 'a> {
    /// The pools of a cluster: those that no namesake of it is nearer to.
    fn members(&self, kind: &'static Kind, key: &Key, members: &Places<'a>) -> Answer<Vec<usize>> {
        let Self { index, subject, .. } = *self;
        let cluster = self.last_got.get().filter(|got| got.manifest.name == key.value).unwrap_or(subject);
        let (own_kind, namespace) = (cluster.manifest.kind, cluster.namespace);
        let by_label = index.holding.get(&(own_kind, namespace, key.clone())).filter(|_| own_kind != kind);
        let namesakes =
            by_label.or_else(|| index.named.get(&(own_kind, namespace, cluster.manifest.name.as_str())));
        let Some((namesakes, [(_, first), _, ..])) = namesakes.map(|namesakes| (namesakes, namesakes.all()))
        else {
            return Ok(numbers(members.all()));
        };
        let meetings = index
            .meetings
            .lock()
            .expect("no holder panics")
            .entry(((kind, namespace, key.clone()), *first))
            .or_default()
            .clone();
        let meetings = meetings.get_or_init(|| {
            let mut meetings = ByMeeting::new();
            members.all().iter().for_each(|(location, member)| {
                meetings.entry(namesakes.meeting(location)).or_default().push(*member)
            });
            meetings
        });
        let mut own = Vec::new();
        for (folder, members) in
            cluster.location().ancestors().chain([Path::new("")]).filter_map(|it| meetings.get_key_value(it))
        {
            match namesakes.within(folder) {
                [_] => own.extend(members),
                tied => return Err(index.tie(tied)),
            }
        }
        Ok(own)
    }

    /// What the subject belongs to. Several of one name are a tie; the engine knows what to say of others.
    fn owners(&self, owners: &Places<'a>) -> Answer<Vec<usize>> {
        let name = |(_, index): &Place| &self.index.entries[*index].manifest.name;
        match owners.nearest(self.subject.location()) {
            tied @ [one, another, ..] if name(one) == name(another) => Err(self.index.tie(tied)),
            nearest => Ok(numbers(&nearest[..nearest.len().min(2)])),
        }
    }
}

fn numbers(places: &[Place]) -> Vec<usize> {
    places.iter().map(|(_, index)| *index).collect()
}

/// A control plane is listed by its cluster's name too, but as a pool's owner.
fn asks_for_members(kind: &Kind, key: &Key) -> bool {
    *key == Key::cluster(&key.value) && !kind.group.starts_with("controlplane.")
}

impl Lookup for Viewpoint<'_, '_> {
    fn get(&self, Query { kind, namespace, .. }: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        let namespace = if kind.is_namespaced { namespace } else { "" };
        let named: &HashMap<Id, Places> = &self.index.named;
        let Some(namesakes) = named.get(&(kind, namespace, name)) else {
            return self.index.unless_hidden(kind, Some(namespace)).map(|()| None);
        };
        let entry = |(_, index): &Place| &self.index.entries[*index];
        let found = match namesakes.nearest(self.subject.location()) {
            [only] => entry(only),
            // Each site may keep its own copy of what is only looked up.
            [first, others @ ..]
                if !is_judged(kind)
                    && others.iter().all(|other| entry(other).manifest.is_same_as(entry(first).manifest)) =>
            {
                entry(first)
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
        let holding: &HashMap<Holding, Places> = &self.index.holding;
        for key in &selection.keys {
            if selection.in_all_namespaces {
                let holders = self.index.holding_anywhere.get(&(kind, key.clone())).into_iter().flatten();
                found.extend(holders.take(selection.enough_for_a_key));
            } else if let Some((_, index)) =
                holding.get(&(kind, namespace, key.clone())).and_then(|it| it.all().first())
            {
                let holders = &self.index.holding[&(kind, self.index.entries[*index].namespace, key.clone())];
                let holders = if asks_for_members(kind, key) {
                    self.members(kind, key, holders)
                } else if kind == self.subject.manifest.kind {
                    Ok(numbers(&holders.all()[..holders.all().len().min(selection.enough_for_a_key)]))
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
        Ok(found.into_iter().map(|index: usize| self.index.entries[index].object.clone()).collect())
    }

    fn image_version(&self, _image: &str) -> Answer<Option<String>> {
        Ok(None)
    }
}
