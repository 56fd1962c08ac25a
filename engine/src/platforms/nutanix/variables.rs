//! The addresses in a Cluster's topology variables.

use super::cluster::Addressed;
use crate::read::{Known, List, Optional, ShortList, Text, view};

pub type Variables = List<Variable, 256>;

view! {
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

/// The `clusterConfig` variable and its index, if it is that of a Nutanix cluster.
pub fn cluster_config(variables: &Variables) -> Known<Option<(usize, &ClusterConfig, &NutanixConfig)>> {
    let found = variables.find(|variable| variable.name.is("clusterConfig"))?;
    let Some((index, variable)) = found else { return Ok(None) };
    Ok(variable.value.nutanix.get()?.map(|nutanix| (index, &variable.value, nutanix)))
}
