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

use super::Rule;
use crate::change::Change;
use crate::finding::{Finding, Known, Report};
use crate::kinds::{AddressRange, Cluster, ClusterConfig, Kind, LoadBalancer, NutanixConfig, Object};
use crate::settings::Action;
use crate::view::Text;

pub static RULE: Rule = Rule {
    id: "nutanix-address-clash",
    kinds: &[Kind::Cluster, Kind::NutanixCluster],
    default_action: Action::Deny,
    compares_pool_with_cluster: false,
    skipped_by_hypershift_annotation: false,
    echoes: None,
    fields_changed,
    check,
};

fn fields_changed(old: &Object, new: &Object) -> bool {
    match (old, new) {
        (Object::NutanixCluster(old), Object::NutanixCluster(new)) => old.spec != new.spec,
        (Object::Cluster(old), Object::Cluster(new)) => {
            let config =
                |cluster| cluster_config(cluster).ok().map(|found| found.map(|(_, config, _)| config));
            old.spec != new.spec && (config(new).is_none() || config(old) != config(new))
        }
        _ => false,
    }
}

fn check(change: &Change, report: &mut Report) -> Known<()> {
    let clashes = clashes_in(change.request.object, report)?;
    if clashes.is_empty() {
        return Ok(());
    }
    let stored =
        change.request.old.and_then(|old| clashes_in(old, &mut Report::default()).ok()).unwrap_or_default();
    let is_new = |clash: &Clash| !stored.iter().any(|(known, _)| known == clash);
    for (clash, path) in clashes.into_iter().filter(|(clash, _)| is_new(clash)) {
        report.finding(match clash {
            Clash::SameAddress(address) => Finding::new(
                path,
                format!("{address} is the address of both the control plane and Prism Central"),
                "give the control plane an unused address",
            ),
            Clash::InRange { owner, address, start, end } => Finding::new(
                path,
                format!("the load balancer's range {start} to {end} holds {address}, the address of {owner}"),
                "narrow or split the range to leave that address out",
            ),
        });
    }
    Ok(())
}

#[derive(PartialEq)]
enum Clash {
    SameAddress(IpAddr),
    InRange { owner: &'static str, address: IpAddr, start: IpAddr, end: IpAddr },
}

/// Each clash, with the path of the field to change.
fn clashes_in(object: &Object, report: &mut Report) -> Known<Vec<(Clash, String)>> {
    match object {
        Object::NutanixCluster(cluster) => {
            let prism = address_in(&cluster.spec.prism_central.address)?;
            let clash = same_address(prism, address_in(&cluster.spec.control_plane_endpoint.host)?);
            Ok(clash.map(|clash| (clash, "spec.controlPlaneEndpoint.host".to_owned())).into_iter().collect())
        }
        Object::Cluster(cluster) => clashes_in_topology(cluster, report),
        _ => Ok(Vec::new()),
    }
}

/// The `clusterConfig` variable and its index, if it is that of a Nutanix cluster.
fn cluster_config(cluster: &Cluster) -> Known<Option<(usize, &ClusterConfig, &NutanixConfig)>> {
    let found = cluster.spec.topology.variables.find(|variable| variable.name.is("clusterConfig"))?;
    let Some((index, variable)) = found else { return Ok(None) };
    Ok(variable.value.nutanix.get()?.map(|nutanix| (index, &variable.value, nutanix)))
}

fn clashes_in_topology(cluster: &Cluster, report: &mut Report) -> Known<Vec<(Clash, String)>> {
    let Some((index, config, nutanix)) = cluster_config(cluster)? else { return Ok(Vec::new()) };
    let path = |field: &str| format!("spec.topology.variables[{index}].value.{field}");
    let endpoint = &nutanix.control_plane_endpoint;
    let (field, field_path) = match &endpoint.virtual_ip.configuration.address {
        unset if unset.text() == Ok(None) => (&endpoint.host, "nutanix.controlPlaneEndpoint.host"),
        address => (address, "nutanix.controlPlaneEndpoint.virtualIP.configuration.address"),
    };
    let control_plane = report.part(address_in(field)).flatten();
    let prism = report.part(nutanix.prism_central_endpoint.url.text()).flatten().and_then(address_in_url);

    let mut clashes: Vec<_> =
        same_address(prism, control_plane).map(|clash| (clash, path(field_path))).into_iter().collect();
    let ranges = report.part(metallb_ranges(&config.addons.load_balancer)).unwrap_or_default();
    for (position, range) in ranges.iter().enumerate() {
        let Some((start, end)) = report.part(bounds(range)).flatten() else { continue };
        for (owner, address) in [("Prism Central", prism), ("the control plane", control_plane)] {
            if let Some(address) = address.filter(|address| (start..=end).contains(address)) {
                let field = format!("addons.serviceLoadBalancer.configuration.addressRanges[{position}]");
                clashes.push((Clash::InRange { owner, address, start, end }, path(&field)));
            }
        }
    }
    Ok(clashes)
}

fn same_address(prism: Option<IpAddr>, control_plane: Option<IpAddr>) -> Option<Clash> {
    prism.filter(|_| prism == control_plane).map(Clash::SameAddress)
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

fn parse_address(text: &str) -> Option<IpAddr> {
    text.parse().ok().map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::Scene;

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
        let scene = with_config(Scene::create(Kind::Cluster), "::ffff:192.0.2.10", json!([]));
        expect![[r#"
            [nutanix-address-clash] spec.topology.variables[1].value.nutanix.controlPlaneEndpoint.host: 192.0.2.10 is the address of both the control plane and Prism Central; give the control plane an unused address
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| with_config(scene, "192.0.2.20", json!([]))]));
    }

    #[test]
    fn in_a_range() {
        let scene = with_config(
            Scene::create(Kind::Cluster),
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
            Scene::create(Kind::Cluster),
            "192.0.2.20",
            json!([{"start": "192.0.2.1", "end": "fd00::1"}]),
        );
        assert_eq!(scene.said_by(&RULE), "");
    }
}
