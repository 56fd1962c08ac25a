//! Holds the manifests and the package files to the code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use cluster_lifecycle_engine::kinds::{Kind, Names, Resource, SupportedVersions};
use cluster_lifecycle_engine::settings::Settings;
use serde_json::{Value, json};
use testbed::files::{files_in, in_project, read_document, read_documents};
use testbed::programs::{make, run};
use testbed::wapc::policy;
use testbed::world::{GET, HostCall, LIST, text};

use crate::strategies::put;

type Set = BTreeSet<String>;

fn file(name: &str) -> Value {
    read_document(&in_project(name)).unwrap()
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn manifests() -> Vec<Vec<Value>> {
    files_in(&in_project("deploy")).unwrap().iter().map(|path| read_documents(path).unwrap()).collect()
}

fn policy_spec(manifest: &[Value]) -> &Value {
    &manifest.iter().find(|object| object["kind"] == "ClusterAdmissionPolicy").unwrap()["spec"]
}

/// The kinds that webhook rules name, having checked that they name nothing else.
fn judged(rules: &Value) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for rule in each(rules) {
        assert_eq!(rule["operations"], json!(["CREATE", "UPDATE"]));
        for resource in each(&rule["resources"]) {
            let is_named = |kind: &&Kind| {
                rule["apiGroups"] == json!([kind.names().group]) && resource == kind.names().plural
            };
            let kind = *Kind::ALL.iter().find(is_named).unwrap_or_else(|| panic!("{resource} is not judged"));
            let versions: Vec<_> = each(&rule["apiVersions"]).map(text).collect();
            assert!(versions.contains(&kind.names().version) && !versions.contains(&"*"), "{rule}");
            kinds.push(kind);
        }
    }
    kinds
}

/// Every call that the module makes over the table cases, by the kind being written.
fn host_calls() -> BTreeMap<Kind, Vec<HostCall>> {
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    for case in testbed::cases::all().unwrap() {
        let Some(request) = case.request() else { continue };
        if let Some(kind) = Kind::find(text(&request["kind"]["group"]), text(&request["kind"]["kind"])) {
            calls
                .entry(kind)
                .or_default()
                .extend(policy().validate(&request, &case.settings(), &case.world()).unwrap().host_calls);
        }
    }
    calls
}

fn looked_up(call: &HostCall) -> Option<&'static Names> {
    let mut all = Kind::ALL.iter().map(|kind| kind.names()).chain([&SupportedVersions::NAMES]);
    all.find(|names| call.request["kind"] == names.kind && call.request["api_version"] == names.api_version)
}

fn kinds_read<'a>(calls: impl Iterator<Item = &'a HostCall>) -> Set {
    calls.filter_map(looked_up).map(|names| format!("{} {}", names.api_version, names.kind)).collect()
}

fn kinds_granted(spec: &Value) -> Set {
    each(&spec["contextAwareResources"])
        .map(|grant| format!("{} {}", text(&grant["apiVersion"]), text(&grant["kind"])))
        .collect()
}

/// As `verb resource.group/name`.
fn permissions(manifest: &[Value], account: &str) -> Set {
    let subjects = json!([{"kind": "ServiceAccount", "name": account, "namespace": "kubewarden"}]);
    let is_bound = |role: &&Value| {
        manifest.iter().any(|binding| {
            binding["subjects"] == subjects && binding["roleRef"]["name"] == role["metadata"]["name"]
        })
    };
    let roles = manifest.iter().filter(|object| object["kind"] == "ClusterRole").filter(is_bound);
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
    let Some(Names { plural, group, kind, .. }) = looked_up(call) else { return Vec::new() };
    match call.capability.as_str() {
        LIST => ["list", "watch"].map(|verb| format!("{verb} {plural}.{group}/")).into(),
        GET if *kind == "ConfigMap" => vec![format!("get {plural}.{group}/{}", text(&call.request["name"]))],
        _ => vec![format!("get {plural}.{group}/")],
    }
}

#[test]
fn each_kind_is_in_one_manifest_and_in_the_metadata() {
    let deployed = manifests().iter().flat_map(|manifest| judged(&policy_spec(manifest)["rules"])).collect();
    for mut kinds in [deployed, judged(&file("metadata.yml")["rules"])] {
        kinds.sort();
        assert_eq!(kinds, Kind::ALL);
    }
}

