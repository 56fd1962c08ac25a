//! Each platform's kinds: their fields, where their versions come from, and how they find each other.

pub mod aws;
pub mod capi;
pub mod deletion;
pub mod hypershift;
pub mod kubernetes;
pub mod nutanix;
pub mod policies;
pub mod rosa;
pub mod upgrades;

use crate::model::{Kind, Resource};

/// Every kind whose writes rules judge, or that they look up.
#[expect(clippy::indexing_slicing, reason = "this runs at compile time, where a bad index fails the build")]
pub static KINDS: &[&Kind] = &{
    let mut kinds = [capi::Cluster::KIND; WITH_OWN_VIEW.len() + capi::PROVIDER_KIND_COUNT];
    let (first, of_providers) = kinds.split_at_mut(WITH_OWN_VIEW.len());
    first.copy_from_slice(WITH_OWN_VIEW);
    // A constant cannot use iterators.
    let mut index = 0;
    while index < of_providers.len() {
        of_providers[index] = capi::provider_kind(index);
        index += 1;
    }
    kinds
};

const WITH_OWN_VIEW: &[&Kind] = &[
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
    capi::KubeadmConfigTemplate::KIND,
    aws::AwsMachine::KIND,
    aws::AwsMachinePool::KIND,
    aws::AwsMachineTemplate::KIND,
    nutanix::NutanixCluster::KIND,
];

/// The [`KINDS`], and those of which only a deletion is judged.
pub fn every_kind() -> impl Iterator<Item = &'static Kind> {
    KINDS.iter().copied().chain([kubernetes::Namespace::KIND])
}

pub fn find(group: &str, name: &str) -> Option<&'static Kind> {
    every_kind().find(|kind| kind.name == name && kind.group == group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_masked_only_by_fields_that_its_view_reads() {
        for kind in KINDS {
            for mask in kind.listed {
                let is_read =
                    kind.paths().iter().any(|path| format!("{path}.").starts_with(&format!("{mask}.")));
                assert!(is_read, "{kind:?} does not read {mask}");
            }
        }
    }

    #[test]
    fn a_stub_is_no_status() {
        let has_status = |status| {
            hypershift::HostedCluster::KIND.read(&serde_json::json!({"status": status})).has_status()
        };
        assert!(!has_status(serde_json::json!({"controlPlaneEndpoint": {"host": "", "port": 0}})));
        assert!(!has_status(serde_json::json!({"conditions": [], "version": {"desired": {"version": ""}}})));
        assert!(has_status(serde_json::json!({"conditions": [{"type": "Available"}]})));
    }
}
