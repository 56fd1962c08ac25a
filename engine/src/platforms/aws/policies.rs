//! The policies that guard AWS machines, and what their rules may look up.

use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    vec![
        Policy::new("aws", "aws", &["AWSMachine", "AWSMachineTemplate"]),
        Policy::new("aws", "aws-machine-pools", &["AWSMachinePool"])
            .gets(&["Cluster", "AWSManagedControlPlane"])
            .lists(&["MachinePool"]),
    ]
}
