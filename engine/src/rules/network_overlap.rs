//! A cluster's networks may not overlap.
//!
//! ## What it checks
//!
//! On a HostedCluster, unless its platform is `IBMCloud`:
//!
//! - No two of the machine, cluster and service networks may overlap. With `OVNKubernetes`, the
//!   subnets under `ovnKubernetesConfig` count too, and on `KubeVirt` so do their defaults,
//!   `100.66.0.0/16` and `fd99::/64`.
//! - The API server's advertise address, by default `172.20.0.1` or `fd00::1`, may not lie in the
//!   first entry of any of the three lists.
//! - The API server's node port address may not lie in a service network.
//!
//! On a ROSAControlPlane, no two of `machineCIDR`, `podCIDR` and `serviceCIDR` may overlap.
//!
//! What does not parse is passed over. An overlap that the stored object already has does not hold
//! up an update.
//!
//! ## Why
//!
//! The cluster never comes up, and most of these fields cannot be changed: the only cure is a new
//! cluster.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   networking:
//!     machineNetwork: [{cidr: 10.0.0.0/8}]
//!     clusterNetwork: [{cidr: 10.132.0.0/14}]
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   networking:
//!     machineNetwork: [{cidr: 10.0.0.0/16}]
//!     clusterNetwork: [{cidr: 10.132.0.0/14}]
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`validateNetworks`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go)
//!
//! HyperShift goes further in one case: on KubeVirt it counts `100.66.0.0/16` as taken even where
//! `v4InternalSubnet` is set. Setting `ipv4.internalJoinSubnet` frees that range for both.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use super::Rule;
use crate::change::Change;
use crate::finding::{Finding, Known, Report};
use crate::kinds::{HostedClusterSpec, Kind, NetworkEntry, Object, OvnConfig, RosaNetwork, ShortList};
use crate::settings::Action;
use crate::view::Text;

pub static RULE: Rule = Rule {
    id: "network-overlap",
    kinds: &[Kind::HostedCluster, Kind::RosaControlPlane],
    default_action: Action::Deny,
    compares_pool_with_cluster: false,
    skipped_by_hypershift_annotation: false,
    echoes: None,
    fields_changed,
    check,
};

const OVN: &str = "spec.operatorConfiguration.clusterNetworkOperator.ovnKubernetesConfig";
const DEFAULT_ADVERTISE_V4: IpAddr = IpAddr::V4(Ipv4Addr::new(172, 20, 0, 1));
const DEFAULT_ADVERTISE_V6: IpAddr = IpAddr::V6(Ipv6Addr::new(0xfd00, 0, 0, 0, 0, 0, 0, 1));
/// Enough to show the user why a network is at fault.
const MAX_OVERLAPS_NAMED: usize = 4;

fn fields_changed(old: &Object, new: &Object) -> bool {
    match (old, new) {
        (Object::HostedCluster(old), Object::HostedCluster(new)) => {
            let (old, new) = (&old.spec, &new.spec);
            let address = |spec| node_port(spec).ok().map(|found| found.map(|(_, address)| address));
            old.networking != new.networking
                || old.platform != new.platform
                || old.operator_configuration != new.operator_configuration
                || old.services != new.services && (address(new).is_none() || address(old) != address(new))
        }
        (Object::RosaControlPlane(old), Object::RosaControlPlane(new)) => {
            old.spec.network != new.spec.network
        }
        _ => false,
    }
}

