//! One write, as the API server or the checker puts it to the engine.

use super::finding::FaultKey;
use std::any::Any;
use std::sync::Arc;

use super::object::Object;
use super::versions::{Minor, Version};

/// A CREATE, or an UPDATE if it has an old object.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub object: &'a dyn Object,
    pub old: Option<&'a dyn Object>,
    /// The object's API version without its group, such as `v1beta2`.
    pub version: &'a str,
    pub namespace: &'a str,
    /// Who makes the request. The audit scanner and the offline checker have no requester.
    pub requester: Option<Requester<'a>>,
    pub dry_run: bool,
    pub offline: Option<Offline<'a>>,
}

#[derive(Clone, Copy)]
pub struct Requester<'a> {
    pub username: &'a str,
    pub groups: &'a [&'a str],
}

/// What the checker knows, and does not know, that the cluster would.
#[derive(Clone, Copy, Default)]
pub struct Offline<'a> {
    /// The run has earlier versions, so an object without one is new.
    pub compares: bool,
    /// A dump holds this cluster, so it has no pools but those that lookups find.
    pub knows_pools: bool,
    pub history: History,
    pub graph: Option<&'a dyn UpdateGraph>,
    pub batch: Option<&'a dyn Batch>,
}

/// The checker judges a whole commit at once, and so knows more than one request shows. Each object that is
/// passed here must be one that a lookup gave.
pub trait Batch {
    /// Whether this object is known to go to the same management cluster as the one that is judged.
    fn is_applied_with(&self, other: &dyn Object) -> bool;

    /// Does some work once for a cluster, however many of its pools ask for the result.
    fn once_for(&self, cluster: &dyn Object, work: &dyn Fn() -> SharedResult) -> SharedResult;
}

pub type SharedResult = Arc<dyn Any + Send + Sync>;

/// Whether a move takes back the object's last change of minor, according to earlier commits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum History {
    #[default]
    Unknown,
    /// It takes that change back, in whole or in part.
    Revert,
    NoRevert,
}

/// The update service's answers, in place of those in a cluster's status.
///
/// A `group` is that of the cluster's channel, such as `stable`, if it has one.
pub trait UpdateGraph {
    fn knows(&self, version: Version) -> bool;

    fn updates_from(&self, version: Version) -> Vec<Update>;

    /// Whether this release has no way to the next minor, although another of its minor has one.
    fn is_dead_end(&self, version: Version, group: Option<&str>) -> bool;

    /// The updates that the planner would take to a later release of this minor. Empty, if there is no route.
    fn best_route(&self, from: Version, to: Minor, group: Option<&str>) -> Vec<Update>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub version: Version,
    /// Empty, if the update is recommended.
    pub risks: Vec<Risk>,
}

impl Update {
    /// Keys each finding that an update is at risk or is not offered, so that the planner can try another.
    pub const NOT_RECOMMENDED: &str = "not recommended";
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Risk {
    pub name: String,
    pub url: String,
}

impl Risk {
    /// The key of this risk among the items of a finding.
    pub fn key(&self) -> FaultKey {
        FaultKey::of(self.name.as_str())
    }
}
