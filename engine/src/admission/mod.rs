//! From the payload of a Kubewarden `validate` call to its response.

mod objects;
mod payload;
mod request;

use std::time::SystemTime;

use crate::judge;
use crate::model::{Lookup, Settings};
use crate::read::{Cause, Unverified};
use crate::response::Response;
use payload::Payload;

/// Answers any bytes at all. What cannot be read is unverified. `connect` makes the lookups.
pub fn admit<L: Lookup>(payload: &[u8], connect: impl FnOnce(&Settings) -> L, now: SystemTime) -> Response {
    let Payload { request, settings, needs_no_review } = &Payload::read(payload).unwrap_or_default();
    if *needs_no_review {
        return Response::accept();
    }
    let (decisions, settings) = match Settings::read(settings, &judge::rule_ids().collect::<Vec<_>>()) {
        Ok(settings) => (request.decide(&settings, &connect(&settings), now), settings),
        // The host refuses such settings when it starts, so there is no better guide than the defaults.
        Err(message) => {
            (Err(Unverified::new(Cause::Other, format!("bad settings: {message}"))), Settings::default())
        }
    };
    let decisions = decisions.unwrap_or_else(|why| match request.is_exempt() {
        true => Vec::new(),
        false => {
            judge::unreadable(request.kind(), request.is_deletion(), request.is_dry_run(), &settings, &why)
        }
    });
    let kind = request.kind().map_or("object", |kind| kind.name);
    Response::new(&decisions, &settings.skip, kind, request.username().is_none())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Inventory;

    const KIND: &str = r#""kind": {"group": "infrastructure.cluster.x-k8s.io", "kind": "AWSMachine"}"#;

    fn answer(payload: &str) -> Response {
        admit(payload.as_bytes(), |_| Inventory::default(), SystemTime::UNIX_EPOCH)
    }

    #[test]
    fn the_kind_may_come_after_the_object() {
        let object = r#""operation": "CREATE", "object": {"spec": {"hostAffinity": "host", "hostID": 7}}"#;
        let first = answer(&format!(r#"{{"request": {{{KIND}, {object}}}}}"#));
        assert!(!first.accepted);
        assert_eq!(first.warnings, ["[dedicated-host] not checked: spec.hostID is a number, not text"]);
        assert_eq!(first, answer(&format!(r#"{{"request": {{{object}, {KIND}}}}}"#)));
    }

    #[test]
    fn what_cannot_be_read_is_unverified_and_not_quoted() {
        let without_object = format!(r#"{{"request": {{{KIND}, "operation": "CREATE", "name": "secret"}}}}"#);
        let null_object = format!(r#"{{"request": {{{KIND}, "operation": "CREATE", "object": null}}}}"#);
        let without_old = format!(r#"{{"request": {{{KIND}, "operation": "UPDATE", "object": {{}}}}}}"#);
        for payload in [
            "",
            "secret",
            r#"{"request": "secret"}"#,
            r#"{"request": {"secret"#,
            &without_object,
            &null_object,
            &without_old,
        ] {
            let Response { accepted, warnings, .. } = answer(payload);
            assert!(accepted, "{payload}");
            assert!(
                matches!(&warnings[..], [line] if line.contains("[dedicated-host] ") && !line.contains("secret")),
                "{payload}: {warnings:?}"
            );
        }
    }

    #[test]
    fn an_edit_with_kubectl_is_denied_although_the_object_has_flux_labels() {
        let mut inventory = Inventory::default();
        let reference = json!({"kind": "KubeadmControlPlane", "name": "web"});
        for (group, kind, spec) in [
            ("cluster.x-k8s.io", "Cluster", json!({"controlPlaneRef": reference})),
            ("controlplane.cluster.x-k8s.io", "KubeadmControlPlane", json!({"version": "v1.33.1"})),
        ] {
            let object = json!({"metadata": {"name": "web"}, "spec": spec});
            inventory.insert("clusters", crate::platforms::find(group, kind).unwrap().read(&object));
        }
        let annotations = |field_manager: &str| {
            let payload = json!({"request": {
                "kind": {"group": "cluster.x-k8s.io", "version": "v1beta2", "kind": "MachineDeployment"},
                "operation": "CREATE",
                "namespace": "clusters",
                "userInfo": {"username": "someone"},
                "options": {"fieldManager": field_manager},
                "object": {
                    "metadata": {"labels": {"kustomize.toolkit.fluxcd.io/name": "clusters"}},
                    "spec": {"clusterName": "web", "template": {"spec": {"version": "v1.34.1"}}},
                },
            }});
            admit(payload.to_string().as_bytes(), |_| inventory.clone(), SystemTime::UNIX_EPOCH)
                .audit_annotations
        };
        assert_eq!(annotations("kustomize-controller"), [("write-order", "pool-version-skew".into())]);
        for by_hand in ["kubectl", "kubectl-edit", "kubectl-client-side-apply"] {
            assert_eq!(annotations(by_hand), [("denied", "pool-version-skew".into())]);
        }
    }

    #[test]
    fn what_cannot_be_read_denies_where_unverified_denies() {
        assert!(!answer(r#"{"request": 7, "settings": {"onUnverified": "deny"}}"#).accepted);
    }
}
