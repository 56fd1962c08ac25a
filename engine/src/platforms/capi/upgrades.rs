//! What the planner needs to know of a Cluster API cluster: its versions, its workers and how it is raised.

pub mod images;
pub mod rollout;

use std::borrow::Cow;

use serde_json::Value;

use super::cluster::{Cluster, Topology};
use super::control_planes::KubernetesControlPlane;
use super::providers::{Provider, Spelling};
use super::workers::{MachineDeployment, MachinePool, WORKER_VERSION_PATH};
use crate::model::upgrade::{Edit, FieldPath, Remark, Severity, edited, view_of};
use crate::model::{Context, Kind, KubernetesVersion, Metadata, Object, Resource};
use crate::read::Text;

const PAUSED_ANNOTATION: &str = "cluster.x-k8s.io/paused";
const TOPOLOGY_VERSION_PATH: &str = "spec.topology.version";

pub const WORKER_KINDS: [&Kind; 2] = [MachineDeployment::KIND, MachinePool::KIND];

/// The warning for an object that Cluster API's controllers leave alone, because it or this Cluster is paused.
pub fn pause(context: &Context, cluster: Option<&str>) -> Option<Remark> {
    let is_paused = |name: &&str| matches!(context.get::<Cluster>(name), Ok(Some(cluster)) if cluster.is_paused() == Ok(true));
    let cause = match context.request.object.metadata().annotations.has(PAUSED_ANNOTATION) {
        true => format!("it has the annotation {PAUSED_ANNOTATION}"),
        false => format!("the Cluster {} has spec.paused", cluster.filter(is_paused)?),
    };
    Some(Remark::new(Severity::Warning, format!("{cause}, and no upgrade starts while it is paused")))
}

/// HyperShift makes a Cluster for each HostedCluster, and upgrades it by itself.
pub fn is_made_by_hypershift(cluster: &Cluster) -> bool {
    cluster.spec.control_plane_ref.kind.is("HostedControlPlane") == Ok(true)
}

/// The cluster name by which the workers of a Cluster, or of a control plane, are listed.
pub fn cluster_name<'m>(kind: &Kind, metadata: &'m Metadata) -> Option<&'m str> {
    if kind == Cluster::KIND { Some(metadata.name()) } else { metadata.labels.cluster_name.text().ok()? }
}

/// A Kubernetes version, with the spelling that its object has.
#[derive(Clone)]
pub struct Spelled {
    pub text: String,
    pub version: Option<KubernetesVersion>,
}

impl Spelled {
    fn in_field(field: &Text) -> Option<Self> {
        let text = field.text().ok()??.to_owned();
        Some(Self { text, version: KubernetesVersion::in_field(field).ok().flatten() })
    }
}

/// The field in which a control plane, a worker or a Cluster with a topology names its version.
pub fn version_path(view: &dyn Object) -> Cow<'static, str> {
    match view.downcast::<KubernetesControlPlane>() {
        Some(control_plane) => control_plane.version_path().into(),
        None if view.downcast::<Cluster>().is_some() => TOPOLOGY_VERSION_PATH.into(),
        None => WORKER_VERSION_PATH.into(),
    }
}

/// The part of a version that names a distribution, such as `+rke2r1`.
pub fn build_suffix(version: &str) -> &str {
    version.find('+').and_then(|start| version.get(start..)).unwrap_or_default()
}

pub fn worker_version(worker: &Value) -> Option<Spelled> {
    Spelled::in_field(view_of::<MachineDeployment>(worker).spec.version())
}

/// The names of the workers of one of the [`WORKER_KINDS`] that a Cluster's topology will make, and their version.
pub fn workers_in_topology(cluster: &Value, kind: &Kind) -> (Vec<String>, Option<Spelled>) {
    let cluster = view_of::<Cluster>(cluster);
    let Some(Topology { version, workers, .. }) = cluster.spec.topology.present() else {
        return (Vec::new(), None);
    };
    let listed = if kind == MachinePool::KIND { &workers.pools } else { &workers.deployments };
    (
        listed.readable().iter().filter_map(|it| it.name.present().cloned()).collect(),
        Spelled::in_field(version),
    )
}

