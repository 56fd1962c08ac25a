//! How a pool's nodes are upgraded and drained.

use crate::model::{Change, Finding, Report};
use crate::platforms::hypershift::{Amount, NodePool, NodePoolSpec, NumberOrText, Replace};
use crate::read::Known;
use crate::rules::cluster_settings::{bad_duration, bad_value};

pub fn touches(old: &NodePool, new: &NodePool) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.management != new.management
        || old.node_drain_timeout != new.node_drain_timeout
        || old.node_volume_detach_timeout != new.node_volume_detach_timeout
}

pub fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    for (path, field) in [
        ("spec.nodeDrainTimeout", &spec.node_drain_timeout),
        ("spec.nodeVolumeDetachTimeout", &spec.node_volume_detach_timeout),
    ] {
        if let Some(Some(text)) = report.part(field.get()) {
            report.findings.extend(bad_duration(path, text));
        }
    }
    let management = &spec.management;
    match management.upgrade_type.text()? {
        Some("Replace") => {
            management.replace.get()?.map_or(Ok(()), |replace| check_replace(spec, replace, report))
        }
        Some("InPlace") if !spec.has_no_machines()? => {
            let path = "spec.management.inPlace.maxUnavailable";
            report.findings.extend(bad_count(path, &management.in_place.max_unavailable)?);
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_replace(spec: &NodePoolSpec, replace: &Replace, report: &mut Report) -> Known<()> {
    let (field, example) = match (replace.strategy.text()?, replace.rolling_update.get()?) {
        (None, _) => ("strategy", "OnDelete"),
        (Some("RollingUpdate"), None) => ("rollingUpdate", "{maxSurge: 1, maxUnavailable: 0}"),
        (Some("RollingUpdate"), Some(pace)) if !spec.has_no_machines()? => {
            for (path, count) in [
                ("spec.management.replace.rollingUpdate.maxSurge", &pace.max_surge),
                ("spec.management.replace.rollingUpdate.maxUnavailable", &pace.max_unavailable),
            ] {
                // HyperShift passes these on, and Cluster API reads them when it rolls the machines.
                report.findings.extend(bad_count(path, count)?.map(Finding::warn_only));
            }
            return Ok(());
        }
        _ => return Ok(()),
    };
    let finding = Finding::new(
        "spec.management.replace",
        format!("it has no {field}, and the CRD adds none once replace is there"),
        format!("remove replace to get the defaults, or add {field}: {example}"),
    );
    report.finding(finding.keyed(field));
    Ok(())
}

/// A count of nodes is a number, or a whole percentage in a text. A negative one parses, so it only warns.
fn bad_count(path: &str, field: &NumberOrText) -> Known<Option<Finding>> {
    let (text, count) = match field.get()? {
        None => return Ok(None),
        Some(Amount::Number(number)) => (&number.to_string(), Some(*number)),
        Some(Amount::Text(text)) => (text, text.strip_suffix('%').and_then(|percent| percent.parse().ok())),
    };
    let remedy = "use a number with no quotes around it, or a percentage such as 25%";
    Ok(count
        .is_none_or(i64::is_negative)
        .then(|| bad_value(path, text, "is not a count of nodes", remedy).warn_only_if(count.is_some())))
}
