//! The cluster and registries that a request can look into, with the real host's wording of errors.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub use crate::objects::text;
use crate::objects::{is_same_object, plural};

pub const GET: &str = "kubernetes/get_resource";
pub const LIST: &str = "kubernetes/list_resources_by_namespace";
pub const LIST_ALL: &str = "kubernetes/list_resources_all";
pub const CAN_I: &str = "kubernetes/can_i";
pub const IMAGE: &str = "oci/v1/oci_manifest_config";

pub const POLICY_SERVER_ACCOUNT: &str = "system:serviceaccount:kubewarden:policy-server";
/// The kind that `can_i` creates. If this kind has an outage or is forbidden, `can_i` fails.
const ACCESS_REVIEW: &str = "SubjectAccessReview";

#[derive(Clone, Debug, Default)]
pub struct World {
    pub cluster: Vec<Value>,
    /// Stale copies, which lists and cached gets return.
    pub cached: Vec<Value>,
    /// Each image's release label.
    pub registry: BTreeMap<String, Option<String>>,
    /// What is down: the name of a kind, `kubernetes` for all kinds, or `registry`.
    pub outage: Vec<String>,
    /// Kinds that RBAC keeps from the policy server.
    pub forbidden: Vec<String>,
    /// Kinds that the policy server may get, but not list or watch.
    pub get_only: Vec<String>,
    /// API versions that the API server lacks.
    pub unserved: Vec<String>,
    /// The policy server's account, where it is not [`POLICY_SERVER_ACCOUNT`].
    pub account: Option<String>,
}

#[derive(Debug)]
pub struct HostCall {
    pub capability: String,
    pub request: Value,
    /// The host's reply as JSON, or the text of its error.
    pub answer: Result<String, String>,
    /// Why this call would harm a real policy server.
    pub misuse: Option<&'static str>,
}

impl HostCall {
    /// Whether this call reads an object or an image, which an access review does not.
    pub fn is_lookup(&self) -> bool {
        self.capability != CAN_I
    }
}

impl World {
    pub fn of(cluster: Vec<Value>) -> Self {
        Self { cluster, ..Self::default() }
    }

    pub fn answer(&self, capability: String, request: Value) -> HostCall {
        let (answer, misuse) = match capability.as_str() {
            GET => (self.get(&request), None),
            LIST | LIST_ALL => (self.list(&request), self.misuse_of_list(&request)),
            CAN_I => (self.can_i(&request["subject_access_review"]), None),
            IMAGE => (self.image(text(&request)), None),
            _ => (Err(format!("unknown operation: {capability}")), Some("an unexpected host call")),
        };
        HostCall { capability, request, answer: answer.map(|json| json.to_string()), misuse }
    }

    fn misuse_of_list(&self, request: &Value) -> Option<&'static str> {
        if !request["label_selector"].is_null() || !request["field_selector"].is_null() {
            Some("a list with a selector: the real host keeps one watch per selector for ever")
        } else if [&self.forbidden, &self.get_only].iter().any(|kinds| has(kinds, text(&request["kind"]))) {
            Some("a list that RBAC forbids: the real host never answers it")
        } else {
            None
        }
    }

    fn account(&self) -> &str {
        self.account.as_deref().unwrap_or(POLICY_SERVER_ACCOUNT)
    }

    /// Fails as the API server would before it looks for any object.
    fn reach(&self, api_version: &str, kind: &str, verb: &str) -> Result<(), String> {
        if has(&self.outage, "kubernetes") || has(&self.outage, kind) {
            Err("ApiError: the server is currently unable to handle the request\n\nCaused by:\n    ServiceUnavailable".into())
        } else if has(&self.unserved, api_version) {
            Err(format!("error finding resource {api_version} / {kind}: ApiError: 404 page not found"))
        } else if has(&self.forbidden, kind) {
            let (resource, account) = (plural(kind), self.account());
            Err(format!(
                "ApiError: {resource} is forbidden: User \"{account}\" cannot {verb} resource: Forbidden (Status {{ code: 403 }})"
            ))
        } else {
            Ok(())
        }
    }

    fn can_i(&self, review: &Value) -> Result<Value, String> {
        self.reach("authorization.k8s.io/v1", ACCESS_REVIEW, "create")?;
        let asked = &review["resource_attributes"];
        let mut refused =
            self.forbidden.iter().chain(self.get_only.iter().filter(|_| asked["verb"] != "get"));
        let allowed =
            review["user"] == self.account() && !refused.any(|kind| asked["resource"] == plural(kind));
        Ok(json!({"allowed": allowed}))
    }

    /// The objects of the kind that a request asks for. If it names no namespace, they come from all.
    fn objects(&self, request: &Value, live: bool) -> Result<Vec<&Value>, String> {
        let (api_version, kind) = (text(&request["api_version"]), text(&request["kind"]));
        self.reach(api_version, kind, "get")?;
        let matches = |object: &&Value| {
            object["apiVersion"] == api_version
                && object["kind"] == kind
                && (request["namespace"].is_null() || object["metadata"]["namespace"] == request["namespace"])
        };
        let stale: Vec<_> = self.cached.iter().filter(|_| !live).filter(matches).collect();
        let is_hidden = |object: &&Value| stale.iter().any(|copy| is_same_object(copy, object));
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
        let is_named =
            |object: &&Value| ["namespace", "name"].iter().all(|key| object["metadata"][key] == request[key]);
        objects.into_iter().find(is_named).map(|object| masked(object, &request["field_masks"])).ok_or_else(
            || {
                let [api_version, kind, name] =
                    ["api_version", "kind", "name"].map(|key| text(&request[key]));
                let namespace = request["namespace"].as_str();
                format!("Cannot find {api_version}/{kind} named '{name}' inside of namespace '{namespace:?}'")
            },
        )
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

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|listed| listed == name)
}

fn masked(object: &Value, masks: &Value) -> Value {
    let Some(masks) = masks.as_array() else { return object.clone() };
    let paths = masks.iter().map(text).chain(["apiVersion", "kind", "metadata"]);
    prune(object, &paths.map(|path| path.split('.').collect()).collect::<Vec<_>>())
}

/// Keeps only the fields at these paths. As in the real host, `spec.a` beside `spec` keeps only `spec.a`.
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
