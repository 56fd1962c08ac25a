//! A cluster may not rise so far that it leaves a pool out of the supported skew.
//!
//! ## What it checks
//!
//! ### HostedCluster and ROSAControlPlane
//!
//! When a cluster is created or rises to another minor, none of its pools may end up more than
//! `pools.maxMinorsBehind` minors behind. A new cluster may not be on a lower minor than a pool that is
//! waiting for it, either. A patch upgrade is never held up.
//!
//! A cluster that is created or lowered, even to take an upgrade back, earns a warning if a pool's spec is
//! then ahead of it.
//!
//! A NodePool counts at the version it runs, or else at its image's. Pools that are being deleted do not
//! count. A ROSA cluster's pools are those with its `cluster.x-k8s.io/cluster-name` label.
//!
//! ### A [Cluster API control plane](../control-planes.md), and a Cluster's topology
//!
//! An update to a higher minor may not leave a MachineDeployment too far behind. A MachinePool, or a
//! MachineDeployment with no replicas, only warns. So does a kubeadm MachineDeployment that would be two
//! minors behind.
//!
//! What a topology owns does not count, so its chained upgrades pass. Nor does a worker for which the annotation
//! `machineset.cluster.x-k8s.io/skip-preflight-checks` covers the check, on itself or on its bootstrap template.
//!
//! ### Under Flux
//!
//! Flux writes a HostedCluster, a ROSAControlPlane or a Cluster before its pools, and stops at a denial. So
//! [there](../write-order.md) the finding only warns while a pool's spec still has to change. It denies if
//! the pools already ask for an allowed version, and Flux then tries again until they have reached it.
//!
//! ## Why
//!
//! A control plane cannot go back. The NodePools that it leaves behind get a condition and are unsupported,
//! ROSA's pools stop reconciling, and MachineDeployments get no new machine.
//!
//! ## Example
//!
//! With this cluster and pool running, the update after them is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! status:
//!   version: {desired: {version: 4.18.5}}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.15.11-multi"}
//! status: {version: 4.15.11}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}
//! ```
//!
//! ## Fix
//!
//! Upgrade the pool. Once it reports the new version, the same update is accepted:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! status: {version: 4.18.5}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}
//! ```
//!
//! ## Settings
//!
//! `pools.maxMinorsBehind.hypershift`, `pools.maxMinorsBehind.rosa` and `pools.maxMinorsBehind.clusterApi`.
//!
//! ## Upstream
//!
//! - HyperShift: [`ValidateVersionSkew`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)
//! - Cluster API Provider AWS: [`MachinePoolSupportedVersionsRange`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/rosa/versions.go)
//! - Cluster API: [`runPreflightChecks`](https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047/core/reconcilers/machineset/machineset_preflight.go)

mod cluster_api;
mod gaps;
mod openshift;

use super::{Check, Rule};
use crate::model::{Action, version_changed};
use crate::platforms::capi::control_plane_version_changed;
use crate::platforms::hypershift::HostedCluster;
use crate::platforms::rosa::RosaControlPlane;

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::<HostedCluster>::of_change(version_changed, openshift::check),
        &Check::<RosaControlPlane>::of_change(version_changed, openshift::check),
        &Check::on_update(control_plane_version_changed, cluster_api::check_control_plane),
        &Check::on_update(cluster_api::touches_topology, cluster_api::check_cluster),
    ],
    ..Rule::new("stranded-pool", Action::Deny)
};

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::testing::*;

    #[test]
    fn left_behind() {
        let pools = [("gpu", "4.15.11"), ("batch", "4.14.21"), ("web", "4.18.5")];
        let pools =
            pools.map(|(name, version)| Draft::running(NodePool::KIND, version).set("metadata.name", name));
        let scene =
            Scene::update(Draft::running(HostedCluster::KIND, "4.18.5")).version("4.19.2").beside(pools);
        expect![[r#"
            [stranded-pool] spec.release.image: 4.19.2 leaves these pools too far behind: batch (4.14.21), gpu (4.15.11); upgrade them to 4.16 or later first, and let that finish
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.beside([Draft::running(NodePool::KIND, "4.16.0")])]));
    }

    #[test]
    fn waiting_pool_is_ahead() {
        let scene = Scene::create(HostedCluster::KIND)
            .version("4.18.5")
            .beside([Draft::new(NodePool::KIND).version("4.19.2")]);
        let recreate = |scene: Scene| scene.beside([Draft::new(NodePool::KIND).version("4.18.5")]);
        expect![[r#"
            [stranded-pool] spec.release.image: 4.18.5 is on a lower minor than these pools: workers (4.19.2); raise the cluster to their minor, or create them again at 4.18.5
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.19.2"), recreate]));
    }

    #[test]
    fn pool_without_a_version() {
        let upgrade = Scene::update(Draft::running(RosaControlPlane::KIND, "4.17.9")).version("4.18.5");
        expect![[r#"
            [stranded-pool] not checked: cannot tell the version of these pools: workers (it names no spec.version, so nothing upgrades it)
        "#]].assert_eq(&upgrade.beside([Draft::new(RosaMachinePool::KIND)]).said_by(&RULE));
    }
}
