pub mod images;

use super::offers::{Upgrade, without_dead_ends};
use crate::model::{Change, Finding, Minor, Report, Risk, Version};
use crate::platforms::hypershift::{
    ConditionalUpdate, FORCE_UPGRADE, HostedCluster, NodePool, Release, UPGRADEABLE,
};
use crate::read::Known;
use crate::rules::upgrade_path;

pub fn check_cluster(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let Some(running) = version_move.running()? else { return Ok(()) };
    let upgrade =
        Upgrade { path: version_move.path, running: running.version, target: version_move.target()? };
    let Upgrade { path, running: current, target } = upgrade;
    if version_move.is_forward()? {
        if !matches!(upgrade_path::of_hosted_cluster(change), Ok(Some(_))) {
            upgrade.report(forward(change, &upgrade)?, change, report);
        }
    // In the cluster, no status means that nothing has run.
    } else if target.minor == current.minor
        && target < current
        && (!running.may_never_have_run || change.request.offline.is_some())
    {
        let problem = format!(
            "{target} is a downgrade from the running {current}, which HyperShift applies but does not support"
        );
        report.finding(Finding::new(path, problem, format!("stay on {current}")));
    }
    Ok(())
}

fn version_of(release: &Release) -> Option<Version> {
    Version::parse(release.version.present()?)
}

fn forward(change: &Change<HostedCluster>, upgrade: &Upgrade) -> Known<Option<Finding>> {
    let status = &change.stored().status.version;
    let is_target = |release| version_of(release) == Some(upgrade.target);
    let recommended = || {
        without_dead_ends(change, status.available_updates.readable().iter().filter_map(version_of).collect())
    };
    if let Some(update) =
        status.conditional_updates.readable().iter().find(|update| is_target(&update.release))
    {
        return Ok(risks_that_apply(update)?.map(|risks| upgrade.at_risk(&risks, &recommended())));
    }
    if status.available_updates.get()?.iter().any(is_target) {
        return Ok(None);
    }
    status.conditional_updates.get()?;
    match informed_channel(change, upgrade.target)? {
        Some(channel) => Ok(Some(upgrade.not_offered(&["the channel ", channel].concat(), &recommended()))),
        None => upgrade.in_graph(change),
    }
}

fn risks_that_apply(update: &ConditionalUpdate) -> Known<Option<Vec<Risk>>> {
    let Some((_, verdict)) = update.conditions.find(|condition| condition.kind.is("Recommended"))? else {
        return Ok(None);
    };
    let risks = update.risks.readable().iter().filter_map(|risk| {
        Some(Risk {
            name: risk.name.present()?.clone(),
            url: risk.url.present().cloned().unwrap_or_default(),
        })
    });
    Ok(matches!(verdict.status.text()?, Some("False" | "Unknown")).then(|| risks.collect()))
}

/// The cluster's channel, if its status would list the target were that on offer.
fn informed_channel<'a>(change: &Change<'a, HostedCluster>, target: Version) -> Known<Option<&'a str>> {
    let (old, new) = (change.stored(), change.object);
    let retrieved = old.status.condition("ClusterVersionRetrievedUpdates")?;
    if !retrieved.map_or(Ok(false), |condition| condition.status.is("True"))?
        || old.spec.channel.text()? != new.spec.channel.text()?
    {
        return Ok(None);
    }
    Ok(new
        .spec
        .channel
        .text()?
        .filter(|channel| Minor::of_channel(channel).is_some_and(|minor| minor >= target.minor)))
}

pub fn check_pool(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let Some(cluster) = change.cluster_if_any()? else { return Ok(()) };
    if cluster.status.hold()?.is_none()
        || cluster.is_forced(cluster.metadata.annotations.get(FORCE_UPGRADE))?
    {
        return Ok(());
    }
    let (Some(running), target) = (cluster.running_version()?, version_move.target()?) else { return Ok(()) };
    if target.minor > running.minor {
        report.finding(Finding::new(
            version_move.path,
            format!("{target} is a minor above the cluster's running {running}, where {UPGRADEABLE} holds it, so the pool would stop"),
            "wait until the cluster has started its upgrade",
        ));
    }
    Ok(())
}
