//! What a HostedCluster reports.

use crate::model::{Version, version_in};
use crate::read::{Known, List, LongList, Text, view};

pub const UPGRADEABLE: &str = "ClusterVersionUpgradeable";

view! {
    pub struct HostedClusterStatus {
        "version" => version: VersionStatus,
        "controlPlaneVersion" => control_plane_version: ControlPlaneVersion,
        "conditions" => conditions: LongList<Condition>,
        "oldestKubeletVersion" => oldest_kubelet_version: Text,
        "payloadArch" => payload_arch: Text,
        "platform" => platform: PlatformStatus,
    }

    pub struct PlatformStatus { "aws" => aws: AwsStatus }

    pub struct AwsStatus { "defaultWorkerSecurityGroupID" => security_group: Text }

    pub struct VersionStatus {
        "desired" => desired: Release,
        "history" => history: LongList<HistoryEntry>,
        "availableUpdates" => available_updates: LongList<Release>,
        "conditionalUpdates" => conditional_updates: LongList<ConditionalUpdate>,
    }

    pub struct ControlPlaneVersion { "desired" => desired: Release }

    pub struct Release { "image" => image: Text, "version" => version: Text }

    pub struct HistoryEntry { "image" => image: Text, "version" => version: Text, "state" => state: Text }

    pub struct ConditionalUpdate {
        "release" => release: Release,
        "risks" => risks: List<UpdateRisk, 16>,
        "conditions" => conditions: List<Verdict, 8>,
    }

    pub struct UpdateRisk { "name" => name: Text, "url" => url: Text }

    /// A condition without its message, which here repeats every risk at length.
    pub struct Verdict { "type" => kind: Text, "status" => status: Text }

    pub struct Condition { "type" => kind: Text, "status" => status: Text, "message" => message: Text }
}

impl HostedClusterStatus {
    pub fn condition(&self, kind: &str) -> Known<Option<&Condition>> {
        Ok(self.conditions.find(|condition| condition.kind.is(kind))?.map(|(_, condition)| condition))
    }

    /// The condition by which the cluster says that it cannot be upgraded, if it says so.
    pub fn hold(&self) -> Known<Option<&Condition>> {
        match self.condition(UPGRADEABLE)? {
            Some(condition) if !condition.status.is("True")? => Ok(Some(condition)),
            _ => Ok(None),
        }
    }

    /// The oldest version that the cluster began to roll out. An entry with no version never began.
    pub fn first_started(&self) -> Known<Option<Version>> {
        self.version
            .history
            .get()?
            .iter()
            .rev()
            .find_map(|entry| version_in(&entry.version).transpose())
            .transpose()
    }

    /// The newest version that the cluster finished rolling out.
    pub fn last_completed(&self) -> Known<Option<Version>> {
        let completed = self.version.history.find(|entry| entry.state.is("Completed"))?;
        completed.map_or(Ok(None), |(_, entry)| version_in(&entry.version))
    }
}
