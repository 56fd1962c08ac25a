//! How the module talks to its host.

use serde_json::{Value, json};
use testbed::objects::{base, merge, patched, release, request};
use testbed::wapc::{SettingsVerdict, policy};
use testbed::world::{IMAGE, LIST, World};

fn upgrade() -> Value {
    request(&patched("hostedcluster", release("4.19.2")), Some(&base("hostedcluster")))
}

#[test]
fn the_protocol_is_v1() {
    let version: String = policy().call("protocol_version", Vec::new(), &World::default()).unwrap().answer;
    assert_eq!(version, "v1");
}

#[test]
fn settings_that_are_not_json_are_invalid_and_no_guest_error() {
    let verdict: SettingsVerdict =
        policy().call("validate_settings", "{".into(), &World::default()).unwrap().answer;
    assert!(!verdict.valid);
}

#[test]
fn a_denial_has_its_code_and_audit_annotations() {
    let skip = json!({"metadata": {"annotations": {"cluster-lifecycle-policy/skip": "network-type"}}});
    let cluster = merge(patched("hostedcluster", release("4.20.1")), &skip);
    let request = request(&cluster, Some(&base("hostedcluster")));
    let answer = policy().validate(&request, &json!({}), &World::default()).unwrap().answer;
    assert_eq!(answer.code, Some(400));
    let annotations =
        json!({"denied": "upgrade-path", "unverified": "release-supported", "skipped": "network-type"});
    assert_eq!(answer.audit_annotations, Some(annotations));
}

#[test]
fn pools_are_listed_with_the_fields_that_rules_read() {
    let calls = policy().validate(&upgrade(), &json!({}), &World::default()).unwrap().host_calls;
    let list = calls.iter().find(|call| call.capability == LIST).unwrap();
    let masks = [
        "spec.arch",
        "spec.autoScaling.max",
        "spec.autoScaling.min",
        "spec.clusterName",
        "spec.management.replace.strategy",
        "spec.management.upgradeType",
        "spec.platform.ibmcloud.providerType",
        "spec.platform.type",
        "spec.release.image",
        "spec.replicas",
        "status.nodesInfo.nodeVersions.kubeletVersion",
        "status.replicas",
        "status.version",
    ];
    assert_eq!(list.request["field_masks"], json!(masks));
}

#[test]
fn a_failed_lookup_and_a_missing_object_are_different_reasons() {
    let warning = |outage: &[&str]| {
        let world = World { outage: outage.iter().map(ToString::to_string).collect(), ..World::default() };
        policy().validate(&upgrade(), &json!({}), &world).unwrap().answer.warnings().concat()
    };
    let prefix = "[release-supported] not checked: ";
    assert_eq!(
        warning(&[]),
        format!("{prefix}there is no ConfigMap supported-versions in namespace hypershift")
    );
    let failed =
        "the ConfigMap lookup failed: ApiError: the server is currently unable to handle the request";
    assert_eq!(warning(&["ConfigMap"]), format!("{prefix}{failed}"));
}

#[test]
fn a_cluster_name_that_would_change_the_url_is_not_looked_up() {
    let pool = patched("nodepool", json!({"spec": {"clusterName": "../../secrets/admin"}}));
    let calls = policy().validate(&request(&pool, None), &json!({}), &World::default()).unwrap().host_calls;
    assert_eq!(calls.iter().map(|call| &call.request["kind"]).collect::<Vec<_>>(), ["ConfigMap"]);
}

#[test]
fn a_request_asks_registries_a_bounded_number_of_times() {
    let pool = |index| {
        let image = format!("example.com/ocp@sha256:{index:064}");
        patched(
            "nodepool",
            json!({"metadata": {"name": format!("pool-{index}")}, "spec": {"release": {"image": image}}, "status": null}),
        )
    };
    let settings = json!({"releases": {"registries": ["example.com"]}});
    let call = policy().validate(&upgrade(), &settings, &World::of((0..50).map(pool).collect())).unwrap();
    assert_eq!(call.host_calls.iter().filter(|call| call.capability == IMAGE).count(), 8);
    assert!(call.answer.accepted);
}
