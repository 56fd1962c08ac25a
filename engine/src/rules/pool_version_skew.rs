//! A pool may not be newer than its cluster, or too many minors behind it.
//!
//! ## What it checks
//!
//! When a pool's version moves, it must be no higher than its cluster's, patch included, and at
//! most `pools.maxMinorsBehind` minors lower. A NodePool that moves forward is never refused for
//! being behind, so it can catch up in steps. A ROSAMachinePool is, because its controller would stop.
//!
//! A NodePool with the same image or digest as its cluster's spec always passes.
//!
//! ## Why
//!
//! The API server accepts the pool. Its controller then sets a condition and stops reconciling it,
//! so no node is added or replaced.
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
//! `pools.maxMinorsBehind.hypershift` and `pools.maxMinorsBehind.rosa`.
//!
//! ## Upstream
//!
//! - HyperShift: [`ValidateVersionSkew`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)
//! - Cluster API Provider AWS: [`MachinePoolSupportedVersionsRange`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/rosa/versions.go)

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Move, Pool, Report, version_changed};
use crate::platforms::hypershift::NodePool;
use crate::platforms::rosa::RosaMachinePool;
use crate::read::Known;

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::<NodePool>::of_change(version_changed, check),
        &Check::<RosaMachinePool>::of_change(version_changed, check),
    ],
    ..Rule::new("pool-version-skew", Action::Deny)
};

fn check<K: Pool>(change: &Change<K>, report: &mut Report) -> Known<()> {
    if let Some(version_move) = move_to_compare(change)? {
        report.findings.extend(skew(change, version_move)?);
    }
    Ok(())
}

/// The pool's move, unless it is to the very release of its cluster.
pub(super) fn move_to_compare<'a, K: Pool>(change: &'a Change<K>) -> Known<Option<&'a Move>> {
    let Some(version_move) = change.version_move() else { return Ok(None) };
    Ok((!K::has_release_of_cluster(change)?).then_some(version_move))
}

pub(super) fn skew<K: Pool>(change: &Change<K>, version_move: &Move) -> Known<Option<Finding>> {
    let versions = K::cluster_versions(change)?;
    let (pool, cluster) = (version_move.target()?, versions.highest()?);
    if pool > cluster {
        // A spec of unknown version may be the upgrade that this pool follows.
        versions.spec?;
        return Ok(Some(Finding::new(
            version_move.path,
            format!("{pool} is ahead of the pool's cluster, which is at {cluster}"),
            format!("wait for the cluster: upgrade it first and apply this again, or use {cluster}"),
        )));
    }
    let lag = K::max_minors_behind(change.settings);
    let lowest = cluster.minor.back(lag);
    if pool.minor >= lowest || K::MAY_CATCH_UP && version_move.is_forward()? {
        return Ok(None);
    }
    Ok(Some(Finding::new(
        version_move.path,
        format!(
            "{pool} is too far behind the pool's cluster, which is at {cluster} and allows pools from {lowest}"
        ),
        format!("use a version from {lowest} to {cluster}"),
    )))
}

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
            [pool-version-skew] spec.version: 4.21.9 is too far behind the pool's cluster, which is at 5.1.2 and allows pools from 4.22; use a version from 4.22 to 5.1.2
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
