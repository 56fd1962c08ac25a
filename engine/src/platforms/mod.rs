//! Each platform's kinds: their fields, where their versions come from, and how they find each other.

pub mod aws;
pub mod capi;
pub mod hypershift;
pub mod nutanix;
pub mod rosa;

use crate::model::{Kind, Resource};

/// Every kind that rules judge or look up.
pub static KINDS: &[&Kind] = &[
    hypershift::HostedCluster::KIND,
    hypershift::NodePool::KIND,
    hypershift::SupportedVersions::KIND,
    hypershift::ManagementNetwork::KIND,
    rosa::RosaControlPlane::KIND,
    rosa::RosaMachinePool::KIND,
    rosa::RosaNetwork::KIND,
    capi::Cluster::KIND,
    capi::MachineDeployment::KIND,
    capi::MachinePool::KIND,
    capi::KubeadmControlPlane::KIND,
    capi::KubeadmConfigTemplate::KIND,
    aws::AwsManagedControlPlane::KIND,
    aws::AwsMachine::KIND,
    aws::AwsMachinePool::KIND,
    aws::AwsMachineTemplate::KIND,
    nutanix::NutanixCluster::KIND,
];

pub fn find(group: &str, name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.name == name && kind.group == group)
}
