//! The fields that control planes, workers and the parts of a topology have in common.

use std::time::SystemTime;

use chrono::DateTime;
use serde_json::Value;

use super::sizes::{AUTOSCALER_MAX, AUTOSCALER_MIN, SIZE_WITHOUT_REPLICAS};
use crate::model::effect::{Json, PoolChange, Size, Subject, UNTIL_MACHINES_ARE_DELETED};

const PAUSED_ANNOTATION: &str = "cluster.x-k8s.io/paused";

/// Whether a Cluster is paused.
pub fn is_paused(cluster: &Value) -> bool {
    cluster.at("spec.paused").as_bool() == Some(true)
}

/// Notes the pauses under which nothing at all happens to an object.
pub fn add_pauses(objects: [&Value; 2], cluster: Option<Subject>, change: &mut PoolChange) {
    change.pause(objects.map(|object| object.annotation(PAUSED_ANNOTATION).is_some()));
    change.pause(cluster.map_or([false; 2], |cluster| cluster.sides().map(is_paused)));
}

/// The `strategy.type` in a MachineDeployment's spec, a topology's worker or its class.
pub fn strategy(spec: &Value) -> Option<&str> {
    spec.at_any(&["rollout.strategy.type", "strategy.type"]).as_str()
}

pub fn add_strategies(strategies: [Option<&str>; 2], change: &mut PoolChange) {
    let waits = strategies.map(|strategy| strategy == Some("OnDelete"));
    change.hold_roll(waits, UNTIL_MACHINES_ARE_DELETED, "the strategy OnDelete");
}

/// Both versions, if both are set and they differ. Cluster API adds a missing `v`.
pub fn version_change<'a>(objects: [&'a Value; 2], path: &str) -> Option<[&'a str; 2]> {
    let [from, to] = objects.map(|object| object.text(path));
    Some([from?, to?]).filter(|[from, to]| from.trim_start_matches('v') != to.trim_start_matches('v'))
}

/// Whether two references name different objects. Their API versions do not count.
pub fn references_differ([before, after]: [&Value; 2]) -> bool {
    ["kind", "name"].into_iter().any(|key| before.text(key) != after.text(key))
}

/// Notes a roll that is asked for by its time. Call this after the other causes, which do not wait for it.
pub fn add_rollout_time(specs: [&Value; 2], now: SystemTime, change: &mut PoolChange) {
    let time = |spec: &Value| {
        let text = spec.at_any(&["rollout.after", "rolloutAfter"]).as_str()?;
        DateTime::parse_from_rfc3339(text).ok().map(SystemTime::from)
    };
    let [before, Some(after)] = specs.map(time) else { return };
    // Machines that were replaced for the earlier time are newer than any time before it.
    if before.is_some_and(|before| after == before || after < before && before <= now) {
        return;
    }
    if after > now {
        if change.has_cause() {
            return;
        }
        change.roll_waits = Some("until that time");
    }
    let [_, spec] = specs;
    change.rolls(if spec.at("rolloutAfter").is_null() { "rollout.after" } else { "rolloutAfter" });
}

/// The autoscaler's range, if the annotations have both its ends. The first holder that has one wins.
pub fn autoscaler_range(holders: &[&Value]) -> Option<Size> {
    let bound = |key| holders.iter().find_map(|holder| holder.annotation(key))?.parse().ok();
    Some(Size::between(bound(AUTOSCALER_MIN)?, bound(AUTOSCALER_MAX)?))
}

/// The sizes that follow from `replicas` and an autoscaler's range on each side, and the nodes that run now.
pub fn sized(replicas: [&Value; 2], ranges: [Option<Size>; 2], running: Option<Size>) -> PoolChange {
    let [asked_before, asked] = replicas.map(|replicas| replicas.as_i64().map(Size::exactly));
    let [range_before, range] = ranges;
    let default = Size::exactly(SIZE_WITHOUT_REPLICAS);
    let before = asked_before.or(running).or(range_before).unwrap_or(default);
    let is_dropped = asked_before.is_some() && asked.is_none() && range.is_none();
    let kept = range.map_or(before, |range| range.keeping(Some(before)));
    let after = asked.unwrap_or(if is_dropped { default } else { kept });
    let mut change = PoolChange::of_sizes([Some(before), Some(after)]);
    change.dropped_field = is_dropped.then_some("replicas");
    change
}

/// The nodes that an object's status reports.
pub fn running(object: &Value) -> Option<Size> {
    object.at("status.replicas").as_i64().map(Size::exactly)
}