/// The versions that a cluster asks for and runs.
pub struct KubernetesPosition {
    pub wanted: Spelled,
    pub running: Spelled,
    /// The running version comes from a status. Otherwise a spec stands in.
    pub is_reported: bool,
    pub is_upgrading: bool,
    /// The provider of the control plane that sets the version, unless the Cluster's topology sets it.
    pub set_by: Option<&'static Provider>,
}

impl KubernetesPosition {
    /// Nothing, if neither the Cluster's topology nor its control plane names a version.
    pub fn read(cluster: &Value, control_plane: Option<&KubernetesControlPlane>) -> Option<Self> {
        let in_topology = view_of::<Cluster>(cluster).topology_version().ok().and_then(Spelled::in_field);
        let in_spec = control_plane.and_then(|it| Spelled::in_field(it.version_field()));
        let reported =
            control_plane.and_then(|it| Spelled::in_field(it.running_field().unwrap_or(&it.status.version)));
        let wanted = in_topology.clone().or(in_spec.clone()).or(reported.clone())?;
        let running = reported.clone().or(in_spec).unwrap_or(wanted.clone());
        let provider = control_plane.map(KubernetesControlPlane::provider);
        let differ = |(a, b)| provider.map_or(a != b, |provider| !provider.treats_alike(a, b));
        Some(Self {
            is_upgrading: wanted.version.zip(running.version).is_some_and(differ),
            is_reported: reported.is_some(),
            set_by: provider.filter(|_| in_topology.is_none()),
            wanted,
            running,
        })
    }

    /// Whether the provider chooses the patch, as EKS does.
    pub fn names_no_patch(&self) -> bool {
        self.set_by.is_some_and(|provider| provider.spelling == Spelling::MinorOnly)
    }

    pub fn treats_alike(&self, a: KubernetesVersion, b: KubernetesVersion) -> bool {
        self.set_by.map_or(a == b, |provider| provider.treats_alike(a, b))
    }

    /// The text for the field that holds `old` now. It keeps its form, and has this suffix if one is given.
    pub fn spell(&self, version: KubernetesVersion, old: &str, suffix: &str, is_worker: bool) -> String {
        let text = match self.set_by {
            Some(provider) if self.names_no_patch() && !is_worker => provider.spell(version),
            _ if !suffix.is_empty() => format!("v{version}{suffix}"),
            Some(provider) => provider.spell_for_workers(version),
            None => format!("v{version}{}", build_suffix(old)),
        };
        // EKS's patch is ignored, but a value that is shared with the workers has to keep one.
        let has_patch = self.names_no_patch() && KubernetesVersion::parse(old).is_some();
        let text = if has_patch { format!("v{version}") } else { text };
        if old.starts_with('v') { text } else { text.trim_start_matches('v').to_owned() }
    }

    /// The edit that raises the cluster to a version. It is for the object that sets the version.
    pub fn raise_to(&self, version: KubernetesVersion) -> Edit {
        match self.set_by {
            Some(provider) => Edit::set(KubernetesControlPlane::VERSION_PATH, provider.spell(version)),
            None => Edit::set(TOPOLOGY_VERSION_PATH, format!("v{version}")),
        }
    }
}

/// The object that sets the version, as it is judged once it runs this version and is not upgrading.
pub fn settled(object: &Value, version: KubernetesVersion) -> Value {
    edited(
        object,
        &[Edit::remove(FieldPath::dotted("status")), Edit::set("status.version", format!("v{version}"))],
    )
}

/// A worker whose version is raised to this one.
pub fn raised_worker(worker: &Value, version: KubernetesVersion) -> Value {
    edited(worker, &[Edit::set(WORKER_VERSION_PATH, format!("v{version}"))])
}
