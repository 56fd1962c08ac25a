//! The questions that rules ask about the world outside a request.

use std::rc::Rc;

use crate::finding::{Cause, Unverified};
use crate::kinds::{HostedCluster, NodePool, RosaControlPlane, RosaMachinePool, SupportedVersions};

/// Found, missing (`None`, or an empty list) or failed.
pub type Answer<T> = Result<T, Failure>;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// RBAC keeps this kind from the policy server.
    Forbidden {
        kind: &'static str,
    },
    /// The policy's `contextAwareResources` lack this kind.
    NotGranted {
        kind: &'static str,
    },
    Other {
        subject: &'static str,
        error: String,
    },
}

impl From<Failure> for Unverified {
    fn from(failure: Failure) -> Self {
        let reason = match failure {
            Failure::Forbidden { kind } => format!("cannot read {kind}: the policy server needs RBAC for it"),
            Failure::NotGranted { kind } => {
                format!("cannot read {kind}: add it to the policy's contextAwareResources")
            }
            Failure::Other { subject, error } => format!("the {subject} lookup failed: {error}"),
        };
        Self::new(Cause::FailedLookup, reason)
    }
}

/// The engine asks each question at most once in a request, so an implementation needs no cache.
pub trait Lookup {
    /// Must be fresh: `kubectl apply` writes a cluster milliseconds before its pools.
    fn hosted_cluster(&self, namespace: &str, name: &str) -> Answer<Option<Rc<HostedCluster>>>;

    /// The control planes with this cluster-name label. If there is just one, it must be fresh.
    fn rosa_control_planes(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<RosaControlPlane>>>;

    /// The pools with this `spec.clusterName`, in any order.
    fn node_pools(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<NodePool>>>;

    /// The pools with this cluster-name label, in any order.
    fn rosa_machine_pools(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<RosaMachinePool>>>;

    fn supported_versions(&self, namespace: &str) -> Answer<Option<Rc<SupportedVersions>>>;

    /// The `io.openshift.release` label of an image.
    fn image_version(&self, image: &str) -> Answer<Option<String>>;
}
