//! A pool may not be newer than its cluster, or too many minors behind it.
//!
//! ## What it checks
//!
//! ### NodePool and ROSAMachinePool
//!
//! When the version moves, it must be no higher than its cluster's, patch included, and at most
//! `pools.maxMinorsBehind` minors lower. A NodePool that moves forward is never refused for being behind,
//! so it can catch up in steps, and one with its cluster's very image always passes. A ROSAMachinePool
//! must also be 4.14.0 or later.
//!
//! ### MachineDeployment and MachinePool
//!
//! A new or changed `spec.template.spec.version` is compared with the `spec.version` of the Cluster's
//! [control plane](../control-planes.md). The finding names the first of Cluster API's preflight
//! checks that fails and is not skipped:
//!
//! | Check | Fails when |
//! |---|---|
//! | `KubernetesVersionSkew` | The minor is above the control plane's, or too far below |
//! | `KubeadmVersionSkew` | The minors differ, and the bootstrap template is kubeadm's |
//! | `ControlPlaneVersionSkew` | The versions differ at all, and the Cluster has a topology |
//!
//! The annotation `machineset.cluster.x-k8s.io/skip-preflight-checks` skips them, on the MachineDeployment
//! or else on its bootstrap template. If that template cannot be read, the finding only warns.
//!
//! - A worker passes if a topology owns it, if HyperShift generated it, if it has the topology's own version,
//!   or if it is new in a paused Cluster.
//! - A finding only warns if the worker has no replicas, or its version is lowered. The third check only warns
//!   in v1beta1. The last two only warn in the audit, and in a checker run with no earlier versions.
//! - A MachinePool gets only the first check. It is denied only if it is an EKS node group that is ahead.
//!
//! A worker that is written before its control plane is ahead, if only for a moment. Flux always writes them
//! in that order, so [under Flux](../write-order.md) the finding only warns if the same commit could bring the
//! control plane to the worker's version. That is one minor up for kubeadm, and any number for EKS. The
//! same holds under Helm for a kind that sorts after the worker's, such as RKE2ControlPlane or TalosControlPlane.
//!
//! ## Why
//!
//! HyperShift stops reconciling a pool on a newer minor. One that is a patch ahead, or too far behind, gets
//! a condition and is unsupported. ROSA's controller stops in each case. A MachineDeployment that fails a
//! preflight check gets no new machine.
//!
//! ## Example
//!
//! With this cluster, the pool after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}
//! ```
//!
//! ## Fix
//!
//! Upgrade the cluster first, or use its version:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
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
pub(super) mod openshift;

use super::{Check, Rule};
use crate::model::{Action, version_changed};
use crate::platforms::hypershift::NodePool;

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::<NodePool>::of_change(version_changed, openshift::check),
        &Check::of_change(version_changed, openshift::check_rosa),
        &Check::of_change(cluster_api::touches, cluster_api::check_deployment),
        &Check::of_change(cluster_api::touches, cluster_api::check_pool),
    ],
    ..Rule::new("pool-version-skew", Action::Deny)
};

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::testing::*;

    #[test]
    fn ahead() {
        let scene = Scene::create(NodePool::KIND)
            .version("4.19.2")
            .beside([Draft::running(HostedCluster::KIND, "4.18.5")]);
        let upgrade =
            |scene: Scene| scene.beside([Draft::running(HostedCluster::KIND, "4.18.5").version("4.19.2")]);
        expect![[r#"
            [pool-version-skew] spec.release.image: 4.19.2 is ahead of the pool's cluster, which is at 4.18.5; wait for the cluster: upgrade it first and apply this again, or use 4.18.5
        "#]].assert_eq(&scene.cured_by(&RULE, &[upgrade, |scene| scene.version("4.18.5")]));
    }

    #[test]
    fn behind() {
        let scene = Scene::create(RosaMachinePool::KIND)
            .version("4.21.9")
            .beside([Draft::running(RosaControlPlane::KIND, "5.1.2")]);
        expect![[r#"
            [pool-version-skew] spec.version: 4.21.9 is too far behind the pool's cluster, which is at 5.1.2 and allows pools from 4.22; use 5.1.2
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.22.0"), |scene| scene.version("5.1.2")]));
    }

    #[test]
    fn without_a_cluster() {
        let rosa = Scene::create(RosaMachinePool::KIND).version("4.18.5");
        let twins = ["4.18.5", "4.19.2"]
            .map(|version| Draft::running(RosaControlPlane::KIND, version).set("metadata.name", version));
        let scenes = [
            Scene::create(NodePool::KIND).version("4.18.5"),
            rosa.clone(),
            rosa.clone().beside(twins),
            rosa.set("metadata.labels", ()),
        ];
        expect![[r#"
            [pool-version-skew] not checked: there is no HostedCluster "prod" in namespace clusters
            [pool-version-skew] not checked: there is no ROSAControlPlane of cluster "prod" in namespace clusters
            [pool-version-skew] not checked: more than one ROSAControlPlane has the label cluster.x-k8s.io/cluster-name=prod
            [pool-version-skew] not checked: the label cluster.x-k8s.io/cluster-name is missing; add it, with the Cluster's name
        "#]].assert_eq(&scenes.map(|scene| scene.said_by(&RULE)).concat());
    }
}
