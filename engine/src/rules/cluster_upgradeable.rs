//! A cluster that says it cannot be upgraded may not rise to another minor.
//!
//! ## What it checks
//!
//! The version may not rise while the condition `ClusterVersionUpgradeable` is present and not
//! `True`. Patch upgrades pass. So does an upgrade that HyperShift is told to force: the annotation
//! `hypershift.openshift.io/force-upgrade-to` equals the new image, or `spec.controlPlaneRelease` is set.
//!
//! ## Why
//!
//! The operator holds the upgrade back, and stops reconciling the cluster while it waits.
//!
//! ## Example
//!
//! With this cluster running, the update after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! status:
//!   version: {desired: {version: 4.18.5}}
//!   conditions:
//!     - type: ClusterVersionUpgradeable
//!       status: "False"
//!       reason: AdminAckRequired
//!       message: Removed APIs are in use
//!       lastTransitionTime: "2026-04-01T08:00:00Z"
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
//! Resolve what the condition reports, and wait for it to turn `True`. To upgrade regardless:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata:
//!   name: prod
//!   annotations:
//!     hypershift.openshift.io/force-upgrade-to: quay.io/openshift-release-dev/ocp-release:4.19.2-multi
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}
//! ```
//!
//! ## Settings
//!
//! `skip.users` and `skip.groups` limit who may set that annotation.
//!
//! ## Upstream
//!
//! - HyperShift: [`isUpgrading`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go)

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report, version_changed};
use crate::platforms::hypershift::{FORCE_UPGRADE, HostedCluster};
use crate::read::Known;

pub static RULE: Rule = Rule {
    checks: &[&Check::of_change(version_changed, check)],
    ..Rule::new("cluster-upgradeable", Action::Deny)
};

const CONDITION: &str = "ClusterVersionUpgradeable";

fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move().filter(|version_move| version_move.rises() != Ok(false))
    else {
        return Ok(());
    };
    let Some(condition) = change.stored().status.condition(CONDITION)? else { return Ok(()) };
    let spec = &change.object.spec;
    let is_forced =
        change.waiver(FORCE_UPGRADE).present().is_some_and(|image| spec.release.image.is(image) == Ok(true));
    if is_forced || condition.status.is("True")? || spec.control_plane_release.get()?.is_some() {
        return Ok(());
    }
    if version_move.rises()? {
        let (target, status) = (version_move.target()?, condition.status.text()?.unwrap_or("not set"));
        let message = condition.message.present().map_or("", String::as_str);
        report.finding(Finding::new(
            version_move.path,
            format!("the cluster cannot rise to {target} while {CONDITION} is {status}: \"{message}\""),
            format!("resolve that first, or to upgrade regardless set the annotation {FORCE_UPGRADE} to the new image"),
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn upgrade_while(status: &str) -> Scene {
        let conditions =
            json!([{"type": CONDITION, "status": status, "message": "Two reasons:\n* one\n* two"}]);
        Scene::update(Draft::running(HostedCluster::KIND, "4.18.5").set("status.conditions", conditions))
            .version("4.19.2")
    }

    #[test]
    fn held() {
        let force = |scene: Scene| scene.set("metadata.annotations", json!({FORCE_UPGRADE: image("4.19.2")}));
        expect![[r#"
            [cluster-upgradeable] spec.release.image: the cluster cannot rise to 4.19.2 while ClusterVersionUpgradeable is False: "Two reasons: * one * two"; resolve that first, or to upgrade regardless set the annotation hypershift.openshift.io/force-upgrade-to to the new image
        "#]].assert_eq(&upgrade_while("False").cured_by(&RULE, &[force, |_| upgrade_while("True")]));
    }
}