fn check(change: &Change, report: &mut Report) -> Known<()> {
    let plan = Plan::of(change.request.object, report)?;
    let stored =
        change.request.old.and_then(|old| Plan::of(old, &mut Report::default()).ok()).unwrap_or_default();

    // The stored object has an overlap exactly when it has both networks.
    let copies_stored =
        |network: &Network| stored.networks.iter().filter(|old| old.range == network.range).count();
    let networks: Vec<_> = plan.networks.iter().map(|network| (network, copies_stored(network))).collect();
    for (position, (network, copies)) in networks.iter().enumerate() {
        let is_new_overlap = |(other, other_copies): &&(&Network, usize)| {
            let copies_needed = if other.range == network.range { 2 } else { 1 };
            network.range.overlaps(&other.range) && *copies.min(other_copies) < copies_needed
        };
        let mut overlaps = networks.iter().take(position).filter(is_new_overlap);
        let mut named: Vec<_> =
            overlaps.by_ref().take(MAX_OVERLAPS_NAMED).map(|(other, _)| other.describe()).collect();
        if !named.is_empty() {
            named.extend(Some(overlaps.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
            let problem = format!("{} overlaps {}", network.text, named.join(" and "));
            report.finding(Finding::new(&network.path, problem, "choose networks that do not overlap"));
        }
    }

    for intrusion in &plan.intrusions {
        if !stored
            .intrusions
            .iter()
            .any(|old| (old.address, old.range) == (intrusion.address, intrusion.range))
        {
            report.finding(intrusion.finding.clone());
        }
    }
    Ok(())
}

/// A network's first and last address.
#[derive(Clone, Copy, PartialEq)]
struct Range {
    is_ipv6: bool,
    first: u128,
    last: u128,
}

impl Range {
    fn of(network: IpNet) -> Self {
        let number = |address| match address {
            IpAddr::V4(address) => address.to_bits().into(),
            IpAddr::V6(address) => address.to_bits(),
        };
        Self {
            is_ipv6: network.addr().is_ipv6(),
            first: number(network.network()),
            last: number(network.broadcast()),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.is_ipv6 == other.is_ipv6 && self.first <= other.last && other.first <= self.last
    }
}

#[derive(Clone)]
struct Network<'a> {
    path: String,
    text: &'a str,
    range: Range,
}

impl<'a> Network<'a> {
    fn parse(text: &'a str, path: impl FnOnce() -> String) -> Option<Self> {
        Some(Self { range: Range::of(text.parse().ok()?), text, path: path() })
    }

    fn read(field: &'a Text, path: impl FnOnce() -> String, report: &mut Report) -> Option<Self> {
        Self::parse(report.part(field.text())??, path)
    }

    fn describe(&self) -> String {
        [self.text, " (", &self.path, ")"].concat()
    }
}

/// An address inside a network that it must stay out of.
struct Intrusion {
    address: IpAddr,
    range: Range,
    finding: Finding,
}

#[derive(Default)]
struct Plan<'a> {
    /// An overlap is reported on the later of its two networks.
    networks: Vec<Network<'a>>,
    intrusions: Vec<Intrusion>,
}

impl<'a> Plan<'a> {
    fn of(object: &'a Object, report: &mut Report) -> Known<Self> {
        Ok(match object {
            Object::HostedCluster(cluster) if !cluster.spec.platform.kind.is("IBMCloud")? => {
                Self::of_hosted_cluster(&cluster.spec, report)
            }
            Object::RosaControlPlane(cluster) => {
                let RosaNetwork { machine_cidr, pod_cidr, service_cidr } = &cluster.spec.network;
                let fields =
                    [("machineCIDR", machine_cidr), ("podCIDR", pod_cidr), ("serviceCIDR", service_cidr)];
                let read = |(name, field)| Network::read(field, || format!("spec.network.{name}"), report);
                Self { networks: fields.into_iter().filter_map(read).collect(), intrusions: Vec::new() }
            }
            _ => Self::default(),
        })
    }

    fn of_hosted_cluster(spec: &'a HostedClusterSpec, report: &mut Report) -> Self {
        let networking = &spec.networking;
        let machine = entries("machineNetwork", &networking.machine_network, report);
        let cluster = entries("clusterNetwork", &networking.cluster_network, report);
        let service = entries("serviceNetwork", &networking.service_network, report);
        let mut plan = Self::default();

        if let Some((name, address)) = report.part(advertise_address(spec)).flatten() {
            let firsts = [&machine, &cluster, &service].into_iter().filter_map(|list| list.first()?.as_ref());
            let remedy = "set advertiseAddress to an address outside the cluster's networks";
            plan.keep_out("spec.networking.apiServer.advertiseAddress", name, address, firsts, remedy);
        }
        if let Some((index, field)) = report.part(node_port(spec)).flatten()
            && let Some(address) = report.part(field.text()).flatten().and_then(|text| text.parse().ok())
        {
            let path = format!("spec.services[{index}].servicePublishingStrategy.nodePort.address");
            let remedy = "use a node's address, or choose a service network that does not hold it";
            plan.keep_out(&path, "the node port address", address, service.iter().flatten(), remedy);
        }

        let ovn = &spec.operator_configuration.network_operator.ovn;
        let has_ovn = report.part(networking.network_type.is("OVNKubernetes")) == Some(true);
        if has_ovn && spec.platform.kind.is("KubeVirt") == Ok(true) {
            plan.networks.extend(kubevirt_defaults(ovn));
        }
        plan.networks.extend([machine, cluster, service].into_iter().flatten().flatten());
        if has_ovn {
            plan.networks.extend(ovn_subnets(ovn, report));
        }
        plan
    }

    fn keep_out<'b>(
        &mut self,
        path: &str,
        name: &str,
        address: IpAddr,
        networks: impl Iterator<Item = &'b Network<'b>>,
        remedy: &str,
    ) {
        let address = address.to_canonical();
        let point = Range::of(address.into());
        for network in networks.filter(|network| network.range.overlaps(&point)) {
            let finding =
                Finding::new(path, format!("{name} {address} lies in {}", network.describe()), remedy);
            self.intrusions.push(Intrusion { address, range: network.range, finding });
        }
    }
}

