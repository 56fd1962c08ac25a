//! The graphs of several channels as one.

use std::collections::{BTreeMap, BTreeSet};

use cluster_lifecycle_engine::model::{Risk, Update, UpdateGraph, Version};

use super::{Channel, Release, Reply};

#[derive(Default)]
pub struct Graph<'a> {
    pub nodes: BTreeMap<&'a Release, Merged<'a>>,
}

#[derive(Default)]
pub struct Merged<'a> {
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

    /// Each once, by name.
    pub fn to_vec(&self) -> Vec<Risk> {
        BTreeSet::from_iter(self.0.iter().copied().flatten()).into_iter().cloned().collect()
    }
}

impl<'a> Graph<'a> {
    pub fn new(replies: impl IntoIterator<Item = &'a Reply>) -> Self {
        let mut nodes = BTreeMap::<_, Merged>::new();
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
}

impl UpdateGraph for Graph<'_> {
    fn knows(&self, version: Version) -> bool {
        self.nodes.contains_key(&Release::from(version))
    }

    fn updates_from(&self, version: Version) -> Vec<Update> {
        let updates = self.nodes.get(&Release::from(version)).into_iter().flat_map(|node| &node.updates);
        let released = updates.filter(|(to, _)| to.is_final);
        released.map(|(to, risks)| Update { version: to.version, risks: risks.to_vec() }).collect()
    }
}
