//! Prism Central, the control plane and the load balancer's ranges may not share an address.
//!
//! ## What it checks
//!
//! On a Cluster whose `clusterConfig` variable has a `nutanix` section, the control plane's address
//! (its virtual IP, or else its host) must differ from Prism Central's. With MetalLB, neither may lie
//! in one of the load balancer's `addressRanges`, no range may end before it starts, and no two ranges
//! may share an address.
//!
//! On a Cluster of the provider's own ClusterClass, the variable `controlPlaneEndpoint` (`IP`) must differ
//! from `prismCentralEndpoint` (`address`).
//!
//! On a NutanixCluster, `spec.controlPlaneEndpoint.host` must differ from `spec.prismCentral.address`.
//!
//! Only IP addresses are compared, never host names, and ports do not matter. A clash that the stored
//! object already has does not hold up an update.
//!
//! ## Why
//!
//! The cluster claims its addresses on the network. If one is Prism Central's, every cluster that
//! it manages can lose its way to it.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
//! kind: NutanixCluster
//! metadata: {name: edge}
//! spec:
//!   prismCentral: {address: 192.0.2.10, port: 9440}
//!   controlPlaneEndpoint: {host: 192.0.2.10, port: 6443}
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
//! kind: NutanixCluster
//! metadata: {name: edge}
//! spec:
//!   prismCentral: {address: 192.0.2.10, port: 9440}
//!   controlPlaneEndpoint: {host: 192.0.2.20, port: 6443}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - Nutanix's Cluster API runtime extensions: [`nutanix_validator.go`](https://github.com/nutanix-cloud-native/cluster-api-runtime-extensions-nutanix/blob/a3310a60/pkg/webhook/cluster/nutanix_validator.go)
//!   and [the MetalLB pool that they write](https://github.com/nutanix-cloud-native/cluster-api-runtime-extensions-nutanix/blob/a3310a60/pkg/handlers/lifecycle/serviceloadbalancer/metallb/configuration.go)

use std::net::IpAddr;

use super::overlaps::report_overlaps;
use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Network, Range, Report, parse_address};
use crate::platforms::capi::{Cluster, nutanix_addresses_changed};
use crate::platforms::nutanix::{Addresses, MetalLbRange, NutanixCluster};
use crate::read::Known;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_state(nutanix_addresses_changed, check_cluster),
        &Check::of_state(|old, new| old.spec != new.spec, check_nutanix_cluster),
    ],
    ..Rule::new("nutanix-address-clash", Action::Deny)
};

fn check_nutanix_cluster(change: &Change<NutanixCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let prism = spec.prism_central.address.text()?.and_then(parse_address);
    if let Some(address) =
        spec.control_plane_endpoint.host.text()?.and_then(parse_address).filter(|own| Some(*own) == prism)
    {
        report.finding(shared_address("spec.controlPlaneEndpoint.host".into(), address));
    }
    Ok(())
}

fn check_cluster(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let Addresses { prism_central, control_plane, load_balancer } =
        change.object.nutanix_addresses(report)?;
    if let (Some((_, prism)), Some((place, own))) = (prism_central, control_plane)
        && prism == own
    {
        report.finding(shared_address(place.path(), own));
    }
    for range @ MetalLbRange { start, end, .. } in &load_balancer {
        for (owner, address) in [("Prism Central", prism_central), ("the control plane", control_plane)] {
            if let Some((_, address)) = address.filter(|(_, address)| (start..=end).contains(&address)) {
                let problem = format!(
                    "the load balancer's range {} holds {address}, the address of {owner}",
                    range.text()
                );
                let finding = Finding::new(
                    range.path(),
                    problem,
                    "narrow or split the range to leave that address out",
                );
                report.finding(finding.keyed((owner, address, start, end)));
            }
        }
        if start > end {
            let problem = format!("the range {} ends before it starts", range.text());
            report.finding(Finding::new(range.path(), problem, "swap start and end").keyed((start, end)));
        }
    }
    report_shared_ranges(&load_balancer, report);
    Ok(())
}

fn shared_address(path: String, address: IpAddr) -> Finding {
    let problem = format!("{address} is the address of both the control plane and Prism Central");
    Finding::new(path, problem, "give the control plane an unused address").keyed(address)
}

fn report_shared_ranges(ranges: &[MetalLbRange], report: &mut Report) {
    let bounded: Vec<_> =
        ranges.iter().filter_map(|range| Some((range, Range::between(range.start, range.end)?))).collect();
    // Formatting text is most of the cost, so it is done only for the ranges at fault.
    let is_shared =
        |(_, own): &&(_, Range)| bounded.iter().filter(|(_, other)| other.overlaps(own)).nth(1).is_some();
    let shared: Vec<_> = bounded
        .iter()
        .filter(is_shared)
        .map(|(range, bounds)| (range.path(), range.text(), *bounds))
        .collect();
    let networks: Vec<_> = shared
        .iter()
        .map(|(path, text, range)| Network {
            path: path.clone(),
            text,
            range: *range,
            prefix: 0,
            is_default: false,
        })
        .collect();
    report_overlaps(&networks, "merge them into one range", report);
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::*;

    fn with_config(scene: Scene, host: &str, ranges: Value) -> Scene {
        let value = json!({
            "nutanix": {"prismCentralEndpoint": {"url": "https://192.0.2.10:9440/api"}, "controlPlaneEndpoint": {"host": host}},
            "addons": {"serviceLoadBalancer": {"provider": "MetalLB", "configuration": {"addressRanges": ranges}}},
        });
        scene.set(
            "spec.topology.variables",
            json!([{"name": "other", "value": 7}, {"name": "clusterConfig", "value": value}]),
        )
    }

    #[test]
    fn same_address() {
        let scene = with_config(Scene::create(Cluster::KIND), "::ffff:192.0.2.10", json!([]));
        expect![[r#"
            [nutanix-address-clash] spec.topology.variables[1].value.nutanix.controlPlaneEndpoint.host: 192.0.2.10 is the address of both the control plane and Prism Central; give the control plane an unused address
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| with_config(scene, "192.0.2.20", json!([]))]));
    }

    #[test]
    fn in_a_range() {
        let scene = with_config(
            Scene::create(Cluster::KIND),
            "192.0.2.20",
            json!([{"start": "192.0.2.1", "end": "192.0.2.30"}]),
        );
        let narrow =
            |scene| with_config(scene, "192.0.2.20", json!([{"start": "192.0.2.21", "end": "192.0.2.30"}]));
        expect![[r#"
            [nutanix-address-clash] spec.topology.variables[1].value.addons.serviceLoadBalancer.configuration.addressRanges[0]: the load balancer's range 192.0.2.1 to 192.0.2.30 holds 192.0.2.10, the address of Prism Central; narrow or split the range to leave that address out
            [nutanix-address-clash] spec.topology.variables[1].value.addons.serviceLoadBalancer.configuration.addressRanges[0]: the load balancer's range 192.0.2.1 to 192.0.2.30 holds 192.0.2.20, the address of the control plane; narrow or split the range to leave that address out
        "#]].assert_eq(&scene.cured_by(&RULE, &[narrow]));
    }

    #[test]
    fn a_range_across_address_families_holds_nothing() {
        let scene = with_config(
            Scene::create(Cluster::KIND),
            "192.0.2.20",
            json!([{"start": "192.0.2.1", "end": "fd00::1"}]),
        );
        assert_eq!(scene.said_by(&RULE), "");
    }
}
