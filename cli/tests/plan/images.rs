//! The image that a step names.

use serde_json::{Value, json};
use testbed::objects::merge;

use crate::site::*;

fn next_image(cluster: Value, graph: &Value) -> Value {
    Site::new(&[cluster], graph).plan("4.19").first()["steps"][0]["changes"][0].take()
}

fn pinned(architecture: &str, patch: Value) -> Value {
    with_image(prod("4.18.5", patch), &format!("mirror:5000/ocp@{}", digest("4.18.5", architecture)))
}

#[test]
fn a_tag_keeps_its_repository_and_its_form() {
    for tag in ["{}-multi", "{}-aarch64", "{}", "v{}-site.2-x86_64"] {
        let reference = |version| format!("mirror:5000/a/ocp:{}", tag.replace("{}", version));
        let change = next_image(with_image(cluster("prod", "4.18.5"), &reference("4.18.5")), &graph(PLAIN));
        assert_eq!(change, json!({"field": "spec.release.image", "value": reference("4.19.9")}));
    }
}

#[test]
fn a_pinned_cluster_gets_the_digests_of_every_graph_of_its_architecture() {
    let site =
        Site::new(&[pinned("arm64", json!({"status": null})), pool("prod", "a", "4.18.5")], &graph(PLAIN));
    site.write("first.json", graph_of("arm64", "4.18.5>4.19.9").to_string());
    site.write("second.json", graph_of("arm64", "4.19.9>4.20.7").to_string());
    let run = site.run("--format json --to 4.20 --graph graph.json --graph second.json --graph first.json");
    let expected =
        ["4.19.9", "4.20.7", "4.20.7"].map(|it| format!("mirror:5000/ocp@{}", digest(it, "arm64")));
    assert_eq!(values(&run.first(), "spec.release.image"), expected);
}

#[test]
fn a_pin_that_no_graph_of_its_architecture_can_keep_blocks() {
    for (reported, remedy) in [
        (json!("Multi"), "pass the graphs for multi"),
        (json!("ARM64"), "pass the graphs for arm64"),
        (json!(null), "pass the graphs that have its digest and 4.19.9"),
    ] {
        let running = json!({"desired": {"image": format!("ocp@{}", digest("4.18.5", "other"))}});
        let cluster = pinned("other", json!({"status": {"payloadArch": reported, "version": running}}));
        let site = Site::new(&[cluster, pool("prod", "a", "4.16.1")], &graph(PLAIN));
        let planned = site.plan("4.20").first();
        assert_eq!((course(&planned), list(&planned["blockers"]).len()), ("blocked".into(), 1));
        assert_says(&planned["blockers"], remedy);
        let listed = site.run("--format json --graph graph.json").first();
        assert_eq!(course(&listed), "ready", "an inventory names no image");
    }
}

#[test]
fn a_tag_that_cannot_exist_is_never_copied() {
    const OPENSHIFT: &str = "quay.io/openshift-release-dev/ocp-release";
    for tag in ["4.18.5", "4.18.5-mutli"] {
        let with = |patch| with_image(prod("4.18.5", patch), &format!("{OPENSHIFT}:{tag}"));
        let told = next_image(with(json!({"status": {"payloadArch": "ARM64"}})), &graph(PLAIN));
        assert_eq!(told["value"], format!("{OPENSHIFT}:4.19.9-aarch64"));
        let untold = plan(&[with(json!({}))], PLAIN, "4.19");
        assert_eq!(course(&untold), "blocked");
        assert_says(&untold["blockers"], "nothing tells the cluster's architecture");
    }
}

#[test]
fn a_pool_keeps_its_pin_where_its_cluster_has_a_tag() {
    let reference = |version, architecture| format!("mirror/ocp@{}", digest(version, architecture));
    let fleet = |architecture| {
        [
            cluster("prod", "4.18.5"),
            with_image(pool("prod", "a", "4.18.5"), &reference("4.18.5", architecture)),
        ]
    };
    let planned = plan(&fleet("amd64"), PLAIN, "4.19");
    assert_eq!(values(&planned, "spec.release.image"), [image("4.19.9"), reference("4.19.9", "amd64")]);

    let site = Site::new(&fleet("other"), &graph(PLAIN));
    let named = json!({"releases": {"images": {digest("4.18.5", "other"): "4.18.5"}}});
    let planned = site.settings(named).plan("4.19").first();
    assert_eq!(course(&planned), "blocked: prod 4.19.9");
    assert_says(&planned["blockers"], "the pool a: the image is pinned by digest");
}

#[test]
fn the_clusters_own_status_may_give_the_digest() {
    let release =
        |version| json!({"version": version, "image": format!("quay.io/ocp@{}", digest(version, "multi"))});
    let status = json!({"status": {"version": {"desired": release("4.18.5"), "availableUpdates": [release("4.19.9")]}}});
    let change = next_image(pinned("multi", status), &graph(PLAIN));
    assert_eq!(change["value"], format!("mirror:5000/ocp@{}", digest("4.19.9", "multi")));
}

#[test]
fn a_tag_before_a_digest_moves_with_it() {
    let both = |version| format!("ocp:{version}-multi@{}", digest(version, "multi"));
    let cluster = with_image(cluster("prod", "4.18.5"), &both("4.18.5"));
    assert_eq!(next_image(cluster.clone(), &graph_of("multi", PLAIN))["value"], both("4.19.9"));
    assert_eq!(course(&plan(&[cluster], PLAIN, "4.19")), "blocked");
}

#[test]
fn a_route_from_another_architectures_graph_is_unverified() {
    let fleet = [with_image(cluster("prod", "4.18.5"), "ocp:4.18.5-multi"), pool("prod", "a", "4.18.5")];
    let site = Site::new(&fleet, &graph("4.18.5>4.19.11"));
    assert_says(&site.plan("4.19").first()["unverified"], "another architecture than multi");
    site.write("multi.json", graph_of("multi", PLAIN).to_string());
    let own = site.run("--format json --to 4.19 --graph graph.json --graph multi.json").first();
    assert_eq!((course(&own), &own["unverified"]), ("ready: prod 4.19.9, a 4.19.9".into(), &json!([])));
}

#[test]
fn a_pool_keeps_its_own_image_if_it_cannot_run_its_clusters() {
    let arm = merge(
        with_image(pool("prod", "a", "4.18.5"), "ocp:4.18.5-multi"),
        &json!({"spec": {"arch": "arm64"}}),
    );
    let planned = plan(&[cluster("prod", "4.18.5"), arm], PLAIN, "4.19");
    assert_eq!(values(&planned, "spec.release.image"), [&image("4.19.9"), "ocp:4.19.9-multi"]);
}
