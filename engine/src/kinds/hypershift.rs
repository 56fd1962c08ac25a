use super::{LongList, Metadata, Names, Resource, ShortList};
use crate::view::{Opaque, Optional, Status, Text, view};

view! {
    pub struct HostedCluster {
        "metadata" => metadata: Metadata,
        "spec" => spec: HostedClusterSpec,
        "status" => status: Status<HostedClusterStatus>,
    }

    pub struct HostedClusterSpec {
        "release" => release: ReleaseImage,
        "controlPlaneRelease" => control_plane_release: Optional<Opaque>,
        "platform" => platform: Platform,
        "networking" => networking: Networking,
        "services" => services: ShortList<Service>,
        "configuration" => configuration: Configuration,
        "operatorConfiguration" => operator_configuration: OperatorConfiguration,
    }

    pub struct ReleaseImage { "image" => image: Text }

    pub struct Platform { "type" => kind: Text }

    pub struct Networking {
        "networkType" => network_type: Text,
        "machineNetwork" => machine_network: ShortList<NetworkEntry>,
        "clusterNetwork" => cluster_network: ShortList<NetworkEntry>,
        "serviceNetwork" => service_network: ShortList<NetworkEntry>,
        "apiServer" => api_server: ApiServer,
    }

    pub struct NetworkEntry { "cidr" => cidr: Text }

    pub struct ApiServer { "advertiseAddress" => advertise_address: Text }

    pub struct Service {
        "service" => service: Text,
        "servicePublishingStrategy" => publishing_strategy: PublishingStrategy,
    }

    pub struct PublishingStrategy { "nodePort" => node_port: NodePort }

    pub struct NodePort { "address" => address: Text }

    pub struct Configuration { "node" => node: NodeConfiguration }

    pub struct NodeConfiguration { "minimumKubeletVersion" => minimum_kubelet_version: Text }

    pub struct OperatorConfiguration { "clusterNetworkOperator" => network_operator: NetworkOperator }

    pub struct NetworkOperator { "ovnKubernetesConfig" => ovn: OvnConfig }

    pub struct OvnConfig {
        "ipv4" => ipv4: OvnSubnets,
        "ipv6" => ipv6: OvnSubnets,
        "v4InternalSubnet" => v4_internal_subnet: Text,
        "v6InternalSubnet" => v6_internal_subnet: Text,
    }

    pub struct OvnSubnets {
        "internalJoinSubnet" => join: Text,
        "internalTransitSwitchSubnet" => transit_switch: Text,
    }

    pub struct HostedClusterStatus {
        "version" => version: VersionStatus,
        "controlPlaneVersion" => control_plane_version: ControlPlaneVersion,
        "conditions" => conditions: LongList<Condition>,
        "oldestKubeletVersion" => oldest_kubelet_version: Text,
        "payloadArch" => payload_arch: Text,
    }

    pub struct VersionStatus {
        "desired" => desired: Release,
        "history" => history: LongList<HistoryEntry>,
        "availableUpdates" => available_updates: LongList<Release>,
        "conditionalUpdates" => conditional_updates: LongList<ConditionalUpdate>,
    }

    pub struct ControlPlaneVersion { "desired" => desired: Release }

    pub struct Release { "image" => image: Text, "version" => version: Text }

    pub struct HistoryEntry { "image" => image: Text, "version" => version: Text, "state" => state: Text }

    pub struct ConditionalUpdate { "release" => release: Release }

    pub struct Condition { "type" => kind: Text, "status" => status: Text, "message" => message: Text }

    pub struct NodePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: NodePoolSpec,
        "status" => status: Status<NodePoolStatus>,
    }

    pub struct NodePoolSpec {
        "clusterName" => cluster_name: Text,
        "release" => release: ReleaseImage,
        "arch" => arch: Text,
    }

    pub struct NodePoolStatus { "version" => version: Text, "nodesInfo" => nodes_info: NodesInfo }

    pub struct NodesInfo { "nodeVersions" => node_versions: ShortList<NodeVersion> }

    pub struct NodeVersion { "kubeletVersion" => kubelet_version: Text }

    /// The ConfigMap in which the HyperShift operator lists the minors that it supports.
    pub struct SupportedVersions { "metadata" => metadata: Metadata, "data" => data: SupportedVersionsData }

    pub struct SupportedVersionsData { "supported-versions" => json: Text }
}

impl SupportedVersions {
    pub const NAME: &str = "supported-versions";
}

impl Resource for SupportedVersions {
    const NAMES: Names = Names {
        group: "",
        version: "v1",
        api_version: "v1",
        kind: "ConfigMap",
        list_kind: "ConfigMapList",
        plural: "configmaps",
    };

    fn metadata(&self) -> &Metadata {
        &self.metadata
    }
}
