//! A Cluster's topology variables, and the addresses in them.

use std::net::IpAddr;

use super::cluster::Addressed;
use super::images::{MachineDetails, NodeConfig};
use crate::model::{Report, parse_address};
use crate::read::{Integer, Known, List, Optional, ShortList, Text, view};

pub type Variables = List<Variable, 256>;

/// Nutanix's runtime extensions keep all their settings in this one variable.
pub const CLUSTER_CONFIG: &str = "clusterConfig";
// The provider's own ClusterClass has these two variables instead.
const CONTROL_PLANE: &str = "controlPlaneEndpoint";
const PRISM_CENTRAL: &str = "prismCentralEndpoint";

view! {
    pub struct Variable { "name" => name: Text, "value" => value: VariableValue }

    /// This has the fields of every variable that we read, because a variable's name may come after its value.
    pub struct VariableValue {
        "nutanix" => nutanix: Optional<NutanixConfig>,
        "controlPlane" => control_plane: NodeConfig,
        "addons" => addons: Addons,
        "IP" => ip: Text,
        "port" => port: Integer,
        "address" => address: Text,
    }

    pub struct NutanixConfig {
        "prismCentralEndpoint" => prism_central_endpoint: PrismCentralEndpoint,
        "controlPlaneEndpoint" => control_plane_endpoint: ControlPlaneEndpoint,
        "machineDetails" => machine: MachineDetails,
    }

    pub struct PrismCentralEndpoint { "url" => url: Text }

    pub struct ControlPlaneEndpoint { "host" => host: Text, "port" => port: Integer, "virtualIP" => virtual_ip: VirtualIp }

    pub struct VirtualIp { "configuration" => configuration: Addressed }

    pub struct Addons { "serviceLoadBalancer" => load_balancer: LoadBalancer }

    pub struct LoadBalancer { "provider" => provider: Text, "configuration" => configuration: LoadBalancerConfig }

    pub struct LoadBalancerConfig { "addressRanges" => address_ranges: ShortList<AddressRange> }

    pub struct AddressRange { "start" => start: Text, "end" => end: Text }
}

/// A field of a topology variable. Its path is put together only when a finding needs it.
#[derive(Clone, Copy)]
pub struct VariableField {
    variable: usize,
    field: &'static str,
}

impl VariableField {
    pub fn path(self) -> String {
        format!("spec.topology.variables[{}].value.{}", self.variable, self.field)
    }
}

/// The IP addresses of a Nutanix cluster. Host names are left out.
#[derive(Default)]
pub struct Addresses {
    pub prism_central: Option<(VariableField, IpAddr)>,
    /// Its virtual IP, or else its host.
    pub control_plane: Option<(VariableField, IpAddr)>,
    pub load_balancer: Vec<MetalLbRange>,
}

pub struct MetalLbRange {
    list: VariableField,
    position: usize,
    pub start: IpAddr,
    pub end: IpAddr,
}

impl MetalLbRange {
    pub fn path(&self) -> String {
        format!("{}[{}]", self.list.path(), self.position)
    }

    pub fn text(&self) -> String {
        format!("{} to {}", self.start, self.end)
    }
}

/// Whether the variables that hold addresses differ. A change among unreadable ones counts.
pub fn addresses_changed(old: &Variables, new: &Variables) -> bool {
    let differs = |name| match (named(old, name), named(new, name)) {
        (Ok(old), Ok(new)) => old.map(|(_, value)| value) != new.map(|(_, value)| value),
        _ => true,
    };
    old != new && [CLUSTER_CONFIG, CONTROL_PLANE, PRISM_CENTRAL].into_iter().any(differs)
}

fn named<'a>(variables: &'a Variables, name: &str) -> Known<Option<(usize, &'a VariableValue)>> {
    Ok(variables.find(|variable| variable.name.is(name))?.map(|(index, variable)| (index, &variable.value)))
}

