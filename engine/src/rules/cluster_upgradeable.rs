//! A cluster that says it cannot be upgraded may not rise to another minor.
//!
//! ## What it checks
//!
//! The version may not rise while the condition `ClusterVersionUpgradeable` is present and not
//! `True`. Patch upgrades pass. So does an upgrade that HyperShift is told to force: the annotation
//! `hypershift.openshift.io/force-upgrade-to` equals the new image, or `spec.controlPlaneRelease` is set.
//!
//! While the cluster is held, that annotation may name no other image than the control plane's new one,
//! even on a patch upgrade or with `spec.controlPlaneRelease`. HyperShift tests it first.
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
//! Resolve what the condition reports, and wait for it to turn `True`. To upgrade regardless, set the
//! annotation, and remove it once the upgrade has completed:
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
use crate::model::{Action, Change, Finding, Report, annotation_path, version_changed};
use crate::platforms::hypershift::{
    FORCE_UPGRADE, HostedCluster, UPGRADEABLE, control_plane_release_changed,
};
use crate::read::Known;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::on_update(
            |old, new| version_changed(old, new) || control_plane_release_changed(old, new),
            check_annotation,
        ),
        &Check::of_change(version_changed, check_rise),
    ],
    ..Rule::new("cluster-upgradeable", Action::Deny)
};

fn check_annotation(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(forced) = change.waiver(FORCE_UPGRADE).present() else { return Ok(()) };
    let (field, old) = (change.object.spec.control_plane_image()?, change.stored());
    let Some(image) = field.text()?.filter(|image| image != forced) else { return Ok(()) };
    let desired = &old.status.version.desired;
    // Until the control plane reports a version, HyperShift takes any image for the desired one.
    if old.spec.control_plane_image()? == field
        || desired.image.is(image)?
        || desired.version.text()?.is_none()
    {
        return Ok(());
    }
    if old.status.hold()?.is_some() {
        report.finding(Finding::new(
            annotation_path(FORCE_UPGRADE),
            format!("it names \"{forced}\" and not the new image, so HyperShift would stop while {UPGRADEABLE} is not True"),
            "remove the annotation, or set it to the new image",
        ));
    }
    Ok(())
}

fn check_rise(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move().filter(|version_move| version_move.rises() != Ok(false))
    else {
        return Ok(());
    };
    let Some(condition) = change.stored().status.hold()? else { return Ok(()) };
    if change.object.is_forced(change.waiver(FORCE_UPGRADE))? || !version_move.rises()? {
        return Ok(());
    }
    let (target, status) = (version_move.target()?, condition.status.text()?.unwrap_or("not set"));
    let message = condition.message.present().map_or("", String::as_str);
    report.finding(Finding::new(
        version_move.path,
        format!("the cluster cannot rise to {target} while {UPGRADEABLE} is {status}: \"{message}\""),
        format!(
            "resolve that first, or to upgrade regardless set the annotation {FORCE_UPGRADE} to the new image, \
             and remove it afterwards"
        ),
    ));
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
            json!([{"type": UPGRADEABLE, "status": status, "message": "Two reasons:\n* one\n* two"}]);
        Scene::update(Draft::running(HostedCluster::KIND, "4.18.5").set("status.conditions", conditions))
            .version("4.19.2")
    }

    #[test]
    fn held() {
        let force = |scene: Scene| scene.set("metadata.annotations", json!({FORCE_UPGRADE: image("4.19.2")}));
        expect![[r#"
            [cluster-upgradeable] spec.release.image: the cluster cannot rise to 4.19.2 while ClusterVersionUpgradeable is False: "Two reasons: * one * two"; resolve that first, or to upgrade regardless set the annotation hypershift.openshift.io/force-upgrade-to to the new image, and remove it afterwards
        "#]].assert_eq(&upgrade_while("False").cured_by(&RULE, &[force, |_| upgrade_while("True")]));
    }
}
