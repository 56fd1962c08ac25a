use super::offers::{Upgrade, without_dead_ends};
use crate::model::{Change, Finding, Minor, Report, Update, Version};
use crate::platforms::rosa::{
    ACKNOWLEDGE, GATE_PATH, POOL_UPGRADING, RosaControlPlane, RosaMachinePool, gates_entered,
};
use crate::read::Known;
use crate::rules::upgrade_path;

const MAX_OFFERS_NAMED: usize = 12;

pub fn check_upgrade(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let Some(running) = version_move.running()? else { return Ok(()) };
    let upgrade =
        Upgrade { path: version_move.path, running: running.version, target: version_move.target()? };
    // While another upgrade is pending, the offers and the acknowledgement are that one's.
    if upgrade.target < upgrade.running || version_move.previous()? != Some(upgrade.running) {
        return Ok(());
    }
    let (old, new) = (&change.stored().spec, &change.object.spec);
    if old.version_gate.is(ACKNOWLEDGE)? && new.version_gate.is(ACKNOWLEDGE)? {
        let gates =
            gates_entered(&change.settings.version_gate.minors, upgrade.running.minor, upgrade.target.minor);
        if !gates.is_empty() {
            let problem = "an Acknowledge left from an earlier upgrade now passes the gate for";
            let remedy =
                "check that the cluster is ready for it, and take Acknowledge out of Git after each upgrade";
            report.finding(Finding::new(GATE_PATH, problem, remedy).listing(gates).blaming_the_version());
        }
    }
    if !matches!(upgrade_path::of_rosa_control_plane(change), Ok(Some(_))) {
        upgrade.report(not_offered(change, &upgrade)?, change, report);
    }
    Ok(())
}

fn not_offered(change: &Change<RosaControlPlane>, upgrade: &Upgrade) -> Known<Option<Finding>> {
    let (old, new) = (change.stored(), change.object);
    let keeps_channel =
        old.spec.channel == new.spec.channel && old.spec.channel_group == new.spec.channel_group;
    let listed = old.status.available_upgrades.get()?;
    if listed.is_empty() || !keeps_channel {
        return upgrade.in_graph(change);
    }
    let offers: Vec<_> = listed.iter().filter_map(|offer| Version::parse(offer.present()?)).collect();
    if offers.contains(&upgrade.target) || offers.is_empty() {
        return Ok(None);
    }
    let offers = without_dead_ends(change, offers);
    let named: Vec<_> = offers.iter().take(MAX_OFFERS_NAMED).map(ToString::to_string).collect();
    let Upgrade { path, running, target } = upgrade;
    let problem = format!("ROSA offers no upgrade from {running} to {target}");
    Ok(Some(
        Finding::new(*path, problem, format!("use one that it offers: {}", named.join(", ")))
            .keyed(Update::NOT_RECOMMENDED),
    ))
}

pub fn touches_channel(old: &RosaControlPlane, new: &RosaControlPlane) -> bool {
    old.spec.version != new.spec.version || old.spec.channel != new.spec.channel
}

pub fn check_channel(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let Some(channel) = change.object.spec.channel.text()? else { return Ok(()) };
    let (Some((group, _)), Some(reach)) = (channel.rsplit_once('-'), Minor::of_channel(channel)) else {
        return Ok(());
    };
    let version = change.spec_version(change.object)?;
    if version.minor > reach {
        let problem = format!("the channel {channel} does not reach {version}");
        report.finding(Finding::new("spec.channel", problem, format!("use {group}-{}", version.minor)));
    }
    Ok(())
}

pub fn check_pool(change: &Change<RosaMachinePool>, report: &mut Report) -> Known<()> {
    let Some(version_move) = change.version_move() else { return Ok(()) };
    let upgrading = change.stored().status.conditions.find(|condition| condition.kind.is(POOL_UPGRADING))?;
    if !upgrading.map_or(Ok(false), |(_, condition)| condition.reason.is("upgraded"))?
        || change.stored().spec.version.text()?.is_none()
    {
        return Ok(());
    }
    let target = version_move.target()?;
    if let Some(reached) = version_move.previous()?.filter(|reached| target < *reached) {
        let problem =
            format!("{target} is below {reached}, which the pool has reached, and ROSA takes no pool back");
        report.finding(Finding::new(
            version_move.path,
            problem,
            format!("stay on {reached}, or create a new pool"),
        ));
    }
    Ok(())
}
