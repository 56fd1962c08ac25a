//! A new NodePool's CPU architecture must be one that its cluster's release has.
//!
//! ## What it checks
//!
//! On CREATE, `spec.arch` (by default `amd64`) must match the cluster's `status.payloadArch`. It
//! passes if that is `Multi` or not reported yet, if the cluster does not exist yet, or if the tag of
//! the cluster's image ends in `-multi`.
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

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Image, Report};
use crate::platforms::hypershift::NodePool;
use crate::read::Known;

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    // The CRD keeps spec.arch from changing.
    checks: &[&Check::on_create(check)],
    ..Rule::new("pool-architecture", Action::Deny)
};

fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let arch = change.object.spec.arch.text()?.unwrap_or("amd64");
    let Some(cluster) = change.cluster_if_any()? else { return Ok(()) };
    let Some(payload @ ("AMD64" | "ARM64" | "PPC64LE" | "S390X")) = cluster.status.payload_arch.text()?
    else {
        return Ok(());
    };
    if arch.eq_ignore_ascii_case(payload) {
        return Ok(());
    }
    // The status lags a switch to a multi-arch release.
    let tag = cluster.spec.release.image.text()?.and_then(|image| Image::parse(image).tag);
    if !tag.is_some_and(|tag| tag.ends_with("-multi")) {
        report.finding(Finding::new(
            "spec.arch",
            format!("{arch} nodes cannot run the cluster's release, which is {payload} only"),
            format!(
                "use {}, or move the cluster to a multi-arch release first",
                payload.to_ascii_lowercase()
            ),
        ));
    }
    Ok(())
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
