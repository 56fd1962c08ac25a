//! How to tell that a controller wrote an object from a template.

use crate::model::{CLONED_FROM_ANNOTATION, Metadata};
use crate::platforms::hypershift::GENERATED_FOR_POOL;

/// The annotation that Cluster API or HyperShift left on an object that it generated.
pub fn annotation_of_generator(metadata: &Metadata) -> Option<&'static str> {
    [CLONED_FROM_ANNOTATION, GENERATED_FOR_POOL].into_iter().find(|key| metadata.annotations.has(key))
}
