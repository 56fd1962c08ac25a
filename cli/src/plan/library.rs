//! All the update graphs of a run, and which of them are a cluster's own.

use std::sync::{Arc, Mutex};

use cluster_lifecycle_engine::model::upgrade::{Architecture, Payload, Release, ReleaseImages, Subscription};
use foldhash::HashMap;

use crate::graph::{Graph, Reply};

/// Some of the replies, by their positions.
type Selection = Vec<usize>;

pub struct GraphLibrary<'a> {
    replies: &'a [Reply],
    /// A digest's release, and the first reply that has it.
    digests: HashMap<&'a str, (&'a Release, usize)>,
    /// Replies that share a digest are of one architecture, and have the same number here.
    families: Vec<usize>,
    /// The architecture that a reply's family agrees on. A server that ignores `arch` gives one graph for several.
    architectures: Vec<Option<Architecture>>,
    merged: Mutex<HashMap<Selection, Arc<Graph<'a>>>>,
}

/// Some of the graphs, in which to look for a cluster's route.
pub struct GraphChoice {
    replies: Selection,
    pub has_other_architectures: bool,
}

impl<'a> GraphLibrary<'a> {
    pub fn new(replies: &'a [Reply]) -> Self {
        let (mut digests, mut families) = (HashMap::default(), Vec::from_iter(0..replies.len()));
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
        Self { replies, digests, families, architectures, merged: Mutex::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.replies.is_empty()
    }

    /// Whether this reply is known to be of the same architecture as the payload.
    fn matches(&self, reply: usize, payload: &Payload) -> bool {
        let holder = payload.digest.as_deref().and_then(|digest| self.digests.get(digest));
        holder.is_some_and(|(_, holder)| self.families[*holder] == self.families[reply])
            || payload.architecture.is_some() && self.architectures[reply] == payload.architecture
    }

    /// Where to look for a cluster's route, in order. Each choice includes the one before it, and fits less well.
    pub fn choices(&self, subscription: &Subscription) -> Vec<GraphChoice> {
        let Subscription { payload, architectures, .. } = subscription;
        let is_not_for_another = |index: &usize| match &self.replies[*index] {
            Reply { channel: Some(channel), architecture: Some(architecture), .. } => {
                channel.group == subscription.group_or_stable() && architectures.contains(architecture)
            }
            _ => true,
        };
        // A multi-arch graph says that it is one.
        let may_match = |index: usize| match (self.replies[index].architecture, payload.architecture) {
            (named, Some(Architecture::MULTI)) => named == Some(Architecture::MULTI),
            (Some(named), Some(wanted)) => named == wanted,
            _ => true,
        };
        let choice = |has_other_architectures, keep: &dyn Fn(usize) -> bool| GraphChoice {
            replies: (0..self.replies.len())
                .filter(is_not_for_another)
                .filter(|index| keep(*index))
                .collect(),
            has_other_architectures,
        };
        let mut choices = vec![
            choice(false, &|index| self.matches(index, payload)),
            choice(false, &|index| self.matches(index, payload) || may_match(index)),
            choice(true, &|_| true),
        ];
        choices.dedup_by(|later, earlier| later.replies == earlier.replies);
        choices
    }

    /// The chosen graphs as one, which every cluster with the same choice shares.
    pub fn graph(&self, GraphChoice { replies, .. }: &GraphChoice) -> Arc<Graph<'a>> {
        let merge = || Graph::new(replies.iter().map(|index| &self.replies[*index])).into();
        self.merged.lock().expect("no holder panics").entry(replies.clone()).or_insert_with(merge).clone()
    }
}

impl ReleaseImages for GraphLibrary<'_> {
    fn release_of(&self, digest: &str) -> Option<&Release> {
        self.digests.get(digest).map(|(release, _)| *release)
    }

    fn architecture_of(&self, digest: &str) -> Option<Architecture> {
        self.architectures[self.digests.get(digest)?.1]
    }

    fn digest_like(&self, payload: &Payload, release: &Release) -> Option<&str> {
        let mut alike = (0..self.replies.len()).filter(|index| self.matches(*index, payload));
        alike.find_map(|index| self.replies[index].nodes.get(release)?.digest.as_deref())
    }
}
