//! All the graphs of a run, and which of them are a cluster's own.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use super::routes::Routes;
use super::target::Target;
use crate::graph::channel::GROUPS;
use crate::graph::{Architecture, Graph, Release, Reply};

/// Some of the replies, by their positions.
pub type Choice = Vec<usize>;

type Cache<K, V> = Mutex<HashMap<K, Arc<V>>>;

pub struct Atlas<'a> {
    replies: &'a [Reply],
    /// A digest's release, and the first reply that has it.
    digests: HashMap<&'a str, (&'a Release, usize)>,
    /// Replies that share a digest are of one architecture, and have the same number here.
    families: Vec<usize>,
    /// What a reply's family agrees on. A server that ignores `arch` gives one graph under several names.
    architectures: Vec<Option<Architecture>>,
    graphs: Cache<Choice, Graph<'a>>,
    routes: Cache<(Choice, Target, Option<&'static str>), Routes<'a>>,
}

/// What tells a cluster's graphs from the others.
pub struct Traits<'c> {
    pub architecture: Option<Architecture>,
    pub digest: Option<&'c str>,
    /// That of its channel.
    pub group: Option<&'c str>,
    /// The group and the architectures that the update service is asked for, on its behalf.
    pub fetched: (&'c str, Vec<Architecture>),
}

impl<'a> Atlas<'a> {
    pub fn new(replies: &'a [Reply]) -> Self {
        let (mut digests, mut families) = (HashMap::new(), Vec::from_iter(0..replies.len()));
        for (index, reply) in replies.iter().enumerate() {
            for (digest, release) in reply.digests() {
                let (_, first) = *digests.entry(digest).or_insert((release, index));
                let (old, new) = (families[index], families[first]);
                if old != new {
                    families.iter_mut().filter(|family| **family == old).for_each(|family| *family = new);
                }
            }
        }
        let agreed = |family: &usize| {
            let members = replies.iter().zip(&families).filter(|(_, other)| *other == family);
            let mut named = members.filter_map(|(reply, _)| reply.architecture);
            named.next().filter(|first| named.all(|other| other == *first))
        };
        let architectures = families.iter().map(agreed).collect();
        Self { replies, digests, families, architectures, graphs: Mutex::default(), routes: Mutex::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.replies.is_empty()
    }

    pub fn release_of(&self, digest: &str) -> Option<&'a Release> {
        self.digests.get(digest).map(|(release, _)| *release)
    }

    pub fn architecture_of(&self, digest: &str) -> Option<Architecture> {
        self.architectures[self.digests.get(digest)?.1]
    }

    /// The replies that are known to be of a cluster's architecture.
    pub fn own(&self, traits: &Traits) -> Choice {
        let holder =
            traits.digest.and_then(|digest| self.digests.get(digest)).map(|(_, index)| self.families[*index]);
        let is_own = |index: &usize| {
            holder == Some(self.families[*index])
                || traits.architecture.is_some() && self.architectures[*index] == traits.architecture
        };
        (0..self.replies.len()).filter(is_own).collect()
    }

    /// The digest of a release, in graphs that are a cluster's [`own`](Self::own).
    pub fn digest_in(&self, own: &Choice, release: &Release) -> Option<&'a str> {
        own.iter().find_map(|index| self.replies[*index].nodes.get(release)?.digest.as_deref())
    }

    /// Where to look for a cluster's route, in order: each has the one before it, and fits less well.
    /// With each is whether it takes in graphs of another architecture.
    pub fn choices(&self, traits: &Traits) -> Vec<(Choice, bool)> {
        let (group, architectures) = &traits.fetched;
        let is_for_it = |index: &usize| match &self.replies[*index] {
            Reply { channel: Some(channel), architecture: Some(architecture), .. } => {
                channel.group == *group && architectures.contains(architecture)
            }
            _ => true,
        };
        // A multi-arch graph says that it is one.
        let may_match = |index: &usize| match (self.replies[*index].architecture, traits.architecture) {
            (named, Some(Architecture::MULTI)) => named == Some(Architecture::MULTI),
            (Some(named), Some(wanted)) => named == wanted,
            _ => true,
        };
        let all: Choice = (0..self.replies.len()).filter(is_for_it).collect();
        let own = self.own(traits);
        let among_all = |keep: &dyn Fn(&usize) -> bool| all.iter().copied().filter(keep).collect::<Choice>();
        let mut choices = vec![
            (among_all(&|index| own.contains(index)), false),
            (among_all(&|index| own.contains(index) || may_match(index)), false),
            (all, true),
        ];
        choices.dedup_by(|later, earlier| later.0 == earlier.0);
        choices
    }

    /// With a `group` of OpenShift's, they keep to its channels.
    pub fn routes(&self, choice: &Choice, target: Target, group: Option<&str>) -> Arc<Routes<'a>> {
        let group = GROUPS.into_iter().find(|known| Some(*known) == group);
        let merged = || Graph::new(choice.iter().map(|index| &self.replies[*index]));
        let routes = || Routes::new(cached(&self.graphs, choice.clone(), merged), target, group);
        cached(&self.routes, (choice.clone(), target, group), routes)
    }
}

fn cached<K: Eq + Hash, V>(cache: &Cache<K, V>, key: K, make: impl FnOnce() -> V) -> Arc<V> {
    cache.lock().expect("no holder panics").entry(key).or_insert_with(|| make().into()).clone()
}
