//! A control plane rises one minor at a time, and neither it nor a NodePool goes back a minor.
//!
//! ## What it checks
//!
//! ### HostedCluster, NodePool and ROSAControlPlane
//!
//! When the version of something that is running moves:
//!
//! - Its minor must not be below the running minor. ROSA refuses any lower version, patches too.
//! - A control plane may rise one minor. A HostedCluster counts from the newest version that it
//!   completed, or else the first that it started, so an unfinished upgrade cannot be sent a minor
//!   further. Pools may jump minors.
//! - A new or changed `spec.controlPlaneRelease.image` may jump minors, but not go back one.
//!
//! With no status at all, going below the old spec is unverified, since that may never have run. A
//! ROSAMachinePool is left to [`upgrade-risk`](upgrade-risk.md).
//!
//! Taking back an upgrade that never started is not a move, and is always accepted.
//!
//! ### A Cluster API control plane
//!
//! It may not skip a minor or go back where its provider is known to refuse that, to get stuck on it, or to roll
//! it out unchecked. [Control planes](../control-planes.md) has each provider's row.
//!
//! - Minors are counted from the version in the status, so an unfinished upgrade cannot be sent further.
//! - A fall of one minor that the provider rolls out is left to [`upgrade-risk`](upgrade-risk.md), since it may
//!   undo an upgrade that went wrong. The checker denies it if Git shows that it undoes none.
//! - A control plane that a topology owns passes.
//!
//! ## Why
//!
//! The controllers refuse a downgrade only after it is stored, and then stop. OpenShift and Kubernetes
//! are upgraded through each minor in turn.
//!
//! ## Example
//!
//! With this control plane running, the update after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! status:
//!   version: {desired: {version: 4.18.5}}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.1-multi"}
//! ```
//!
//! ## Fix
//!
//! Go to the next minor, and let that upgrade complete:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`IsValidReleaseVersion`](https://github.com/openshift/hypershift/blob/3ee96155/support/supportedversion/version.go)
//! - Cluster API Provider AWS: [`reconcileClusterVersion`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/controlplane/rosa/controllers/rosacontrolplane_controller.go)

pub(super) mod cluster_api;

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Move, Report, Running, Version, version_changed, version_in};
use crate::platforms::capi::control_plane_version_changed;
use crate::platforms::hypershift::{
    CONTROL_PLANE_RELEASE_PATH, HostedCluster, NodePool, control_plane_release_changed,
};
use crate::platforms::rosa::RosaControlPlane;
use crate::read::Known;

pub static RULE: Rule = Rule {
    skipped_by_hypershift_annotation: true,
    checks: &[
        &Check::of_change(version_changed, |change, report| {
            of_hosted_cluster(change).map(|finding| report.findings.extend(finding))
        }),
        &Check::of_change(control_plane_release_changed, check_control_plane_release),
        &Check::of_change(version_changed, check_node_pool),
        &Check::of_change(version_changed, |change, report| {
            of_rosa_control_plane(change).map(|finding| report.findings.extend(finding))
        }),
        &Check::on_update(control_plane_version_changed, cluster_api::check_path),
    ],
    ..Rule::new("upgrade-path", Action::Deny)
};

pub(super) fn of_hosted_cluster(change: &Change<HostedCluster>) -> Known<Option<Finding>> {
    let Some(step) = Step::of(change.version_move())? else { return Ok(None) };
    if step.target.minor < step.running.version.minor {
        return step.downgrade().map(Some);
    }
    let status = &change.stored().status;
    step.jump(|| match status.last_completed()? {
        Some(completed) => Ok(Some((completed, "the last version that completed"))),
        None => Ok(status
            .first_started()?
            .map(|first| (first, "where the cluster started, and nothing has completed"))),
    })
}

fn check_control_plane_release(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    if !change.object.spec.control_plane_release.is_absent()
        && let Some(version) = version_in(&change.stored().status.version.desired.version)?
        && let Some(target) =
            change.new_control_plane_version()?.filter(|target| target.minor < version.minor)
    {
        let running = Running { version, may_never_have_run: false };
        report.finding(Step { path: CONTROL_PLANE_RELEASE_PATH, running, target }.downgrade()?);
    }
    Ok(())
}

