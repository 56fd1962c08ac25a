//! The fields of a HostedCluster's spec that rules read.

use crate::read::{Opaque, Optional, ShortList, Text, view};

view! {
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
}
