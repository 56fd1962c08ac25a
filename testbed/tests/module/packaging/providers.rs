//! The values `controlPlanes` and `infrastructure`.

use std::collections::BTreeSet;

use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::capi::CONTROL_PLANE_PROVIDERS;
use serde_json::{Value, json};
use testbed::generated::{infrastructure, providers_of_kinds};

use super::grants::{kinds_granted, permissions};
use super::matching::targets;
use super::{CHART, Helm, in_project, write_specs};

fn is_judged(kind: &Kind, objects: &[Value]) -> bool {
    write_specs(objects)
        .flat_map(targets)
        .any(|[group, resource, _]| [group, resource] == [kind.group, kind.plural])
}

/// Whether a policy may ask for the kind, having checked that RBAC agrees.
fn is_granted(kind: &Kind, objects: &[Value]) -> bool {
    let grant = format!("{} {}", kind.api_version(kind.versions[0]), kind.name);
    let is_granted = write_specs(objects).any(|spec| kinds_granted(spec).contains(&grant));
    let permission = format!("get {}.{}/", kind.plural, kind.group);
    assert_eq!(
        permissions(objects, "kubewarden", "policy-server").contains(&permission),
        is_granted,
        "{kind:?}"
    );
    is_granted
}

#[needs::test("helm")]
fn only_the_chosen_control_plane_is_judged_and_granted() {
    let helm = Helm::find();
    for chosen in CONTROL_PLANE_PROVIDERS {
        let objects =
            helm.render(&json!({"platforms": ["cluster-api"], "controlPlanes": [chosen.id]})).unwrap();
        for row in CONTROL_PLANE_PROVIDERS {
            let found = [is_judged(&row.kind, &objects), is_granted(&row.kind, &objects)];
            assert_eq!(found, [row.id == chosen.id; 2], "{} under {}", row.id, chosen.id);
        }
    }
}

#[needs::test("helm")]
fn only_the_templates_of_the_chosen_infrastructure_are_granted() {
    let (helm, providers) = (Helm::find(), providers_of_kinds());
    for chosen in infrastructure() {
        let values = json!({"platforms": ["cluster-api"], "controlPlanes": [], "infrastructure": [chosen]});
        let objects = helm.render(&values).unwrap();
        for kind in KINDS {
            let Some(providers) = providers.get(kind.name) else { continue };
            assert_eq!(is_granted(kind, &objects), providers.contains(&chosen), "{kind:?} under {chosen}");
        }
    }
}

#[needs::test("helm")]
fn with_no_list_kubeadm_is_guarded_and_eks_may_be_in_another_release() {
    let helm = Helm::find();
    let rows_where = |holds: fn(&Kind, &[Value]) -> bool, platforms: Value| {
        let objects = helm.render(&json!({"platforms": platforms})).unwrap();
        let rows = CONTROL_PLANE_PROVIDERS.iter().filter(|row| holds(&row.kind, &objects));
        Vec::from_iter(rows.map(|row| row.id))
    };
    assert_eq!(rows_where(is_judged, json!(["cluster-api"])), ["kubeadm"]);
    assert_eq!(rows_where(is_granted, json!(["cluster-api"])), ["kubeadm", "eks"]);
    assert_eq!(rows_where(is_judged, json!(["cluster-api", "eks"])), ["kubeadm", "eks"]);
}

#[needs::test("helm")]
fn a_provider_is_audited_in_the_newest_of_its_own_versions_that_is_served() {
    let (helm, chart) = (Helm::find(), in_project(CHART));
    for row in CONTROL_PLANE_PROVIDERS.iter().filter(|row| row.id != "kubeadm") {
        let Kind { name, plural, versions, .. } = row.kind;
        let oldest = versions[versions.len() - 1];
        let served = format!("cluster.x-k8s.io/v1beta2,{}/{name}", row.kind.api_version(oldest));
        let values = json!({"platforms": ["cluster-api"], "controlPlanes": [row.id], "clusterApiVersions": ["v1beta2"]});
        let objects =
            helm.render_with(&values, &[&chart.to_string_lossy(), "--api-versions", &served]).unwrap();
        let versions_in = |is_wanted: fn(&&Value) -> bool| -> BTreeSet<_> {
            let targets = write_specs(&objects).filter(is_wanted).flat_map(targets);
            targets.filter(|[_, resource, _]| *resource == plural).map(|[.., version]| version).collect()
        };
        assert_eq!(versions_in(|_| true), versions.iter().copied().collect(), "{name}");
        assert_eq!(versions_in(|spec| spec["backgroundAudit"] == true), [oldest].into(), "{name}");
    }
}
