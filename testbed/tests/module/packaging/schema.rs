//! The chart refuses the settings that the module refuses, and no others.

use std::collections::BTreeSet;

use cluster_lifecycle_engine::model::Settings;
use serde_json::{Value, json};
use testbed::wapc::policy;

use super::{CHART, Helm, each, file, policy_specs};

fn schema() -> Value {
    file(&format!("{CHART}/values.schema.json"))
}

/// `{a: {b: value}}` for the path `a.b`.
fn at(path: &str, value: Value) -> Value {
    path.rsplit('.').fold(value, |value, key| json!({key: value}))
}

fn assert_same_verdicts(helm: &Helm, all: impl IntoIterator<Item = Value>) {
    let is_valid = |settings: &Value| policy().validate_settings(settings).unwrap().valid;
    for settings in all {
        match helm.render(&json!({"settings": settings})) {
            Ok(objects) => {
                assert!(is_valid(&settings), "only the chart takes {settings}");
                assert!(
                    policy_specs(&objects).all(|spec| is_valid(&spec["settings"])),
                    "the chart spoils {settings}"
                );
            }
            Err(refusal) => assert!(!is_valid(&settings), "only the module takes {settings}: {refusal}"),
        }
    }
}

#[test]
fn the_schema_names_every_setting() {
    fn paths(section: &Value, prefix: &str) -> BTreeSet<String> {
        let Some(members) = section["properties"].as_object() else { return [prefix[1..].to_owned()].into() };
        assert_eq!(section["additionalProperties"], false, "{prefix}");
        members.iter().flat_map(|(key, member)| paths(member, &format!("{prefix}.{key}"))).collect()
    }
    assert_eq!(paths(&schema()["properties"]["settings"], ""), Settings::paths().into_iter().collect());
}

#[needs::test("helm")]
fn they_agree_on_the_settings_of_every_table_case() {
    let helm = Helm::find();
    let mut all: Vec<_> = testbed::cases::all().unwrap().iter().map(|case| case.settings()).collect();
    all.sort_by_cached_key(Value::to_string);
    all.dedup();
    assert_same_verdicts(&helm, all);
}

#[needs::test("helm")]
fn they_agree_on_each_type_at_each_key() {
    let helm = Helm::find();
    let paths = Settings::paths();
    let sections = paths.iter().flat_map(|path| path.match_indices('.').map(|(end, _)| &path[..end]));
    let keys: BTreeSet<_> = sections.chain(paths.iter().map(String::as_str)).collect();
    let types = json!([null, false, 0, "", [], [null], {}, {"unknown": 1}]);
    assert_same_verdicts(&helm, keys.iter().flat_map(|key| each(&types).map(|value| at(key, value.clone()))));
}

#[needs::test("helm")]
fn they_agree_at_the_edges_of_each_value() {
    let helm = Helm::find();
    let long = |length: usize| "a".repeat(length);
    let account = |rest: &str| format!("system:serviceaccount:{rest}");
    let edges = json!({
        "rules.all": ["WaRn", "IGNORE", "deny\n", "off", null, true],
        "rules": [{"All": "warn"}, {"skip": "warn"}, {"unknown": null}],
        "onUnverified": ["Deny", "ignore", "warning"],
        "skip.annotation": [
            "a", "A.b/C_d", "/a", "a/", "a_b/c", "a..b/c", "-a/b", "é", long(57), long(58), long(253) + "/a", long(254) + "/a",
        ],
        "skip.groups": [[""], [1]],
        "skip.maxDays": [-1, 1.5, "30", u32::MAX],
        "skip.forbiddenRules": [["all", "crd-schema"], ["Upgrade-Path"], ["skip"], ["upgrade-risk/SlowDisk"]],
        "deletionGuard.controllers": [[""], [1], ["a\nb", "{{ c }}"]],
        "releases.minimum": ["v4.16", "5.0", "4.016", "4", "4.16.0", "4.16-rc", "3.11", "V4.16", " 4.16", "4.99999999999"],
        "releases": [
            {"minimum": "4.9", "maximum": "4.10"}, {"minimum": "4.10", "maximum": "v4.9"},
            {"minimum": "4.24", "maximum": "5.1"}, {"minimum": "v5.1", "maximum": "4.23"},
        ],
        "releases.operatorNamespace": ["a.b", "A", "a-", long(253), long(254)],
        "releases.images.any": ["v5.0.1", "4.18.5-x86_64", "4.18.5+", "4.18", "4.18.05", "4.18.5.1", "6.0.0", null, 4],
        "releases.registries": [["a/"], ["/"], ["/a"], [""], ["a://"], ["a:///b"], ["a@b"], ["a b"], ["a:5000/b"]],
        "pools.maxMinorsBehind.clusterApi": [-1, 1.5, "1", u32::MAX, u64::from(u32::MAX) + 1],
        "versionGate.minors": [["none"], ["None"], ["*", "none", "v5.0"], ["4.20.1"], [4.2]],
        "lookups.serviceAccount": [
            account("a:b.c"), account("a"), account("a:"), account("a:b:c"), account("A:b"), "policy-server",
            account(&format!("a:{}", long(253))), account(&format!("a:{}", long(254))), account(&(long(254) + ":a")),
        ],
    });
    let edges = edges.as_object().unwrap().iter();
    assert_same_verdicts(
        &helm,
        edges.flat_map(|(path, values)| each(values).map(|value| at(path, value.clone()))),
    );
}

#[needs::test("helm")]
fn a_mistake_in_another_value_is_refused_by_name() {
    let helm = Helm::find();
    for (path, value) in [
        ("platform", json!(["rosa"])),
        ("platforms", json!(["capi"])),
        ("platforms", json!([])),
        ("platforms", json!(["rosa", "rosa"])),
        ("controlPlanes", json!(["KubeadmControlPlane"])),
        ("controlPlanes", json!(["kubeadm"])),
        ("infrastructure", json!(["kubeadm"])),
        ("deletionFailurePolicy", json!("Deny")),
        ("module", json!("")),
        ("mode", json!("audit")),
        ("failurePolicy", json!("ignore")),
        ("policyServer", json!("")),
        ("kubewarden.serviceAccount", json!("fleet")),
        ("commonLabels", json!({"replicas": 3})),
        ("fullnameOverride", json!("Not a name")),
        ("clusterApiVersions", json!(["v1"])),
        ("namespaceSelector.matchLabel", json!({"a": "b"})),
        ("namespaceSelector.matchExpressions", json!([{"key": "a", "operator": "In"}])),
    ] {
        let refusal = helm.render(&at(path, value)).unwrap_err().to_string();
        assert!(refusal.contains(path.rsplit('.').next().unwrap()), "{path}: {refusal}");
    }
}
