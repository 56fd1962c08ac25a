//! The fields of a NodePool that rules read.

use super::cluster_spec::{Named, NumberOrText, ReleaseImage};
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
        "config" => config: ShortList<Named>,
        "tuningConfig" => tuning_config: ShortList<Named>,
        "osImageStream" => os_image_stream: Named,
        "pausedUntil" => paused_until: Text,
    }

    pub struct AutoScaling { "min" => min: Integer, "max" => max: Integer }

    pub struct PoolPlatform {
        "type" => kind: Text,
        "aws" => aws: Optional<AwsPool>,
        "azure" => azure: Optional<AzurePool>,
        "gcp" => gcp: Optional<Opaque>,
        "ibmcloud" => ibmcloud: IbmCloudPool,
        "kubevirt" => kubevirt: Optional<Box<KubevirtPool>>,
        "openstack" => openstack: Optional<Opaque>,
        "powervs" => powervs: Optional<Opaque>,
    }

    pub struct AwsPool { "placement" => placement: AwsPlacement }

    pub struct AwsPlacement { "capacityReservation" => capacity_reservation: Optional<Opaque> }

    pub struct AzurePool { "image" => image: AzureImage }

    pub struct AzureImage { "type" => kind: Text, "azureMarketplace" => marketplace: MarketplaceImage }

    /// The CRD takes the publisher only together with the offer, the SKU and the version.
    pub struct MarketplaceImage { "publisher" => publisher: Text }

    pub struct IbmCloudPool { "providerType" => provider_type: Text }

    pub struct KubevirtPool {
        "rootVolume" => root_volume: Optional<RootVolume>,
        "attachDefaultNetwork" => attach_default_network: Flag,
        "additionalNetworks" => additional_networks: ShortList<Opaque>,
        "compute" => compute: KubevirtCompute,
        "nodeSelector" => node_selector: TextMap,
    }

    pub struct RootVolume { "persistent" => persistent: Optional<PersistentRoot> }

    pub struct PersistentRoot { "size" => size: NumberOrText }

    pub struct KubevirtCompute { "memory" => memory: NumberOrText }

    pub struct Management {
        "upgradeType" => upgrade_type: Text,
        "replace" => replace: Optional<Replace>,
        "inPlace" => in_place: UpgradePace,
    }

    pub struct Replace { "strategy" => strategy: Text, "rollingUpdate" => rolling_update: Optional<UpgradePace> }

    /// How many nodes an upgrade may add, and take down, at a time.
    pub struct UpgradePace {
        "maxSurge" => max_surge: NumberOrText,
        "maxUnavailable" => max_unavailable: NumberOrText,
    }

    pub struct NodePoolStatus { "replicas" => replicas: Integer, "version" => version: Text, "nodesInfo" => nodes_info: NodesInfo }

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
