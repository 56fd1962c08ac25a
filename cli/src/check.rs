//! Sets each object beside its earlier version and the world after the change, and asks the engine.

use std::collections::HashMap;
use std::time::SystemTime;

use cluster_lifecycle_engine::change::Request;
use cluster_lifecycle_engine::inventory::Inventory;
use cluster_lifecycle_engine::kinds::Object;
use cluster_lifecycle_engine::review::review;
use cluster_lifecycle_engine::settings::Settings;
use cluster_lifecycle_engine::view::Text;

use crate::base::Base;
use crate::collection::{Collection, Placed};
use crate::manifest::{Content, Id};
use crate::report::Finding;

pub fn findings<'a>(
    current: &'a Collection,
    previous: &Collection,
    base: &Base,
    settings: &Settings,
) -> Vec<Finding<'a>> {
    let earlier = |id: &Id| previous.get(id).or_else(|| base.earlier(id)).and_then(Placed::object);
    let untouched: Vec<_> = previous
        .manifests()
        .filter(|placed| !current.contains(placed.id()) && !base.was_deleted(placed.id()))
        .collect();
    let clusters = claimed_clusters(untouched.iter().copied().chain(current.manifests()));

    let mut world = Inventory::default();
    for placed in untouched.iter().copied().chain(current.manifests()) {
        let (id, old) = (placed.id(), current.get(placed.id()).and_then(|placed| earlier(placed.id())));
        match (&placed.manifest.content, old) {
            (Content::Judged(object), None) => {
                world.add(&id.namespace, as_stored(object, None, clusters.get(id)))
            }
            (Content::Judged(object), Some(old)) => {
                world.add_updated(
                    &id.namespace,
                    as_stored(object, Some(old), clusters.get(id)),
                    old,
                    settings,
                );
            }
            (Content::SupportedVersions(config_map), _) => {
                world.add_supported_versions(&id.namespace, config_map.as_ref().clone())
            }
            (Content::MachinePool, _) => {}
        }
    }

    let now = SystemTime::now();
    let mut findings = Vec::new();
    for (placed, object) in current.manifests().filter_map(|placed| Some((placed, placed.object()?))) {
        let (id, old) = (placed.id(), earlier(placed.id()));
        let object = &as_stored(object, old, clusters.get(id));
        let request =
            Request { object, old, namespace: &id.namespace, requester: None, dry_run: false, offline: true };
        findings.extend(
            review(request, settings, &world, now)
                .into_iter()
                .map(|decision| Finding::new(placed, object.kind(), decision)),
        );
    }
    findings
}

/// The cluster of each ROSA object that a Cluster or a MachinePool refers to.
fn claimed_clusters<'a>(manifests: impl Iterator<Item = &'a Placed>) -> HashMap<Id, &'a str> {
    let claim = |placed: &'a Placed| {
        let claim = placed.manifest.claim.as_ref()?;
        Some((
            Id { kind: claim.kind, namespace: placed.id().namespace.clone(), name: claim.name.clone() },
            claim.cluster.as_str(),
        ))
    };
    manifests.filter_map(claim).collect()
}

/// With the metadata that the cluster adds, and that applying a manifest leaves in place.
fn as_stored(object: &Object, old: Option<&Object>, cluster: Option<&&str>) -> Object {
    let mut object = object.clone();
    let (metadata, old) = (object.metadata_mut(), old.map(Object::metadata));
    if metadata.labels.cluster_name.is_absent() {
        let claimed = cluster.map(|cluster| Text::Present(cluster.to_string()));
        metadata.labels.cluster_name =
            claimed.or_else(|| Some(old?.labels.cluster_name.clone())).unwrap_or_default();
    }
    if let Some(old) = old.filter(|old| old.is_being_deleted()) {
        metadata.deletion_timestamp = old.deletion_timestamp.clone();
    }
    object
}
