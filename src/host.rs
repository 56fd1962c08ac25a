//! Lookups through Kubewarden's host capabilities.

use std::collections::BTreeSet;
use std::rc::Rc;

use cluster_lifecycle_engine::kinds::{
    HostedCluster, NodePool, Resource, RosaControlPlane, RosaMachinePool, SupportedVersions,
};
use cluster_lifecycle_engine::lookup::{Answer, Failure, Lookup};
use cluster_lifecycle_engine::view::{self, Text};
use kubewarden_policy_sdk::host_capabilities::kubernetes::{
    GetResourceRequest, ListResourcesByNamespaceRequest, get_resource, list_resources_by_namespace,
};
use serde::{Deserialize, Deserializer};

/// Any name will do: the answer only has to show that RBAC lets the policy server read the kind.
const PROBE_NAME: &str = "cluster-lifecycle-policy-rbac-probe";

pub struct Host;

impl Lookup for Host {
    fn hosted_cluster(&self, namespace: &str, name: &str) -> Answer<Option<Rc<HostedCluster>>> {
        get(namespace, name, Freshness::Live)
    }

    fn rosa_control_planes(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<RosaControlPlane>>> {
        let belongs = |found: &RosaControlPlane| is(&found.metadata.labels.cluster_name, cluster);
        let listed = list(namespace, belongs)?;
        let [only] = listed.as_slice() else { return Ok(listed) };
        let live = get(namespace, only.metadata.name(), Freshness::Live)?;
        Ok(live.into_iter().filter(|live| belongs(live)).collect())
    }

    fn node_pools(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<NodePool>>> {
        list(namespace, |pool: &NodePool| is(&pool.spec.cluster_name, cluster))
    }

    fn rosa_machine_pools(&self, namespace: &str, cluster: &str) -> Answer<Vec<Rc<RosaMachinePool>>> {
        list(namespace, |pool: &RosaMachinePool| is(&pool.metadata.labels.cluster_name, cluster))
    }

    fn supported_versions(&self, namespace: &str) -> Answer<Option<Rc<SupportedVersions>>> {
        get(namespace, SupportedVersions::NAME, Freshness::Cached)
    }

    /// The SDK's wrapper parses the whole manifest and config, and fails on an image that lacks any part.
    fn image_version(&self, image: &str) -> Answer<Option<String>> {
        let ask = || -> wapc_guest::HandlerResult<serde_json::Value> {
            let answer = wapc_guest::host_call(
                "kubewarden",
                "oci",
                "v1/oci_manifest_config",
                &serde_json::to_vec(image)?,
            )?;
            Ok(serde_json::from_slice(&answer)?)
        };
        let answer = ask().map_err(|error| other_failure("registry", &error.to_string()))?;
        let label = answer.pointer("/config/config/Labels/io.openshift.release");
        Ok(label.and_then(|label| label.as_str()).map(str::to_owned))
    }
}

fn is(field: &Text, expected: &str) -> bool {
    field.present().is_some_and(|text| text == expected)
}

#[derive(PartialEq)]
enum Freshness {
    Live,
    Cached,
}

fn get<K: Resource>(namespace: &str, name: &str, freshness: Freshness) -> Answer<Option<Rc<K>>> {
    let request = GetResourceRequest {
        api_version: K::NAMES.api_version.to_owned(),
        kind: K::NAMES.kind.to_owned(),
        name: name.to_owned(),
        namespace: Some(namespace.to_owned()),
        disable_cache: freshness == Freshness::Live,
        field_masks: None,
    };
    match get_resource::<Found<K>>(&request).map_err(|error| error.to_string()) {
        Ok(Found(object)) => Ok(Some(object)),
        // "Cannot find resource" means that the kind is not served.
        Err(error)
            if error.contains(&format!("Cannot find {}/{} named '", request.api_version, request.kind)) =>
        {
            Ok(None)
        }
        Err(error) => Err(failure(K::NAMES.kind, &error)),
    }
}

/// The host keeps a watch for ever for each selector and set of masks, so there is no selector and
/// the masks are constant.
fn list<K: Resource>(namespace: &str, belongs: impl Fn(&K) -> bool) -> Answer<Vec<Rc<K>>> {
    // A list that RBAC forbids never returns, and holds one of the policy server's workers for good.
    get::<K>(namespace, PROBE_NAME, Freshness::Live)?;
    let request = ListResourcesByNamespaceRequest {
        api_version: K::NAMES.api_version.to_owned(),
        kind: K::NAMES.kind.to_owned(),
        namespace: namespace.to_owned(),
        label_selector: None,
        field_selector: None,
        field_masks: Some(masks(view::paths_of::<K>())),
    };
    let listed = list_resources_by_namespace::<Found<K>>(&request)
        .map_err(|error| failure(K::NAMES.kind, &error.to_string()))?;
    Ok(listed.items.into_iter().map(|Found(object)| object).filter(|object| belongs(object)).collect())
}

/// The host always sends `metadata` whole.
fn masks(paths: Vec<String>) -> BTreeSet<String> {
    let mut masks = BTreeSet::new();
    masks.extend(paths.into_iter().filter(|path| !path.starts_with("metadata.")));
    masks
}

fn failure(kind: &'static str, error: &str) -> Failure {
    if error.contains("Forbidden") {
        Failure::Forbidden { kind }
    } else if error.contains("has not been granted access to Kubernetes") {
        Failure::NotGranted { kind }
    } else {
        other_failure(kind, error)
    }
}

/// Keeps the cause, without the wrappers before it and the backtrace after it.
fn other_failure(subject: &'static str, error: &str) -> Failure {
    let cause = error.split_once("Host error: ").map_or(error, |(_, cause)| cause);
    let cause = cause.trim_start_matches("Callback evaluation failure: ");
    Failure::Other { subject, error: cause.lines().next().unwrap_or_default().to_owned() }
}

/// A view, with the traits that the SDK asks of an object.
#[derive(Clone)]
struct Found<K>(Rc<K>);

impl<'de, K: Resource> Deserialize<'de> for Found<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut object = K::default();
        view::read(&mut object, K::NAMES.kind, deserializer)?;
        Ok(Self(Rc::new(object)))
    }
}

impl<K: Resource> k8s_openapi::Resource for Found<K> {
    const API_VERSION: &'static str = K::NAMES.api_version;
    const GROUP: &'static str = K::NAMES.group;
    const KIND: &'static str = K::NAMES.kind;
    const VERSION: &'static str = K::NAMES.version;
    const URL_PATH_SEGMENT: &'static str = K::NAMES.plural;
    type Scope = k8s_openapi::NamespaceResourceScope;
}

impl<K: Resource> k8s_openapi::ListableResource for Found<K> {
    const LIST_KIND: &'static str = K::NAMES.list_kind;
}
