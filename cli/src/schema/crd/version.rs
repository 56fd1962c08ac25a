//! One API version of a CRD, and the API server's answer to a write in it.

use std::sync::LazyLock;

use compact_str::CompactString;
use serde_json::Value;

use super::filled::fill_as_webhooks_do;
use crate::manifest::AsStored;
use crate::schema::fields::Fields;
use crate::schema::objects::Object;
use crate::schema::openapi::{Fault, Schema, faults};
use crate::yaml::{self, Node};

/// CRDs leave `metadata` to the API server, which checks it in code.
static METADATA: LazyLock<Schema> =
    LazyLock::new(|| Schema::new(&yaml::readable(include_str!("metadata.yaml"))[0]));

pub struct Version {
    pub name: CompactString,
    schema: Schema,
    /// The status is a subresource, so a write of the object itself cannot set it.
    ignores_status: bool,
    replicas_path: Option<String>,
}

impl Version {
    /// None if it is not served.
    pub fn new(node: &Node) -> Option<Self> {
        let replicas_path = node.text_at("subresources.scale.specReplicasPath");
        Some(Self {
            name: node.text_at("name").filter(|_| node.is_true("served"))?.into(),
            schema: Schema::of_resource(node.written("schema.openAPIV3Schema")?),
            ignores_status: node.written("subresources.status").is_some(),
            replicas_path: replicas_path.map(|path| path.trim_start_matches('.').to_owned()),
        })
    }

    pub fn faults(&self, object: &Object) -> Vec<Fault> {
        if object.now().has("sops.mac") {
            return vec![Fault::unknown("sops", "the object is encrypted; decrypt it with --render")];
        }
        let earlier =
            object.comparable().map(|earlier| self.stored(object, AsStored::new(earlier).to_json(), None));
        let now = self.stored(object, object.applied(), earlier.as_ref());
        let metadata_of = |object: &Value| object.get("metadata").cloned().unwrap_or_default();
        let mut found = faults(&METADATA, "metadata", metadata_of(&now), earlier.as_ref().map(metadata_of));
        found.extend(faults(&self.schema, "", now, earlier));
        if let Some(path) = &self.replicas_path
            && object.now().integer(path).is_some_and(i64::is_negative)
            && found.iter().all(|fault| fault.path != *path)
        {
            found.push(Fault::new(path, "it may not be negative", "write at least 0"));
        }
        found
    }

    fn stored(&self, object: &Object, mut value: Value, earlier: Option<&Value>) -> Value {
        if let Some(members) = value.as_object_mut().filter(|_| self.ignores_status) {
            members.remove("status");
        }
        fill_as_webhooks_do(object.kind(), &mut value, earlier);
        value
    }
}
