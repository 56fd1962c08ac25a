//! Tells from a status whether Cluster API is still replacing machines.

use serde_json::Value;

use crate::model::upgrade::Conditions;

/// v1beta2 and v1beta1 have different names for the count of machines that match the spec.
fn up_to_date(object: &Value) -> Option<i64> {
    let paths = ["/status/upToDateReplicas", "/status/v1beta2/upToDateReplicas", "/status/updatedReplicas"];
    paths.into_iter().find_map(|path| object.pointer(path)?.as_i64())
}

/// Whether a Cluster, a control plane or a worker has yet to act on its spec, or has machines of an earlier one.
pub fn is_rolling_out(object: &Value) -> bool {
    let (number, conditions) = (|path| object.pointer(path)?.as_i64(), Conditions::of(object));
    let is_below = |count: Option<i64>, path| count.zip(number(path)).is_some_and(|(count, all)| count < all);
    is_below(number("/status/observedGeneration"), "/metadata/generation")
        || is_below(up_to_date(object), "/status/replicas")
        || conditions.with_status("RollingOut", "True").is_some()
        || conditions.with_status("TopologyReconciled", "False").is_some()
}

/// Many providers replace the machines of a MachinePool with no sign of that in its status.
pub fn would_show_a_rollout(worker: &Value) -> bool {
    worker.get("kind").is_none_or(|kind| kind != "MachinePool") || up_to_date(worker).is_some()
}
