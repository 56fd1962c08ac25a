//! The grants and roles, against the calls that the module makes over the table cases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::model::policies::Policy;
use cluster_lifecycle_engine::platforms::{KINDS, policies};
use serde_json::{Value, json};
use testbed::cases::Case;
use testbed::generated::providers_of_kinds;
use testbed::objects::text;
use testbed::wapc::policy;
use testbed::world::{GET, HostCall, LIST, LIST_ALL};

use super::matching::{deleted, targets};
use super::{Helm, each, everything, file, manifests, policy_specs};

type Set = BTreeSet<String>;

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| testbed::cases::all().unwrap());

/// Every kind that the module reads in some case.
static KINDS_READ: LazyLock<Set> = LazyLock::new(|| {
    reads(&host_calls(&file("metadata.yml"))).map(|call| text(&call.request["kind"]).to_owned()).collect()
});

/// The calls that the module makes in the cases that a policy with this spec would be sent.
fn host_calls(spec: &Value) -> Vec<HostCall> {
    let (targets, deleted, mut calls) = (targets(spec), deleted(spec), Vec::new());
    for case in &*CASES {
        let Some(request) = case.request() else { continue };
        let [group, resource, version] =
            ["group", "resource", "version"].map(|key| text(&request["resource"][key]));
        let is_sent = match text(&request["operation"]) {
            "DELETE" => deleted.contains(&[group, resource]),
            _ => targets.contains(&[group, resource, version]),
        };
        if is_sent {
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

fn kind_read(HostCall { request, .. }: &HostCall) -> String {
    format!("{} {}", text(&request["api_version"]), text(&request["kind"]))
}

pub fn kinds_granted(spec: &Value) -> Set {
    let grants = each(&spec["contextAwareResources"]);
    grants.map(|grant| format!("{} {}", text(&grant["apiVersion"]), text(&grant["kind"]))).collect()
}

/// Whether the chart grants this kind only for a provider that the values choose.
fn is_optional(kind: &str) -> bool {
    static PROVIDERS: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(providers_of_kinds);
    PROVIDERS.contains_key(kind)
}

/// Not every case comes in both API versions, so a grant counts as used if its kind is read in either.
/// Nor is there a case for each pair of providers, so an optional kind counts as used if any policy reads it.
fn assert_grants_are_what_is_read<'a>(specs: impl Iterator<Item = (&'a Value, &'a [HostCall])>) {
    let (mut granted, mut read) = (BTreeSet::new(), BTreeSet::new());
    for (spec, calls) in specs {
        let grants = kinds_granted(spec);
        for needed in reads(calls).map(kind_read) {
            assert!(grants.contains(&needed), "{} lacks {needed}", spec["rules"]);
        }
        let resources: Vec<_> = targets(spec).into_iter().map(|[_, resource, _]| resource).collect();
        granted.extend(
            each(&spec["contextAwareResources"]).map(|grant| (resources.clone(), text(&grant["kind"]))),
        );
        read.extend(reads(calls).map(|call| (resources.clone(), text(&call.request["kind"]))));
    }
    let is_read_elsewhere = |kind: &str| is_optional(kind) && KINDS_READ.contains(kind);
    let unused: Vec<_> = granted.difference(&read).filter(|(_, kind)| !is_read_elsewhere(kind)).collect();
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

/// What RBAC must allow for a call with this capability, on a kind written as `apiVersion Kind`.
fn permissions_needed(capability: &str, grant: &str) -> Vec<String> {
    let is_named = |kind: &&&Kind| {
        kind.versions.iter().any(|it| format!("{} {}", kind.api_version(it), kind.name) == grant)
    };
    let kind = KINDS.iter().find(is_named).unwrap();
    let verbs: &[&str] = if capability == GET { &["get"] } else { &["list", "watch"] };
    let name = kind.only_name.unwrap_or_default();
    verbs.iter().map(|verb| format!("{verb} {}.{}/{name}", kind.plural, kind.group)).collect()
}

/// The cases of providers that the objects were not rendered for are left out.
fn assert_least_privilege(objects: &[Value]) {
    let granted: Set = policy_specs(objects).flat_map(kinds_granted).collect();
    let is_chosen =
        |call: &HostCall| !is_optional(text(&call.request["kind"])) || granted.contains(&kind_read(call));
    let chosen_calls = |spec| host_calls(spec).into_iter().filter(is_chosen).collect::<Vec<_>>();
    let calls: Vec<_> = policy_specs(objects).map(chosen_calls).collect();
    assert_grants_are_what_is_read(policy_specs(objects).zip(calls.iter().map(Vec::as_slice)));

    let all_reads = calls.iter().flat_map(|calls| reads(calls));
    let mut needed: Set =
        all_reads.flat_map(|call| permissions_needed(&call.capability, &kind_read(call))).collect();
    needed.extend(granted.iter().flat_map(|grant| permissions_needed(GET, grant)));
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
            let is_sent = |policy: &&Policy| {
                policy.judges.contains(&judged) && policy.operations.contains(&text(&request["operation"]))
            };
            let is_declared = policies.iter().filter(is_sent).any(|policy| {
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

#[needs::test("helm")]
fn so_does_the_chart_with_everything_chosen() {
    assert_least_privilege(&Helm::find().render(&everything()).unwrap());
}

#[test]
fn so_does_the_metadata() {
    let metadata = file("metadata.yml");
    let calls = host_calls(&metadata);
    assert_grants_are_what_is_read([(&metadata, &calls[..])].into_iter());
    let capabilities: BTreeSet<_> = calls.iter().map(|call| call.capability.as_str()).collect();
    assert_eq!(metadata["hostCapabilities"], json!(capabilities));
}
