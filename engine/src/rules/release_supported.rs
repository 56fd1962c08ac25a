//! A release must be one that the HyperShift operator supports, and within your own bounds.
//!
//! ## What it checks
//!
//! When the version of a HyperShift or ROSA cluster or pool moves, its minor must lie within
//! `releases.minimum` and `releases.maximum`, where they are set. An upgrade may stay below
//! `releases.minimum`, since it has to pass through every minor.
//!
//! For a HostedCluster or a NodePool, the minor must also lie between the lowest and the highest in the
//! operator's `supported-versions` ConfigMap. So must a new or changed `spec.controlPlaneRelease.image`.
//! No range is built in, because it would refuse each new release.
//!
//! ## Why
//!
//! The operator marks a release outside its range as invalid, and stops reconciling the object. Your own
//! bounds keep a fleet on the minors that you have tested.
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
use crate::model::{
    Action, Change, Context, Finding, Move, Report, Resource, Version, Versioned, version_changed,
};
use crate::platforms::hypershift::{
    CONTROL_PLANE_RELEASE_PATH, HostedCluster, NodePool, SupportedVersions, control_plane_release_changed,
};
use crate::platforms::rosa::{RosaControlPlane, RosaMachinePool};
use crate::read::Known;

pub static RULE: Rule = Rule {
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::<HostedCluster>::of_change(version_changed, check_hypershift),
        &Check::of_change(control_plane_release_changed, check_control_plane),
        &Check::<NodePool>::of_change(version_changed, check_hypershift),
        &Check::<RosaControlPlane>::of_change(version_changed, check_rosa),
        &Check::<RosaMachinePool>::of_change(version_changed, check_rosa),
    ],
    ..Rule::new("release-supported", Action::Deny)
};

fn check_hypershift<K: Versioned>(change: &Change<K>, report: &mut Report) -> Known<()> {
    let releases = &change.settings.releases;
    if releases.operator_namespace().is_none() && !has_own_bounds(releases) {
        return Ok(());
    }
    let Some(version_move) = change.version_move() else { return Ok(()) };
    check_operator(change, version_move.path, version_move.target()?, report);
    check_own_bounds(change, version_move, report)
}

/// ROSA's service runs the HyperShift operator, so its range is not ours to read.
fn check_rosa<K: Versioned>(change: &Change<K>, report: &mut Report) -> Known<()> {
    if !has_own_bounds(&change.settings.releases) {
        return Ok(());
    }
    change.version_move().map_or(Ok(()), |version_move| check_own_bounds(change, version_move, report))
}

fn has_own_bounds(releases: &Releases) -> bool {
    releases.minimum.is_some() || releases.maximum.is_some()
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
        ).cured_by(SupportedVersions::KIND));
    }
}

fn check_own_bounds(context: &Context, version_move: &Move, report: &mut Report) -> Known<()> {
    let Releases { minimum, maximum, .. } = &context.settings.releases;
    let (path, target) = (version_move.path, version_move.target()?);
    if let Some(maximum) = maximum.filter(|maximum| target.minor > *maximum) {
        let remedy = match version_move.running() {
            Ok(Some(running)) if running.version.minor >= maximum => format!("stay on {}", running.version),
            _ => format!("use {maximum} or an earlier minor"),
        };
        report.finding(
            Finding::new(path, format!("{target} is above {maximum}, the policy's releases.maximum"), remedy)
                .keyed("releases.maximum"),
        );
    }
    if let Some(minimum) = minimum.filter(|minimum| target.minor < *minimum)
        && !version_move.is_forward()?
    {
        report.finding(
            Finding::new(
                path,
                format!("{target} is below {minimum}, the policy's releases.minimum"),
                format!("use {minimum} or a later minor"),
            )
            .keyed("releases.minimum"),
        );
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
