//! The policies that guard Cluster API and its control planes, and what their rules may look up.

use super::bootstrap::{BOOTSTRAP_KINDS, Bootstrapper};
use super::machine_templates::MACHINE_TEMPLATE_KINDS;
use super::providers::{CONTROL_PLANE_PROVIDERS, Provider};
use crate::model::policies::Policy;

const WORKERS: [&str; 2] = ["MachineDeployment", "MachinePool"];
const AWS_POOLS: [&str; 2] = ["AWSMachinePool", "AWSManagedMachinePool"];

pub fn all() -> Vec<Policy> {
    let control_planes: Vec<_> = CONTROL_PLANE_PROVIDERS.iter().map(|row| row.kind.name).collect();
    let (templates, configs): (Vec<_>, Vec<_>) =
        BOOTSTRAP_KINDS.iter().map(|row| row.kind.name).partition(|name| name.ends_with("Template"));
    let mut policies = vec![
        Policy::new("cluster-api", "clusters", &["Cluster"]).lists(&["Cluster"]).lists(&WORKERS),
        Policy::new("cluster-api", "machine-deployments", &["MachineDeployment"])
            .gets(&["Cluster"])
            .gets(&control_planes)
            .gets(&machine_templates()),
        Policy::new("cluster-api", "machine-pools", &["MachinePool"])
            .gets(&["Cluster"])
            .gets(&control_planes)
            .gets(&configs)
            .gets(&AWS_POOLS),
        Policy::new("cluster-api", "kubeadm-config-templates", &["KubeadmConfigTemplate"])
            .lists(&["MachineDeployment"]),
        Policy::new("eks", "eks-node-groups", &["AWSManagedMachinePool"])
            .gets(&["Cluster", "AWSManagedControlPlane"])
            .lists(&["MachinePool"]),
    ];
    policies.extend(CONTROL_PLANE_PROVIDERS.iter().map(of_control_plane));
    // Each policy that compares a MachineDeployment with its control plane reads the annotation that skips that.
    let compares = |policy: &&mut Policy| {
        policy.judges == ["MachineDeployment"] || WORKERS.iter().all(|kind| policy.lists.contains(kind))
    };
    for policy in policies.iter_mut().filter(compares) {
        policy.gets.push("KubeadmConfigTemplate");
        policy.gets.extend(&templates);
    }
    policies
}

fn of_control_plane(row: &Provider) -> Policy {
    let platform = if row.id == "eks" { "eks" } else { "cluster-api" };
    let policy = Policy::new(platform, row.id, &[row.kind.name]).lists(&WORKERS);
    // The image never decides the version of Talos's kubelet, and the others have no machines.
    let has_no_image = matches!(row.bootstrapper, Bootstrapper::Talos | Bootstrapper::Unknown);
    if has_no_image { policy } else { policy.gets(&machine_templates()) }
}

fn machine_templates() -> Vec<&'static str> {
    let mut names = vec!["AWSMachineTemplate"];
    names.extend(MACHINE_TEMPLATE_KINDS.iter().map(|row| row.kind.name));
    names.dedup();
    names
}

/// The kinds that the chart grants only to those who run a control plane or an infrastructure provider.
/// Each is the ID of that provider, and the name of the kind.
pub fn optional_kinds() -> Vec<(&'static str, &'static str)> {
    let mut kinds =
        vec![("aws", "AWSMachineTemplate"), ("aws", "AWSMachinePool"), ("eks", "AWSManagedMachinePool")];
    kinds.extend(MACHINE_TEMPLATE_KINDS.iter().map(|row| (row.provider, row.kind.name)));
    kinds.extend(
        BOOTSTRAP_KINDS.iter().flat_map(|row| row.control_planes.iter().map(|id| (*id, row.kind.name))),
    );
    kinds.dedup();
    kinds
}
