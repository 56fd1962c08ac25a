//! A NodePool's CPU architecture must be one that its cluster's release has.
//!
//! ## What it checks
//!
//! A new NodePool's `spec.arch` (by default `amd64`) must match its cluster's `status.payloadArch`. Until
//! that is reported, the tag of the cluster's image stands in, if it is a version and one architecture,
//! such as `4.18.5-x86_64`, and the reference has no digest. A multi-arch release and a missing cluster pass.
//!
//! A HostedCluster may not move to such a tag while one of its pools has another architecture. That only
//! warns where nothing says which architecture the cluster had.
//!
//! A new pool gets a warning if its platform has no machines of its architecture, such as `ppc64le` on AWS.
//!
//! HyperShift does not compare IBMCloud pools, or PowerVS pools left at `amd64`, and neither do we.
//!
//! ## Why
//!
//! The pool gets no nodes, and `spec.arch` cannot be changed afterwards.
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
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-x86_64"}
//! status: {payloadArch: AMD64}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   arch: arm64
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ```
//!
//! ## Fix
//!
//! Move the cluster to a multi-arch release first, or use its architecture:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   arch: amd64
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`validateHCPayloadSupportsNodePoolCPUArch`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/nodepool_controller.go)

use std::sync::Arc;

use super::{Check, Rule};
use crate::model::upgrade::Architecture;
use crate::model::{Action, Change, Finding, Image, Report, Version, Versioned, version_changed};
use crate::platforms::hypershift::{HostedCluster, NodePool};
use crate::read::Known;

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    // The CRD keeps a pool's spec.arch from changing.
    checks: &[&Check::on_create(check_pool), &Check::on_update(version_changed, check_cluster)],
    ..Rule::new("pool-architecture", Action::Deny)
};

fn check_pool(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let Some(arch) = compared_arch(change.object)? else { return Ok(()) };
    check_platform(change.object, arch, report)?;
    let Some(cluster) = change.cluster_if_any()? else { return Ok(()) };
    let payload = match cluster.status.payload_arch.text()? {
        Some(reported) => Architecture::named(reported),
        None => payload_in_tag(&cluster)?,
    };
    // The status lags a switch to a multi-arch release.
    if let Some(payload) = payload.filter(|payload| !has(*payload, arch))
        && payload_in_tag(&cluster)? != Some(Architecture::MULTI)
    {
        report.finding(Finding::new(
            "spec.arch",
            format!("{arch} nodes cannot run the cluster's release, which is {} only", in_status(payload)),
            format!("use {}, or move the cluster to a multi-arch release first", payload.name),
        ));
    }
    Ok(())
}

fn check_platform(pool: &NodePool, arch: &str, report: &mut Report) -> Known<()> {
    let Some(platform) = pool.spec.platform.kind.text()? else { return Ok(()) };
    let supported: &[&str] = match platform {
        "AWS" | "Azure" | "GCP" => &["amd64", "arm64"],
        "KubeVirt" => &["amd64", "s390x"],
        "OpenStack" => &["amd64"],
        _ => return Ok(()),
    };
    if !supported.contains(&arch) {
        let problem = format!("HyperShift has no {arch} machines on the platform {platform}");
        let finding = Finding::new("spec.arch", problem, ["use ", &supported.join(" or ")].concat());
        // Each release adds some pairs, and a pool may bring its own boot image.
        report.finding(finding.warn_only());
    }
    Ok(())
}

/// Whether this rule has a finding for the cluster's new release, so that another need not repeat it.
pub(super) fn refuses_release(change: &Change<HostedCluster>) -> bool {
    let mut report = Report::default();
    check_cluster(change, &mut report).is_ok() && !report.findings.is_empty()
}

fn check_cluster(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    // An image that cannot be read is for the rules about versions to report.
    let Ok(Some(payload)) = payload_in_tag(change.object) else { return Ok(()) };
    let old = change.stored();
    let before = payload_in_tag(old)?.or(old.status.payload_arch.text()?.and_then(Architecture::named));
    if payload == Architecture::MULTI || before == Some(payload) {
        return Ok(());
    }
    let mut other = |pool: &Arc<NodePool>| {
        let arch = report.part(compared_arch(pool))?.filter(|arch| !has(payload, arch))?;
        Some(format!("{} ({arch})", pool.metadata.name()))
    };
    let others: Vec<_> = change.node_pools()?.iter().filter_map(&mut other).collect();
    if !others.is_empty() {
        let problem = format!("the new release is {} only, so these pools cannot run it", in_status(payload));
        let finding = Finding::new(HostedCluster::VERSION_PATH, problem, "use the release's -multi image");
        report.finding(finding.listing(others).warn_only_if(before.is_none()));
    }
    Ok(())
}

/// HyperShift passes over an architecture that the pool's platform does not support.
pub(super) fn compared_arch(pool: &NodePool) -> Known<Option<&str>> {
    let arch = pool.spec.arch.text()?.unwrap_or("amd64");
    Ok(Some(arch).filter(|_| {
        !matches!(
            (pool.spec.platform.kind.text(), arch),
            (Ok(Some("IBMCloud")), _) | (Ok(Some("PowerVS")), "amd64")
        )
    }))
}

/// Whether a release for `payload` runs on nodes of this `spec.arch`.
pub(super) fn has(payload: Architecture, arch: &str) -> bool {
    payload == Architecture::MULTI || arch.eq_ignore_ascii_case(payload.name)
}

/// The architecture as `status.payloadArch` spells it.
fn in_status(payload: Architecture) -> String {
    payload.name.to_ascii_uppercase()
}

fn payload_in_tag(cluster: &HostedCluster) -> Known<Option<Architecture>> {
    let Some(Image { tag: Some(tag), digest, .. }) = cluster.spec.release.image.text()?.map(Image::parse)
    else {
        return Ok(None);
    };
    let (version, architecture) = Architecture::split_tag(tag);
    // Tags such as 4.18.5-multi-x86_64 name one image of a multi-arch release.
    let is_plain = digest.is_none() && !version.contains('-') && Version::parse(version).is_some();
    Ok(architecture.filter(|architecture| *architecture == Architecture::MULTI || is_plain))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::testing::*;

    fn cluster() -> Draft {
        Draft::running(HostedCluster::KIND, "4.18.5").set("status.payloadArch", "AMD64")
    }

    #[test]
    fn mismatch() {
        let scene =
            Scene::create(NodePool::KIND).version("4.18.5").set("spec.arch", "arm64").beside([cluster()]);
        let go_multi = |scene: Scene| {
            scene.beside([cluster().set("spec.release.image", "example.com/ocp:4.18.5-multi")])
        };
        expect![[r#"
            [pool-architecture] spec.arch: arm64 nodes cannot run the cluster's release, which is AMD64 only; use amd64, or move the cluster to a multi-arch release first
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("spec.arch", "amd64"), go_multi]));
    }
}
