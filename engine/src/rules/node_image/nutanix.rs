//! The images in a Cluster's topology, as Nutanix's runtime extensions have them.

use super::pins::{KubeletSource, Pin};
use crate::model::{Change, KubernetesVersion, Report};
use crate::platforms::capi::{Cluster, Topology, minor_changed};
use crate::platforms::nutanix::{CLUSTER_CONFIG, MachineDetails, WORKER_CONFIG};
use crate::read::{Cause, Known, Unverified, Weight};

/// Each image is compared with all the earlier ones, and a topology can have thousands of deployments.
const MAX_IMAGES: usize = 100;

/// The machines of the control plane, of one deployment, or of every deployment that has none of its own.
#[derive(PartialEq)]
struct Machines<'a> {
    variable: &'static str,
    deployment: Option<&'a str>,
    details: &'a MachineDetails,
    /// The position of the variable, and that of the deployment if it is an override.
    position: (usize, usize),
}

impl Machines<'_> {
    fn pin(&self) -> Known<Option<Pin>> {
        Pin::in_fields(&[&self.details.image.name, &self.details.image.uuid, &self.details.lookup.format])
    }

    fn path(&self) -> String {
        let (variable, deployment) = self.position;
        let list = match self.deployment {
            Some(_) => format!("workers.machineDeployments[{deployment}].variables.overrides"),
            None => "variables".to_owned(),
        };
        let part = if self.variable == CLUSTER_CONFIG { "controlPlane." } else { "" };
        format!("spec.topology.{list}[{variable}].value.{part}nutanix.machineDetails.image")
    }
}

/// Those that name an image. The variables of other classes may have any shape, so what is unreadable is left out.
fn machines_in(topology: &Topology) -> Vec<Machines<'_>> {
    let mut found = Vec::new();
    let mut add = |variable, deployment, details, position| {
        let machines = Machines { variable, deployment, details, position };
        found.extend(matches!(machines.pin(), Ok(Some(_))).then_some(machines));
    };
    let deployments = topology.workers.deployments.readable();
    let mut uses_clusters_variable = deployments.is_empty();
    for (position, deployment) in deployments.iter().enumerate() {
        match deployment.variables.overrides.find(|variable| variable.name.is(WORKER_CONFIG)) {
            Ok(Some((index, own))) => {
                let name = deployment.name.present().map_or("", String::as_str);
                add(WORKER_CONFIG, Some(name), &own.value.nutanix.machine, (index, position));
            }
            _ => uses_clusters_variable = true,
        }
    }
    for (index, variable) in topology.variables.readable().iter().enumerate() {
        match (variable.name.present().map(String::as_str), variable.value.nutanix.present()) {
            (Some(CLUSTER_CONFIG), _) => {
                add(CLUSTER_CONFIG, None, &variable.value.control_plane.nutanix.machine, (index, 0))
            }
            (Some(WORKER_CONFIG), Some(nutanix)) if uses_clusters_variable => {
                add(WORKER_CONFIG, None, &nutanix.machine, (index, 0));
            }
            _ => {}
        }
    }
    found
}

pub fn touches(old: &Cluster, new: &Cluster) -> bool {
    let Some((old, new)) = old.spec.topology.present().zip(new.spec.topology.present()) else { return false };
    let machines = if old == new { Vec::new() } else { machines_in(new) };
    !machines.is_empty() && (minor_changed(&old.version, &new.version) || machines != machines_in(old))
}

pub fn check(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let Some(topology) = change.object.spec.topology.present() else { return Ok(()) };
    let all = machines_in(topology);
    if all.is_empty() {
        return Ok(());
    }
    if all.len() > MAX_IMAGES {
        let why = Unverified::new(Cause::Other, "the topology is past the limit of 100 images");
        return Err(why.at_most(Weight::Warning));
    }
    let Some(version) = KubernetesVersion::in_field(&topology.version)? else { return Ok(()) };
    let old = change.old.and_then(|old| old.spec.topology.present());
    let old =
        old.filter(|old| minor_changed(&old.version, &topology.version)).map(machines_in).unwrap_or_default();
    for machines in all {
        let earlier = || {
            let same = old
                .iter()
                .find(|it| (it.variable, it.deployment) == (machines.variable, machines.deployment));
            same?.pin().ok()?
        };
        let (path, holder) = (machines.path(), ["the variable ", machines.variable].concat());
        let warning = machines
            .pin()?
            .and_then(|pin| pin.warning(&path, &holder, version.minor, KubeletSource::Image, &earlier));
        report.findings.extend(warning);
    }
    Ok(())
}
