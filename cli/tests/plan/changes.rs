//! What a step says to change.

use serde_json::{Value, json};
use testbed::objects::{merge, text};

use crate::site::*;

/// The value that each step gives a field: empty if it leaves it, and `-` if it removes it.
fn values(cluster: &Value, field: &str) -> Vec<String> {
    let of_step = |step: &Value| {
        let change = list(&step["changes"]).iter().find(|change| change["field"] == field);
        change.map_or("", |change| change["value"].as_str().unwrap_or("-")).to_owned()
    };
    list(&cluster["steps"]).iter().map(of_step).collect()
}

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
fn a_graph_that_is_not_known_to_match_gives_no_digest() {
    for (reported, tag) in [
        (json!("Multi"), "multi"),
        (json!("ARM64"), "aarch64"),
        (json!("AMD64"), "x86_64"),
        (json!(null), "ARCH"),
    ] {
        let running = json!({"desired": {"image": format!("ocp@{}", digest("4.18.5", "other"))}});
        let change = next_image(
            pinned("other", json!({"status": {"payloadArch": reported, "version": running}})),
            &graph(PLAIN),
        );
        assert_eq!(change["value"], format!("mirror:5000/ocp:4.19.9-{tag}"));
        assert!(text(&change["note"]).contains("pin it"), "{change}");
    }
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
    assert_eq!(next_image(cluster, &graph(PLAIN))["value"], "ocp:4.19.9-multi");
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

#[test]
fn a_channel_changes_only_when_it_lacks_the_hop() {
    for (channel, expected) in [
        (json!("stable-4.18"), ["stable-4.19", "stable-4.20"]),
        (json!("fast-4.19"), ["", "fast-4.20"]),
        (json!("eus-4.18"), ["eus-4.20", ""]),
        (json!("stable-4.20"), ["", ""]),
        (json!(null), ["", ""]),
    ] {
        for cluster in [cluster("prod", "4.18.5"), rosa("prod", "4.18.5")] {
            let planned = plan(&[merge(cluster, &json!({"spec": {"channel": channel}}))], PLAIN, "4.20");
            assert_eq!(values(&planned, "spec.channel"), expected, "{channel}");
        }
    }
}

#[test]
fn a_channel_that_is_too_far_ahead_to_have_the_hop_is_lowered() {
    let mut listed = graph("4.18.5>4.19.9");
    listed["nodes"][0]["metadata"][CHANNELS] = json!("stable-4.18,stable-4.19");
    listed["nodes"][1]["metadata"][CHANNELS] = json!("stable-4.19,stable-4.20");
    let site = Site::new(&[prod("4.18.5", json!({"spec": {"channel": "stable-4.20"}}))], &listed);
    assert_eq!(values(&site.plan("4.19").first(), "spec.channel"), ["stable-4.19"]);
}

#[test]
fn each_gate_is_acknowledged_with_its_own_step() {
    let edges = format!("4.17.1>4.18.5 {PLAIN}");
    let each = ["", "Acknowledge", "Acknowledge"];
    for (gate, settings, expected) in [
        ("WaitForAcknowledge", json!({}), each),
        ("Acknowledge", json!({}), each),
        ("WaitForAcknowledge", json!({"rules": {"version-gate": "ignore"}}), each),
        ("AlwaysAcknowledge", json!({}), ["", "", ""]),
        ("AlwaysAcknowledge", json!({"versionGate": {"allowAlwaysAcknowledge": false}}), each),
        ("WaitForAcknowledge", json!({"versionGate": {"minors": ["4.18"]}}), ["Acknowledge", "", ""]),
    ] {
        let site = Site::new(
            &[merge(rosa("shop", "4.17.1"), &json!({"spec": {"versionGate": gate}}))],
            &graph(&edges),
        );
        let planned = site.settings(settings.clone()).plan("4.20").first();
        assert_eq!(values(&planned, "spec.versionGate"), expected, "{gate} under {settings}");
    }
}

#[test]
fn a_forced_upgrade_is_taken_and_a_stale_force_is_removed() {
    const FORCE: &str = "hypershift.openshift.io/force-upgrade-to";
    let forced = |version| json!({"metadata": {"annotations": {FORCE: image(version)}}});
    let removals =
        |cluster| values(&plan(&[cluster], PLAIN, "4.20"), &format!("metadata.annotations.{FORCE}"));
    assert_eq!(removals(prod("4.18.5", forced("4.18.5"))), ["-", ""]);
    assert_eq!(removals(prod("4.18.5", forced("4.19.9"))), ["", "-"]);
    let despite_hold = plan(&[merge(prod("4.18.5", held()), &forced("4.19.9"))], PLAIN, "4.19");
    assert_eq!(course(&despite_hold), "ready: prod 4.19.9");
}
