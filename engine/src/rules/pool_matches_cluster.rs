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

use super::{Rule, pool_version_skew};
use crate::change::Change;
use crate::finding::{Finding, Known, Report};
use crate::kinds::{Kind, NodePool};
use crate::releases::{last_completed, version_changed};
use crate::settings::Action;

pub static RULE: Rule = Rule {
    id: "pool-matches-cluster",
    kinds: &[Kind::NodePool],
    default_action: Action::Warn,
    compares_pool_with_cluster: true,
    skipped_by_hypershift_annotation: true,
    echoes: Some(&pool_version_skew::RULE),
    fields_changed: version_changed,
    check,
};

fn check(change: &Change, report: &mut Report) -> Known<()> {
    let (Some(pool), Some(version_move)) =
        (change.object::<NodePool>(), pool_version_skew::move_to_compare(change)?)
    else {
        return Ok(());
    };
    // What leaves the skew unverified leaves the match so too.
    pool_version_skew::skew(change, version_move)?;
    let (target, versions) = (version_move.target()?, change.parent_versions()?);
    let cluster = versions.highest()?;
    if versions.spec == Ok(target)
        || versions.running == Ok(Some(target))
        || last_completed(change.hosted_cluster(pool)?)? == Some(target)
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
    use crate::testing::{Draft, Scene};

    #[test]
    fn mismatch() {
        let scene = Scene::create(Kind::NodePool)
            .version("4.18.1")
            .beside([Draft::running(Kind::HostedCluster, "4.18.5")]);
        expect![[r#"
            [pool-matches-cluster] spec.release.image: 4.18.1 is not the version of the pool's cluster, which is at 4.18.5; use 4.18.5
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.18.5")]));
    }
}
