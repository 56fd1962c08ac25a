//! What each of the chart's values does, and the files that come from the chart.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use testbed::files::{files_in, in_project};
use testbed::folder::Folder;
use testbed::objects::text;
use testbed::programs::{make, run};

use super::grants::permissions;
use super::matching::targets;
use super::{CHART, Helm, deployed, is_for_deletions, parsed, platforms, policy_specs, write_specs};

#[needs::test("helm")]
fn the_manifests_are_current() {
    let folder = Folder::new();
    run(make("deploy-files").env("DEPLOY", folder.root())).unwrap();
    let [shipped, rendered] = [in_project("deploy"), folder.root().into()].map(|folder| {
        let read = |path: &PathBuf| (path.file_name().unwrap().to_owned(), fs::read_to_string(path).unwrap());
        files_in(&folder).unwrap().iter().map(read).collect::<Vec<_>>()
    });
    assert!(shipped == rendered, "deploy/ is stale: run `make generate`");
}

#[test]
fn the_manifests_have_the_default_settings_but_for_the_division_of_rules() {
    for spec in policy_specs(&deployed()) {
        let mut settings = spec["settings"].clone();
        if targets(spec).iter().any(|[_, resource, _]| *resource == "clusters") {
            settings["rules"].take();
        }
        assert_eq!(parsed(&settings), parsed(&json!({})));
    }
}

#[needs::test("helm")]
fn helm_lint_passes() {
    let Helm(helm) = Helm::find();
    run(Command::new(helm).args(["lint", "--strict"]).arg(in_project(CHART))).unwrap();
}

#[needs::test("helm")]
fn values_reach_every_policy_as_they_were_written() {
    let helm = Helm::find();
    let users = ["{{ .Release.Name }}", "no", "1e3", "a: b\n# c", "é"];
    let values = json!({
        "module": "registry://mirror.example.com:5000/policy@sha256:0a1b",
        "mode": "monitor",
        "failurePolicy": "Fail",
        "policyServer": "123",
        "namespaceSelector": {"matchExpressions": [{"key": "team", "operator": "NotIn", "values": ["true"]}]},
        "settings": {
            "skip": {"users": users, "honorHyperShiftAnnotation": false},
            "releases": {"minimum": "4.20", "operatorNamespace": ""},
            "pools": {"maxMinorsBehind": {"rosa": 0, "hypershift": 1_000_000}},
            "versionGate": {"minors": []},
            "lookups": {"serviceAccount": "system:serviceaccount:own:choice"},
        },
    });
    let mut with_platforms = values.clone();
    with_platforms["platforms"] = json!(platforms());
    let objects = helm.render(&with_platforms).unwrap();
    assert!(write_specs(&objects).count() >= platforms().len());
    for spec in policy_specs(&objects) {
        let is_shared = |(key, _): &(&String, &Value)| *key != "failurePolicy" || !is_for_deletions(spec);
        for (key, value) in values.as_object().unwrap().iter().filter(is_shared) {
            assert_eq!(&spec[key], value, "{key}");
        }
    }
}

fn only_policy(helm: &Helm, values: Value) -> Value {
    let objects = helm.render(&values).unwrap();
    let [spec] = write_specs(&objects).collect::<Vec<_>>()[..] else { panic!("{objects:#?}") };
    spec.clone()
}

#[needs::test("helm")]
fn match_labels_are_repeated_where_kubewarden_reads_them() {
    let helm = Helm::find();
    let exists = json!({"key": "team", "operator": "Exists"});
    let selector = json!({"matchLabels": {"guarded": "true"}, "matchExpressions": [exists]});
    assert_eq!(
        only_policy(&helm, json!({"namespaceSelector": selector}))["namespaceSelector"]["matchExpressions"],
        json!([exists, {"key": "guarded", "operator": "In", "values": ["true"]}])
    );
}

#[needs::test("helm")]
fn other_accounts_get_the_roles_and_fill_the_setting() {
    let helm = Helm::find();
    let values = json!({"kubewarden": {"namespace": "no", "policyServerAccount": "fleet", "auditScannerAccount": "7"}});
    let [usual, other] = [&json!({}), &values].map(|values| helm.render(values).unwrap());
    assert_eq!(permissions(&other, "no", "7"), permissions(&usual, "kubewarden", "audit-scanner"));
    let mut expected = permissions(&usual, "kubewarden", "policy-server");
    assert!(expected.insert("create subjectaccessreviews.authorization.k8s.io/".into()));
    assert_eq!(permissions(&other, "no", "fleet"), expected);
    assert_eq!(
        only_policy(&helm, values)["settings"],
        json!({"lookups": {"serviceAccount": "system:serviceaccount:no:fleet"}})
    );
}

#[needs::test("helm")]
fn with_one_api_version_writes_in_the_other_are_converted() {
    let helm = Helm::find();
    let objects =
        helm.render(&json!({"platforms": ["cluster-api"], "clusterApiVersions": ["v1beta1"]})).unwrap();
    let resources: Vec<_> =
        write_specs(&objects).flat_map(targets).map(|[_, resource, _]| resource).collect();
    assert!(resources.contains(&"clusters") && resources.contains(&"kubeadmcontrolplanes"), "{resources:?}");
    for spec in write_specs(&objects) {
        assert!(targets(spec).iter().all(|[.., version]| *version == "v1beta1"));
        assert_eq!(spec["matchPolicy"], "Equivalent");
    }
}

#[needs::test("helm")]
fn dividing_the_rules_keeps_the_chosen_actions() {
    let helm = Helm::find();
    let divided = |platform: &str, rules: Value| {
        let values =
            json!({"platforms": [platform], "splitClusterRules": true, "settings": {"rules": rules}});
        let objects = helm.render(&values).unwrap();
        let spec = write_specs(&objects).find(|spec| spec["rules"][0]["resources"][0] == "clusters");
        spec.unwrap()["settings"]["rules"].clone()
    };
    let (all, named) = (json!({"all": "warn"}), json!({"all": "warn", "nutanix-address-clash": "deny"}));
    assert_eq!(divided("nutanix", all), json!({"all": "ignore", "nutanix-address-clash": "warn"}));
    assert_eq!(divided("nutanix", named.clone()), json!({"all": "ignore", "nutanix-address-clash": "deny"}));
    assert_eq!(divided("cluster-api", named), json!({"all": "warn", "nutanix-address-clash": "ignore"}));
}

#[needs::test("helm")]
fn the_placeholder_module_is_refused_for_a_real_cluster_and_a_packaged_chart_has_none() {
    let helm = Helm::find();
    let for_kubewarden = |chart: PathBuf| {
        helm.render_with(
            &json!({}),
            &[&chart.to_string_lossy(), "--api-versions=policies.kubewarden.io/v1/PolicyServer"],
        )
    };
    assert!(for_kubewarden(in_project(CHART)).unwrap_err().to_string().contains("module is the placeholder"));

    let folder = Folder::new();
    run(make("chart").env("DIST", folder.root()).env("OCI_REF", "mirror.example.com/policy:v1")).unwrap();
    let objects = for_kubewarden(files_in(folder.root()).unwrap().remove(0)).unwrap();
    let modules: Vec<_> = policy_specs(&objects).map(|spec| text(&spec["module"])).collect();
    assert_eq!(modules, ["registry://mirror.example.com/policy:v1"; 2]);
}
