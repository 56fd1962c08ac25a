//! A ROSA cluster's networks, with the defaults of the service.

use crate::model::{Metadata, Network, Object, Report, resource};
use crate::read::{Integer, Opaque, Status, Text, view};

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
}
