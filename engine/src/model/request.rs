//! One write, as the API server or the checker puts it to the engine.

use super::object::Object;
use super::versions::Version;

/// A CREATE, or an UPDATE if it has an old object.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub object: &'a dyn Object,
    pub old: Option<&'a dyn Object>,
    /// The object's API version without its group, such as `v1beta2`.
    pub version: &'a str,
    pub namespace: &'a str,
    /// The audit scanner and the offline checker have none.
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
}

/// What earlier commits say of the version that an object moves to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum History {
    #[default]
    Unknown,
    /// The same file named that version before.
    Revert,
    NeverNamed,
}

/// The update service's answers, in place of those in a cluster's status.
pub trait UpdateGraph {
    fn knows(&self, version: Version) -> bool;

    fn updates_from(&self, version: Version) -> Vec<Update>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub version: Version,
    /// None, if the update is recommended.
    pub risks: Vec<Risk>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Risk {
    pub name: String,
    pub url: String,
}
