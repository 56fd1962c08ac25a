//! A HostedCluster's networks, and those of the management cluster.

use crate::model::{Metadata, Network, Object, Report, resource};
use crate::read::{Integer, Known, LongList, Opaque, ShortList, Status, Text, view};

pub const OVN_PATH: &str = "spec.operatorConfiguration.clusterNetworkOperator.ovnKubernetesConfig";
pub const ADVERTISE_PATH: &str = "spec.networking.apiServer.advertiseAddress";

view! {
    pub struct Networking {
        "networkType" => network_type: Text,
        "machineNetwork" => machine_network: ShortList<NetworkEntry>,
        "clusterNetwork" => cluster_network: ShortList<NetworkEntry>,
        "serviceNetwork" => service_network: ShortList<NetworkEntry>,
        "apiServer" => api_server: ApiServer,
    }

    pub struct NetworkEntry { "cidr" => cidr: Text, "hostPrefix" => host_prefix: Integer }

    pub struct ApiServer {
        "advertiseAddress" => advertise_address: Text,
        "port" => port: Integer,
        "allowedCIDRBlocks" => allowed_blocks: LongList<Text>,
    }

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

    /// The network configuration of a management cluster that is OpenShift.
    pub struct ManagementNetwork {
        "metadata" => metadata: Metadata,
        "spec" => spec: ManagementNetworkSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct ManagementNetworkSpec {
        "clusterNetwork" => cluster_network: ShortList<NetworkEntry>,
        "serviceNetwork" => service_network: ShortList<Text>,
    }
}

resource! {
    ManagementNetwork: "Network", "networks",
    platform: "HyperShift",
    group: "config.openshift.io",
    is_namespaced: false,
    only_name: Some(Self::NAME),
    changes_rarely: true,
}

impl Object for ManagementNetwork {}

impl ManagementNetwork {
    pub const NAME: &str = "cluster";
}

impl Networking {
    pub fn has_ovn(&self) -> Known<bool> {
        self.network_type.is("OVNKubernetes")
    }

    /// The machine, cluster and service networks, each with the name of its field.
    pub fn lists(&self) -> [(&'static str, &ShortList<NetworkEntry>); 3] {
        [
            ("machineNetwork", &self.machine_network),
            ("clusterNetwork", &self.cluster_network),
            ("serviceNetwork", &self.service_network),
        ]
    }

    /// Parses the machine, cluster and service networks. An entry that does not parse keeps its place as
    /// `None`, because the first entry of a list sets the primary family.
    pub fn parse(&self, report: &mut Report) -> [Vec<Option<Network<'_>>>; 3] {
        self.lists().map(|(list, entries)| {
            let entries = report.part(entries.get()).unwrap_or_default().iter().enumerate();
            entries
                .map(|(index, entry)| Network::read(&entry.cidr, || cidr_path(list, index), report))
                .collect()
        })
    }
}

pub fn cidr_path(list: &str, index: usize) -> String {
    format!("spec.networking.{list}[{index}].cidr")
}

impl NetworkEntry {
    /// The prefix length of each node's share of this cluster network.
    pub fn node_prefix(&self, network: &Network) -> Known<i64> {
        Ok(self.host_prefix.non_zero()?.unwrap_or(if network.range.is_ipv6 { 64 } else { 23 }))
    }
}

impl OvnConfig {
    /// The ranges that are set in place of OVN's own.
    pub fn overrides(&self, report: &mut Report) -> Vec<Network<'_>> {
        let fields = [
            ("ipv4.internalJoinSubnet", &self.ipv4.join),
            ("ipv4.internalTransitSwitchSubnet", &self.ipv4.transit_switch),
            ("ipv6.internalJoinSubnet", &self.ipv6.join),
            ("ipv6.internalTransitSwitchSubnet", &self.ipv6.transit_switch),
            ("v4InternalSubnet", &self.v4_internal_subnet),
            ("v6InternalSubnet", &self.v6_internal_subnet),
        ];
        let read = |(name, field)| Network::read(field, || [OVN_PATH, ".", name].concat(), report);
        fields.into_iter().filter_map(read).collect()
    }
}
