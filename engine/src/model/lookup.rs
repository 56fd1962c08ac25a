//! The questions that rules ask about the world outside a request.

use std::sync::Arc;

use super::object::{Key, Kind, Object};
use crate::read::{Cause, Unverified};

/// Found, missing (`None`, or an empty list) or failed.
pub type Answer<T> = Result<T, Failure>;

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub kind: &'static Kind,
    /// One of the kind's API versions.
    pub version: &'static str,
    /// This is ignored for a kind that is not namespaced.
    pub namespace: &'a str,
}

/// Which objects of a kind a list is for.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// An object is selected if it has any of these keys.
    pub keys: Vec<Key>,
    pub in_all_namespaces: bool,
    /// The list may stop at this many objects for each key.
    pub enough_for_a_key: usize,
}

impl Selection {
    pub fn by(key: Key) -> Self {
        Self { keys: vec![key], in_all_namespaces: false, enough_for_a_key: usize::MAX }
    }

    pub fn holds(&self, object: &dyn Object) -> bool {
        object.keys().iter().any(|key| self.keys.contains(key))
    }
}

/// The engine asks each question at most once in a request, so an implementation needs no cache.
pub trait Lookup {
    /// Must be fresh, unless the kind changes rarely: `kubectl apply` writes a cluster milliseconds
    /// before its pools.
    fn get(&self, query: Query, name: &str) -> Answer<Option<Arc<dyn Object>>>;

    /// The object as it was before the change that is being judged. Only the checker has that.
    fn earlier(&self, _query: Query, _name: &str) -> Option<Arc<dyn Object>> {
        None
    }

    /// Each selected object once, in any order, with its `metadata.namespace`. It may be a little stale.
    fn list(&self, query: Query, selection: &Selection) -> Answer<Vec<Arc<dyn Object>>>;

    /// The `io.openshift.release` label of an image.
    fn image_version(&self, image: &str) -> Answer<Option<String>>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// RBAC keeps this kind from the policy server.
    Forbidden {
        kind: &'static str,
    },
    /// RBAC lets the policy server get this kind, but it lacks this verb.
    LacksVerb {
        kind: &'static str,
        verb: &'static str,
    },
    /// Nothing shows that RBAC lets the policy server list this kind in all namespaces.
    NotKnownToBeAllowed {
        kind: &'static str,
    },
    /// The policy's `contextAwareResources` lack this kind.
    NotGranted {
        kind: &'static str,
    },
    /// The API server lacks this kind, or this version of it.
    NotServed {
        kind: &'static str,
        error: String,
    },
    /// The checker's inputs allow several answers. The text is the whole reason to show.
    Undecided(String),
    Other {
        subject: &'static str,
        error: String,
    },
}

impl From<Failure> for Unverified {
    fn from(failure: Failure) -> Self {
        let (cause, reason) = match failure {
            Failure::Forbidden { kind } => {
                (Cause::NotGranted, format!("cannot read {kind}: the policy server needs RBAC for it"))
            }
            Failure::LacksVerb { kind, verb } => {
                (Cause::NotGranted, format!("cannot list {kind}: the policy server needs RBAC to {verb} it"))
            }
            Failure::NotKnownToBeAllowed { kind } => (
                Cause::NotGranted,
                format!(
                    "cannot tell whether RBAC lets the policy server list {kind} in all namespaces; \
                     name its account in the setting lookups.serviceAccount"
                ),
            ),
            Failure::NotGranted { kind } => (
                Cause::NotGranted,
                format!("cannot read {kind}: add it to the policy's contextAwareResources"),
            ),
            Failure::NotServed { kind, error } => {
                (Cause::NotServed, format!("the {kind} lookup failed: {error}"))
            }
            Failure::Undecided(reason) => (Cause::Other, reason),
            Failure::Other { subject, error } => {
                (Cause::FailedLookup, format!("the {subject} lookup failed: {error}"))
            }
        };
        Self::new(cause, reason)
    }
}
