//! A machine on a dedicated host needs `tenancy: host`, and settings that agree with each other.
//!
//! ## What it checks
//!
//! - A `hostID`, `hostAffinity: host` and `dynamicHostAllocation` each need `tenancy: host`.
//! - `hostID` and `dynamicHostAllocation` exclude each other.
//! - `dynamicHostAllocation` needs `hostAffinity: host`.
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

use super::Rule;
use crate::change::Change;
use crate::finding::{Finding, Known, Report};
use crate::kinds::{AwsMachineSpec, Kind, Object};
use crate::settings::Action;

pub static RULE: Rule = Rule {
    id: "dedicated-host",
    kinds: &[Kind::AwsMachine, Kind::AwsMachineTemplate],
    default_action: Action::Deny,
    compares_pool_with_cluster: false,
    skipped_by_hypershift_annotation: false,
    echoes: None,
    fields_changed: |old, new| machine_spec(old) != machine_spec(new),
    check,
};

fn machine_spec(object: &Object) -> Option<(&'static str, &AwsMachineSpec)> {
    match object {
        Object::AwsMachine(machine) => Some(("spec.", &machine.spec)),
        Object::AwsMachineTemplate(template) => Some(("spec.template.spec.", &template.spec.template.spec)),
        _ => None,
    }
}

fn check(change: &Change, report: &mut Report) -> Known<()> {
    let Some((prefix, spec)) = machine_spec(change.request.object) else { return Ok(()) };
    let old = change.request.old.and_then(machine_spec);
    let stored = old.map(|(_, spec)| conflicts(spec, &mut Report::default())).unwrap_or_default();
    for conflict in conflicts(spec, report).into_iter().filter(|conflict| !stored.contains(conflict)) {
        let (field, problem, remedy) = match conflict {
            Conflict::HostWithoutTenancy(host) => (
                "hostID",
                format!("the dedicated host {host} needs tenancy: host"),
                "set tenancy: host, or remove hostID",
            ),
            Conflict::AffinityWithoutTenancy => (
                "hostAffinity",
                "host affinity needs tenancy: host".into(),
                "set tenancy: host, or set hostAffinity: default",
            ),
            Conflict::AllocationWithoutTenancy => (
                "dynamicHostAllocation",
                "allocating a dedicated host needs tenancy: host".into(),
                "set tenancy: host, or remove dynamicHostAllocation",
            ),
            Conflict::HostAndAllocation(host) => (
                "hostID",
                format!("the host {host} and dynamicHostAllocation exclude each other"),
                "remove one of them",
            ),
            Conflict::AllocationWithoutAffinity => (
                "dynamicHostAllocation",
                "without host affinity, a restarted instance leaves its paid host behind".into(),
                "set hostAffinity: host",
            ),
        };
        report.finding(Finding::new([prefix, field].concat(), problem, remedy));
    }
    Ok(())
}

#[derive(PartialEq)]
enum Conflict<'a> {
    HostWithoutTenancy(&'a str),
    AffinityWithoutTenancy,
    AllocationWithoutTenancy,
    HostAndAllocation(&'a str),
    AllocationWithoutAffinity,
}

/// An unreadable field takes part in no conflict.
fn conflicts<'a>(spec: &'a AwsMachineSpec, report: &mut Report) -> Vec<Conflict<'a>> {
    let lacks_tenancy = report.part(spec.tenancy.is("host")) == Some(false);
    let host = report.part(spec.host_id.text()).flatten();
    let affinity = report.part(spec.host_affinity.is("host"));
    let allocates = report.part(spec.dynamic_host_allocation.get()).flatten().is_some();
    let conflicts = [
        host.filter(|_| lacks_tenancy).map(Conflict::HostWithoutTenancy),
        (affinity == Some(true) && lacks_tenancy).then_some(Conflict::AffinityWithoutTenancy),
        (allocates && lacks_tenancy).then_some(Conflict::AllocationWithoutTenancy),
        host.filter(|_| allocates).map(Conflict::HostAndAllocation),
        (allocates && affinity == Some(false)).then_some(Conflict::AllocationWithoutAffinity),
    ];
    conflicts.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::Scene;

    #[test]
    fn without_tenancy() {
        let scene =
            Scene::create(Kind::AwsMachine).set("spec", json!({"hostID": "h-0a1b", "hostAffinity": "host"}));
        let leave_the_host = |scene: Scene| scene.set("spec", json!({"hostAffinity": "default"}));
        expect![[r#"
            [dedicated-host] spec.hostID: the dedicated host h-0a1b needs tenancy: host; set tenancy: host, or remove hostID
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("spec.tenancy", "host"), leave_the_host]));
    }

    #[test]
    fn dynamic_allocation() {
        let spec = json!({"hostID": "h-0a1b", "dynamicHostAllocation": {}});
        let scene = Scene::create(Kind::AwsMachineTemplate).set("spec.template.spec", spec);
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
