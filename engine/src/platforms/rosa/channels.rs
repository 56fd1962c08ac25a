//! The channel that a ROSAControlPlane needs for an upgrade.

use crate::model::upgrade::{Channel, Edit, Hop, Proposal, STABLE};
use crate::read::{LongList, Text, view};

view! {
    pub struct ChannelFields { "spec" => spec: ChosenChannel, "status" => status: OfferedChannels }

    pub struct ChosenChannel { "channel" => channel: Text, "channelGroup" => group: Text }

    pub struct OfferedChannels { "availableChannels" => channels: LongList<Text> }
}

impl ChannelFields {
    pub fn channel(&self) -> Option<Channel> {
        Channel::parse(self.spec.channel.present()?)
    }

    /// The group of `spec.channel`, or else `spec.channelGroup`.
    pub fn group(&self) -> Option<String> {
        self.channel().map(|channel| channel.group).or(self.group_in_spec().map(str::to_owned))
    }

    pub fn reports_channels(&self) -> bool {
        !self.status.channels.readable().is_empty()
    }

    /// The edits of the channel and its group. A cluster with no `spec.channel` gets one only if it needs one.
    pub fn for_hop(&self, hop: &Hop, needs_channel: bool) -> Proposal {
        let (current, old_group) = (self.channel(), self.group().unwrap_or(STABLE.into()));
        let first = needs_channel.then(|| Channel::leading_to(hop.to.version.minor, &old_group));
        let next = current.clone().or(first).map(|channel| hop.channel_after(&channel));
        let mut edits = Vec::new();
        if let Some(next) = next.as_ref().filter(|_| next != current) {
            edits.push(Edit::set("spec.channel", next).noting_group(&old_group, &next.group));
        }
        // The provider checks that the version is in spec.channelGroup, even where spec.channel is set.
        edits.extend(self.group_in_spec().and_then(|in_spec| {
            match &next {
                Some(next) => (next.group != in_spec).then(|| {
                    Edit::set("spec.channelGroup", &next.group).noting("it has to agree with spec.channel")
                }),
                None => hop
                    .other_group(in_spec)
                    .map(|it| Edit::set("spec.channelGroup", &it).noting_group(in_spec, &it)),
            }
        }));
        Proposal { edits, refusal: next.and_then(|next| self.refusal(&next)), missing_image: None }
    }

    /// The provider's webhook refuses a channel that the status does not list.
    fn refusal(&self, channel: &Channel) -> Option<String> {
        let offered: Vec<_> =
            self.status.channels.readable().iter().filter_map(Text::present).cloned().collect();
        (!offered.is_empty() && !offered.contains(&channel.to_string())).then(|| {
            format!(
                "the upgrade needs the channel {channel}, but status.availableChannels has only {}; \
                 wait until ROSA offers it, or plan to a later patch first",
                offered.join(", ")
            )
        })
    }

    fn group_in_spec(&self) -> Option<&str> {
        self.spec.group.text().ok()?
    }
}
