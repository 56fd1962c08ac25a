//! The fields of a NodePool that rules read.

use super::cluster_spec::ReleaseImage;
use crate::read::{Flag, Integer, Known, Opaque, Optional, ShortList, Text, TextMap, view};

view! {
    pub struct NodePoolSpec {
        "clusterName" => cluster_name: Text,
        "release" => release: ReleaseImage,
        "arch" => arch: Text,
        "replicas" => replicas: Integer,
        "autoScaling" => auto_scaling: AutoScaling,
        "platform" => platform: PoolPlatform,
        "management" => management: Management,
        "nodeDrainTimeout" => node_drain_timeout: Text,
        "nodeVolumeDetachTimeout" => node_volume_detach_timeout: Text,
        "nodeLabels" => node_labels: TextMap,
    }

    pub struct AutoScaling { "max" => max: Integer }

    pub struct PoolPlatform {
        "type" => kind: Text,
        "aws" => aws: Optional<Opaque>,
        "azure" => azure: Optional<Opaque>,
        "gcp" => gcp: Optional<Opaque>,
        "ibmcloud" => ibmcloud: IbmCloudPool,
        "kubevirt" => kubevirt: Optional<KubevirtPool>,
        "openstack" => openstack: Optional<Opaque>,
        "powervs" => powervs: Optional<Opaque>,
    }

    pub struct IbmCloudPool { "providerType" => provider_type: Text }

    pub struct KubevirtPool {
        "rootVolume" => root_volume: Optional<RootVolume>,
        "attachDefaultNetwork" => attach_default_network: Flag,
        "additionalNetworks" => additional_networks: ShortList<Opaque>,
    }

    pub struct RootVolume { "persistent" => persistent: Optional<Opaque> }

    pub struct Management { "upgradeType" => upgrade_type: Text, "replace" => replace: Optional<Replace> }

    pub struct Replace { "strategy" => strategy: Text, "rollingUpdate" => rolling_update: Optional<Opaque> }

    pub struct NodePoolStatus { "version" => version: Text, "nodesInfo" => nodes_info: NodesInfo }

    pub struct NodesInfo { "nodeVersions" => node_versions: ShortList<NodeVersion> }

    pub struct NodeVersion { "kubeletVersion" => kubelet_version: Text }
}

impl NodePoolSpec {
    /// The most nodes that the pool may ask for.
    pub fn most_nodes(&self) -> Known<i64> {
        Ok(self.auto_scaling.max.get()?.or(self.replicas.get()?).copied().unwrap_or(0))
    }

    /// Whether someone other than HyperShift brings up the pool's machines.
    pub fn has_no_machines(&self) -> Known<bool> {
        Ok(matches!(self.platform.kind.text()?, Some("None" | "IBMCloud"))
            || self.platform.ibmcloud.provider_type.is("UPI")?)
    }
}
