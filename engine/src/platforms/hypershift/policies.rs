//! The policies that guard HyperShift, and what their rules may look up.

use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    vec![
        Policy::new("hypershift", "hypershift", &["HostedCluster", "NodePool"])
            .gets(&["ConfigMap", "Network"])
            .lists(&["HostedCluster", "NodePool"]),
    ]
}