/// An entry that does not parse keeps its place, since the first entry has a meaning of its own.
fn entries<'a>(
    name: &str,
    list: &'a ShortList<NetworkEntry>,
    report: &mut Report,
) -> Vec<Option<Network<'a>>> {
    let entries = report.part(list.get()).unwrap_or_default().iter().enumerate();
    entries
        .map(|(index, entry)| {
            Network::read(&entry.cidr, || format!("spec.networking.{name}[{index}].cidr"), report)
        })
        .collect()
}

fn ovn_subnets<'a>(ovn: &'a OvnConfig, report: &mut Report) -> Vec<Network<'a>> {
    let fields = [
        ("ipv4.internalJoinSubnet", &ovn.ipv4.join),
        ("ipv4.internalTransitSwitchSubnet", &ovn.ipv4.transit_switch),
        ("ipv6.internalJoinSubnet", &ovn.ipv6.join),
        ("ipv6.internalTransitSwitchSubnet", &ovn.ipv6.transit_switch),
        ("v4InternalSubnet", &ovn.v4_internal_subnet),
        ("v6InternalSubnet", &ovn.v6_internal_subnet),
    ];
    fields
        .into_iter()
        .filter_map(|(name, field)| Network::read(field, || format!("{OVN}.{name}"), report))
        .collect()
}

fn kubevirt_defaults(ovn: &OvnConfig) -> impl Iterator<Item = Network<'_>> {
    let is_unset = |field: &Text| field.text() == Ok(None);
    let defaults = [
        (
            is_unset(&ovn.ipv4.join) && is_unset(&ovn.v4_internal_subnet),
            "100.66.0.0/16",
            "ipv4.internalJoinSubnet",
        ),
        (is_unset(&ovn.ipv6.join), "fd99::/64", "ipv6.internalJoinSubnet"),
    ];
    let applying = defaults.into_iter().filter(|(applies, ..)| *applies);
    applying.filter_map(|(_, text, name)| {
        Network::parse(text, || format!("KubeVirt's default for ovnKubernetesConfig.{name}"))
    })
}

fn advertise_address(spec: &HostedClusterSpec) -> Known<Option<(&'static str, IpAddr)>> {
    if let Some(text) = spec.networking.api_server.advertise_address.text()? {
        return Ok(text.parse().ok().map(|address| ("the advertise address", address)));
    }
    let first = spec.networking.cluster_network.get()?.first().map_or(Ok(None), |entry| entry.cidr.text())?;
    let is_ipv6 = first.is_some_and(|cidr| cidr.contains(':'));
    Ok(Some((
        "the default advertise address",
        if is_ipv6 { DEFAULT_ADVERTISE_V6 } else { DEFAULT_ADVERTISE_V4 },
    )))
}

