//! The policies that are sent deletions. `make cluster-test` runs their match conditions.

use std::collections::BTreeSet;

use cluster_lifecycle_engine::judge::guards;
use cluster_lifecycle_engine::platforms::every_kind;
use serde_json::{Value, json};
use testbed::objects::text;

use super::matching::deleted;
use super::{Helm, deletion_specs, deployed, each, file, manifests};

#[test]
fn the_manifests_and_the_metadata_name_every_guarded_kind_and_no_other() {
    let guarded: BTreeSet<_> =
        every_kind().filter(|kind| guards(kind)).map(|kind| [kind.group, kind.plural]).collect();
    assert_eq!(deletion_specs(&deployed()).flat_map(deleted).collect::<BTreeSet<_>>(), guarded);
    assert_eq!(deleted(&file("metadata.yml")), guarded);
}

#[test]
fn each_platform_alone_guards_its_clusters_and_their_namespaces() {
    for (platform, objects) in manifests() {
        let resources: Vec<_> = deletion_specs(&objects).flat_map(deleted).map(|[_, name]| name).collect();
        let clusters = if platform == "hypershift" { "hostedclusters" } else { "clusters" };
        assert!(
            resources.contains(&clusters) && resources.contains(&"namespaces"),
            "{platform}: {resources:?}"
        );
    }
}

fn only_spec(helm: &Helm, values: &Value) -> Value {
    let objects = helm.render(values).unwrap();
    let [spec] = deletion_specs(&objects).collect::<Vec<_>>()[..] else { panic!("{objects:#?}") };
    spec.clone()
}

#[needs::test("helm")]
fn an_outage_refuses_only_what_the_policy_would_deny() {
    let helm = Helm::find();
    for (values, expected) in [
        (json!({}), "Fail"),
        // This is what `helm upgrade --reuse-values` gives for a release that was installed without the value.
        (json!({"deletionFailurePolicy": null}), "Fail"),
        (json!({"deletionFailurePolicy": "Ignore"}), "Ignore"),
        (json!({"mode": "monitor"}), "Ignore"),
        (json!({"settings": {"rules": {"all": "warn"}}}), "Ignore"),
        (json!({"settings": {"rules": {"all": "warn", "deletion-guard": "Deny"}}}), "Fail"),
    ] {
        assert_eq!(only_spec(&helm, &values)["failurePolicy"], expected, "{values}");
    }
}

#[needs::test("helm")]
fn the_match_condition_lets_the_same_accounts_through_as_the_settings() {
    let helm = Helm::find();
    let conditions = |controllers: Value| {
        let spec = only_spec(&helm, &json!({"settings": {"deletionGuard": {"controllers": controllers}}}));
        each(&spec["matchConditions"]).map(|condition| text(&condition["expression"])).collect::<String>()
    };
    let (usual, own) = (conditions(Value::Null), conditions(json!(["it's \"mine\""])));
    assert!(usual.contains("capi-manager") && usual.contains("generic-garbage-collector"), "{usual}");
    assert!(own.contains(r#""it's \"mine\"""#) && own.contains("generic-garbage-collector"), "{own}");
    assert!(!own.contains("capi-manager") && !conditions(json!([])).contains("capi-manager"));
}
