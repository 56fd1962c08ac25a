//! A release must be one that the HyperShift operator supports, and within your own bounds.
//!
//! ## What it checks
//!
//! When the version moves, its minor must lie between the lowest and the highest in the operator's
//! `supported-versions` ConfigMap, and within `releases.minimum` and `releases.maximum` where they
//! are set. An upgrade may stay below `releases.minimum`, since it has to pass through every minor.
//!
//! No range is built in, because it would refuse each new release.
//!
//! A new or changed `spec.controlPlaneRelease.image` must be in the operator's range too.
//!
//! ## Why
//!
//! The operator marks the release as invalid and stops reconciling the object.
//!
//! ## Example
//!
//! With this operator, the cluster after it is refused:
//!
//! ```yaml
//! apiVersion: v1
//! kind: ConfigMap
//! metadata: {name: supported-versions, namespace: hypershift}
//! data:
//!   supported-versions: '{"versions": ["4.20", "4.19", "4.18", "4.17", "4.16", "4.15", "4.14"]}'
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.21.0-multi"}
//! ```
//!
//! ## Fix
//!
//! Upgrade the operator first, or use a release that it supports:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.1-multi"}
//! ```
//!
//! ## Settings
//!
//! `releases.checkOperator`, `releases.operatorNamespace`, `releases.minimum` and `releases.maximum`.
//!
//! ## Upstream
//!
//! - HyperShift: [`IsValidReleaseVersion`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)
//!   and [the ConfigMap's reconciler](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/supportedversion/reconciler.go)

use super::{Check, Rule};
use crate::model::settings::Releases;
use crate::model::{Action, Change, Context, Finding, Move, Report, Version, Versioned, version_changed};
use crate::platforms::hypershift::{
    CONTROL_PLANE_RELEASE_PATH, HostedCluster, NodePool, SupportedVersions, control_plane_release_changed,
};
use crate::read::Known;

pub static RULE: Rule = Rule {
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::<HostedCluster>::of_change(version_changed, check),
        &Check::of_change(control_plane_release_changed, check_control_plane),
        &Check::<NodePool>::of_change(version_changed, check),
    ],
    ..Rule::new("release-supported", Action::Deny)
};

fn check<K: Versioned>(change: &Change<K>, report: &mut Report) -> Known<()> {
    let releases = &change.settings.releases;
    if releases.operator_namespace().is_none() && releases.minimum.is_none() && releases.maximum.is_none() {
        return Ok(());
    }
    change.version_move().map_or(Ok(()), |version_move| check_move(change, version_move, report))
}

fn check_control_plane(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    if change.settings.releases.operator_namespace().is_some()
        && let Some(target) = change.new_control_plane_version()?
    {
        check_operator(change, CONTROL_PLANE_RELEASE_PATH, target, report);
    }
    Ok(())
}

fn check_operator(context: &Context, path: &str, target: Version, report: &mut Report) {
    if let Some(namespace) = context.settings.releases.operator_namespace()
        && let Some((lowest, highest)) = report.part(SupportedVersions::range(context, namespace))
        && !(lowest..=highest).contains(&target.minor)
    {
        let alternative = if target.minor > highest { ", or upgrade the operator first" } else { "" };
        report.finding(Finding::new(
            path,
            format!(
                "{target} is not supported by the HyperShift operator, which supports {lowest} to {highest}"
            ),
            format!("use a release in that range{alternative}"),
        ));
    }
}

fn check_move(context: &Context, version_move: &Move, report: &mut Report) -> Known<()> {
    let Releases { minimum, maximum, .. } = &context.settings.releases;
    let (path, target) = (version_move.path, version_move.target()?);
    check_operator(context, path, target, report);
    if let Some(maximum) = maximum.filter(|maximum| target.minor > *maximum) {
        let remedy = match version_move.running() {
            Ok(Some(running)) if running.version.minor >= maximum => format!("stay on {}", running.version),
            _ => format!("use {maximum} or an earlier minor"),
        };
        report.finding(Finding::new(
            path,
            format!("{target} is above {maximum}, the policy's releases.maximum"),
            remedy,
        ));
    }
    if let Some(minimum) = minimum.filter(|minimum| target.minor < *minimum)
        && !version_move.is_forward()?
    {
        report.finding(Finding::new(
            path,
            format!("{target} is below {minimum}, the policy's releases.minimum"),
            format!("use {minimum} or a later minor"),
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

    #[test]
    fn above_both_ranges() {
        let scene = Scene::create(HostedCluster::KIND)
            .version("5.0.1")
            .settings(&json!({"releases": {"maximum": "4.19"}}));
        expect![[r#"
            [release-supported] spec.release.image: 5.0.1 is not supported by the HyperShift operator, which supports 4.14 to 4.20; use a release in that range, or upgrade the operator first
            [release-supported] spec.release.image: 5.0.1 is above 4.19, the policy's releases.maximum; use 4.19 or an earlier minor
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.19.30")]));
    }

    #[test]
    fn below_both_ranges() {
        let scene = Scene::create(NodePool::KIND)
            .version("4.13.9")
            .settings(&json!({"releases": {"minimum": "4.16"}}));
        expect![[r#"
            [release-supported] spec.release.image: 4.13.9 is not supported by the HyperShift operator, which supports 4.14 to 4.20; use a release in that range
            [release-supported] spec.release.image: 4.13.9 is below 4.16, the policy's releases.minimum; use 4.16 or a later minor
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.16.0")]));
    }

    #[test]
    fn unverified() {
        let cluster = Scene::create(HostedCluster::KIND);
        let unknown = cluster.clone().set("spec.release.image", "example.com/ocp:latest");
        let name_it = |scene: Scene| {
            scene.settings(&json!({"releases": {"images": {"example.com/ocp:latest": "4.18.5"}}}))
        };
        let elsewhere =
            cluster.version("4.18.5").settings(&json!({"releases": {"operatorNamespace": "hcp"}}));
        expect![[r#"
            [release-supported] not checked: the version of example.com/ocp:latest is unknown; name it in the setting releases.images
            [release-supported] not checked: there is no ConfigMap supported-versions in namespace hcp
        "#]].assert_eq(&(unknown.cured_by(&RULE, &[name_it]) + &elsewhere.said_by(&RULE)));
    }
}
