//! A NodePool should be on one of its cluster's own versions.
//!
//! ## What it checks
//!
//! When a NodePool's version moves, it must equal the version in its cluster's spec, the one that
//! the cluster is running, or the newest that it has completed. Where `pool-version-skew` has a
//! finding, this rule does not add a warning to it.
//!
//! ## Why
//!
//! HyperShift allows a pool to lag, but a new pool on another version is most often a stale
//! template. Set to `deny`, pools can only be created at, and upgraded to, their cluster's version.
//!
//! ## Example
//!
//! With this cluster, the pool after it earns a warning:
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
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.1-multi"}
//! ```
//!
//! ## Fix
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
//! None of its own.
//!
//! ## Upstream
//!
//! This is stricter than HyperShift, whose own limit is
//! [`ValidateVersionSkew`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go).

use super::pool_version_skew::openshift::{move_to_compare, skew};
use super::{Check, Rule, pool_version_skew};
use crate::model::{Action, Change, Finding, Pool, Report, version_changed};
use crate::platforms::hypershift::NodePool;
use crate::read::Known;

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    skipped_by_hypershift_annotation: true,
    repeats: Some(&pool_version_skew::RULE),
    checks: &[&Check::of_change(version_changed, check)],
    ..Rule::new("pool-matches-cluster", Action::Warn)
};

fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let Some(version_move) = move_to_compare(change)? else { return Ok(()) };
    // What leaves the skew unverified leaves the match so too.
    skew(change, version_move)?;
    let (target, versions) = (version_move.target()?, NodePool::cluster_versions(change)?);
    let cluster = versions.highest()?;
    if versions.spec == Ok(target)
        || versions.running == Ok(Some(target))
        || change.cluster()?.status.last_completed()? == Some(target)
    {
        return Ok(());
    }
    report.finding(Finding::new(
        version_move.path,
        format!("{target} is not the version of the pool's cluster, which is at {cluster}"),
        format!("use {cluster}"),
    ));
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::testing::*;

    #[test]
    fn mismatch() {
        let scene = Scene::create(NodePool::KIND)
            .version("4.18.1")
            .beside([Draft::running(HostedCluster::KIND, "4.18.5")]);
        expect![[r#"
            [pool-matches-cluster] spec.release.image: 4.18.1 is not the version of the pool's cluster, which is at 4.18.5; use 4.18.5
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.18.5")]));
    }
}
