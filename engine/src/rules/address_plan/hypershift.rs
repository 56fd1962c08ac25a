use crate::model::{Change, Finding, Network, Report};
use crate::platforms::hypershift::{HostedCluster, ManagementNetwork, OVN_PATH, OvnConfig};
use crate::read::{Cause, Known};
use crate::rules::overlaps::ovn::{
    Clash, Guest, Host, KUBEVIRT_JOIN, OVN_RANGES, Purpose, READS_IPV4_OVERRIDES,
};
use crate::rules::overlaps::{CHOOSE_FREE_RANGE, MAX_OVERLAPS, keep_clear_of};

pub fn touches_networks(old: &HostedCluster, new: &HostedCluster) -> bool {
    old.spec.networking != new.spec.networking || old.spec.platform != new.spec.platform
}

pub fn touches_ovn(old: &HostedCluster, new: &HostedCluster) -> bool {
    let overrides_may_start = old.spec.release != new.spec.release && ovn(new).ipv4 != Default::default();
    touches_networks(old, new) || ovn(old) != ovn(new) || overrides_may_start
}

fn ovn(cluster: &HostedCluster) -> &OvnConfig {
    &cluster.spec.operator_configuration.network_operator.ovn
}

pub fn check_ovn(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if !spec.networking.has_ovn()? || spec.is_on("IBMCloud")? {
        return Ok(());
    }
    let guest = &Guest {
        host: if spec.is_on("KubeVirt")? { Host::KubeVirt } else { Host::Other },
        overrides: ovn(change.object),
        release: &|| Ok(change.spec_version(change.object)?.minor),
    };
    let mut networks: Vec<_> = spec
        .networking
        .parse(report)
        .into_iter()
        .flatten()
        .flatten()
        .map(|network| (network, None))
        .collect();
    for network in guest.overrides.overrides(report) {
        let purpose = if network.path.contains("Transit") { Purpose::Transit } else { Purpose::Join };
        networks.push((network, Some(purpose)));
    }
    for range in &OVN_RANGES {
        let field = match range.purpose {
            Purpose::Join => Some("internalJoinSubnet"),
            Purpose::Transit => Some("internalTransitSwitchSubnet"),
            Purpose::Masquerade => None,
        };
        let Some(reserved) = range.network() else { continue };
        let mut inside = networks
            .iter()
            .filter(|(network, own)| *own != Some(range.purpose) && network.range.overlaps(&reserved.range))
            .peekable();
        if inside.peek().is_none() || report.part((range.clash)(guest)) != Some(Clash::Unreachable) {
            continue;
        }
        let is_old = guest.is_below(READS_IPV4_OVERRIDES);
        let remedy = match field
            .filter(|_| guest.host != Host::KubeVirt && !reserved.range.is_ipv6 && is_old == Ok(false))
        {
            Some(field) => {
                format!("choose another network, or move OVN's with ovnKubernetesConfig.ipv4.{field}")
            }
            None => "choose another network".to_owned(),
        };
        for (network, _) in inside.take(MAX_OVERLAPS) {
            if !network.path.contains(".ipv4.") || report.part(is_old.clone()) == Some(false) {
                keep_clear_of(network, std::slice::from_ref(&reserved), &remedy, report);
            }
        }
    }
    check_join_subnets(guest, report)
}

fn check_join_subnets(guest: &Guest, report: &mut Report) -> Known<()> {
    let Some(join) = guest.overrides.ipv4.join.text()? else { return Ok(()) };
    let written = guest.overrides.v4_internal_subnet.text()?;
    let Some(other) =
        written.or((guest.host == Host::KubeVirt).then_some(KUBEVIRT_JOIN)).filter(|other| *other != join)
    else {
        return Ok(());
    };
    if !guest.is_below(READS_IPV4_OVERRIDES)? {
        let source =
            if written.is_some() { "in v4InternalSubnet" } else { "that HyperShift sets on KubeVirt" };
        let problem = format!("{join} contradicts the join subnet {source}, {other}");
        // Setting both to one value is no remedy, because the operator would refuse that as an overlap.
        let finding =
            Finding::new([OVN_PATH, ".ipv4.internalJoinSubnet"].concat(), problem, "remove this field");
        report.finding(finding.keyed((join, other)));
    }
    Ok(())
}

pub fn check_management_cluster(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if !spec.is_on("KubeVirt")? || spec.platform.kubevirt.credentials.is_set()? {
        return Ok(());
    }
    let host = match change.get::<ManagementNetwork>(ManagementNetwork::NAME) {
        Ok(Some(host)) => host,
        // The management cluster need not be OpenShift.
        Err(why) if !matches!(why.cause, Cause::NotServed | Cause::NotGranted) => return Err(why),
        _ => return Ok(()),
    };
    let pods =
        host.spec.cluster_network.get()?.iter().map(|entry| (&entry.cidr, "the management cluster's pods"));
    let services =
        host.spec.service_network.get()?.iter().map(|cidr| (cidr, "the management cluster's services"));
    let taken: Vec<_> = pods
        .chain(services)
        .filter_map(|(cidr, name)| Network::read(cidr, || name.to_owned(), report))
        .collect();
    let [_, cluster, service] = spec.networking.parse(report);
    cluster
        .iter()
        .chain(&service)
        .flatten()
        .for_each(|network| keep_clear_of(network, &taken, CHOOSE_FREE_RANGE, report));
    Ok(())
}
