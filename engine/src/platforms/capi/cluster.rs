//! The Cluster kind.

use std::sync::Arc;

use super::control_planes::KubernetesControlPlane;
use super::providers::{CONTROL_PLANE_GROUP, Provider};
use super::reference::{GROUP, Reference, VERSIONS};
use crate::model::{
    ClusterMember, Context, Key, Kind, Metadata, Network, Object, Report, Resource, parse_address, resource,
};
use crate::platforms::nutanix::{self, VariableField, Variables};
use crate::read::{Flag, Integer, Known, LongList, Opaque, Optional, ShortList, Status, Text, Weight, view};

view! {
    pub struct Cluster {
        "metadata" => metadata: Metadata,
        "spec" => spec: ClusterSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct ClusterSpec {
        "paused" => paused: Flag,
        "clusterNetwork" => network: ClusterNetwork,
        "controlPlaneEndpoint" => control_plane_endpoint: ApiEndpoint,
        "controlPlaneRef" => control_plane_ref: Reference,
        "topology" => topology: Optional<Topology>,
    }

    pub struct ClusterNetwork { "pods" => pods: Blocks, "services" => services: Blocks }

    pub struct Blocks { "cidrBlocks" => blocks: ShortList<Text> }

    pub struct ApiEndpoint { "host" => host: Text, "port" => port: Integer }

    pub struct Topology {
        "version" => version: Text,
        "variables" => variables: Variables,
        "controlPlane" => control_plane: TopologyControlPlane,
        "workers" => workers: TopologyWorkers,
    }

    pub struct TopologyControlPlane { "replicas" => replicas: Integer }

    pub struct TopologyWorkers {
        "machineDeployments" => deployments: LongList<TopologyWorker>,
        "machinePools" => pools: LongList<TopologyWorker>,
    }

    pub struct TopologyWorker {
        "name" => name: Text,
        "replicas" => replicas: Integer,
        "metadata" => metadata: Metadata,
        "variables" => variables: nutanix::WorkerVariables,
    }
}

resource! {
    Cluster: "Cluster", "clusters",
    platform: "Cluster API",
    group: GROUP,
    versions: VERSIONS,
    listed: &["spec.controlPlaneEndpoint"],
}

impl Object for Cluster {
    fn keys(&self) -> Vec<Key> {
        let endpoint = self.endpoint_in_spec().ok().flatten().filter(|_| !self.metadata.is_being_deleted());
        endpoint.iter().map(Endpoint::key).collect()
    }

    fn claim(&self) -> Option<ClusterMember<'_>> {
        self.spec.control_plane_ref.claim(&self.metadata.name)
    }
}

/// Where a Cluster's API server answers.
pub struct Endpoint<'a> {
    /// The topology variable that holds the host, unless it is in `spec.controlPlaneEndpoint`.
    variable: Option<VariableField>,
    pub host: &'a str,
    pub port: i64,
}

impl<'a> Endpoint<'a> {
    fn new(variable: Option<VariableField>, host: &'a Text, port: &Integer) -> Known<Option<Self>> {
        let Some(host) = host.text()? else { return Ok(None) };
        Ok(Some(Self { variable, host, port: port.non_zero()?.unwrap_or(6443) }))
    }

    pub fn path(&self) -> String {
        self.variable.map_or_else(|| "spec.controlPlaneEndpoint.host".to_owned(), VariableField::path)
    }

    /// The key is the same for every spelling of one address or name.
    pub fn key(&self) -> Key {
        let address = self.host.contains(':').then(|| parse_address(self.host)).flatten();
        let host = address.map_or_else(|| self.host.to_ascii_lowercase(), |address| address.to_string());
        Key::new("endpoint", [&host, " ", &self.port.to_string()].concat())
    }

    /// Cluster API copies the provider's endpoint into the spec, and refusing that would stop the cluster.
    pub fn may_be_copied_by_controller(&self, old: Option<&Cluster>) -> bool {
        self.variable.is_none() && old.is_some_and(|old| matches!(old.endpoint_in_spec(), Ok(None)))
    }
}

impl Cluster {
    /// The Cluster with this name in the request's namespace.
    pub fn find(context: &Context, name: &Text) -> Known<Arc<Self>> {
        let name = name.text()?.unwrap_or_default();
        context.get(name)?.ok_or_else(|| context.missing_cluster("Cluster", name))
    }