/// The API server's node port address, and the index of its service.
fn node_port(spec: &HostedClusterSpec) -> Known<Option<(usize, &Text)>> {
    let found = spec.services.find(|service| service.service.is("APIServer"))?;
    Ok(found.map(|(index, service)| (index, &service.publishing_strategy.node_port.address)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::{Draft, Scene};

    fn with_list(scene: Scene, list: &str, cidrs: &[&str]) -> Scene {
        scene.set(
            &format!("spec.networking.{list}"),
            cidrs.iter().map(|cidr| json!({"cidr": cidr})).collect::<Vec<_>>(),
        )
    }

    fn cluster(list: &str, cidrs: &[&str]) -> Scene {
        let scene = Scene::create(Kind::HostedCluster)
            .version("4.18.5")
            .set("spec.networking.networkType", "OVNKubernetes");
        with_list(scene, list, cidrs)
    }

    #[test]
    fn one_network_over_many() {
        let machines =
            ["10.1.0.0/16", "10.2.0.0/16", "10.3.0.0/16", "10.4.0.0/16", "10.5.0.0/16", "10.6.0.0/16"];
        let scene = with_list(cluster("machineNetwork", &machines), "serviceNetwork", &["10.0.0.9/8"]);
        expect![[r#"
            [network-overlap] spec.networking.serviceNetwork[0].cidr: 10.0.0.9/8 overlaps 10.1.0.0/16 (spec.networking.machineNetwork[0].cidr) and 10.2.0.0/16 (spec.networking.machineNetwork[1].cidr) and 10.3.0.0/16 (spec.networking.machineNetwork[2].cidr) and 10.4.0.0/16 (spec.networking.machineNetwork[3].cidr) and 2 more; choose networks that do not overlap
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| with_list(scene, "serviceNetwork", &["172.31.0.0/16"])]));
    }

    #[test]
    fn kubevirt_default() {
        let scene = cluster("machineNetwork", &["100.66.8.0/24"]).set("spec.platform.type", "KubeVirt");
        let move_the_subnet =
            |scene: Scene| scene.set(&format!("{OVN}.ipv4.internalJoinSubnet"), "100.70.0.0/16");
        expect![[r#"
            [network-overlap] spec.networking.machineNetwork[0].cidr: 100.66.8.0/24 overlaps 100.66.0.0/16 (KubeVirt's default for ovnKubernetesConfig.ipv4.internalJoinSubnet); choose networks that do not overlap
        "#]].assert_eq(&scene.cured_by(&RULE, &[move_the_subnet]));
    }

    #[test]
    fn addresses_in_a_network() {
        let services = json!([{"service": "APIServer", "servicePublishingStrategy": {"nodePort": {"address": "172.20.4.4"}}}]);
        let scene = cluster("serviceNetwork", &["172.20.0.0/16"]).set("spec.services", services);
        let move_both = |scene: Scene| {
            scene.set("spec.networking.apiServer.advertiseAddress", "172.21.0.1").set("spec.services", ())
        };
        expect![[r#"
            [network-overlap] spec.networking.apiServer.advertiseAddress: the default advertise address 172.20.0.1 lies in 172.20.0.0/16 (spec.networking.serviceNetwork[0].cidr); set advertiseAddress to an address outside the cluster's networks
            [network-overlap] spec.services[0].servicePublishingStrategy.nodePort.address: the node port address 172.20.4.4 lies in 172.20.0.0/16 (spec.networking.serviceNetwork[0].cidr); use a node's address, or choose a service network that does not hold it
        "#]].assert_eq(&scene.cured_by(&RULE, &[move_both, |scene| with_list(scene, "serviceNetwork", &["172.31.0.0/16"])]));
    }

    #[test]
    fn a_stored_network_may_not_be_used_twice() {
        let stored =
            Draft::running(Kind::RosaControlPlane, "4.18.5").set("spec.network.machineCIDR", "10.0.0.0/16");
        let scene = Scene::update(stored).set("spec.network.podCIDR", "10.0.0.0/16");
        expect![[r#"
            [network-overlap] spec.network.podCIDR: 10.0.0.0/16 overlaps 10.0.0.0/16 (spec.network.machineCIDR); choose networks that do not overlap
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("spec.network.podCIDR", "10.128.0.0/14")]));
    }
}
