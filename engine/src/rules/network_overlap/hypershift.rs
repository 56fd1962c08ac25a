use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::model::{Change, Network, Report, parse_address};
use crate::platforms::hypershift::{ADVERTISE_PATH, HostedCluster, HostedClusterSpec, strategy_path};
use crate::read::{Known, Text};
use crate::rules::overlaps::ovn::{Clash, Guest, Host, OVN_RANGES};
use crate::rules::overlaps::{CHOOSE_OTHERS, LoneAddress, overlap_with, report_overlaps};

const DEFAULT_ADVERTISE_V4: IpAddr = IpAddr::V4(Ipv4Addr::new(172, 20, 0, 1));
const DEFAULT_ADVERTISE_V6: IpAddr = IpAddr::V6(Ipv6Addr::new(0xfd00, 0, 0, 0, 0, 0, 0, 1));

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    let address = |spec| node_port(spec).ok().map(|found| found.map(|(_, address)| address));
    old.networking != new.networking
        || old.platform.kind != new.platform.kind
        || old.operator_configuration != new.operator_configuration
        || old.services != new.services && (address(new).is_none() || address(old) != address(new))
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if spec.is_on("IBMCloud")? {
        return Ok(());
    }
    let [machine, cluster, service] = spec.networking.parse(report);
    let mut networks: Vec<_> =
        [&machine, &cluster, &service].into_iter().flatten().flatten().cloned().collect();
    let has_ovn = report.part(spec.networking.has_ovn()) == Some(true);
    if has_ovn {
        networks.extend(spec.operator_configuration.network_operator.ovn.overrides(report));
    }
    report_overlaps(&networks, CHOOSE_OTHERS, report);
    if has_ovn && spec.is_on("KubeVirt")? {
        let checked = check_kubevirt_defaults(change, &networks, report);
        report.part(checked);
    }

    if let Some((name, address)) = report.part(advertise_address(spec)).flatten() {
        let path = ADVERTISE_PATH;
        let remedy = "set advertiseAddress to an address outside the cluster's networks";
        for first in [&machine, &cluster, &service].into_iter().filter_map(|list| list.first()?.as_ref()) {
            LoneAddress { path, name, address, remedy }.keep_out_of(first, report);
        }
    }
    if let Some((index, field)) = report.part(node_port(spec)).flatten()
        && let Some(address) = field.text()?.and_then(parse_address)
    {
        let path = &strategy_path(index, "nodePort.address");
        let remedy = "use a node's address, or choose a service network that does not hold it";
        for network in service.iter().flatten() {
            LoneAddress { path, name: "the node port address", address, remedy }.keep_out_of(network, report);
        }
    }
    Ok(())
}

/// On KubeVirt, the operator also compares the networks with the join subnets that it gives the guest.
fn check_kubevirt_defaults(
    change: &Change<HostedCluster>,
    networks: &[Network],
    report: &mut Report,
) -> Known<()> {
    let guest = Guest {
        host: Host::KubeVirt,
        overrides: &change.object.spec.operator_configuration.network_operator.ovn,
        // The stored release counts, because a running guest keeps its ranges through an upgrade.
        release: &|| Ok(change.spec_version(change.stored())?.minor),
    };
    for range in OVN_RANGES.iter().filter(|range| range.is_compared_by_operator()) {
        let Some(mut own) = range.network() else { continue };
        if !networks.iter().any(|network| network.range.overlaps(&own.range)) {
            continue;
        }
        let (remedy, warns_only) = match (range.clash)(&guest)? {
            Clash::Refused => ("choose another network", false),
            Clash::RefusedByNewOperators => (
                "choose another network, since operators from v0.1.77 count this range despite v4InternalSubnet",
                true,
            ),
            Clash::Harmless | Clash::Unreachable => continue,
        };
        own.path.push_str(" on KubeVirt");
        for network in networks {
            let overlap = overlap_with(network, std::slice::from_ref(&own), remedy);
            report.findings.extend(overlap.map(|finding| finding.warn_only_if(warns_only)));
        }
    }
    Ok(())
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
    let found = spec.service("APIServer")?;
    Ok(found.map(|(index, service)| (index, &service.strategy.node_port.address)))
}
