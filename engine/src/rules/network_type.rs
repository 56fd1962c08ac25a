//! A cluster's release must have its network plugin.
//!
//! ## What it checks
//!
//! When the version moves:
//!
//! - With `OpenShiftSDN`, a running cluster cannot rise to another minor, and a new one must be
//!   4.10 or lower unless its platform is `PowerVS`.
//! - With `OVNKubernetes`, a new cluster must be 4.11 or higher.
//!
//! ## Why
//!
//! The operator marks the release as invalid and stops reconciling the cluster.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   networking: {networkType: OpenShiftSDN}
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   networking: {networkType: OVNKubernetes}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`IsValidReleaseVersion`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Minor, Move, Report, version_changed};
use crate::platforms::hypershift::HostedCluster;
use crate::read::Known;

pub static RULE: Rule = Rule {
    skipped_by_hypershift_annotation: true,
    checks: &[&Check::of_change(version_changed, check)],
    ..Rule::new("network-type", Action::Deny)
};

const PATH: &str = "spec.networking.networkType";
const LAST_WITH_SDN: Minor = Minor::v4(10);

fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let cluster = change.object;
    report.findings.extend(match cluster.spec.networking.network_type.text()? {
        Some("OpenShiftSDN") => openshift_sdn(cluster, version_move)?,
        Some("OVNKubernetes") => ovn_kubernetes(version_move),
        _ => None,
    });
    Ok(())
}

fn openshift_sdn(cluster: &HostedCluster, version_move: &Move) -> Known<Option<Finding>> {
    if let Some(running) = version_move.running()? {
        let (target, current) = (version_move.target()?, running.version.minor);
        return Ok((target.minor > current).then(|| {
            Finding::new(
                version_move.path,
                format!("a cluster on OpenShiftSDN cannot rise from {current} to {target}"),
                format!("stay on {current}, or move the workloads to a cluster on OVNKubernetes"),
            )
        }));
    }
    if cluster.spec.platform.kind.is("PowerVS")? {
        return Ok(None);
    }
    let target = version_move.target()?;
    Ok((target.minor > LAST_WITH_SDN).then(|| {
        Finding::new(
            PATH,
            format!(
                "a new cluster on OpenShiftSDN must be {LAST_WITH_SDN} or lower, and this one is {target}"
            ),
            "use OVNKubernetes",
        )
    }))
}

/// An unknown version passes: nearly every cluster is on OVNKubernetes, and hardly any is this old.
fn ovn_kubernetes(version_move: &Move) -> Option<Finding> {
    let target = version_move.target().ok().filter(|target| target.minor <= LAST_WITH_SDN)?;
    let first = LAST_WITH_SDN.next();
    matches!(version_move.running(), Ok(None)).then(|| {
        Finding::new(
            version_move.path,
            format!("{target} is too old for a new cluster on OVNKubernetes"),
            format!("use {first} or a later minor"),
        )
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::testing::*;

    #[test]
    fn sdn_upgrade() {
        let scene = Scene::update(Draft::running(HostedCluster::KIND, "4.15.11").set(PATH, "OpenShiftSDN"))
            .version("4.16.10");
        expect![[r#"
            [network-type] spec.release.image: a cluster on OpenShiftSDN cannot rise from 4.15 to 4.16.10; stay on 4.15, or move the workloads to a cluster on OVNKubernetes
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.15.40")]));
    }

    #[test]
    fn new_on_sdn() {
        let scene = Scene::create(HostedCluster::KIND).version("4.18.5").set(PATH, "OpenShiftSDN");
        expect![[r#"
            [network-type] spec.networking.networkType: a new cluster on OpenShiftSDN must be 4.10 or lower, and this one is 4.18.5; use OVNKubernetes
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set(PATH, "OVNKubernetes")]));
    }

    #[test]
    fn too_old_for_ovn() {
        let scene = Scene::create(HostedCluster::KIND).version("4.10.63").set(PATH, "OVNKubernetes");
        expect![[r#"
            [network-type] spec.release.image: 4.10.63 is too old for a new cluster on OVNKubernetes; use 4.11 or a later minor
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.11.0")]));
    }
}
