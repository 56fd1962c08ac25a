//! One upgrade of a control plane, and the channel that it needs.

use cluster_lifecycle_engine::model::{Risk, Update, UpdateGraph, Version};

use crate::graph::channel::{EUS, GROUPS, STABLE};
use crate::graph::{Channel, Graph, Release, Risks};

pub struct Hop {
    pub to: Release,
    pub risks: Vec<Risk>,
    /// It stands in for whichever release a cluster would go to, so that the rules can be asked.
    pub is_supposed: bool,
    /// Those that have both of its ends. None, if the graph does not say.
    channels: Vec<Channel>,
}

impl Hop {
    pub fn in_graph(graph: &Graph, from: &Release, to: &Release) -> Self {
        let (start, end) = (&graph.nodes[from], &graph.nodes[to]);
        Self {
            to: to.clone(),
            risks: start.updates.get(to).map(Risks::to_vec).unwrap_or_default(),
            is_supposed: false,
            channels: start.channels.intersection(&end.channels).map(|&channel| channel.clone()).collect(),
        }
    }

    pub fn supposed(to: Release) -> Self {
        Self { to, risks: Vec::new(), is_supposed: true, channels: Vec::new() }
    }

    /// The channel in which a cluster is offered this hop, keeping as near as may be to the one it has.
    pub fn channel_after(&self, current: &Channel) -> Channel {
        let minor = self.to.version.minor;
        let offering = || self.channels.iter().filter(|channel| channel.minor >= minor);
        let in_group = |group: &str| offering().find(|channel| channel.group == group);
        // A site's own channels are in no release's metadata.
        let is_listed = GROUPS.contains(&current.group.as_str());
        let listed = offering()
            .find(|channel| *channel == current)
            .or_else(|| in_group(&current.group))
            .or_else(|| GROUPS.into_iter().find_map(in_group).filter(|_| is_listed));
        match listed {
            Some(channel) => channel.clone(),
            None if current.minor >= minor => current.clone(),
            None => Channel::leading_to(minor, &current.group),
        }
    }

    /// The group that offers this hop, if that of a cluster with no channel of its own does not.
    pub fn other_group(&self, group: &str) -> Option<String> {
        let offered = self.channel_after(&Channel::leading_to(self.to.version.minor, group)).group;
        (offered != group && (group, offered.as_str()) != (EUS, STABLE)).then_some(offered)
    }
}

/// All that the engine needs of a graph, to judge this hop where a status says nothing of it.
impl UpdateGraph for Hop {
    fn knows(&self, _version: Version) -> bool {
        true
    }

    fn updates_from(&self, _version: Version) -> Vec<Update> {
        vec![Update { version: self.to.version, risks: self.risks.clone() }]
    }
}
