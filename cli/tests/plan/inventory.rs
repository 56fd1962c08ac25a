//! The output without `--to`.

use serde_json::{Value, json};
use testbed::objects::{base, merge, patched, text};

use crate::site::*;

fn inventory(objects: &[Value]) -> Vec<Value> {
    Site::new(objects, &graph(PLAIN)).run("--format json").clusters()
}

fn lines(clusters: &[Value]) -> Vec<String> {
    let line = |it: &Value| ["kind", "name", "running", "state"].map(|key| text(&it[key])).join(" ");
    clusters.iter().map(line).collect()
}

#[test]
fn it_has_each_pool_and_what_would_hold_up_the_next_minor() {
    let fleet = [prod("4.18.5", held()), pool("prod", "new", "4.19.1"), pool("prod", "old", "4.15.1")];
    let [listed] = &inventory(&fleet)[..] else { panic!("one cluster") };
    assert_eq!(course(listed), "blocked");
    assert_eq!(Vec::from_iter(list(&listed["pools"]).iter().map(|pool| &pool["minorsBehind"])), [-1, 3]);
    assert_says(&listed["blockers"], "old (4.15.1)");
    assert_says(&listed["blockers"], "Removed APIs are in use");
}

#[test]
fn a_gate_is_named_and_is_no_blocker() {
    let listed = inventory(&[rosa("shop", "4.18.5")]).remove(0);
    assert_eq!(course(&listed), "ready");
    assert_says(&listed["warnings"], "spec.versionGate: Acknowledge");
}

#[test]
fn with_a_graph_a_dead_end_holds_a_cluster_up() {
    let fleet = [cluster("a", "4.19.9"), cluster("b", "4.19.42"), cluster("c", "4.20.7")];
    let listed = Site::new(&fleet, &graph(&format!("{PLAIN} 4.19.9>4.19.42")))
        .run("--format json --graph graph.json")
        .clusters();
    assert_eq!(Vec::from_iter(listed.iter().map(course)), ["ready", "blocked", "ready"]);
    assert_says(&listed[2]["unverified"], "the route to 4.21 was not checked");
}

fn every_platform() -> Vec<Value> {
    let names = "hostedcluster nodepool cluster-rosa rosacontrolplane machinepool-rosa rosamachinepool cluster \
        cluster-kubeadm kubeadmcontrolplane machinedeployment cluster-eks awsmanagedcontrolplane machinepool";
    let reference =
        json!({"apiGroup": "hypershift.openshift.io", "kind": "HostedControlPlane", "name": "prod"});
    let made_by_hypershift =
        json!({"metadata": {"name": "prod-x7k2p"}, "spec": {"controlPlaneRef": reference}});
    names.split_whitespace().map(base).chain([patched("cluster-kubeadm", made_by_hypershift)]).collect()
}

#[test]
fn each_cluster_of_every_platform_is_listed_once() {
    let listed = inventory(&every_platform());
    let expected = [
        "Cluster data 1.33 ready",
        "Cluster edge v1.33.1 ready",
        "HostedCluster prod 4.18.5 ready",
        "ROSAControlPlane shop-control-plane 4.18.5 ready",
        "Cluster web v1.33.1 ready",
    ];
    assert_eq!(lines(&listed), expected);
    assert_eq!(Vec::from_iter(listed.iter().map(|it| list(&it["pools"]).len())), [1, 0, 1, 1, 1]);
}

#[test]
fn a_plan_leaves_cluster_api_out_and_says_so() {
    let run = Site::new(&every_platform(), &graph(PLAIN)).plan("4.20");
    assert_eq!(
        lines(&run.clusters()),
        ["HostedCluster prod 4.18.5 ready", "ROSAControlPlane shop-control-plane 4.18.5 ready"]
    );
    assert!(run.stdout.contains("3 Cluster API clusters"), "{run:?}");
}

#[test]
fn a_cluster_api_cluster_may_be_upgrading_held_up_or_unknown() {
    let rising = patched("kubeadmcontrolplane", json!({"spec": {"version": "v1.34.0"}}));
    assert_eq!(lines(&inventory(&[rising])), ["KubeadmControlPlane web-control-plane v1.33.1 upgrading"]);

    let behind =
        merge(base("machinedeployment"), &json!({"spec": {"template": {"spec": {"version": "v1.30.2"}}}}));
    let held_up = inventory(&[base("cluster-kubeadm"), base("kubeadmcontrolplane"), behind]).remove(0);
    assert_eq!((course(&held_up), &held_up["pools"][0]["minorsBehind"]), ("blocked".into(), &json!(3)));
    assert_says(&held_up["blockers"], "web-md-0");

    for cluster in ["cluster-kubeadm", "cluster-rosa"] {
        let unknown = inventory(&[base(cluster)]).remove(0);
        assert_eq!(course(&unknown), "unknown");
        assert_says(&unknown["blockers"], "is not among the inputs");
    }
}

/// Without `--allow-remote`, a root that has a remote resource is not rendered, and nothing is fetched.
#[needs::test("kustomize")]
fn what_stands_in_for_a_root_that_was_not_rendered_is_unknown() {
    let hosted = vec![cluster("prod", "4.18.5"), pool("prod", "a", "4.18.5")];
    let kubeadm = ["cluster-kubeadm", "kubeadmcontrolplane", "machinedeployment"].map(base).to_vec();
    for (fleet, arguments) in [(&hosted, "--graph graph.json --to 4.19"), (&hosted, ""), (&kubeadm, "")] {
        for index in 0..fleet.len() {
            let mut others = fleet.clone();
            let in_root = others.remove(index);
            let site = Site::new(&others, &graph(PLAIN));
            site.write("root/object.json", in_root.to_string());
            site.write(
                "root/kustomization.yaml",
                "resources: [object.json, https://example.invalid/more.yaml]",
            );
            let outcome = site.run(&format!("root --format json {arguments}")).first();
            assert_eq!(course(&outcome), "unknown", "{in_root}");
            assert_says(&outcome["blockers"], "--allow-remote");
        }
    }
}

#[test]
fn each_waiver_in_force_is_listed_with_its_expiry() {
    let waived = |name, until: Option<&str>| {
        let annotations = json!({"cluster-lifecycle-policy/skip": "upgrade-path", "cluster-lifecycle-policy/skip-until": until});
        merge(pool("prod", name, "4.18.5"), &json!({"metadata": {"annotations": annotations}}))
    };
    let fleet = [
        cluster("prod", "4.18.5"),
        waived("a", None),
        waived("b", Some("2999-01-31")),
        waived("c", Some("2001-01-31")),
    ];
    let run = Site::new(&fleet, &graph(PLAIN)).run("");
    assert_eq!(
        Vec::from_iter(run.stdout.lines().filter(|line| line.starts_with("waiver: "))),
        [
            "waiver: NodePool clusters/a waives upgrade-path with no expiry",
            "waiver: NodePool clusters/b waives upgrade-path until 2999-01-31"
        ]
    );
}
