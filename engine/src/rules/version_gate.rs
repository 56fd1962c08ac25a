//! A ROSA upgrade into a gated minor must be acknowledged in the same change.
//!
//! ## What it checks
//!
//! When the version rises into a gated minor, `spec.versionGate` must be `Acknowledge` or
//! `AlwaysAcknowledge`. Patch upgrades, other minors and new clusters need nothing.
//!
//! | Gate | Removes |
//! |---|---|
//! | 4.16 | APIs that Kubernetes 1.29 dropped |
//! | 4.19 | APIs that Kubernetes 1.32 dropped |
//! | 4.20 | `admissionregistration.k8s.io/v1beta1` |
//!
//! The table is complete up to 4.22, and an unacknowledged move beyond that is unverified. These are
//! OpenShift's own gates: ROSA's service has the last word for each cluster.
//!
//! Taking the acknowledgement away before that upgrade is done earns a warning, since it then waits.
//!
//! ## Why
//!
//! Without the acknowledgement the upgrade is never scheduled. It cannot be given ahead of time,
//! because the controller resets `Acknowledge` whenever the spec and the running version agree.
//!
//! ## Example
//!
//! With this control plane running, the update after it is refused:
//!
//! ```yaml
//! apiVersion: controlplane.cluster.x-k8s.io/v1beta2
//! kind: ROSAControlPlane
//! metadata:
//!   name: shop-control-plane
//!   labels: {cluster.x-k8s.io/cluster-name: shop}
//! spec: {version: 4.18.5}
//! status: {version: 4.18.5}
//! ---
//! apiVersion: controlplane.cluster.x-k8s.io/v1beta2
//! kind: ROSAControlPlane
//! metadata:
//!   name: shop-control-plane
//!   labels: {cluster.x-k8s.io/cluster-name: shop}
//! spec: {version: 4.19.2}
//! ```
//!
//! ## Fix
//!
//! Check that nothing uses the removed APIs, and acknowledge. After the upgrade, take `Acknowledge`
//! out of Git: a sync would put it back, and acknowledge every later gate.
//!
//! ```yaml
//! apiVersion: controlplane.cluster.x-k8s.io/v1beta2
//! kind: ROSAControlPlane
//! metadata:
//!   name: shop-control-plane
//!   labels: {cluster.x-k8s.io/cluster-name: shop}
//! spec: {version: 4.19.2, versionGate: Acknowledge}
//! ```
//!
//! ## Settings
//!
//! `versionGate.minors` replaces the table. With `versionGate.allowAlwaysAcknowledge` set to false,
//! `AlwaysAcknowledge` acknowledges nothing, and setting it is refused.
//!
//! ## Upstream
//!
//! - Cluster API Provider AWS: [`reconcileClusterVersion`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/controlplane/rosa/controllers/rosacontrolplane_controller.go)
//!   and [`ScheduleControlPlaneUpgrade`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/rosa/versions.go)
//! - The gates: the `admin-gates` ConfigMap on each release branch of [cluster-version-operator](https://github.com/openshift/cluster-version-operator)

use super::{Check, Rule};
use crate::model::settings::{GatedMinors, VersionGate};
use crate::model::{Action, Change, Finding, Report, version_in};
use crate::platforms::rosa::{
    ACKNOWLEDGE, ALWAYS_ACKNOWLEDGE, BUILT_IN_COMPLETE_TO, GATE_PATH, RosaControlPlane, gates_entered,
};
use crate::read::{Cause, Known, Unverified};

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_change(touches, check),
        &Check::on_update(|old, new| old.spec.version_gate != new.spec.version_gate, check_pending_upgrade),
    ],
    ..Rule::new("version-gate", Action::Deny)
};

const PROVIDER_ACCOUNT: &str = ":capa-controller-manager";

fn touches(old: &RosaControlPlane, new: &RosaControlPlane) -> bool {
    old.spec.version != new.spec.version || old.spec.version_gate != new.spec.version_gate
}

