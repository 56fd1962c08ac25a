//! The policies that guard Nutanix, and what their rules may look up.

use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    vec![
        Policy::new("nutanix", "nutanix", &["NutanixCluster"]),
        // The chart has this policy run only `nutanix-address-clash`, which looks nothing up.
        Policy {
            conditions: &["write", "onNutanix"],
            ..Policy::new("nutanix", "nutanix-clusters", &["Cluster"])
        },
    ]
}
