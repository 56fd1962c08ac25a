//! Where a cluster's machines get their image from, so that a plan can change it with the version.

use serde_json::Value;

use crate::model::Object;
use crate::model::upgrade::{FieldPath, view_of};
use crate::platforms::aws::{AwsMachinePool, AwsMachineTemplate, AwsManagedMachinePool};
use crate::platforms::capi::{Cluster, ProviderMachineTemplate, Reference};

/// Where each provider and API version refers to its machines, for control planes and then for workers.
const REFERENCES: [&str; 5] = [
    "spec.machineTemplate.spec.infrastructureRef",
    "spec.machineTemplate.infrastructureRef",
    "spec.infrastructureTemplate",
    "spec.infrastructureRef",
    "spec.template.spec.infrastructureRef",
];

/// The reference from a control plane or a worker to its machine template or pool, and the field of its name.
pub fn machine_reference(view: &dyn Object, json: &Value) -> Option<(Reference, FieldPath)> {
    // A Cluster's own infrastructureRef is about its network.
    let paths =
        REFERENCES.into_iter().filter(|_| view.downcast::<Cluster>().is_none()).map(FieldPath::dotted);
    paths.into_iter().find_map(|path| {
        let reference = path.get(json).filter(|it| it.get("name").is_some())?;
        Some((view_of(reference), path.member("name")))
    })
}

/// A template cannot be edited, so a new image needs a new one. A pool can be.
pub fn is_template(view: &dyn Object) -> bool {
    view.kind().name.ends_with("Template")
}

/// The part of a machine template, a pool or a Cluster with a topology in which it may pin an image.
pub fn place_of_images(view: &dyn Object) -> Option<FieldPath> {
    if view.downcast::<AwsMachineTemplate>().is_some() {
        return Some(FieldPath::dotted("spec.template.spec.ami.id"));
    }
    let launch_template = || FieldPath::dotted("spec.awsLaunchTemplate.ami.id");
    if let Some(group) = view.downcast::<AwsManagedMachinePool>() {
        let has_launch_template = group.spec.launch_template.present().is_some();
        return Some(if has_launch_template {
            launch_template()
        } else {
            FieldPath::dotted("spec.amiVersion")
        });
    }
    if view.downcast::<AwsMachinePool>().is_some() {
        return Some(launch_template());
    }
    if view.downcast::<Cluster>().is_some() {
        return Some(FieldPath::dotted("spec.topology"));
    }
    let (path, _) =
        view.downcast::<ProviderMachineTemplate>()?.spec.template.image_fields.first_set().ok()??;
    // The fields of one image go together, as its URL and its checksum do.
    let parent = path.rsplit_once('.').map_or(path, |(parent, _)| parent);
    Some(FieldPath::parse(&format!("spec.template.spec.{parent}")))
}
