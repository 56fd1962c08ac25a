//! What Kubewarden's audit scanner makes of the chart's policies.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use testbed::cases::tags;
use testbed::objects::{patched, request, text};
use testbed::wapc::policy;
use testbed::world::World;

use super::matching::{Target, targets};
use super::{CHART, Helm, deployed, each, in_project, platforms, write_specs};

/// What the scanner looks for in the API server's discovery, where a miss is an error. It does so for
/// every rule that names CREATE, before it reads `backgroundAudit`.
fn discovered(spec: &Value) -> BTreeSet<Target<'_>> {
    let names_create = |rule: &Value| each(&rule["operations"]).any(|operation| operation == "CREATE");
    if each(&spec["rules"]).any(names_create) { targets(spec) } else { BTreeSet::new() }
}

fn is_audited(spec: &Value) -> bool {
    spec["backgroundAudit"] == true && !discovered(spec).is_empty()
}

/// A second version would be an error where it is not served, and replace the report where it is.
#[track_caller]
fn assert_audited_only_in(version: &str, objects: &[Value]) {
    let admitted: BTreeSet<_> = write_specs(objects).flat_map(targets).collect();
    let has_two_versions =
        |target: &Target| admitted.iter().filter(|other| other[..2] == target[..2]).count() > 1;
    let expected: BTreeSet<_> =
        admitted.iter().copied().filter(|target| !has_two_versions(target) || target[2] == version).collect();
    assert!(expected.contains(&["cluster.x-k8s.io", "clusters", version]));
    assert_eq!(write_specs(objects).flat_map(discovered).collect::<BTreeSet<_>>(), expected);
    let audited = write_specs(objects).filter(|spec| is_audited(spec));
    assert_eq!(audited.flat_map(targets).collect::<BTreeSet<_>>(), expected);
}

#[test]
fn the_manifests_are_audited_in_the_newest_version() {
    assert_audited_only_in("v1beta2", &deployed());
}

#[needs::test("helm")]
fn the_chart_is_audited_in_the_newest_version_that_is_served_and_admits_both() {
    let (helm, chart) = (Helm::find(), in_project(CHART));
    for (served, audited) in [
        // The AWS provider serves v1beta2 in this group, whatever Cluster API serves.
        ("cluster.x-k8s.io/v1beta1,controlplane.cluster.x-k8s.io/v1beta2", "v1beta1"),
        ("cluster.x-k8s.io/v1beta1/Cluster", "v1beta1"),
        ("cluster.x-k8s.io/v1beta1,cluster.x-k8s.io/v1beta2", "v1beta2"),
        ("cluster.x-k8s.io/v1beta2", "v1beta2"),
        ("example.com/v1", "v1beta2"),
    ] {
        for chosen in [json!(platforms()), json!(["nutanix"])] {
            let arguments = [&chart.to_string_lossy(), "--api-versions", served];
            let objects = helm.render_with(&json!({"platforms": chosen}), &arguments).unwrap();
            assert_audited_only_in(audited, &objects);
            let admitted: Vec<_> = write_specs(&objects).flat_map(targets).collect();
            for version in ["v1beta1", "v1beta2"] {
                assert!(admitted.contains(&["cluster.x-k8s.io", "clusters", version]), "{served}");
            }
        }
    }
}

#[needs::test("helm")]
fn nutanix_alone_reports_nothing_of_a_cluster_elsewhere() {
    let objects = Helm::find().render(&json!({"platforms": ["nutanix"]})).unwrap();
    let denials = |cluster: &Value, audited: bool| {
        let is_for_clusters =
            |spec: &&Value| targets(spec).contains(&["cluster.x-k8s.io", "clusters", "v1beta2"]);
        let specs = write_specs(&objects).filter(is_for_clusters).filter(|spec| is_audited(spec) == audited);
        let deny = |spec: &Value| {
            let call = policy().validate(&request(cluster, None), &spec["settings"], &World::default());
            tags(call.unwrap().answer.denial()).join(" ")
        };
        specs.map(deny).collect::<Vec<_>>()
    };

    let wide_services = json!({"clusterNetwork": {"services": {"cidrBlocks": ["10.0.0.0/8"]}}});
    let elsewhere = patched("cluster-kubeadm", json!({"spec": wide_services, "status": null}));
    assert_eq!(denials(&elsewhere, true), [""]);
    // Admission still has the general rules, and keeps them to Nutanix with a match condition.
    assert_eq!(denials(&elsewhere, false), ["network-settings"]);
    for spec in write_specs(&objects).filter(|spec| spec["rules"][0]["resources"][0] == "clusters") {
        assert!(each(&spec["matchConditions"]).any(|condition| text(&condition["name"]) == "on-nutanix"));
    }

    let addresses = json!({"controlPlaneEndpoint": {"host": "192.0.2.10"}, "prismCentralEndpoint": {"url": "https://192.0.2.10:9440"}});
    let variables = json!([{"name": "clusterConfig", "value": {"nutanix": addresses}}]);
    let clash = patched("cluster", json!({"spec": {"topology": {"variables": variables}}, "status": null}));
    assert_eq!(denials(&clash, true), ["nutanix-address-clash"]);
}
