//! An upgrade should be one that the update service, or the provider, recommends.
//!
//! ## What it checks
//!
//! ### HostedCluster
//!
//! When the version moves, and [`upgrade-path`](upgrade-path.md) has no finding:
//!
//! - The target is a conditional update whose `Recommended` condition is `False` or `Unknown`. Each risk is
//!   named, with its link.
//! - The target is not offered at all, although the cluster would know of it: it has retrieved its updates,
//!   its channel stays, and that channel reaches the target's minor. Otherwise an unlisted target passes.
//! - The target is a lower patch of the running minor.
//!
//! In the checker, the graph given with `--graph` stands in for a status that does not tell. With a graph,
//! the remedy names the route that [the planner](../planner.md#the-route) would take. A move to a dead end
//! earns a warning whatever this rule's action is. That is a release with no way to the next minor, although
//! others of its minor have one. Both hold for a ROSAControlPlane too.
//!
//! ### NodePool
//!
//! It moves to a minor above the one that its cluster runs, while `ClusterVersionUpgradeable` holds that
//! cluster back.
//!
//! ### The release image of a HostedCluster or a NodePool
//!
//! - The tag names one version, and the digest after it is that of another. The digest decides what is pulled,
//!   so raising only the tag upgrades nothing.
//! - The image is in `quay.io/openshift-release-dev/ocp-release`, under a tag that this repository cannot have,
//!   such as `4.18.30-mutli` or `4.18.30`. Mirrors may use any tag.
//! - It goes from a `-multi` release to one for a single architecture. A pool passes if that is its own
//!   `spec.arch`, and a cluster gets no second message where [`pool-architecture`](pool-architecture.md) has one.
//!
//! ### ROSAControlPlane
//!
//! - The target is not among the old `status.availableUpgrades`, and the channel stays.
//! - The version is on a minor above that of `spec.channel`.
//! - It enters a gated minor on an `Acknowledge` that was left from an earlier upgrade.
//!
//! ### ROSAMachinePool
//!
//! Its version is lowered after the pool reached it.
//!
//! ### A Cluster API control plane
//!
//! It goes back one minor where the provider would roll that out. Or it skips a minor or goes back, and what its
//! provider then does is not known. [Control planes](../control-planes.md) has each provider's row. One that a
//! topology owns passes.
//!
//! ## Why
//!
//! HyperShift applies any image that it is given, so OpenShift's tested paths and known risks are lost unless
//! someone reads the status. The other controllers accept the change and then wait, or fail. You may know
//! that a risk does not apply, so the default is to warn.
//!
//! ## Example
//!
//! With this cluster running, the update after it earns a warning:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! status:
//!   version:
//!     desired: {version: 4.18.5}
//!     availableUpdates: [{version: 4.18.10}]
//!     conditionalUpdates:
//!       - release: {version: 4.18.9}
//!         risks: [{name: SlowVolumeAttach, url: "https://example.com/risk"}]
//!         conditions: [{type: Recommended, status: "False"}]
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi"}
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.10-multi"}
//! ```
//!
//! ## Settings
//!
//! `versionGate.minors`, for an acknowledgement that was left behind.
//!
//! ## Upstream
//!
//! - HyperShift [copies the updates into the status](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/hostedclusterconfigoperator/controllers/hcpstatus/hcpstatus.go), and does not read them
//! - Cluster API Provider AWS: [`reconcileClusterVersion`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/controlplane/rosa/controllers/rosacontrolplane_controller.go)
//!   and [`reconcileMachinePoolVersion`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/exp/controllers/rosamachinepool_controller.go)
//! - Cluster API: [`validateVersion`](https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047/controlplane/kubeadm/webhooks/admission/kubeadmcontrolplane.go), which compares only specs

mod hypershift;
mod offers;
mod rosa;

use super::{Check, Rule, upgrade_path};
use crate::model::{Action, version_changed};
use crate::platforms::capi::control_plane_version_changed;
use crate::platforms::hypershift::control_plane_release_changed;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_change(version_changed, hypershift::check_cluster),
        &Check::of_change(version_changed, hypershift::check_pool),
        &Check::of_change(version_changed, hypershift::images::check_cluster),
        &Check::of_change(control_plane_release_changed, hypershift::images::check_control_plane),
        &Check::of_change(version_changed, hypershift::images::check_pool),
        &Check::on_update(version_changed, rosa::check_upgrade),
        &Check::of_change(rosa::touches_channel, rosa::check_channel),
        &Check::on_update(version_changed, rosa::check_pool),
        &Check::on_update(control_plane_version_changed, upgrade_path::cluster_api::check_risk),
    ],
    ..Rule::new("upgrade-risk", Action::Warn)
};
