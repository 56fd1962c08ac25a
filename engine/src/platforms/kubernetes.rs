//! Kubernetes' own Namespace kind. Only its deletion is judged, so it is not among the `KINDS`.

use crate::model::{Metadata, Object, resource};
use crate::read::{Opaque, Status, view};

view! {
    pub struct Namespace { "metadata" => metadata: Metadata, "status" => status: Status<Opaque> }
}

resource! {
    Namespace: "Namespace", "namespaces",
    platform: "Kubernetes",
    is_namespaced: false,
}

impl Object for Namespace {}
