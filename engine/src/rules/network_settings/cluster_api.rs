use std::ops::RangeInclusive;

use crate::model::{Change, Finding, Network, Report};
use crate::platforms::capi::Cluster;
use crate::read::Known;

pub fn touches(old: &Cluster, new: &Cluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.network != new.network
        || old.control_plane_ref.kind != new.control_plane_ref.kind
        || old.topology.is_absent() != new.topology.is_absent()
}

pub fn check(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let cluster = change.object;
    match cluster.spec.control_plane_ref.kind.text()? {
        Some("KubeadmControlPlane") => {
            // In v1beta1 the control plane may override the networks, and a stored cluster may run on them.
            let is_certain = change.request.version == "v1beta2"
                && change.is_create()
                && cluster.status.is_blank()
                && !cluster.is_paused()?;
            check_kubeadm(cluster, is_certain, report);
        }
        None if cluster.spec.topology.is_set()? => check_kubeadm(cluster, false, report),
        Some("AWSManagedControlPlane") => check_eks(cluster, report),
        _ => {}
    }
    Ok(())
}

fn check_kubeadm(cluster: &Cluster, is_certain: bool, report: &mut Report) {
    let [pods, services] = cluster.networks(report);
    let mut refuse = |block: &Network, key: &str, problem: String, remedy: String, is_certain: bool| {
        report.finding(
            Finding::new(&block.path, problem, remedy).keyed((key, block.range)).warn_only_if(!is_certain),
        );
    };
    for (list, blocks) in [("pods", &pods), ("services", &services)] {
        for family in ["IPv4", "IPv6"] {
            for block in blocks.iter().filter(|block| block.family() == family).skip(1) {
                let problem =
                    format!("{} is a second {family} block for {list}, and kubeadm takes one", block.text);
                refuse(block, list, problem, "keep one block of each family".into(), is_certain);
            }
        }
    }
    let outside = |block: &Network, v4: RangeInclusive<u8>, v6: RangeInclusive<u8>| {
        Some(if block.range.is_ipv6 { v6 } else { v4 })
            .filter(|bounds| !bounds.contains(&block.prefix))
            .map(RangeInclusive::into_inner)
    };
    for block in &services {
        if let Some((widest, narrowest)) = outside(block, 12..=28, 108..=124) {
            let problem = format!("kubeadm does not take the size of {} for services", block.text);
            refuse(block, "service size", problem, format!("use a /{widest} to /{narrowest}"), is_certain);
        }
    }
    for block in &pods {
        let Some((widest, narrowest)) = outside(block, 8..=24, 48..=64) else { continue };
        let sizes = format!("use a /{widest} to /{narrowest}");
        match outside(block, 0..=28, 0..=124) {
            Some((_, smallest)) => {
                refuse(
                    block,
                    "pod size",
                    format!("{} is narrower than /{smallest}, the least that kubeadm takes", block.text),
                    sizes,
                    is_certain,
                );
            }
            None => {
                let remedy = format!(
                    "{sizes}, or set the controller manager's node-cidr-mask-size-{}",
                    block.family().to_ascii_lowercase()
                );
                refuse(
                    block,
                    "node mask",
                    format!("{} does not fit kubeadm's default mask for a node", block.text),
                    remedy,
                    false,
                );
            }
        }
    }
}

fn check_eks(cluster: &Cluster, report: &mut Report) {
    let [_, services] = cluster.networks(report);
    let Some(block) = services.iter().find(|block| !block.range.is_ipv6) else { return };
    let holds =
        |private| Network::reserved(private, "").is_some_and(|private| private.range.contains(&block.range));
    if !(12..=24).contains(&block.prefix)
        || !["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"].into_iter().any(holds)
    {
        let remedy = "use a /12 to /24 inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16";
        let finding =
            Finding::new(&block.path, format!("EKS does not take {} for services", block.text), remedy);
        report.finding(finding.keyed(block.range).warn_only());
    }
}