fn check_node_pool(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    if let Some(step) = Step::of(change.version_move())?
        && step.target.minor < step.running.version.minor
    {
        report.finding(step.downgrade()?);
    }
    Ok(())
}

pub(super) fn of_rosa_control_plane(change: &Change<RosaControlPlane>) -> Known<Option<Finding>> {
    let Some(step) = Step::of(change.version_move())? else { return Ok(None) };
    if step.target < step.running.version { step.downgrade().map(Some) } else { step.jump(|| Ok(None)) }
}

/// A move of something that is running.
struct Step {
    path: &'static str,
    running: Running,
    target: Version,
}

impl Step {
    fn of(version_move: Option<&Move>) -> Known<Option<Self>> {
        let Some(version_move) = version_move else { return Ok(None) };
        let Some(running) = version_move.running()? else { return Ok(None) };
        Ok(Some(Self { path: version_move.path, running, target: version_move.target()? }))
    }

    fn downgrade(&self) -> Known<Finding> {
        let Self { path, running, target } = *self;
        if running.may_never_have_run {
            return Err(running.doubt(target));
        }
        let current = running.version;
        Ok(Finding::new(
            path,
            format!("{target} is a downgrade from the running {current}, which is not supported"),
            format!("use {current} or a later version"),
        ))
    }

    /// `start` gives the version to count from and what it is, where that is not the running one.
    fn jump(&self, start: impl FnOnce() -> Known<Option<(Version, &'static str)>>) -> Known<Option<Finding>> {
        let Self { path, running: Running { version: current, .. }, target } = *self;
        if target.minor <= current.minor {
            return Ok(None);
        }
        let (start, what) = start()?.unwrap_or((current, ""));
        let next = start.minor.next().written_like(target.minor);
        Ok((target.minor > next).then(|| {
            if start.minor < current.minor {
                Finding::new(
                    path,
                    format!("{target} is more than one minor above {start}, {what}"),
                    format!("stay on {} until the upgrade to {current} has completed", current.minor),
                )
            } else {
                Finding::new(
                    path,
                    format!("{target} is more than one minor above the running {current}"),
                    format!("upgrade to {next} first, and let that complete"),
                )
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    #[test]
    fn downgrade() {
        let scene = Scene::update(Draft::running(RosaControlPlane::KIND, "4.18.5")).version("4.18.4");
        expect![[r#"
            [upgrade-path] spec.version: 4.18.4 is a downgrade from the running 4.18.5, which is not supported; use 4.18.5 or a later version
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.18.6")]));
    }

    #[test]
    fn downgrade_of_what_may_never_have_run() {
        let scene = Scene::update(Draft::new(NodePool::KIND).version("4.81.5")).version("4.18.5");
        expect![[r#"
            [upgrade-path] not checked: 4.18.5 is below 4.81.5, but no status says whether 4.81.5 ever ran
        "#]]
        .assert_eq(&scene.said_by(&RULE));
    }

    #[test]
    fn skipped_minor() {
        let scene = Scene::update(Draft::running(HostedCluster::KIND, "4.22.5")).version("5.1.2");
        expect![[r#"
            [upgrade-path] spec.release.image: 5.1.2 is more than one minor above the running 4.22.5; upgrade to 5.0 first, and let that complete
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("5.0.1")]));
    }

    #[test]
    fn unfinished_upgrade() {
        let history =
            json!([{"version": "4.19.2", "state": "Partial"}, {"version": "4.18.5", "state": "Completed"}]);
        let upgrading = Draft::running(HostedCluster::KIND, "4.19.2").set("status.version.history", history);
        let scene = Scene::update(upgrading).version("4.20.1");
        expect![[r#"
            [upgrade-path] spec.release.image: 4.20.1 is more than one minor above 4.18.5, the last version that completed; stay on 4.19 until the upgrade to 4.19.2 has completed
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.19.5")]));
    }
}
