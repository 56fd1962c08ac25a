//! The policies that guard Cluster API and its control planes, and what their rules may look up.

use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    let workers = ["MachineDeployment", "MachinePool"];
    let control_planes = ["AWSManagedControlPlane", "KubeadmControlPlane"];
    vec![
        Policy::new("cluster-api", "clusters", &["Cluster"]).lists(&["Cluster"]).lists(&workers),
        Policy::new("cluster-api", "machine-deployments", &["MachineDeployment"])
            .gets(&["Cluster", "KubeadmConfigTemplate"])
            .gets(&control_planes),
        Policy::new("cluster-api", "machine-pools", &["MachinePool"])
            .gets(&["Cluster"])
            .gets(&control_planes),
        Policy::new("cluster-api", "kubeadm", &["KubeadmControlPlane"]).lists(&workers),
        Policy::new("eks", "eks", &["AWSManagedControlPlane"]).lists(&workers),
    ]
}
