//! A cluster may not rise so far that it leaves a pool out of the supported skew.
//!
//! ## What it checks
//!
//! When a cluster is created or rises to another minor, none of its pools may end up more than
//! `pools.maxMinorsBehind` minors behind. A new cluster may not be on a lower minor than a pool that
//! is waiting for it, either. A patch upgrade is never held up.
//!
//! A NodePool counts at the version it runs, or else at its image's. Pools that are being deleted
//! do not count. A ROSA cluster's pools are those with its `cluster.x-k8s.io/cluster-name` label.
//!
//! ## Why
//!
//! A control plane cannot go back. Once it has risen, the pools it left behind are unsupported, and
//! their controllers stop reconciling them.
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
//! `pools.maxMinorsBehind.hypershift` and `pools.maxMinorsBehind.rosa`.
//!
//! ## Upstream
//!
//! - HyperShift: [`ValidateVersionSkew`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)
//! - Cluster API Provider AWS: [`MachinePoolSupportedVersionsRange`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/rosa/versions.go)

use super::{Check, Rule};
use crate::model::{Action, Change, ControlPlane, Finding, ListedPool, Move, Pool, Report, version_changed};
use crate::platforms::hypershift::HostedCluster;
use crate::platforms::rosa::RosaControlPlane;
use crate::read::{Cause, Known, Unverified};

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::<HostedCluster>::of_change(version_changed, check),
        &Check::<RosaControlPlane>::of_change(version_changed, check),
    ],
    ..Rule::new("stranded-pool", Action::Deny)
};

fn check<K: ControlPlane>(change: &Change<K>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let is_judged = is_judged(version_move);
    if is_judged == Ok(false) {
        return Ok(());
    }
    let pools = K::pools(change)?;
    if pools.is_empty() {
        if !change.is_create() && change.request.offline.is_some_and(|offline| !offline.knows_pools) {
            let reason =
                "none of the cluster's pools is among the inputs; pass them too, or a dump with --previous";
            return Err(Unverified::new(Cause::Other, reason));
        }
        return Ok(());
    }
    let target = version_move.target()?;
    let cluster = if change.is_create() { change.own_versions().highest()? } else { target };
    let lowest = cluster.minor.back(K::Pool::max_minors_behind(change.settings));

    let (mut behind, mut ahead, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for ListedPool { name, version } in pools {
        match version {
            Ok(version) if version.minor < lowest => behind.push(format!("{name} ({version})")),
            Ok(version) if version.minor > cluster.minor && change.is_create() => {
                ahead.push(format!("{name} ({version})"))
            }
            Ok(_) => {}
            Err(why) => unknown.push(format!("{name} ({})", why.reason)),
        }
    }
    if !unknown.is_empty() {
        report.unverified(Unverified::listing("cannot tell the version of these pools", unknown));
    }
    if !behind.is_empty() && is_judged? {
        let problem = format!("{cluster} leaves these pools too far behind");
        let remedy = format!("upgrade them to {lowest} or later first, and let that finish");
        report.finding(Finding::new(version_move.path, problem, remedy).listing(behind));
    }
    if !ahead.is_empty() {
        let problem = format!("{cluster} is on a lower minor than these pools");
        let remedy = format!("raise the cluster to their minor, or create them again at {cluster}");
        report.finding(Finding::new(version_move.path, problem, remedy).listing(ahead));
    }
    Ok(())
}

/// A CREATE, or a rise above the running minor. With nothing running, the old spec's minor counts.
fn is_judged(version_move: &Move) -> Known<bool> {
    match version_move.previous().transpose() {
        None => Ok(true),
        Some(previous) if version_move.running()?.is_none() => {
            Ok(version_move.target()?.minor > previous?.minor)
        }
        Some(_) => version_move.rises(),
    }
}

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
