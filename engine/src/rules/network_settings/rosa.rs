use crate::model::{Change, Finding, Network, Report};
use crate::platforms::rosa::{RosaControlPlane, RosaControlPlaneSpec, RosaNetwork};
use crate::read::Known;

/// 2^5 nodes, the fewest that ROSA takes.
const NODE_BITS: i64 = 5;

pub fn touches(old: &RosaControlPlane, new: &RosaControlPlane) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.network != new.network
        || old.availability_zones != new.availability_zones
        || old.subnets != new.subnets
        || old.endpoint_access != new.endpoint_access
        || old.region != new.region
        || old.network_ref != new.network_ref
}

pub fn check(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    if !change.is_unbuilt()? {
        return Ok(());
    }
    let spec = &change.object.spec;
    let networks =
        spec.network.parse(true, report).map(|network| network.filter(|network| !network.range.is_ipv6));
    let sizes = check_sizes(spec, &networks, report);
    report.part(sizes);
    let [machine, ..] = &networks;
    match spec.network_ref.get()? {
        None => check_subnets(spec, report),
        Some(reference) => {
            let Some(name) = reference.name.text()? else { return Ok(()) };
            let found = change.get::<RosaNetwork>(name)?;
            found.map_or(Ok(()), |vpc| check_vpc(spec, machine.as_ref(), &vpc, report))
        }
    }
}

fn check_sizes(
    spec: &RosaControlPlaneSpec,
    [machine, pods, services]: &[Option<Network>; 3],
    report: &mut Report,
) -> Known<()> {
    let mut refuse = |network: &Network, problem: &str, remedy: &str| {
        report.finding(
            Finding::new(&network.path, [&network.name(), " ", problem].concat(), remedy)
                .keyed((&network.path, network.range)),
        );
    };
    let narrowest = if spec.availability_zones.get()?.len() > 1 { 24 } else { 25 };
    if let Some(machine) = machine.as_ref().filter(|machine| !(16..=narrowest).contains(&machine.prefix)) {
        refuse(machine, &format!("is not /16 to /{narrowest}, which ROSA needs here"), "use a /16 to /24");
    }
    if let Some(services) = services.as_ref().filter(|services| services.prefix > 24) {
        refuse(services, "is too small for ROSA", "use a /24 or wider");
    }
    let host = spec.network.host_prefix.non_zero()?.unwrap_or(23);
    let needed = host.clamp(23, 26).saturating_sub(NODE_BITS);
    if let Some(pods) = pods.as_ref().filter(|pods| i64::from(pods.prefix) > needed) {
        refuse(
            pods,
            &format!("has no room for 32 nodes at a hostPrefix of {host}"),
            &format!("use a /{needed} or wider"),
        );
    }
    if !(23..=26).contains(&host) {
        report.finding(
            Finding::new("spec.network.hostPrefix", format!("ROSA does not take {host}"), "use 23 to 26")
                .keyed(host),
        );
    }
    Ok(())
}

fn check_subnets(spec: &RosaControlPlaneSpec, report: &mut Report) -> Known<()> {
    let (needed, kinds) = if spec.endpoint_access.is("Private")? {
        (1, "a private subnet")
    } else {
        (2, "a private and a public subnet")
    };
    if spec.subnets.if_present()?.is_some_and(|subnets| subnets.len() < needed) {
        let remedy = format!("list {needed} or more, or use rosaNetworkRef");
        report.finding(Finding::new("spec.subnets", format!("this cluster needs {kinds}"), remedy));
    }
    let (path, zones) = ("spec.availabilityZones", spec.availability_zones.if_present()?);
    if zones.is_some_and(<[_]>::is_empty) {
        report.finding(Finding::new(
            path,
            "it is empty",
            "list the zones of the private subnets, or use rosaNetworkRef",
        ));
    }
    let Some(region) = spec.region.text()? else { return Ok(()) };
    for (index, zone) in zones.unwrap_or_default().iter().enumerate() {
        if let Some(zone) = zone.text()?.filter(|zone| !zone.starts_with(region)) {
            let finding = Finding::new(
                format!("{path}[{index}]"),
                format!("{zone} is not in the region {region}"),
                "use a zone of that region",
            );
            report.finding(finding.keyed((zone, region)).warn_only());
        }
    }
    Ok(())
}

fn check_vpc(
    spec: &RosaControlPlaneSpec,
    machine: Option<&Network>,
    vpc: &RosaNetwork,
    report: &mut Report,
) -> Known<()> {
    let name = vpc.metadata.name();
    if let Some((own, other)) =
        spec.region.text()?.zip(vpc.spec.region.text()?).filter(|(own, other)| own != other)
    {
        let problem = format!("{own} is not the region of the ROSANetwork {name}, which is {other}");
        report.finding(
            Finding::new("spec.region", problem, format!("use {other}, or another ROSANetwork"))
                .keyed((own, other)),
        );
    }
    let block = Network::read(&vpc.spec.cidr_block, String::new, report);
    if let Some((machine, block)) =
        machine.zip(block).filter(|(machine, block)| !machine.range.overlaps(&block.range))
    {
        let problem =
            format!("{} lies outside {}, the block of the ROSANetwork {name}", machine.name(), block.text);
        report.finding(
            Finding::new(&machine.path, problem, format!("use {}", block.text))
                .keyed((machine.range, block.range)),
        );
    }
    Ok(())
}
