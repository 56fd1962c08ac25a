//! A machine on a dedicated host needs `tenancy: host`, and settings that agree with each other.
//!
//! ## What it checks
//!
//! - A `hostID`, `hostAffinity: host` and `dynamicHostAllocation` each need `tenancy: host`.
//! - `hostID` and `dynamicHostAllocation` exclude each other.
//! - `dynamicHostAllocation` needs `hostAffinity: host`.
//! - `tenancy: host` excludes Spot and capacity reservations: `spotMarketOptions`, the `marketType`s `Spot`
//!   and `CapacityBlock`, `capacityReservationId`, and the preference `CapacityReservationsOnly`.
//! - With `tenancy: host`, a `placementGroupName` only warns. The provider drops it for a named host.
//!
//! A fault that the stored object already has does not hold up an update.
//!
//! Cluster API Provider AWS v2.10.0 and HyperShift v0.1.77 to v0.1.79 default `hostAffinity` to
//! `host`, and later releases refuse what they stored. There, write `hostAffinity: default`.
//!
//! ## Why
//!
//! The instance fails to launch. With a dynamic allocation and no affinity, a restarted instance
//! moves and leaves a paid host behind.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
//! kind: AWSMachine
//! metadata: {name: web-0}
//! spec:
//!   instanceType: m6i.xlarge
//!   hostID: h-0a1b2c3d4e5f60718
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
//! kind: AWSMachine
//! metadata: {name: web-0}
//! spec:
//!   instanceType: m6i.xlarge
//!   hostID: h-0a1b2c3d4e5f60718
//!   tenancy: host
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - Cluster API Provider AWS: [`validateHostAllocation`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/webhooks/awsmachine_webhook.go)
//! - HyperShift, for what EC2 refuses on a host: [`PlacementOptions`](https://github.com/openshift/hypershift/blob/3ee96155/api/hypershift/v1beta1/aws.go)

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report};
use crate::platforms::aws::{AwsMachine, AwsMachineTemplate, HasInstance, Instance, instance_changed};
use crate::read::Known;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::<AwsMachine>::of_state(instance_changed, check),
        &Check::<AwsMachineTemplate>::of_state(instance_changed, check),
    ],
    ..Rule::new("dedicated-host", Action::Deny)
};

fn check<K: HasInstance>(change: &Change<K>, report: &mut Report) -> Known<()> {
    check_host(K::PREFIX, change.object.instance(), report);
    check_market(K::PREFIX, change.object.instance(), report)
}

fn check_market(prefix: &str, instance: &Instance, report: &mut Report) -> Known<()> {
    if !instance.tenancy.is("host")? {
        return Ok(());
    }
    let market = instance.market_type.text()?.filter(|market| matches!(*market, "Spot" | "CapacityBlock"));
    let excluded = [
        ("marketType", market),
        ("spotMarketOptions", instance.spot_market_options.is_set()?.then_some("the Spot market")),
        ("capacityReservationId", instance.reservation_id.get()?.map(|_| "a capacity reservation")),
        (
            "capacityReservationPreference",
            instance.reservation_preference.text()?.filter(|text| *text == "CapacityReservationsOnly"),
        ),
        ("placementGroupName", instance.placement_group.text()?.map(|_| "a placement group")),
    ];
    for (field, what) in excluded {
        let Some(what) = what else { continue };
        let finding = Finding::new(
            [prefix, field].concat(),
            [what, " cannot be used with tenancy: host"].concat(),
            ["remove ", field, ", or remove the tenancy"].concat(),
        );
        report.finding(finding.keyed((field, what)).warn_only_if(field == "placementGroupName"));
    }
    Ok(())
}

/// An unreadable field takes part in no conflict.
fn check_host(prefix: &str, instance: &Instance, report: &mut Report) {
    let lacks_tenancy = report.part(instance.tenancy.is("host")) == Some(false);
    let host = report.part(instance.host_id.text()).flatten();
    let affinity = report.part(instance.host_affinity.is("host"));
    let allocates = report.part(instance.dynamic_host_allocation.get()).flatten().is_some();
    let mut conflict = |field, with, problem: &str, remedy: &str| {
        let host = host.filter(|_| field == "hostID");
        report.finding(Finding::new([prefix, field].concat(), problem, remedy).keyed((field, with, host)));
    };
    if let Some(host) = host.filter(|_| lacks_tenancy) {
        let problem = ["the dedicated host ", host, " needs tenancy: host"].concat();
        conflict("hostID", "tenancy", &problem, "set tenancy: host, or remove hostID");
    }
    if affinity == Some(true) && lacks_tenancy {
        let remedy = "set tenancy: host, or set hostAffinity: default";
        conflict("hostAffinity", "tenancy", "host affinity needs tenancy: host", remedy);
    }
    if allocates && lacks_tenancy {
        let remedy = "set tenancy: host, or remove dynamicHostAllocation";
        conflict(
            "dynamicHostAllocation",
            "tenancy",
            "allocating a dedicated host needs tenancy: host",
            remedy,
        );
    }
    if let Some(host) = host.filter(|_| allocates) {
        let problem = format!("the host {host} and dynamicHostAllocation exclude each other");
        conflict("hostID", "dynamicHostAllocation", &problem, "remove one of them");
    }
    if allocates && affinity == Some(false) {
        let problem = "without host affinity, a restarted instance leaves its paid host behind";
        conflict("dynamicHostAllocation", "hostAffinity", problem, "set hostAffinity: host");
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    #[test]
    fn without_tenancy() {
        let scene =
            Scene::create(AwsMachine::KIND).set("spec", json!({"hostID": "h-0a1b", "hostAffinity": "host"}));
        let leave_the_host = |scene: Scene| scene.set("spec", json!({"hostAffinity": "default"}));
        expect![[r#"
            [dedicated-host] spec.hostID: the dedicated host h-0a1b needs tenancy: host; set tenancy: host, or remove hostID
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("spec.tenancy", "host"), leave_the_host]));
    }

    #[test]
    fn dynamic_allocation() {
        let spec = json!({"hostID": "h-0a1b", "dynamicHostAllocation": {}});
        let scene = Scene::create(AwsMachineTemplate::KIND).set("spec.template.spec", spec);
        let mend = |scene: Scene| {
            scene.set(
                "spec.template.spec",
                json!({"dynamicHostAllocation": {}, "tenancy": "host", "hostAffinity": "host"}),
            )
        };
        expect![[r#"
            [dedicated-host] spec.template.spec.hostID: the dedicated host h-0a1b needs tenancy: host; set tenancy: host, or remove hostID
            [dedicated-host] spec.template.spec.dynamicHostAllocation: allocating a dedicated host needs tenancy: host; set tenancy: host, or remove dynamicHostAllocation
            [dedicated-host] spec.template.spec.hostID: the host h-0a1b and dynamicHostAllocation exclude each other; remove one of them
            [dedicated-host] spec.template.spec.dynamicHostAllocation: without host affinity, a restarted instance leaves its paid host behind; set hostAffinity: host
        "#]].assert_eq(&scene.cured_by(&RULE, &[mend]));
    }
}
