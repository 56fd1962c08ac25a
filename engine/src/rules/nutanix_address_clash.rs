//! Prism Central, the control plane and the load balancer's ranges may not share an address.
//!
//! ## What it checks
//!
//! On a Cluster whose `clusterConfig` variable has a `nutanix` section, the control plane's address
//! (its virtual IP, or else its host) must differ from Prism Central's. With MetalLB, neither may lie
//! in one of the load balancer's `addressRanges`.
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

use std::net::IpAddr;

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report, parse_address};
use crate::platforms::capi::Cluster;
use crate::platforms::nutanix::{AddressRange, LoadBalancer, NutanixCluster, cluster_config};
use crate::read::{Known, Text};

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_state(touches_variables, check_cluster),
        &Check::of_state(|old, new| old.spec != new.spec, check_nutanix_cluster),
    ],
    ..Rule::new("nutanix-address-clash", Action::Deny)
};

fn touches_variables(old: &Cluster, new: &Cluster) -> bool {
    let (old, new) = (&old.spec.topology.variables, &new.spec.topology.variables);
    let config = |variables| cluster_config(variables).ok().map(|found| found.map(|(_, config, _)| config));
    old != new && (config(new).is_none() || config(old) != config(new))
}

fn check_nutanix_cluster(change: &Change<NutanixCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let (prism, control_plane) =
        (address_in(&spec.prism_central.address)?, address_in(&spec.control_plane_endpoint.host)?);
    report.findings.extend(same_address(prism, control_plane, || "spec.controlPlaneEndpoint.host".into()));
    Ok(())
}

fn check_cluster(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let Some((index, config, nutanix)) = cluster_config(&change.object.spec.topology.variables)? else {
        return Ok(());
    };
    let path = |field: &str| format!("spec.topology.variables[{index}].value.{field}");
    let endpoint = &nutanix.control_plane_endpoint;
    let (field, field_path) = match &endpoint.virtual_ip.configuration.address {
        unset if unset.text() == Ok(None) => (&endpoint.host, "nutanix.controlPlaneEndpoint.host"),
        address => (address, "nutanix.controlPlaneEndpoint.virtualIP.configuration.address"),
    };
    let control_plane = report.part(address_in(field)).flatten();
    let prism = report.part(nutanix.prism_central_endpoint.url.text()).flatten().and_then(address_in_url);

    report.findings.extend(same_address(prism, control_plane, || path(field_path)));
    let ranges = report.part(metallb_ranges(&config.addons.load_balancer)).unwrap_or_default();
    for (position, range) in ranges.iter().enumerate() {
        let Some((start, end)) = report.part(bounds(range)).flatten() else { continue };
        for (owner, address) in [("Prism Central", prism), ("the control plane", control_plane)] {
            if let Some(address) = address.filter(|address| (start..=end).contains(address)) {
                let finding = Finding::new(
                    path(&format!("addons.serviceLoadBalancer.configuration.addressRanges[{position}]")),
                    format!(
                        "the load balancer's range {start} to {end} holds {address}, the address of {owner}"
                    ),
                    "narrow or split the range to leave that address out",
                );
                report.finding(finding.keyed((owner, address, start, end)));
            }
        }
    }
    Ok(())
}

fn same_address(
    prism: Option<IpAddr>,
    control_plane: Option<IpAddr>,
    path: impl FnOnce() -> String,
) -> Option<Finding> {
    let address = prism.filter(|_| prism == control_plane)?;
    let problem = format!("{address} is the address of both the control plane and Prism Central");
    Some(Finding::new(path(), problem, "give the control plane an unused address").keyed(address))
}

fn metallb_ranges(load_balancer: &LoadBalancer) -> Known<&[AddressRange]> {
    if load_balancer.provider.is("MetalLB")? {
        load_balancer.configuration.address_ranges.get()
    } else {
        Ok(&[])
    }
}

fn bounds(range: &AddressRange) -> Known<Option<(IpAddr, IpAddr)>> {
    let bounds = address_in(&range.start)?.zip(address_in(&range.end)?);
    Ok(bounds.filter(|(start, end)| start.is_ipv4() == end.is_ipv4()))
}

fn address_in(field: &Text) -> Known<Option<IpAddr>> {
    Ok(field.text()?.and_then(parse_address))
}

fn address_in_url(url: &str) -> Option<IpAddr> {
    parse_address(url.parse::<http::Uri>().ok()?.host()?.trim_matches(['[', ']']))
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
