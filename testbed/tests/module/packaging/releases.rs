//! The names, labels and namespace that a release gives its objects.

use serde_json::{Value, json};

use super::grants::permissions;
use super::matching::identities;
use super::{CHART, Helm, deployed, in_project, platforms, policy_specs};

fn release(name: &str, namespace: &str, values: Value) -> Vec<Value> {
    let arguments = [name, &in_project(CHART).to_string_lossy(), "--namespace", namespace].map(str::to_owned);
    Helm::find().render_with(&values, &arguments.each_ref().map(String::as_str)).unwrap()
}

#[needs::test("helm")]
fn two_releases_share_no_object_and_each_binds_its_own_roles() {
    let names = ["cluster-lifecycle", "cluster-lifecycle-policy", "cluster-lifecycle-trial", "warn"];
    let releases = names.map(|name| release(name, "kubewarden", json!({"platforms": platforms()})));
    let all = releases.concat();
    assert_eq!(identities(&all).len(), all.len());
    for account in ["policy-server", "audit-scanner"] {
        for objects in &releases {
            assert_eq!(
                permissions(objects, "kubewarden", account),
                permissions(&deployed(), "kubewarden", account)
            );
        }
    }
}

#[needs::test("helm")]
fn the_documented_release_has_the_names_of_the_manifests_and_any_other_can_take_them() {
    let mut values = json!({"platforms": platforms(), "splitClusterRules": true});
    assert_eq!(
        identities(&release("cluster-lifecycle", "kubewarden", values.clone())),
        identities(&deployed())
    );
    values["fullnameOverride"] = "cluster-lifecycle".into();
    assert_eq!(identities(&release("other", "kubewarden", values)), identities(&deployed()));
}

#[needs::test("helm")]
fn common_labels_and_annotations_reach_every_object_as_text() {
    let labels = json!({"team": "7", "audited": "no", "empty": "", "app.kubernetes.io/name": "other"});
    let annotations = json!({"note": "a: b\n# {{ c }}", "io.kubewarden.policy.severity": "low"});
    let objects =
        release("warn", "kubewarden", json!({"commonLabels": labels, "commonAnnotations": annotations}));
    // The manual selects the policies by this label.
    let mut labels = labels;
    labels["app.kubernetes.io/name"] = "cluster-lifecycle-policy".into();
    assert_eq!(objects.len(), 6);
    for object in objects {
        assert_eq!(object["metadata"]["labels"], labels);
        let mut expected = annotations.clone();
        if object["kind"] == "ClusterAdmissionPolicy" {
            expected["io.kubewarden.policy.category"] = "Resource validation".into();
        }
        assert_eq!(object["metadata"]["annotations"], expected);
    }
}

#[needs::test("helm")]
fn a_release_beside_ranchers_kubewarden_uses_the_accounts_there() {
    let rancher = "cattle-kubewarden-system";
    for (installed_in, values, expected) in [
        (rancher, json!({}), rancher),
        ("flux-system", json!({}), "kubewarden"),
        (rancher, json!({"kubewarden": {"namespace": "kubewarden"}}), "kubewarden"),
    ] {
        let objects = release("cluster-lifecycle", installed_in, values);
        for account in ["policy-server", "audit-scanner"] {
            assert!(!permissions(&objects, expected, account).is_empty(), "{installed_in}: {account}");
        }
        let settings = &policy_specs(&objects).next().unwrap()["settings"];
        assert_eq!(
            settings["lookups"]["serviceAccount"],
            format!("system:serviceaccount:{expected}:policy-server")
        );
    }
}
