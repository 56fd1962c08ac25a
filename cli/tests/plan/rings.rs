//! `--selector`, `--avoid` and `--to latest-patch`.

use serde_json::{Value, json};
use testbed::objects::merge;

use crate::site::{PLAIN, Run, Site, assert_says, cluster, course, graph, image, plan, pool, rosa, values};

#[test]
fn a_selector_is_read_as_kubectl_reads_it() {
    let labelled = |object, labels: Value| merge(object, &json!({"metadata": {"labels": labels}}));
    let of_rosa = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": {"name": "d", "namespace": "clusters"},
        "spec": {"controlPlaneRef": {"kind": "ROSAControlPlane", "name": "d"}},
    });
    let fleet = [
        labelled(cluster("a", "4.19.9"), json!({"env": "dev", "example.com/ring": "0"})),
        labelled(cluster("b", "4.19.9"), json!({"env": "prod", "example.com/ring": "2", "frozen": ""})),
        cluster("c", "4.19.9"),
        rosa("d", "4.19.9"),
        labelled(of_rosa, json!({"env": "prod"})),
    ];
    let site = Site::new(&fleet, &graph(PLAIN));
    let run =
        |selector| Run::of(site.command(crate::site::PLANNER, "--format json fleet.json -l").arg(selector));
    for (selector, expected) in [
        ("env=dev", "a"),
        (" env == prod ", "bd"),
        ("env!=prod", "ac"),
        ("env in (dev, prod),!frozen", "ad"),
        ("env notin(dev,prod)", "c"),
        ("frozen", "b"),
        ("frozen=", "b"),
        ("example.com/ring<2", "a"),
        ("example.com/ring>0,env", "b"),
        ("env=none", ""),
    ] {
        let names: String = run(selector).clusters().iter().map(|it| it["name"].as_str().unwrap()).collect();
        assert_eq!(names, expected, "{selector}");
    }
    for wrong in ["", "env=dev,", "env in dev", "env in (dev", "env=a b", "!env=dev", "ring>x", "env:dev"] {
        run(wrong).assert_refused("is no requirement");
    }
}

#[test]
fn a_route_keeps_off_an_avoided_release() {
    let edges = graph("4.18.5>4.19.8 4.18.5>4.19.9 4.19.8>4.20.7 4.19.9>4.20.7");
    let avoiding = |objects: &[Value], arguments| Site::new(objects, &edges).plan(arguments).first();
    let prod = [cluster("prod", "4.18.5")];
    assert_eq!(course(&avoiding(&prod, "4.20 --avoid 4.19.9")), "ready: prod 4.19.8, prod 4.20.7");
    assert_says(&avoiding(&prod, "4.20 --avoid 4.19.9 --avoid v4.19.8")["blockers"], "--avoid fewer");

    let on_it = [cluster("prod", "4.19.9"), pool("prod", "workers", "4.18.5")];
    assert_eq!(course(&avoiding(&on_it, "4.20 --avoid 4.19.9")), "ready: prod 4.20.7, workers 4.20.7");
    assert_says(&avoiding(&on_it, "4.19 --avoid 4.19.9")["blockers"], "which --avoid names");
    Site::new(&prod, &edges).plan("4.20.7 --avoid 4.20.7").assert_refused("where --to leads");
    Site::new(&prod, &edges).plan("4.20 --avoid 4.19").assert_refused("a whole version");
}

#[test]
fn the_latest_patch_keeps_each_cluster_and_pool_on_its_minor() {
    let fleet = [cluster("prod", "4.19.1"), pool("prod", "new", "4.19.0"), pool("prod", "old", "4.18.5")];
    let edges = "4.18.5>4.18.9 4.18.5>4.19.1 4.19.1>4.19.5 4.19.5>4.19.9 4.19.1>4.20.0";
    let planned = plan(&fleet, edges, "latest-patch");
    assert_eq!(course(&planned), "ready: prod 4.19.5, prod 4.19.9, new 4.19.9, old 4.18.9");
    assert_eq!(values(&planned, "spec.release.image")[3], image("4.18.9"));
    assert_eq!(
        course(&plan(&fleet, edges, "latest-patch --avoid 4.19.9,4.18.9")),
        "ready: prod 4.19.5, new 4.19.5"
    );
    assert_says(&plan(&fleet, "4.19.1>4.19.5", "latest-patch")["warnings"], "no graph has 4.18.5");
    assert_says(&plan(&fleet, PLAIN, "latest-patch")["blockers"], "no graph has 4.19.1");
}

#[test]
fn the_latest_patch_takes_no_known_risk() {
    let planned = plan(&[cluster("prod", "4.19.5")], "4.19.5?4.19.9", "latest-patch");
    assert_eq!(course(&planned), "done");
    assert_says(&planned["warnings"], "plan --to 4.19.9");
}
