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
//! `releases.operatorNamespace`, `releases.minimum` and `releases.maximum`.
//!
//! ## Upstream
//!
//! - HyperShift: [`IsValidReleaseVersion`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)
//!   and [the ConfigMap's reconciler](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/supportedversion/reconciler.go)

use super::Rule;
use crate::change::Change;
use crate::finding::{Cause, Finding, Known, Report, Unverified};
use crate::kinds::{Kind, LongList, SupportedVersions};
use crate::releases::version_changed;
use crate::settings::{Action, Releases};
use crate::versions::Minor;
use crate::view::{self, Text, view};

pub static RULE: Rule = Rule {
    id: "release-supported",
    kinds: &[Kind::HostedCluster, Kind::NodePool],
    default_action: Action::Deny,
    compares_pool_with_cluster: false,
    skipped_by_hypershift_annotation: true,
    echoes: None,
    fields_changed: version_changed,
    check,
};

fn check(change: &Change, report: &mut Report) -> Known<()> {
    let Releases { minimum, maximum, operator_namespace, .. } = &change.settings.releases;
    if operator_namespace.is_empty() && minimum.is_none() && maximum.is_none() {
        return Ok(());
    }
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let (path, target) = (version_move.path, version_move.target()?);

    if !operator_namespace.is_empty()
        && let Some((lowest, highest)) = report.part(operator_range(change))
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
    if let Some(maximum) = maximum.filter(|maximum| target.minor > *maximum) {
        report.finding(Finding::new(
            path,
            format!("{target} is above {maximum}, the policy's releases.maximum"),
            format!("use {maximum} or an earlier minor"),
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

view! {
    struct Listing { "versions" => versions: LongList<Text> }
}

fn operator_range(change: &Change) -> Known<(Minor, Minor)> {
    let json = change.supported_versions()?.data.json.text()?.unwrap_or_default();
    let mut listing = Listing::default();
    let is_json = view::read(&mut listing, "", &mut serde_json::Deserializer::from_str(json)).is_ok();
    let minors: Vec<_> =
        listing.versions.get()?.iter().filter_map(|minor| Minor::parse(minor.present()?)).collect();
    let range = minors.iter().copied().min().zip(minors.iter().copied().max());
    range.filter(|_| is_json).ok_or_else(|| {
        let (name, namespace) = (SupportedVersions::NAME, &change.settings.releases.operator_namespace);
        Unverified::new(
            Cause::Other,
            format!("the ConfigMap {name} in namespace {namespace} lists no version"),
        )
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::Scene;

    #[test]
    fn above_both_ranges() {
        let scene = Scene::create(Kind::HostedCluster)
            .version("5.0.1")
            .settings(&json!({"releases": {"maximum": "4.19"}}));
        expect![[r#"
            [release-supported] spec.release.image: 5.0.1 is not supported by the HyperShift operator, which supports 4.14 to 4.20; use a release in that range, or upgrade the operator first
            [release-supported] spec.release.image: 5.0.1 is above 4.19, the policy's releases.maximum; use 4.19 or an earlier minor
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.19.30")]));
    }

    #[test]
    fn below_both_ranges() {
        let scene = Scene::create(Kind::NodePool)
            .version("4.13.9")
            .settings(&json!({"releases": {"minimum": "4.16"}}));
        expect![[r#"
            [release-supported] spec.release.image: 4.13.9 is not supported by the HyperShift operator, which supports 4.14 to 4.20; use a release in that range
            [release-supported] spec.release.image: 4.13.9 is below 4.16, the policy's releases.minimum; use 4.16 or a later minor
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.16.0")]));
    }

    #[test]
    fn unverified() {
        let cluster = Scene::create(Kind::HostedCluster);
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