fn cluster_config(variables: &Variables) -> Known<Option<(usize, &VariableValue, &NutanixConfig)>> {
    let Some((index, value)) = named(variables, CLUSTER_CONFIG)? else { return Ok(None) };
    Ok(value.nutanix.get()?.map(|nutanix| (index, value, nutanix)))
}

/// Prism Central's variable is looked for first, because no other provider's ClusterClass has it.
fn provider_variables(variables: &Variables) -> Known<Option<[(usize, &VariableValue); 2]>> {
    let Some(prism_central) = named(variables, PRISM_CENTRAL)? else { return Ok(None) };
    Ok(named(variables, CONTROL_PLANE)?.map(|control_plane| [prism_central, control_plane]))
}

/// The host and port of the API server, and where the host is.
pub fn endpoint(variables: &Variables) -> Known<Option<(VariableField, &Text, &Integer)>> {
    if let Some((variable, _, nutanix)) = cluster_config(variables)? {
        let ControlPlaneEndpoint { host, port, .. } = &nutanix.control_plane_endpoint;
        return Ok(Some((
            VariableField { variable, field: "nutanix.controlPlaneEndpoint.host" },
            host,
            port,
        )));
    }
    // A class of another provider may have a variable of this name with any shape.
    let found = named(variables, CONTROL_PLANE)?.filter(|(_, value)| value.ip.present().is_some());
    Ok(found.map(|(variable, value)| (VariableField { variable, field: "IP" }, &value.ip, &value.port)))
}

impl Addresses {
    pub fn of(variables: &Variables, report: &mut Report) -> Known<Self> {
        let mut located = |variable, field, text: &Text, parse: fn(&str) -> Option<IpAddr>| {
            Some((VariableField { variable, field }, parse(report.part(text.text())??)?))
        };
        let Some((index, config, nutanix)) = cluster_config(variables)? else {
            return Ok(provider_variables(variables)?.map_or_else(Self::default, |[prism, own]| Self {
                prism_central: located(prism.0, "address", &prism.1.address, parse_address),
                control_plane: located(own.0, "IP", &own.1.ip, parse_address),
                load_balancer: Vec::new(),
            }));
        };
        let endpoint = &nutanix.control_plane_endpoint;
        let (field, text) = match &endpoint.virtual_ip.configuration.address {
            unset if unset.text() == Ok(None) => ("nutanix.controlPlaneEndpoint.host", &endpoint.host),
            address => ("nutanix.controlPlaneEndpoint.virtualIP.configuration.address", address),
        };
        let url = &nutanix.prism_central_endpoint.url;
        Ok(Self {
            control_plane: located(index, field, text, parse_address),
            prism_central: located(index, "nutanix.prismCentralEndpoint.url", url, address_in_url),
            load_balancer: config.addons.load_balancer.ranges(index, report),
        })
    }
}

impl LoadBalancer {
    fn ranges(&self, variable: usize, report: &mut Report) -> Vec<MetalLbRange> {
        if report.part(self.provider.is("MetalLB")) != Some(true) {
            return Vec::new();
        }
        let list =
            VariableField { variable, field: "addons.serviceLoadBalancer.configuration.addressRanges" };
        let ranges = report.part(self.configuration.address_ranges.get()).unwrap_or_default();
        let parse = |(position, range): (usize, &AddressRange)| {
            let [start, end] =
                [&range.start, &range.end].map(|bound| parse_address(report.part(bound.text())??));
            let (start, end) = start.zip(end).filter(|(start, end)| start.is_ipv4() == end.is_ipv4())?;
            Some(MetalLbRange { list, position, start, end })
        };
        ranges.iter().enumerate().filter_map(parse).collect()
    }
}

fn address_in_url(url: &str) -> Option<IpAddr> {
    parse_address(url.parse::<http::Uri>().ok()?.host()?.trim_matches(['[', ']']))
}
