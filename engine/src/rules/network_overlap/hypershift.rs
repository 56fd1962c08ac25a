use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::overlaps::{Outsider, report_overlaps};
use crate::model::{Change, Network, Report, parse_address};
use crate::platforms::hypershift::{HostedCluster, HostedClusterSpec, NetworkEntry, OvnConfig};
use crate::read::{Known, ShortList, Text};

pub const OVN: &str = "spec.operatorConfiguration.clusterNetworkOperator.ovnKubernetesConfig";
const DEFAULT_ADVERTISE_V4: IpAddr = IpAddr::V4(Ipv4Addr::new(172, 20, 0, 1));
const DEFAULT_ADVERTISE_V6: IpAddr = IpAddr::V6(Ipv6Addr::new(0xfd00, 0, 0, 0, 0, 0, 0, 1));

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    let address = |spec| node_port(spec).ok().map(|found| found.map(|(_, address)| address));
    old.networking != new.networking
        || old.platform != new.platform
        || old.operator_configuration != new.operator_configuration
        || old.services != new.services && (address(new).is_none() || address(old) != address(new))
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if spec.platform.kind.is("IBMCloud")? {
        return Ok(());
    }
    let networking = &spec.networking;
    let machine = entries("machineNetwork", &networking.machine_network, report);
    let cluster = entries("clusterNetwork", &networking.cluster_network, report);
    let service = entries("serviceNetwork", &networking.service_network, report);

    let ovn = &spec.operator_configuration.network_operator.ovn;
    let has_ovn = report.part(networking.network_type.is("OVNKubernetes")) == Some(true);
    let mut networks = Vec::new();
    if has_ovn && spec.platform.kind.is("KubeVirt")? {
        networks.extend(kubevirt_defaults(ovn));
    }
    networks.extend([&machine, &cluster, &service].into_iter().flatten().flatten().cloned());
    if has_ovn {
        networks.extend(ovn_subnets(ovn, report));
    }
    report_overlaps(&networks, report);

    if let Some((name, address)) = report.part(advertise_address(spec)).flatten() {
        let path = "spec.networking.apiServer.advertiseAddress";
        let remedy = "set advertiseAddress to an address outside the cluster's networks";
        for first in [&machine, &cluster, &service].into_iter().filter_map(|list| list.first()?.as_ref()) {
            Outsider { path, name, address, remedy }.keep_out_of(first, report);
        }
    }
    if let Some((index, field)) = report.part(node_port(spec)).flatten()
        && let Some(address) = field.text()?.and_then(parse_address)
    {
        let path = &format!("spec.services[{index}].servicePublishingStrategy.nodePort.address");
        let remedy = "use a node's address, or choose a service network that does not hold it";
        for network in service.iter().flatten() {
            Outsider { path, name: "the node port address", address, remedy }.keep_out_of(network, report);
        }
    }
    Ok(())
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
        return Ok(parse_address(text).map(|address| ("the advertise address", address)));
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