fn check(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let (settings, field) = (&change.settings.version_gate, &change.object.spec.version_gate);
    if is_acknowledged(change.object, settings)? {
        return Ok(());
    }
    if field.is(ALWAYS_ACKNOWLEDGE)? && change.old.is_none_or(|old| old.spec.version_gate != *field) {
        report.finding(Finding::new(
            GATE_PATH,
            "AlwaysAcknowledge is turned off by the policy's versionGate.allowAlwaysAcknowledge",
            "use WaitForAcknowledge, and Acknowledge with each upgrade that needs it",
        ));
    }
    let minors = &settings.minors;
    if matches!(minors, GatedMinors::Listed(listed) if listed.is_empty()) {
        return Ok(());
    }
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let Some(running) = version_move.running()? else { return Ok(()) };
    let (from, to) = (running.version, version_move.target()?);

    let gates = gates_entered(minors, from.minor, to.minor);
    if !gates.is_empty() {
        let problem = format!("the upgrade from {from} to {to} needs an acknowledgement of the gate for");
        let remedy = "check that the cluster is ready for it, then set versionGate: Acknowledge in the same change as the version";
        report.finding(Finding::new(GATE_PATH, problem, remedy).listing(gates).blaming_the_version());
    }
    if *minors == GatedMinors::BuiltIn && to.minor > from.minor.max(BUILT_IN_COMPLETE_TO) {
        let reason = format!(
            "the built-in gates end at {BUILT_IN_COMPLETE_TO}, so {} may have one; list the gates in the setting versionGate.minors",
            to.minor
        );
        return Err(Unverified::new(Cause::Other, reason));
    }
    Ok(())
}

fn check_pending_upgrade(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let (old, new, settings) = (change.stored(), change.object, &change.settings.version_gate);
    // The provider resets the field when an upgrade ends, just before it writes the status.
    if change.request.requester.is_some_and(|requester| requester.username.ends_with(PROVIDER_ACCOUNT)) {
        return Ok(());
    }
    // A move is judged in full by the other check.
    if !is_acknowledged(old, settings)? || is_acknowledged(new, settings)? || change.version_move().is_some()
    {
        return Ok(());
    }
    let Some((from, to)) = version_in(&old.status.version)?.zip(version_in(&new.spec.version)?) else {
        return Ok(());
    };
    let gates = gates_entered(&settings.minors, from.minor, to.minor);
    if !gates.is_empty() {
        let problem = format!("the upgrade from {from} to {to} is not done, and would wait at the gate for");
        let remedy = format!("keep the acknowledgement until it is, or take spec.version back to {from}");
        report.finding(Finding::new(GATE_PATH, problem, remedy).listing(gates).warn_only());
    }
    Ok(())
}

fn is_acknowledged(cluster: &RosaControlPlane, settings: &VersionGate) -> Known<bool> {
    let gate = cluster.spec.version_gate.text()?;
    Ok(gate == Some(ACKNOWLEDGE) || gate == Some(ALWAYS_ACKNOWLEDGE) && settings.allow_always_acknowledge)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn upgrade(from: &str, to: &str) -> Scene {
        Scene::update(Draft::running(RosaControlPlane::KIND, from)).version(to)
    }

    fn acknowledge(scene: Scene) -> Scene {
        scene.set(GATE_PATH, "Acknowledge")
    }

    #[test]
    fn built_in_gates() {
        expect![[r#"
            [version-gate] spec.versionGate: the upgrade from 4.15.20 to 4.20.1 needs an acknowledgement of the gate for: 4.16 (APIs removed in Kubernetes 1.29), 4.19 (APIs removed in Kubernetes 1.32), 4.20 (the removal of admissionregistration.k8s.io/v1beta1); check that the cluster is ready for it, then set versionGate: Acknowledge in the same change as the version
        "#]].assert_eq(&upgrade("4.15.20", "4.20.1").cured_by(&RULE, &[acknowledge]));
    }

    #[test]
    fn listed_gate() {
        let scene = upgrade("4.22.3", "5.0.1").settings(&json!({"versionGate": {"minors": ["4.23"]}}));
        expect![[r#"
            [version-gate] spec.versionGate: the upgrade from 4.22.3 to 5.0.1 needs an acknowledgement of the gate for: 5.0; check that the cluster is ready for it, then set versionGate: Acknowledge in the same change as the version
        "#]].assert_eq(&scene.cured_by(&RULE, &[acknowledge]));
    }

    #[test]
    fn beyond_the_table() {
        let list_gates = |scene: Scene| scene.settings(&json!({"versionGate": {"minors": ["4.20"]}}));
        expect![[r#"
            [version-gate] not checked: the built-in gates end at 4.22, so 5.0 may have one; list the gates in the setting versionGate.minors
        "#]].assert_eq(&upgrade("4.22.3", "5.0.1").cured_by(&RULE, &[acknowledge, list_gates]));
    }

    #[test]
    fn always_acknowledge_turned_off() {
        let settings = json!({"versionGate": {"allowAlwaysAcknowledge": false}});
        let scene = Scene::create(RosaControlPlane::KIND)
            .version("4.18.5")
            .set(GATE_PATH, ALWAYS_ACKNOWLEDGE)
            .settings(&settings);
        expect![[r#"
            [version-gate] spec.versionGate: AlwaysAcknowledge is turned off by the policy's versionGate.allowAlwaysAcknowledge; use WaitForAcknowledge, and Acknowledge with each upgrade that needs it
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set(GATE_PATH, "WaitForAcknowledge")]));
    }
}
