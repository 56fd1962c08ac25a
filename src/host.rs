//! Lookups through Kubewarden's host capabilities.

use std::sync::Arc;

use cluster_lifecycle_engine::model::{
    Answer, Failure, Kind, Lookup, Object, Query, Selection, is_dns_subdomain,
};
use kubewarden_policy_sdk::host_capabilities::kubernetes::{
    GetResourceRequest, ListAllResourcesRequest, ListResourcesByNamespaceRequest,
};

use crate::call::call;
use crate::{permissions, replies};

/// Any name will do: the answer only has to show that RBAC lets the policy server read the kind.
const PROBE_NAME: &str = "cluster-lifecycle-policy-rbac-probe";

/// Answers the engine's lookups from the cluster and from registries. It uses the SDK's request types
/// but not its functions, which fix the kind and version at compile time.
pub struct Host {
    /// The username that the policy server is taken to run as.
    pub account: String,
}

impl Lookup for Host {
    fn get(&self, Query { kind, version, namespace }: Query, name: &str) -> Answer<Option<Arc<dyn Object>>> {
        // The host puts the name in a URL, and no stored object has a name that is not valid.
        if !is_dns_subdomain(name) {
            return Ok(None);
        }
        let request = GetResourceRequest {
            api_version: kind.api_version(version),
            kind: kind.name.to_owned(),
            name: name.to_owned(),
            namespace: kind.is_namespaced.then(|| namespace.to_owned()),
            disable_cache: !kind.changes_rarely,
            field_masks: None,
        };
        match call("kubernetes", "get_resource", &request).and_then(|json| replies::object(kind, &json)) {
            Ok(object) => Ok(Some(object)),
            Err(error) if is_not_found(&error) => Ok(None),
            Err(error) => Err(failure(kind, &error)),
        }
    }

    /// The host starts a watch for each selector and set of field masks, and never stops it. So this
    /// sends no selector and always the same masks, and selects from the reply.
    fn list(&self, query: Query, selection: &Selection) -> Answer<Vec<Arc<dyn Object>>> {
        // A list that RBAC forbids never returns, and holds one of the policy server's workers for good.
        self.get(query, PROBE_NAME)?;
        let namespace = (!selection.in_all_namespaces).then_some(query.namespace);
        permissions::may_list(&self.account, query.kind, namespace)?;

        let (api_version, kind) = (query.kind.api_version(query.version), query.kind.name.to_owned());
        let mut masks = std::collections::BTreeSet::new();
        masks.extend(query.kind.listed.iter().map(|path| (*path).to_owned()));
        let (label_selector, field_selector, field_masks) = (None, None, Some(masks));
        let reply = match namespace.map(str::to_owned) {
            Some(namespace) => call(
                "kubernetes",
                "list_resources_by_namespace",
                &ListResourcesByNamespaceRequest {
                    api_version,
                    kind,
                    namespace,
                    label_selector,
                    field_selector,
                    field_masks,
                },
            ),
            None => call(
                "kubernetes",
                "list_resources_all",
                &ListAllResourcesRequest { api_version, kind, label_selector, field_selector, field_masks },
            ),
        };
        reply
            .and_then(|json| replies::list(query.kind, selection, &json))
            .map_err(|error| failure(query.kind, &error))
    }

    fn image_version(&self, image: &str) -> Answer<Option<String>> {
        let label =
            call("oci", "v1/oci_manifest_config", &image).and_then(|json| replies::release_label(&json));
        label.map_err(|error| Failure::Other { subject: "registry", error })
    }
}

/// Whether the object does not exist. "Cannot find resource" starts with the same words, but means
/// that the kind is not served.
fn is_not_found(error: &str) -> bool {
    error.starts_with("Cannot find ") && !error.starts_with("Cannot find resource ")
}

fn failure(kind: &Kind, error: &str) -> Failure {
    let kind = kind.name;
    let lacks_version = error.starts_with("error finding resource ") && error.contains("404");
    if error.contains("Forbidden") {
        Failure::Forbidden { kind }
    } else if error.contains("has not been granted access to ") {
        Failure::NotGranted { kind }
    } else if lacks_version || error.starts_with("Cannot find resource ") {
        Failure::NotServed { kind, error: error.to_owned() }
    } else {
        Failure::Other { subject: kind, error: error.to_owned() }
    }
}
