//! The graphs of several channels as one.

use std::collections::{BTreeMap, BTreeSet};

use cluster_lifecycle_engine::model::Risk;
use cluster_lifecycle_engine::model::upgrade::{Channel, Hop, Release};

use super::reply::Reply;

#[derive(Default)]
pub struct MergedGraph<'a> {
    pub nodes: BTreeMap<&'a Release, MergedNode<'a>>,
}

#[derive(Default)]
pub struct MergedNode<'a> {
    pub channels: BTreeSet<&'a Channel>,
    pub updates: BTreeMap<&'a Release, Risks<'a>>,
}

/// What any graph holds against an update, even if another recommends it: that one may be the older.
#[derive(Default)]
pub struct Risks<'a>(Vec<&'a [Risk]>);

impl Risks<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each risk once, sorted by name.
    pub fn to_vec(&self) -> Vec<Risk> {
        BTreeSet::from_iter(self.0.iter().copied().flatten()).into_iter().cloned().collect()
    }
}

impl<'a> MergedGraph<'a> {
    pub fn new(replies: impl IntoIterator<Item = &'a Reply>) -> Self {
        let mut nodes = BTreeMap::<_, MergedNode>::new();
        for reply in replies {
            for (release, node) in &reply.nodes {
                nodes.entry(release).or_default().channels.extend(&node.channels);
            }
            for updates in &reply.updates {
                for (from, to) in &updates.edges {
                    let Risks(risks) = nodes.entry(from).or_default().updates.entry(to).or_default();
                    risks.extend(Some(&updates.risks[..]).filter(|risks| !risks.is_empty()));
                }
            }
        }
        Self { nodes }
    }

    /// The update between two releases of this graph.
    pub fn hop(&self, from: &Release, to: &Release) -> Hop {
        let (start, end) = (&self.nodes[from], &self.nodes[to]);
        Hop {
            to: to.clone(),
            risks: start.updates.get(to).map(Risks::to_vec).unwrap_or_default(),
            channels: start.channels.intersection(&end.channels).map(|&channel| channel.clone()).collect(),
        }
    }
}
