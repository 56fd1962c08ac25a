//! The marks which show that an object is being restored, moved or generated, and not written by its author.

use crate::model::{Object, Request, annotation_path};
use crate::platforms::capi::annotation_of_generator;
use crate::read::Text;

/// The path of the mark, if the request has one that counts for its operation.
pub(super) fn mark(Request { object, old, .. }: Request) -> Option<String> {
    let metadata = object.metadata();
    if let Some(old) = old {
        // Only a topology goes on updating the objects that it generated.
        return generated(old).filter(|_| old.metadata().is_owned_by_topology());
    }
    let is_cluster_api = |text: &Text| text.present().is_some_and(|text| text.contains("cluster.x-k8s.io"));
    if metadata.labels.restore_name.present().is_some() {
        Some("metadata.labels.velero.io/restore-name".to_owned())
    } else if metadata.finalizers.readable().iter().any(is_cluster_api) {
        Some("metadata.finalizers".to_owned())
    } else if metadata.owner_references.readable().iter().any(|owner| is_cluster_api(&owner.api_version)) {
        Some("metadata.ownerReferences".to_owned())
    } else {
        generated(object)
    }
}

fn generated(object: &dyn Object) -> Option<String> {
    annotation_of_generator(object.metadata()).filter(|_| object.kind().may_be_generated).map(annotation_path)
}
