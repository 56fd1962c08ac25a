//! One upgrade of a control plane, and the channel that it needs.

use super::channel::{Channel, EUS, GROUPS, STABLE};
use super::edit::Edit;
use super::release::Release;
use crate::model::Risk;

pub struct Hop {
    pub to: Release,
    pub risks: Vec<Risk>,
    /// The channels that have both of its ends. This is empty if the graph does not say.
    pub channels: Vec<Channel>,
}

impl Hop {
    /// A hop of which no graph says anything.
    pub fn to(release: Release) -> Self {
        Self { to: release, risks: Vec::new(), channels: Vec::new() }
    }

    /// The channel in which a cluster is offered this hop, keeping as near as it can to the one it has.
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

    /// The group that offers this hop, if the given one does not.
    pub fn other_group(&self, group: &str) -> Option<String> {
        let offered = self.channel_after(&Channel::leading_to(self.to.version.minor, group)).group;
        (offered != group && (group, offered.as_str()) != (EUS, STABLE)).then_some(offered)
    }
}

impl Edit {
    /// Says why the edit moves a cluster out of its channel group, if it does.
    pub fn noting_group(self, old: &str, new: &str) -> Self {
        if old == new { self } else { self.noting(format!("no {old} channel has this update")) }
    }
}