#[test]
fn the_grants_are_exactly_what_the_module_uses() {
    let (calls, metadata) = (host_calls(), file("metadata.yml"));
    assert_eq!(kinds_granted(&metadata), kinds_read(calls.values().flatten()));
    let capabilities: BTreeSet<_> = calls.values().flatten().map(|call| call.capability.as_str()).collect();
    assert_eq!(metadata["hostCapabilities"], json!(capabilities));

    for manifest in manifests() {
        let (spec, kinds) = (policy_spec(&manifest), judged(&policy_spec(&manifest)["rules"]));
        let calls = || kinds.iter().flat_map(|kind| &calls[kind]);
        assert_eq!(kinds_granted(spec), kinds_read(calls()));
        assert_eq!(permissions(&manifest, "policy-server"), calls().flat_map(permissions_needed).collect());
        let audited = |kind: &Kind| {
            ["get", "list"].map(|verb| format!("{verb} {}.{}/", kind.names().plural, kind.names().group))
        };
        assert_eq!(permissions(&manifest, "audit-scanner"), kinds.iter().flat_map(audited).collect());
    }
}

#[test]
fn a_policy_server_that_is_down_or_slow_blocks_nothing() {
    for manifest in manifests() {
        let spec = policy_spec(&manifest);
        assert_eq!(spec["failurePolicy"], "Ignore");
        assert!(spec["timeoutSeconds"].is_u64() && spec["timeoutEvalSeconds"] == spec["timeoutSeconds"]);
        assert_eq!(Settings::parse(&spec["settings"]), Ok(Settings::default()));
    }
}

#[test]
fn the_form_has_every_setting_with_its_default() {
    let form = file("questions-ui.yml");
    let variables: Vec<_> = each(&form["questions"]).map(|question| text(&question["variable"])).collect();
    assert_eq!(variables, Settings::paths().collect::<Vec<_>>());
    let mut defaults = json!({});
    for question in each(&form["questions"]) {
        let path: Vec<_> = text(&question["variable"]).split('.').map(str::to_owned).collect();
        put(&mut defaults, &path, question["default"].clone());
    }
    assert_eq!(Settings::parse(&defaults), Ok(Settings::default()));
}

#[test]
fn the_versions_agree() {
    let (version, annotations) = (env!("CARGO_PKG_VERSION"), &file("metadata.yml")["annotations"]);
    let (package, image) = (
        file("artifacthub-pkg.yml"),
        format!("{}:v{version}", text(&annotations["io.kubewarden.policy.ociUrl"])),
    );
    assert_eq!(annotations["io.kubewarden.policy.version"], version);
    assert_eq!(
        (text(&package["version"]), text(&package["containersImages"][0]["image"])),
        (version, &*image)
    );
    for manifest in manifests() {
        assert_eq!(policy_spec(&manifest)["module"], format!("registry://{image}"));
    }
}

#[test]
fn the_artifact_hub_package_is_current() {
    let (package, metadata) = (file("artifacthub-pkg.yml"), file("metadata.yml"));
    let embedded =
        |key: &str| testbed::files::parse_documents(text(&package["annotations"][key])).unwrap().remove(0);
    let advice = "run `make artifacthub-pkg.yml`";
    assert_eq!(embedded("kubewarden/questions-ui"), file("questions-ui.yml"), "{advice}");
    assert_eq!(embedded("kubewarden/rules"), metadata["rules"], "{advice}");
    let grants = json!({"contextAwareResources": embedded("kubewarden/contextAwareResources")});
    assert_eq!(kinds_granted(&grants), kinds_granted(&metadata), "{advice}");
}

#[test]
fn make_manifests_changes_only_the_module() {
    let folder = tempfile::tempdir().unwrap();
    let write = |reference: &str| run(make("manifests").env("DIST", folder.path()).env("OCI_REF", reference));
    write("registry://mirror.example.com:5000/policy@sha256:0a1b").unwrap();
    let [shipped, written] = [in_project("deploy"), folder.path().into()]
        .map(|folder| fs::read_to_string(folder.join("aws.yaml")).unwrap());
    let module = format!("registry.example.com/cluster-lifecycle-policy:v{}", env!("CARGO_PKG_VERSION"));
    assert_eq!(written, shipped.replace(&module, "mirror.example.com:5000/policy@sha256:0a1b"));
    for bad in ["", "no-registry", "a/b|c", "a/b\nc: d"] {
        assert!(write(bad).unwrap_err().to_string().contains("Set OCI_REF"), "{bad:?}");
    }
}
