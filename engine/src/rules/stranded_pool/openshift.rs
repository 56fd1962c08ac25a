//! The pools that a HostedCluster or a ROSAControlPlane would leave behind, or ahead of itself.

use super::gaps::{unknown_versions, unseen_pools};
use crate::model::{
    Change, ControlPlane, Finding, ListedPool, Minor, Move, Report, Resource, Skew, Standing, Version,
    WhichVersion,
};
use crate::read::{Known, Unverified, Weight};

pub fn check<K: ControlPlane>(change: &Change<K>, report: &mut Report) -> Known<()> {
    let judged = check_rise(change, report);
    let ahead_of = match (change.previous_version(), change.spec_version(change.object)) {
        (None, _) if judged.is_ok() => change.own_versions().highest().ok(),
        (Some(Ok(previous)), Ok(target)) if target < previous => Some(target),
        _ => None,
    };
    if let Some(cluster) = ahead_of {
        match K::pools(change, WhichVersion::AskedFor) {
            Ok(pools) => {
                let remedy = match change.own_versions().running {
                    // Pools cannot follow a downgrade.
                    Ok(Some(running)) if cluster < running => format!("stay on {running}"),
                    _ => format!("take them back to {cluster} too"),
                };
                let problem = format!("{cluster} is below the version that these pools ask for");
                let warning = Finding::new(K::VERSION_PATH, problem, remedy).warn_only();
                warn_of_pools_ahead(warning, cluster, pools, change.is_create(), report);
            }
            // Taking an upgrade back is always accepted.
            Err(why) if judged.is_ok() => report.unverified(why.at_most(Weight::Warning)),
            Err(_) => {}
        }
    }
    judged
}

fn check_rise<K: ControlPlane>(change: &Change<K>, report: &mut Report) -> Known<()> {
    let Some(version_move) =
        change.version_move().filter(|version_move| is_judged(version_move) != Ok(false))
    else {
        return Ok(());
    };
    let pools = K::pools(change, WhichVersion::Running)?;
    if pools.is_empty() {
        return if !change.is_create() && change.may_lack_pools() { Err(unseen_pools()) } else { Ok(()) };
    }
    let target = version_move.target()?;
    let cluster = if change.is_create() { change.own_versions().highest()? } else { target };
    let skew = Skew::of_pools::<K::Pool>(cluster.minor, change.settings);
    let mut report_gap = |why| report.unverified(change.gap_cured_by(K::Pool::KIND, why));
    for finding in compare(version_move, cluster, skew, pools, &mut report_gap)? {
        // Pools that already ask for an allowed version need time, and not another write.
        let needs_write = change.denial_would_block(K::Pool::KIND)
            && !K::pools(change, WhichVersion::AskedFor).is_ok_and(|pools| are_all_allowed(&pools, skew));
        report.finding(finding.cured_by(needs_write.then_some(K::Pool::KIND)));
    }
    Ok(())
}

fn are_all_allowed(pools: &[ListedPool], skew: Skew<Minor>) -> bool {
    let is_allowed = |version: &Version| skew.standing(version.minor) == Standing::Allowed;
    pools.iter().all(|pool| pool.version.as_ref().is_ok_and(is_allowed))
}

fn compare(
    version_move: &Move,
    cluster: Version,
    skew: Skew<Minor>,
    pools: Vec<ListedPool>,
    report_gap: &mut dyn FnMut(Unverified),
) -> Known<Vec<Finding>> {
    let (lowest, is_new) = (skew.lowest, version_move.previous() == Ok(None));
    let (mut behind, mut ahead, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for ListedPool { name, version } in pools {
        match version.map(|version| (skew.standing(version.minor), version)) {
            Ok((Standing::TooFarBehind, version)) => behind.push(format!("{name} ({version})")),
            Ok((Standing::Ahead, version)) if is_new => ahead.push(format!("{name} ({version})")),
            Ok(_) => {}
            Err(why) => unknown.push(format!("{name} ({})", why.reason)),
        }
    }
    unknown_versions(unknown).into_iter().for_each(report_gap);
    let mut findings = Vec::new();
    if !behind.is_empty() && is_judged(version_move)? {
        let now =
            version_move.running()?.map(|running| running.version).or(version_move.previous().ok().flatten());
        let remedy = match now {
            // A pool that was raised so far would be ahead of its cluster.
            Some(now) if now.minor < lowest && !is_new => {
                "raise the cluster one minor at a time, and bring them along between the steps".to_owned()
            }
            _ => format!("upgrade them to {lowest} or later first, and let that finish"),
        };
        let problem = format!("{cluster} leaves these pools too far behind");
        findings.push(Finding::new(version_move.path, problem, remedy).listing(behind));
    }
    if !ahead.is_empty() {
        let problem = format!("{cluster} is on a lower minor than these pools");
        let remedy = format!("raise the cluster to their minor, or create them again at {cluster}");
        findings.push(Finding::new(version_move.path, problem, remedy).listing(ahead));
    }
    Ok(findings)
}

fn warn_of_pools_ahead(
    warning: Finding,
    cluster: Version,
    pools: Vec<ListedPool>,
    is_new: bool,
    report: &mut Report,
) {
    // A new cluster's pools were judged already, by the same list.
    let is_said = |pool: Version| is_new && pool.minor > cluster.minor && !report.findings.is_empty();
    let (mut ahead, mut unknown) = (Vec::new(), Vec::new());
    for ListedPool { name, version } in pools {
        match version {
            Ok(version) if version > cluster && !is_said(version) => {
                ahead.push(format!("{name} ({version})"))
            }
            Err(why) if !is_new => unknown.push(format!("{name} ({})", why.reason)),
            _ => {}
        }
    }
    report.unverified.extend(unknown_versions(unknown).map(|why| why.at_most(Weight::Warning)));
    if !ahead.is_empty() {
        report.finding(warning.listing(ahead));
    }
}

/// A CREATE, or a rise above the running minor. With nothing running, the old spec's minor counts.
fn is_judged(version_move: &Move) -> Known<bool> {
    match version_move.previous().transpose() {
        None => Ok(true),
        Some(previous) if version_move.running()?.is_none() => {
            Ok(version_move.target()?.minor > previous?.minor)
        }
        Some(_) => version_move.rises(),
    }
}
