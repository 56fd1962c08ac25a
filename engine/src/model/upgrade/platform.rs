//! The questions that the planner asks a platform.

use std::time::SystemTime;

use serde_json::Value;

use super::architecture::Architecture;
use super::channel::{Channel, STABLE};
use super::edit::Edit;
use super::hop::Hop;
use super::release::Release;
use super::remark::Remark;
use crate::model::{Context, Kind, Metadata, Minor, Object, Reported, Settings, Skew, Version};
use crate::read::Known;

/// How one platform's clusters and pools are upgraded.
///
/// An object is passed as JSON, because the planner edits it step by step and has the engine judge each
/// result. A `context` is that of a request for the same object, through which others are looked up.
pub trait Platform: Sync {
    fn control_plane_kind(&self) -> &'static Kind;

    fn pool_kind(&self) -> &'static Kind;

    /// The field in which its control planes and its pools name their release.
    fn version_path(&self) -> &'static str;

    /// The cluster name by which this control plane's pools are listed.
    fn cluster_name<'m>(&self, control_plane: &'m Metadata) -> Known<&'m str>;

    /// The minors that a control plane on this minor allows its pools.
    fn skew(&self, cluster: Minor, settings: &Settings) -> Skew<Minor>;

    /// The rules whose faults the controller stops on. An upgrade that is stored goes on despite any other.
    fn rules_that_stop_an_upgrade(&self) -> &'static [&'static str];

    /// Where a control plane or a pool stands.
    fn position(&self, object: &Value, context: &Context, images: &dyn ReleaseImages) -> Position;

    /// Which update graphs are this cluster's.
    fn subscription(&self, cluster: &ClusterFacts, pools: &[&Value]) -> Subscription;

    /// What keeps a control plane or a pool from being upgraded, whatever the route, or is worth a warning.
    fn health(&self, object: &Value, position: &Position, context: &Context, now: SystemTime) -> Vec<Remark>;

    /// What to know before a control plane is raised at all.
    fn before_rising(&self, _cluster: &ClusterFacts) -> Vec<Remark> {
        Vec::new()
    }

    /// The edits that take a control plane over one hop. The first names the new release.
    fn raise_control_plane(
        &self,
        cluster: &ClusterFacts,
        object: &Value,
        from: &Release,
        hop: &Hop,
    ) -> Proposal;

    /// The edits that take a pool to the release that its control plane runs.
    fn raise_pool(
        &self,
        cluster: &ClusterFacts,
        control_plane: &Value,
        pool: &Value,
        to: &Release,
    ) -> Proposal;

    /// The edit by which a control plane's spec names a release, with nothing else changed.
    fn name_release(&self, cluster: &ClusterFacts, release: &Release) -> Edit;

    /// The edits that a control plane needs once an upgrade has finished.
    fn clean_up(&self, _control_plane: &Value) -> Vec<Edit> {
        Vec::new()
    }

    /// Drops from a control plane's status what it reports only during a rollout, and says what that hides.
    fn end_rollout(&self, _control_plane: &mut Value) -> Option<Remark> {
        None
    }

    /// Writes the status that a control plane has once it runs this release. Its offers are then unknown.
    fn finish_control_plane(&self, control_plane: &mut Value, release: &Release);

    /// Writes the status that a pool has once it runs this release.
    fn finish_pool(&self, _pool: &mut Value, _release: &Release) {}
}

/// What stays the same through all the steps of one cluster.
#[derive(Clone, Copy)]
pub struct ClusterFacts<'a> {
    /// The control plane before the first step.
    pub original: &'a Value,
    /// The same, as the view of its kind.
    pub view: &'a dyn Object,
    pub settings: &'a Settings,
    pub images: &'a dyn ReleaseImages,
}

/// What the update graphs know of release images.
pub trait ReleaseImages {
    fn release_of(&self, digest: &str) -> Option<&Release>;

    fn architecture_of(&self, digest: &str) -> Option<Architecture>;

    /// The digest of a release, from a graph that is known to be of the same architecture as this payload.
    fn digest_like(&self, payload: &Payload, release: &Release) -> Option<&str>;
}

/// What is known of the release image that an object runs.
#[derive(Clone, Debug, Default)]
pub struct Payload {
    pub architecture: Option<Architecture>,
    pub digest: Option<String>,
}

/// What tells a cluster's update graphs from the others.
pub struct Subscription {
    pub payload: Payload,
    /// The architectures to ask the update service for. All but the last are guesses, which it may lack.
    pub architectures: Vec<Architecture>,
    pub channel: Option<Channel>,
    /// The channel group, such as `stable`. A cluster may name one without naming a channel.
    pub group: Option<String>,
}

impl Subscription {
    pub fn group_or_stable(&self) -> &str {
        self.group.as_deref().unwrap_or(STABLE)
    }
}

/// The releases that a control plane or a pool asks for and runs.
pub struct Position {
    /// The release in its spec, or why that is not known and what to do about it.
    pub wanted: Result<Release, String>,
    /// The release in its status.
    pub reported: Option<Release>,
    /// It has a status, which says that nothing runs yet.
    pub is_new: bool,
    /// Its status says that a rollout has begun and not ended.
    pub is_rolling_out: bool,
    /// A service has upgraded it past its spec, and will not take it back.
    pub is_past_its_spec: bool,
}

impl Position {
    /// Gives the engine's versions their full names, such as 4.20.0-rc.1, from the names in the object.
    pub fn new(
        wanted: Known<Version>,
        reported: Known<Reported>,
        in_spec: Option<Release>,
        in_status: Option<Release>,
    ) -> Self {
        let in_full = |version: Version, names: [&Option<Release>; 2]| {
            names
                .into_iter()
                .flatten()
                .find(|name| name.version == version)
                .cloned()
                .unwrap_or(version.into())
        };
        let wanted = reported.clone().and(wanted).map(|version| in_full(version, [&in_spec, &in_status]));
        Self {
            wanted: wanted.map_err(|why| why.reason.clone()),
            is_new: reported == Ok(Reported::NothingYet),
            reported: match reported {
                Ok(Reported::Version(version)) => Some(in_full(version, [&in_status, &in_spec])),
                _ => None,
            },
            is_rolling_out: false,
            is_past_its_spec: false,
        }
    }

    /// With no status, the spec stands in.
    pub fn running(&self) -> Option<&Release> {
        self.reported.as_ref().or(self.wanted.as_ref().ok())
    }

    /// The release in its spec, if it is to leave the one that it runs for that.
    pub fn pending(&self) -> Option<&Release> {
        let (wanted, reported) = (self.wanted.as_ref().ok()?, self.reported.as_ref()?);
        // A nightly's tag and its name may differ.
        let differs = (wanted.version, wanted.is_final) != (reported.version, reported.is_final);
        (differs && !self.is_past_its_spec).then_some(wanted)
    }

    /// The release that it runs once any upgrade under way has finished, or why that is not known.
    pub fn settled(&self) -> Result<&Release, String> {
        if self.is_new {
            return Err("it reports no version yet; plan again once it is installed".into());
        }
        let wanted = self.wanted.as_ref().map_err(Clone::clone)?;
        Ok(self.pending().or(self.reported.as_ref()).unwrap_or(wanted))
    }
}

/// The edits of one step, to be made in one update, and what the platform knows against making them.
#[derive(Default)]
pub struct Proposal {
    pub edits: Vec<Edit>,
    /// Why the platform would refuse the step, where no rule says so.
    pub refusal: Option<String>,
    /// Why the step's image cannot be named. The edits then hold a stand-in, which is fit only to be judged.
    pub missing_image: Option<String>,
}
