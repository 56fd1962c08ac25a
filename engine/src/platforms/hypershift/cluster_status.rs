//! What a HostedCluster reports.

use crate::model::{Version, version_in};
use crate::read::{Known, LongList, Text, view};

view! {
    pub struct HostedClusterStatus {
        "version" => version: VersionStatus,
        "controlPlaneVersion" => control_plane_version: ControlPlaneVersion,
        "conditions" => conditions: LongList<Condition>,
        "oldestKubeletVersion" => oldest_kubelet_version: Text,
        "payloadArch" => payload_arch: Text,
    }

    pub struct VersionStatus {
        "desired" => desired: Release,
        "history" => history: LongList<HistoryEntry>,
        "availableUpdates" => available_updates: LongList<Release>,
        "conditionalUpdates" => conditional_updates: LongList<ConditionalUpdate>,
    }

    pub struct ControlPlaneVersion { "desired" => desired: Release }

    pub struct Release { "image" => image: Text, "version" => version: Text }

    pub struct HistoryEntry { "image" => image: Text, "version" => version: Text, "state" => state: Text }

    pub struct ConditionalUpdate { "release" => release: Release }

    pub struct Condition { "type" => kind: Text, "status" => status: Text, "message" => message: Text }
}

impl HostedClusterStatus {
    pub fn condition(&self, kind: &str) -> Known<Option<&Condition>> {
        Ok(self.conditions.find(|condition| condition.kind.is(kind))?.map(|(_, condition)| condition))
    }

    /// The newest version that the cluster finished rolling out.
    pub fn last_completed(&self) -> Known<Option<Version>> {
        let completed = self.version.history.find(|entry| entry.state.is("Completed"))?;
        completed.map_or(Ok(None), |(_, entry)| version_in(&entry.version))
    }
}
