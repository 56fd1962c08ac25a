use crate::model::{Change, Finding, Minor, Network, Report};
use crate::platforms::hypershift::{HostedCluster, ManagementNetwork, OVN_PATH, OvnConfig};
use crate::read::{Cause, Known, Text};
use crate::rules::overlaps::{CHOOSE_FREE_RANGE, MAX_OVERLAPS, keep_clear_of};

/// The first release that reads the overrides under `ipv4`.
const READS_IPV4: Minor = Minor::v4(20);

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

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Join,
    Transit,
    Masquerade,
}

/// The release is asked for only where a range depends on it, so an unknown one is mostly no matter.
struct Guest<'a> {
    change: &'a Change<'a, HostedCluster>,
    ovn: &'a OvnConfig,
    is_kubevirt: bool,
}

type IsTaken = fn(&Guest) -> Known<bool>;

const RESERVED: [(&str, Purpose, IsTaken); 9] = [
    ("100.64.0.0/16", Purpose::Join, |guest| {
        Ok(!guest.is_kubevirt
            && !is_set(&guest.ovn.v4_internal_subnet)?
            && !guest.ipv4_counts(&guest.ovn.ipv4.join)?)
    }),
    ("100.65.0.0/16", Purpose::Join, |guest| guest.joins_as_old_kubevirt()),
    ("100.66.0.0/16", Purpose::Join, |guest| guest.joins_as_old_kubevirt()),
    ("fd99::/64", Purpose::Join, |guest| {
        Ok(guest.is_kubevirt && !is_set(&guest.ovn.ipv6.join)? && guest.is_below(Minor::v4(23))?)
    }),
    ("100.88.0.0/16", Purpose::Transit, |guest| Ok(!guest.ipv4_counts(&guest.ovn.ipv4.transit_switch)?)),
    ("fd98::/64", Purpose::Join, |guest| {
        Ok(!guest.is_kubevirt && !is_set(&guest.ovn.ipv6.join)? && !is_set(&guest.ovn.v6_internal_subnet)?)
    }),
    ("fd97::/64", Purpose::Transit, |guest| Ok(!is_set(&guest.ovn.ipv6.transit_switch)?)),
    ("169.254.0.0/17", Purpose::Masquerade, |_| Ok(true)),
    ("fd69::/112", Purpose::Masquerade, |_| Ok(true)),
];

fn is_set(field: &Text) -> Known<bool> {
    Ok(field.text()?.is_some())
}

impl Guest<'_> {
    fn is_below(&self, minor: Minor) -> Known<bool> {
        Ok(self.change.spec_version(self.change.object)?.minor < minor)
    }

    fn ipv4_counts(&self, field: &Text) -> Known<bool> {
        Ok(is_set(field)? && !self.is_below(READS_IPV4)?)
    }

    fn joins_as_old_kubevirt(&self) -> Known<bool> {
        Ok(self.is_kubevirt && !is_set(&self.ovn.v4_internal_subnet)? && self.is_below(READS_IPV4)?)
    }
}

pub fn check_ovn(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if !spec.networking.has_ovn()? || spec.is_on("IBMCloud")? {
        return Ok(());
    }
    let guest = &Guest { change, ovn: ovn(change.object), is_kubevirt: spec.is_on("KubeVirt")? };
    let mut networks: Vec<_> = spec
        .networking
        .parse(report)
        .into_iter()
        .flatten()
        .flatten()
        .map(|network| (network, None))
        .collect();
    for network in guest.ovn.overrides(report) {
        let purpose = if network.path.contains("Transit") { Purpose::Transit } else { Purpose::Join };
        networks.push((network, Some(purpose)));
    }
    for (text, purpose, is_taken) in RESERVED {
        let (name, field) = match purpose {
            Purpose::Join => ("OVN's join subnet", Some("internalJoinSubnet")),
            Purpose::Transit => ("OVN's transit subnet", Some("internalTransitSwitchSubnet")),
            Purpose::Masquerade => ("OVN's masquerade subnet", None),
        };
        let Some(reserved) = Network::reserved(text, name) else { continue };
        let mut inside = networks
            .iter()
            .filter(|(network, own)| *own != Some(purpose) && network.range.overlaps(&reserved.range))
            .peekable();
        if inside.peek().is_none() || report.part(is_taken(guest)) != Some(true) {
            continue;
        }
        let is_old = guest.is_below(READS_IPV4);
        let remedy =
            match field.filter(|_| !guest.is_kubevirt && !reserved.range.is_ipv6 && is_old == Ok(false)) {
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
    let Some(join) = guest.ovn.ipv4.join.text()? else { return Ok(()) };
    let written = guest.ovn.v4_internal_subnet.text()?;
    let Some(other) = written.or(guest.is_kubevirt.then_some("100.66.0.0/16")).filter(|other| *other != join)
    else {
        return Ok(());
    };
    if !guest.is_below(READS_IPV4)? {
        let source =
            if written.is_some() { "in v4InternalSubnet" } else { "that HyperShift sets on KubeVirt" };
        let problem = format!("{join} contradicts the join subnet {source}, {other}");
        // Two that are equal would be refused as overlapping.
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