    /// Its control plane, if that is of a kind with a row in the table of providers. The checker needs no grant,
    /// so it reads any other kind by Cluster API's contract.
    pub fn kubernetes_control_plane(&self, context: &Context) -> Known<Option<Arc<KubernetesControlPlane>>> {
        let kind = match self.provider()? {
            Some(provider) => Some(&provider.kind),
            None if context.request.offline.is_none() => None,
            None => self.spec.control_plane_ref.by_contract(CONTROL_PLANE_GROUP)?.map(|it| it.kind),
        };
        kind.map_or(Ok(None), |kind| self.control_plane_of_kind(context, kind))
    }

    /// Its control plane, if it refers to one of the kind `K`.
    pub fn control_plane<K: Resource>(&self, context: &Context) -> Known<Option<Arc<K>>> {
        self.control_plane_of_kind(context, K::KIND)
    }

    fn control_plane_of_kind<K: Object>(
        &self,
        context: &Context,
        kind: &'static Kind,
    ) -> Known<Option<Arc<K>>> {
        let Some(name) = self.spec.control_plane_ref.name_of(kind)? else { return Ok(None) };
        // An install may grant only the kinds of control plane that it guards.
        let found = context.get_of_kind(kind, name).map_err(|why| why.if_not_granted(Weight::Warning))?;
        found.map(Some).ok_or_else(|| context.gap_cured_by(kind, context.missing_cluster(kind.name, name)))
    }

    /// The row of the kind that `spec.controlPlaneRef` names.
    pub fn provider(&self) -> Known<Option<&'static Provider>> {
        Ok(self.spec.control_plane_ref.kind.text()?.and_then(Provider::of_kind))
    }

    pub fn is_paused(&self) -> Known<bool> {
        Ok(self.spec.paused.get()? == Some(&true))
    }

    /// Whether a cloud service, and not this object, decides the cluster's networks and endpoint.
    pub fn is_managed(&self) -> Known<bool> {
        Ok(self.provider()?.is_some_and(|provider| provider.is_cloud_service)
            || self.spec.control_plane_ref.kind.is("ROSAControlPlane")?)
    }

    pub fn topology_version(&self) -> Known<&Text> {
        Ok(self.spec.topology.get()?.map_or(&Text::Absent, |topology| &topology.version))
    }

    pub fn variables(&self) -> Known<Option<&Variables>> {
        Ok(self.spec.topology.get()?.map(|topology| &topology.variables))
    }

    pub fn nutanix_addresses(&self, report: &mut Report) -> Known<nutanix::Addresses> {
        self.variables()?
            .map_or(Ok(Default::default()), |variables| nutanix::Addresses::of(variables, report))
    }

    /// The API server's endpoint, from the spec or else from the Nutanix variables.
    pub fn endpoint(&self) -> Known<Option<Endpoint<'_>>> {
        if let Some(endpoint) = self.endpoint_in_spec()? {
            return Ok(Some(endpoint));
        }
        let found = self.variables()?.map(nutanix::endpoint).transpose()?.flatten();
        found.map_or(Ok(None), |(place, host, port)| Endpoint::new(Some(place), host, port))
    }

    fn endpoint_in_spec(&self) -> Known<Option<Endpoint<'_>>> {
        let ApiEndpoint { host, port } = &self.spec.control_plane_endpoint;
        Endpoint::new(None, host, port)
    }

    /// The pods' CIDR blocks and the services', without any that do not parse.
    pub fn networks(&self, report: &mut Report) -> [Vec<Network<'_>>; 2] {
        let ClusterNetwork { pods, services } = &self.spec.network;
        [("pods", pods), ("services", services)].map(|(list, Blocks { blocks })| {
            let path = |index: usize| format!("spec.clusterNetwork.{list}.cidrBlocks[{index}]");
            let blocks = report.part(blocks.get()).unwrap_or_default().iter().enumerate();
            blocks.filter_map(|(index, block)| Network::read(block, || path(index), report)).collect()
        })
    }
}

pub fn nutanix_addresses_changed(old: &Cluster, new: &Cluster) -> bool {
    match (old.variables(), new.variables()) {
        (Ok(old), Ok(new)) => {
            let none = Variables::default();
            nutanix::addresses_changed(old.unwrap_or(&none), new.unwrap_or(&none))
        }
        _ => old.spec.topology != new.spec.topology,
    }
}
