//! The grants and roles, against the calls that the module makes over the table cases.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use cluster_lifecycle_engine::platforms::{KINDS, policies};
use serde_json::{Value, json};
use testbed::cases::Case;
use testbed::objects::text;
use testbed::wapc::policy;
use testbed::world::{GET, HostCall, LIST, LIST_ALL};

use super::matching::targets;
use super::{Helm, each, file, manifests, policy_specs};

type Set = BTreeSet<String>;

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| testbed::cases::all().unwrap());

/// The calls that the module makes in the cases that a policy with this spec would be sent.
fn host_calls(spec: &Value) -> Vec<HostCall> {
    let (targets, mut calls) = (targets(spec), Vec::new());
    for case in &*CASES {
        let Some(request) = case.request() else { continue };
        if targets.contains(&["group", "resource", "version"].map(|key| text(&request["resource"][key]))) {
            let mut settings = case.settings();
            if let Some(rules) = spec["settings"].get("rules") {
                settings["rules"] = rules.clone();
            }
            calls.extend(policy().validate(&request, &settings, &case.world()).unwrap().host_calls);
        }
    }
    calls
}

fn reads(calls: &[HostCall]) -> impl Iterator<Item = &HostCall> {
    calls.iter().filter(|call| [GET, LIST, LIST_ALL].contains(&call.capability.as_str()))
}

pub fn kinds_granted(spec: &Value) -> Set {
    let grants = each(&spec["contextAwareResources"]);
    grants.map(|grant| format!("{} {}", text(&grant["apiVersion"]), text(&grant["kind"]))).collect()
}

/// Not every case comes in both API versions, so a grant counts as used if its kind is read in either.
fn assert_grants_are_what_is_read<'a>(specs: impl Iterator<Item = (&'a Value, &'a [HostCall])>) {
    let (mut granted, mut read) = (BTreeSet::new(), BTreeSet::new());
    for (spec, calls) in specs {
        let grants = kinds_granted(spec);
        for HostCall { request, .. } in reads(calls) {
            let needed = format!("{} {}", text(&request["api_version"]), text(&request["kind"]));
            assert!(grants.contains(&needed), "{} lacks {needed}", spec["rules"]);
        }
        let resources: Vec<_> = targets(spec).into_iter().map(|[_, resource, _]| resource).collect();
        granted.extend(
            each(&spec["contextAwareResources"]).map(|grant| (resources.clone(), text(&grant["kind"]))),
        );
        read.extend(reads(calls).map(|call| (resources.clone(), text(&call.request["kind"]))));
    }
    let unused: Vec<_> = granted.difference(&read).collect();
    assert!(unused.is_empty(), "granted for these resources, but never read: {unused:?}");
}

/// What an account may do, each as `verb resource.group/name`.
pub fn permissions(objects: &[Value], namespace: &str, account: &str) -> Set {
    let subjects = json!([{"kind": "ServiceAccount", "name": account, "namespace": namespace}]);
    let is_bound = |role: &&Value| {
        objects.iter().any(|binding| {
            binding["subjects"] == subjects && binding["roleRef"]["name"] == role["metadata"]["name"]
        })
    };
    let roles = objects.iter().filter(|object| object["kind"] == "ClusterRole").filter(is_bound);
    let mut permissions = Set::new();
    for rule in roles.flat_map(|role| each(&role["rules"])) {
        let [groups, names] =
            ["apiGroups", "resourceNames"].map(|key| each(&rule[key]).map(text).collect::<String>());
        for resource in each(&rule["resources"]).map(text) {
            permissions.extend(
                each(&rule["verbs"]).map(|verb| format!("{} {resource}.{groups}/{names}", text(verb))),
            );
        }
    }
    permissions
}

fn permissions_needed(call: &HostCall) -> Vec<String> {
    let kind = KINDS.iter().find(|kind| call.request["kind"] == kind.name).unwrap();
    let verbs: &[&str] = if call.capability == GET { &["get"] } else { &["list", "watch"] };
    let name = kind.only_name.unwrap_or_default();
    verbs.iter().map(|verb| format!("{verb} {}.{}/{name}", kind.plural, kind.group)).collect()
}

fn assert_least_privilege(objects: &[Value]) {
    let calls: Vec<_> = policy_specs(objects).map(host_calls).collect();
    assert_grants_are_what_is_read(policy_specs(objects).zip(calls.iter().map(Vec::as_slice)));
    let needed = calls.iter().flat_map(|calls| reads(calls)).flat_map(permissions_needed).collect();
    assert_eq!(permissions(objects, "kubewarden", "policy-server"), needed);

    let audited = policy_specs(objects).flat_map(targets);
    let needed = audited
        .flat_map(|[group, resource, _]| ["get", "list"].map(|verb| format!("{verb} {resource}.{group}/")));
    assert_eq!(permissions(objects, "kubewarden", "audit-scanner"), needed.collect());
}

#[test]
fn every_lookup_is_declared_by_a_policy_that_judges_the_kind() {
    let policies = policies::all();
    for case in &*CASES {
        let Some(request) = case.request() else { continue };
        let judged = text(&request["kind"]["kind"]);
        let calls = policy().validate(&request, &case.settings(), &case.world()).unwrap().host_calls;
        for call in reads(&calls) {
            let read = text(&call.request["kind"]);
            let is_declared =
                policies.iter().filter(|policy| policy.judges.contains(&judged)).any(|policy| {
                    policy.lists.contains(&read) || call.capability == GET && policy.gets.contains(&read)
                });
            assert!(
                is_declared,
                "{}: judging a {judged} calls {} for {read}. Declare that in its platform's policies.rs, \
                 and run `make generate`",
                case.name, call.capability
            );
        }
    }
}

#[test]
fn each_manifest_grants_exactly_what_the_module_uses() {
    for (_, objects) in manifests() {
        assert_least_privilege(&objects);
    }
}

/// Unlike its manifest, this runs every rule on Clusters.
#[needs::test("helm")]
fn so_does_the_chart_for_nutanix_alone() {
    let helm = Helm::find();
    assert_least_privilege(&helm.render(&json!({"platforms": ["nutanix"]})).unwrap());
}

#[test]
fn so_does_the_metadata() {
    let metadata = file("metadata.yml");
    let calls = host_calls(&metadata);
    assert_grants_are_what_is_read([(&metadata, &calls[..])].into_iter());
    let capabilities: BTreeSet<_> = calls.iter().map(|call| call.capability.as_str()).collect();
    assert_eq!(metadata["hostCapabilities"], json!(capabilities));
}
