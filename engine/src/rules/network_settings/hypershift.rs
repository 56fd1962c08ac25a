use crate::model::{Change, FaultKey, Finding, Item, ItemStyle, Network, Report, parse_address};
use crate::platforms::hypershift::{
    ADVERTISE_PATH, HostedCluster, HostedClusterSpec, NetworkEntry, Networking, cidr_path,
};
use crate::read::Known;

const WRITE_A_CIDR: &str = "write an address and a prefix length, as in 10.0.0.0/16, with no leading zeros";

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    old.spec.networking != new.spec.networking || old.spec.platform.kind != new.spec.platform.kind
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let mut lists = spec.networking.parse(report);
    for ((list, entries), networks) in spec.networking.lists().into_iter().zip(&mut lists) {
        for (index, (entry, network)) in entries.readable().iter().zip(networks).enumerate() {
            if let Some(text) = entry.cidr.present().filter(|_| network.is_none()) {
                report.finding(
                    Finding::new(cidr_path(list, index), format!("\"{text}\" is not a CIDR"), WRITE_A_CIDR)
                        .keyed((list, text)),
                );
            }
            network.take_if(|network| !network.has_clear_family());
        }
    }
    let api_server = check_api_server(spec, report);
    report.part(api_server);
    if spec.is_on("IBMCloud")? {
        return Ok(());
    }
    let families = check_first_family(&spec.networking, &lists, report);
    report.part(families);
    if spec.networking.has_ovn()? {
        let [_, cluster, service] = &lists;
        check_stacks(cluster, service, report);
        for (index, (entry, network)) in
            spec.networking.cluster_network.readable().iter().zip(cluster).enumerate()
        {
            network.as_ref().map_or(Ok(()), |network| check_host_prefix(index, entry, network, report))?;
        }
    }
    Ok(())
}

fn check_api_server(spec: &HostedClusterSpec, report: &mut Report) -> Known<()> {
    let api_server = &spec.networking.api_server;
    if let Some(port) = api_server.port.get()?.filter(|port| !(1..=65535).contains(*port)) {
        let (path, remedy) =
            ("spec.networking.apiServer.port", "use 1 to 65535, or leave it out to get 6443");
        report.finding(Finding::new(path, format!("{port} is not a port"), remedy).keyed((path, port)));
    }
    let mut invalid = Vec::new();
    for block in api_server.allowed_blocks.get()? {
        if let Some(text) = block.text()?.filter(|text| Network::parse(text, String::new).is_none()) {
            invalid.push(Item { text: text.into(), key: Some(FaultKey::of(text)) });
        }
    }
    if !invalid.is_empty() {
        let finding =
            Finding::new("spec.networking.apiServer.allowedCIDRBlocks", "these are not CIDRs", WRITE_A_CIDR);
        // They go into a load balancer's Service, which not every cluster has.
        report.finding(finding.of_items(ItemStyle::List, invalid).warn_only());
    }
    Ok(())
}

fn check_first_family(
    networking: &Networking,
    lists: &[Vec<Option<Network>>; 3],
    report: &mut Report,
) -> Known<()> {
    let mut firsts = lists.iter().filter_map(|list| list.first()?.as_ref());
    let first = firsts.next();
    if let Some(first) = first {
        for other in firsts.filter(|other| other.family() != first.family()) {
            let problem = format!(
                "{} is {}, but {} is {}",
                other.text,
                other.family(),
                first.describe(),
                first.family()
            );
            report.finding(
                Finding::new(&other.path, problem, "list the same family first in every network")
                    .keyed("family"),
            );
        }
    }
    let Some(text) = networking.api_server.advertise_address.get()? else { return Ok(()) };
    let finding = match (parse_address(text), first) {
        (None, _) => Finding::new(
            ADVERTISE_PATH,
            format!("\"{text}\" is not an IP address"),
            "use a plain address, or remove the field",
        ),
        (Some(address), Some(first)) if address.is_ipv6() != first.range.is_ipv6 => Finding::new(
            ADVERTISE_PATH,
            format!("{text} is of another family than {}", first.describe()),
            format!("use an {} address, or remove the field", first.family()),
        ),
        _ => return Ok(()),
    };
    report.finding(finding.keyed((ADVERTISE_PATH, text)));
    Ok(())
}

fn check_stacks(cluster: &[Option<Network>], service: &[Option<Network>], report: &mut Report) {
    let path = "spec.networking.serviceNetwork";
    let is_whole = |list: &[Option<Network>]| !list.is_empty() && list.iter().all(Option::is_some);
    for family in ["IPv4", "IPv6"] {
        let count = |list: &[Option<Network>]| {
            list.iter().flatten().filter(|network| network.family() == family).count()
        };
        let (key, problem, remedy) = match (count(cluster), count(service)) {
            (_, 2..) => {
                ("several", format!("it has more than one {family} network"), "keep one of each family")
            }
            _ if !is_whole(cluster) || !is_whole(service) => continue,
            (1.., 0) => (
                "lacks",
                format!("it has no {family} network, but clusterNetwork has"),
                "give both lists the same families",
            ),
            (0, 1) => (
                "extra",
                format!("it has an {family} network, but clusterNetwork has none"),
                "give both lists the same families",
            ),
            _ => continue,
        };
        report.finding(Finding::new(path, problem, remedy).keyed((key, family)));
    }
}

fn check_host_prefix(
    index: usize,
    entry: &NetworkEntry,
    network: &Network,
    report: &mut Report,
) -> Known<()> {
    let (host, own, text) = (entry.node_prefix(network)?, i64::from(network.prefix), network.text);
    let (longest, default) = if network.range.is_ipv6 { (64, 64) } else { (30, 23) };
    let (field, problem, remedy) = if own >= longest {
        (
            "cidr",
            format!("{text} has no room for node subnets, whose hostPrefix is at most {longest}"),
            format!("use a network wider than /{default}"),
        )
    } else if host > longest || network.range.is_ipv6 && host != longest {
        let bound = if network.range.is_ipv6 { "only" } else { "at most" };
        let problem = format!(
            "OVN takes {bound} {longest} for the hostPrefix of an {} network, not {host}",
            network.family()
        );
        ("hostPrefix", problem, format!("use {}", default.max(own.saturating_add(1))))
    } else if own >= host {
        let problem = format!("{text} must be wider than each node's subnet, whose hostPrefix is {host}");
        (
            "cidr",
            problem,
            format!("widen the network, or set hostPrefix from {} to {longest}", own.saturating_add(1)),
        )
    } else {
        return Ok(());
    };
    let path = format!("spec.networking.clusterNetwork[{index}].{field}");
    report.finding(Finding::new(path, problem, remedy).keyed((network.range, host)));
    Ok(())
}
