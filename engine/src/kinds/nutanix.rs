use super::{Metadata, ShortList};
use crate::view::{List, Optional, Text, view};

view! {
    pub struct NutanixCluster { "metadata" => metadata: Metadata, "spec" => spec: NutanixClusterSpec }

    pub struct NutanixClusterSpec {
        "prismCentral" => prism_central: Addressed,
        "controlPlaneEndpoint" => control_plane_endpoint: Endpoint,
    }

    pub struct Addressed { "address" => address: Text }

    pub struct Endpoint { "host" => host: Text }

    /// A Cluster API Cluster, as far as the Nutanix runtime extensions configure it.
    pub struct Cluster { "metadata" => metadata: Metadata, "spec" => spec: ClusterSpec }

    pub struct ClusterSpec { "topology" => topology: Topology }

    pub struct Topology { "variables" => variables: List<Variable, 256> }

    /// Each variable is read as if it were `clusterConfig`, since its name may follow its value.
    pub struct Variable { "name" => name: Text, "value" => value: ClusterConfig }

    pub struct ClusterConfig { "nutanix" => nutanix: Optional<NutanixConfig>, "addons" => addons: Addons }

    pub struct NutanixConfig {
        "prismCentralEndpoint" => prism_central_endpoint: PrismCentralEndpoint,
        "controlPlaneEndpoint" => control_plane_endpoint: ControlPlaneEndpoint,
    }

    pub struct PrismCentralEndpoint { "url" => url: Text }

    pub struct ControlPlaneEndpoint { "host" => host: Text, "virtualIP" => virtual_ip: VirtualIp }

    pub struct VirtualIp { "configuration" => configuration: Addressed }

    pub struct Addons { "serviceLoadBalancer" => load_balancer: LoadBalancer }

    pub struct LoadBalancer { "provider" => provider: Text, "configuration" => configuration: LoadBalancerConfig }

    pub struct LoadBalancerConfig { "addressRanges" => address_ranges: ShortList<AddressRange> }

    pub struct AddressRange { "start" => start: Text, "end" => end: Text }
}
