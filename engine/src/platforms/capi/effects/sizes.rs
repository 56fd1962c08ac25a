//! What decides the size of a pool that names no `replicas`.

use crate::read::TextMap;

pub const AUTOSCALER_MIN: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
pub const AUTOSCALER_MAX: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";
/// A MachinePool with this annotation takes its size from the cloud.
pub const SIZE_MANAGED_ELSEWHERE: &str = "cluster.x-k8s.io/replicas-managed-by";
/// The default of Cluster API's webhooks.
pub const SIZE_WITHOUT_REPLICAS: i64 = 1;

/// Whether Cluster API keeps the size of a pool with these annotations when its `replicas` is dropped.
pub fn has_autoscaler_range(annotations: &TextMap) -> bool {
    annotations.has(AUTOSCALER_MIN) && annotations.has(AUTOSCALER_MAX)
}
