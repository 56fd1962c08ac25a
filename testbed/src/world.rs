//! The cluster and registries that a request can look into, with the real host's wording of errors.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub const GET: &str = "kubernetes/get_resource";
pub const LIST: &str = "kubernetes/list_resources_by_namespace";
pub const IMAGE: &str = "oci/v1/oci_manifest_config";

#[derive(Clone, Debug, Default)]
pub struct World {
    pub cluster: Vec<Value>,
    /// Stale copies, which lists and cached gets return.
    pub cached: Vec<Value>,
    /// Each image's release label.
    pub registry: BTreeMap<String, Option<String>>,
    /// Kinds, `kubernetes` or `registry`.
    pub outage: Vec<String>,
    /// Kinds that RBAC keeps from the policy server.
    pub forbidden: Vec<String>,
}

#[derive(Debug)]
pub struct HostCall {
    pub capability: String,
    pub request: Value,
    /// JSON text, or the text of an error.
    pub answer: Result<String, String>,
    /// Why this call would harm a real policy server.
    pub misuse: Option<&'static str>,
}

impl World {
    pub fn of(cluster: Vec<Value>) -> Self {
        Self { cluster, ..Self::default() }
    }

    pub fn answer(&self, capability: String, request: Value) -> HostCall {
        let (answer, misuse) = match capability.as_str() {
            GET => (self.get(&request), None),
            LIST => (self.list(&request), self.misuse_of_list(&request)),
            IMAGE => (self.image(text(&request)), None),
            _ => (Err(format!("unknown operation: {capability}")), Some("an unexpected host call")),
        };
        HostCall { capability, request, answer: answer.map(|json| json.to_string()), misuse }
    }

    fn misuse_of_list(&self, request: &Value) -> Option<&'static str> {
        if !request["label_selector"].is_null() || !request["field_selector"].is_null() {
            Some("a list with a selector: the real host keeps one watch per selector for ever")
        } else if has(&self.forbidden, text(&request["kind"])) {
            Some("a list that RBAC forbids: the real host never answers it")
        } else {
            None
        }
    }

    fn objects(&self, request: &Value, live: bool) -> Result<Vec<&Value>, String> {
        let kind = text(&request["kind"]);
        if has(&self.outage, "kubernetes") || has(&self.outage, kind) {
            return Err("ApiError: the server is currently unable to handle the request\n\nCaused by:\n    ServiceUnavailable".into());
        }
        if has(&self.forbidden, kind) {
            return Err(format!(
                "ApiError: {}s is forbidden: Forbidden (Status {{ code: 403 }})",
                kind.to_lowercase()
            ));
        }
        let matches = |object: &&Value| {
            object["apiVersion"] == request["api_version"]
                && object["kind"] == kind
                && object["metadata"]["namespace"] == request["namespace"]
        };
        let stale: Vec<_> = self.cached.iter().filter(|_| !live).filter(matches).collect();
        let is_hidden =
            |object: &&Value| stale.iter().any(|copy| copy["metadata"]["name"] == object["metadata"]["name"]);
        Ok(self
            .cluster
            .iter()
            .filter(matches)
            .filter(|object| !is_hidden(object))
            .chain(stale.iter().copied())
            .collect())
    }

    fn get(&self, request: &Value) -> Result<Value, String> {
        let objects = self.objects(request, request["disable_cache"] == true)?;
        let found = objects.into_iter().find(|object| object["metadata"]["name"] == request["name"]);
        found.map(|object| masked(object, &request["field_masks"])).ok_or_else(|| {
            let [api_version, kind, name, namespace] =
                ["api_version", "kind", "name", "namespace"].map(|key| text(&request[key]));
            format!(
                "Cannot find {api_version}/{kind} named '{name}' inside of namespace 'Some(\"{namespace}\")'"
            )
        })
    }

    fn list(&self, request: &Value) -> Result<Value, String> {
        let objects = self.objects(request, false)?;
        let items: Vec<_> =
            objects.into_iter().map(|object| masked(object, &request["field_masks"])).collect();
        let kind = format!("{}List", text(&request["kind"]));
        Ok(json!({"apiVersion": request["api_version"], "kind": kind, "metadata": {}, "items": items}))
    }

    fn image(&self, image: &str) -> Result<Value, String> {
        let label = self.registry.get(image).filter(|_| !has(&self.outage, "registry"));
        let label = label.ok_or_else(|| {
            format!("Fail to interact with OCI registry: Image manifest not found: {image}")
        })?;
        let labels = label.as_ref().map_or(json!({}), |version| json!({"io.openshift.release": version}));
        let digest = format!("sha256:{}", "0".repeat(64));
        Ok(
            json!({"digest": digest, "manifest": {"schemaVersion": 2}, "config": {"config": {"Labels": labels}}}),
        )
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|listed| listed == name)
}

fn masked(object: &Value, masks: &Value) -> Value {
    let Some(masks) = masks.as_array() else { return object.clone() };
    let paths = masks.iter().map(text).chain(["apiVersion", "kind", "metadata"]);
    prune(object, &paths.map(|path| path.split('.').collect()).collect::<Vec<_>>())
}

/// As in the real host, a longer path wins over one that it starts with.
fn prune(value: &Value, paths: &[Vec<&str>]) -> Value {
    match value {
        _ if paths.iter().all(Vec::is_empty) => value.clone(),
        Value::Array(entries) => entries.iter().map(|entry| prune(entry, paths)).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter_map(|(key, member)| {
                let below: Vec<_> = paths
                    .iter()
                    .filter_map(|path| Some(path.strip_prefix(&[key.as_str()])?.to_vec()))
                    .collect();
                (!below.is_empty()).then(|| (key.clone(), prune(member, &below)))
            });
            Value::Object(kept.collect())
        }
        _ => value.clone(),
    }
}
