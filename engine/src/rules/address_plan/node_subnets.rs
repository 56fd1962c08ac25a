use std::sync::Arc;

use crate::model::{Change, Finding, Key, Report, Resource};
use crate::platforms::hypershift::{Networking, NodePool};
use crate::read::{Known, Unverified};

pub fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let Some(cluster) = change.cluster_if_any()? else { return Ok(()) };
    if !cluster.spec.networking.has_ovn()? || cluster.spec.is_on("IBMCloud")? {
        return Ok(());
    }
    let Some(subnets) = subnets(&cluster.spec.networking, report)? else { return Ok(()) };
    let NodePool { metadata, spec, .. } = change.object;
    let own = spec.most_nodes()?;
    let count = || Arc::new(Demand::of(change, cluster.metadata.name()));
    // Were each pool of a commit to count all the others, a cluster would cost the square of its pools.
    let demand = match change.request.offline.and_then(|offline| offline.batch) {
        Some(batch) => batch.once_for(cluster.as_ref(), &|| count()).downcast().unwrap_or_else(|_| count()),
        None => count(),
    };
    demand.gaps.iter().for_each(|why| report.unverified(why.clone()));
    let wanted = demand.without(metadata.name()).saturating_add(own);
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

/// The most nodes that the listed pools of one cluster ask for.
#[derive(Default)]
struct Demand {
    /// They are sorted by name.
    pools: Vec<Arc<NodePool>>,
    nodes: i64,
    gaps: Vec<Unverified>,
}

impl Demand {
    fn of(change: &Change<NodePool>, cluster: &str) -> Self {
        let mut report = Report::default();
        let pools = report.part(change.list::<NodePool>(Key::cluster(cluster))).unwrap_or_default();
        let sizes = pools.iter().filter_map(|pool| report.part(pool.spec.most_nodes()));
        Self { nodes: sizes.fold(0, i64::saturating_add), pools, gaps: report.unverified }
    }

    /// An update, the audit and the checker all find the pool that is judged in the list too.
    fn without(&self, name: &str) -> i64 {
        let position = self.pools.binary_search_by(|pool| pool.metadata.name().cmp(name));
        let listed = position.ok().and_then(|position| self.pools.get(position)?.spec.most_nodes().ok());
        self.nodes.saturating_sub(listed.unwrap_or(0))
    }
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
