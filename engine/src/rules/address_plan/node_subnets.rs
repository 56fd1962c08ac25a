use crate::model::{Change, Finding, Key, Report, Resource};
use crate::platforms::hypershift::{Networking, NodePool};
use crate::read::Known;

pub fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let Some(cluster) = change.cluster_if_any()? else { return Ok(()) };
    if !cluster.spec.networking.has_ovn()? || cluster.spec.is_on("IBMCloud")? {
        return Ok(());
    }
    let Some(subnets) = subnets(&cluster.spec.networking, report)? else { return Ok(()) };
    let NodePool { metadata, spec, .. } = change.object;
    let pools = change.list::<NodePool>(Key::cluster(cluster.metadata.name()));
    let mut wanted = spec.most_nodes()?;
    // The audit finds the pool itself in the list.
    for pool in report.part(pools).iter().flatten().filter(|pool| pool.metadata.name() != metadata.name()) {
        wanted = wanted.saturating_add(report.part(pool.spec.most_nodes()).unwrap_or(0));
    }
    if wanted > subnets {
        report.finding(Finding::new(
            if spec.auto_scaling.max.is_absent() { "spec.replicas" } else { "spec.autoScaling.max" },
            format!(
                "the cluster's pools want {wanted} nodes, and its clusterNetwork has subnets for {subnets}"
            ),
            "ask for fewer nodes",
        ).cured_by(NodePool::KIND));
    }
    Ok(())
}

/// How many nodes the cluster networks have subnets for, where each node takes one of each family.
/// A network that does not parse or has no room gives no answer, since `network-settings` reports it.
fn subnets(networking: &Networking, report: &mut Report) -> Known<Option<i64>> {
    let [_, networks, _] = networking.parse(report);
    let (mut ipv4, mut ipv6) = (None, None);
    for (entry, network) in networking.cluster_network.get()?.iter().zip(&networks) {
        let Some(network) = network else { return Ok(None) };
        let bits = entry.node_prefix(network)?.saturating_sub(network.prefix.into());
        if bits <= 0 {
            return Ok(None);
        }
        let total: &mut i64 = if network.range.is_ipv6 { &mut ipv6 } else { &mut ipv4 }.get_or_insert(0);
        *total = total.saturating_add(2_i64.saturating_pow(bits.try_into().unwrap_or(u32::MAX)));
    }
    Ok(ipv4.into_iter().chain(ipv6).min())
}
