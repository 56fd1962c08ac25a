//! The policies that guard ROSA, and what their rules may look up.

use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    vec![
        Policy::new("rosa", "rosa", &["ROSAControlPlane", "ROSAMachinePool"])
            .gets(&["Cluster", "ROSANetwork"])
            .lists(&["MachinePool", "ROSAControlPlane", "ROSAMachinePool"]),
    ]
}
