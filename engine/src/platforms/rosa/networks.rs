//! A ROSA cluster's networks, with the defaults and reserved ranges of the service.

use crate::model::{Metadata, Minor, Network, Object, Report, known_version, required, resource};
use crate::read::{Integer, Known, Opaque, Status, Text, view};

view! {
    pub struct RosaNetworks {
        "machineCIDR" => machine_cidr: Text,
        "podCIDR" => pod_cidr: Text,
        "serviceCIDR" => service_cidr: Text,
        "hostPrefix" => host_prefix: Integer,
        "networkType" => network_type: Text,
    }

    /// The VPC that the provider builds for a control plane.
    pub struct RosaNetwork {
        "metadata" => metadata: Metadata,
        "spec" => spec: RosaNetworkSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct RosaNetworkSpec { "region" => region: Text, "cidrBlock" => cidr_block: Text }
}

resource! {
    RosaNetwork: "ROSANetwork", "rosanetworks",
    platform: "ROSA",
    group: "infrastructure.cluster.x-k8s.io",
    versions: &["v1beta2"],
}

impl Object for RosaNetwork {}

impl RosaNetworks {
    /// The machine, pod and service networks, as far as they parse.
    pub fn parse(&self, with_defaults: bool, report: &mut Report) -> [Option<Network<'_>>; 3] {
        let fields = [
            ("spec.network.machineCIDR", &self.machine_cidr, "10.0.0.0/16"),
            ("spec.network.podCIDR", &self.pod_cidr, "10.128.0.0/14"),
            ("spec.network.serviceCIDR", &self.service_cidr, "172.30.0.0/16"),
        ];
        fields.map(|(path, field, default)| {
            let written = report.part(field.text())?;
            let network = Network::parse(written.or(with_defaults.then_some(default))?, || path.to_owned())?;
            Some(Network { is_default: written.is_none(), ..network })
        })
    }

    /// OVN's own ranges that this network overlaps, at the version in this field.
    pub fn ovn_ranges_in(&self, network: &Network, version: &Text) -> Known<Vec<Network<'static>>> {
        let overlapped =
            |text, purpose| Network::reserved(text, purpose).filter(|own| own.range.overlaps(&network.range));
        let mut masquerade = overlapped("169.254.0.0/17", "OVN's masquerade subnet");
        if self.network_type.is("Other")? {
            return Ok(Vec::new());
        }
        if masquerade.is_some() && known_version(required(version, "spec.version")?)?.minor < Minor::v4(17) {
            masquerade = overlapped("169.254.169.0/29", "OVN's masquerade subnet");
        }
        let ranges = [
            overlapped("100.64.0.0/16", "OVN's join subnet"),
            overlapped("100.88.0.0/16", "OVN's transit subnet"),
            masquerade,
        ];
        Ok(ranges.into_iter().flatten().collect())
    }
}
