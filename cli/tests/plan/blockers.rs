//! What holds a cluster up, and what could not be checked.

use serde_json::json;
use testbed::objects::merge;

use crate::site::*;

#[test]
fn the_steps_before_a_blocker_stay_but_no_pool_moves_for_nothing() {
    let site = Site::new(&[cluster("prod", "4.18.5"), pool("prod", "a", "4.16.1")], &graph(PLAIN));
    let planned = site.write("operator.json", operator("4.14", "4.19").to_string()).plan("4.20").first();
    assert_eq!(course(&planned), "blocked: prod 4.19.9");
    assert_says(&planned["blockers"], "upgrade the operator first");
}

#[test]
fn every_cause_is_given_once_with_or_without_a_route() {
    let sdn =
        merge(prod("4.18.5", held()), &json!({"spec": {"networking": {"networkType": "OpenShiftSDN"}}}));
    for (edges, count) in [(PLAIN, 4), ("4.18.5>4.19.9", 5)] {
        let site = Site::new(std::slice::from_ref(&sdn), &graph(edges));
        site.write("operator.json", operator("4.14", "4.18").to_string());
        let planned = site.settings(json!({"releases": {"maximum": "4.19"}})).plan("4.20").first();
        for cause in
            ["upgrade the operator first", "Removed APIs are in use", "OVNKubernetes", "releases.maximum"]
        {
            assert_says(&planned["blockers"], cause);
        }
        assert_eq!((course(&planned), list(&planned["blockers"]).len()), ("blocked".into(), count));
    }
}

#[test]
fn a_hold_does_not_stop_a_patch() {
    assert_eq!(course(&plan(&[prod("4.18.5", held())], "4.18.5>4.18.9", "4.18.9")), "ready: prod 4.18.9");
}

#[test]
fn a_stored_upgrade_that_will_never_start_is_blocked() {
    for (cluster, version, rule) in [
        (prod("4.18.5", held()), "4.19.9", "[cluster-upgradeable]"),
        (cluster("prod", "4.18.5"), "4.20.7", "[upgrade-path]"),
    ] {
        let stuck = plan(&[with_image(cluster, &image(version))], PLAIN, "4.20");
        assert_eq!(course(&stuck), "blocked");
        assert_says(&stuck["blockers"], rule);
    }
}

#[test]
fn a_risk_that_the_settings_deny_blocks_at_any_hop() {
    for (edges, expected) in
        [("4.18.5?4.19.9 4.19.9>4.20.7", "blocked"), ("4.18.5>4.19.9 4.19.9?4.20.7", "blocked: prod 4.19.9")]
    {
        let site = Site::new(&[cluster("prod", "4.18.5")], &graph(edges));
        let planned = site.settings(json!({"rules": {"upgrade-risk": "deny"}})).plan("4.20").first();
        assert_eq!(course(&planned), expected);
        assert_says(&planned["blockers"], "Leak");
    }
}

#[test]
fn a_patch_that_the_policy_denies_gives_way_to_a_risky_hop() {
    let site = Site::new(&[cluster("prod", "4.18.5")], &graph("4.18.5>4.18.9 4.18.9>4.19.9 4.18.5?4.19.1"));
    site.write("operator.json", operator("4.19", "4.20").to_string());
    assert_eq!(course(&site.plan("4.19").first()), "ready: prod 4.19.1");
}

#[test]
fn a_rule_that_denies_by_default_blocks_unless_it_is_ignored_or_waived() {
    let site = Site::new(&[prod("4.18.5", held())], &graph(PLAIN));
    for rules in [json!({"cluster-upgradeable": "warn"}), json!({"all": "warn"})] {
        let warned = site.settings(json!({"rules": rules})).plan("4.19").first();
        assert_eq!(course(&warned), "blocked");
        assert_says(&warned["blockers"], "Removed APIs are in use");
        assert_eq!(course(&site.run("--format json").first()), "blocked");
    }
    let ignored = site.settings(json!({"rules": {"cluster-upgradeable": "ignore"}})).plan("4.19").first();
    assert_eq!(course(&ignored), "ready: prod 4.19.9");
    let waived = plan(&[merge(prod("4.18.5", held()), &waiver("cluster-upgradeable"))], PLAIN, "4.19");
    assert_eq!(course(&waived), "ready: prod 4.19.9");
    assert_says(&waived["steps"][0]["unverified"], "skipped by the annotation");
}

#[test]
fn a_stored_upgrade_that_the_policy_only_warned_of_is_blocked_too() {
    let site = Site::new(&[with_image(prod("4.18.5", held()), &image("4.19.9"))], &graph(PLAIN));
    assert_eq!(course(&site.settings(json!({"rules": {"all": "warn"}})).plan("4.19").first()), "blocked");
}

#[test]
fn the_admins_maximum_holds_for_rosa() {
    let site = Site::new(&[rosa("shop", "4.18.5")], &graph(PLAIN));
    let planned = site.settings(json!({"releases": {"maximum": "4.19"}})).plan("4.20").first();
    assert_eq!(course(&planned), "blocked: shop 4.19.9, clean-up");
    assert_says(&planned["blockers"], "releases.maximum");
}

#[test]
fn a_missing_operator_range_is_said_and_never_blocks() {
    let site = Site::new(&[cluster("prod", "4.18.5")], &graph(PLAIN));
    site.write("operator.json", pool("prod", "a", "4.18.5").to_string())
        .settings(json!({"onUnverified": "deny"}));
    let planned = site.plan("4.19").first();
    assert_eq!(course(&planned), "ready: prod 4.19.9, a 4.19.9");
    assert_says(&planned["steps"][0]["unverified"], "pass its ConfigMap supported-versions");
}

#[test]
fn what_the_policy_would_deny_as_unverified_blocks() {
    let site = Site::new(&[rosa("shop", "4.22.1")], &graph("4.22.1>4.23.0"));
    assert_says(&site.plan("4.23").first()["steps"][0]["unverified"], "the built-in gates end at 4.22");
    assert_eq!(course(&site.settings(json!({"onUnverified": "deny"})).plan("4.23").first()), "blocked");
}

#[test]
fn a_cluster_whose_version_cannot_be_told_is_unknown() {
    for (cluster, why) in [
        (with_image(prod("4.18.5", json!({"status": null})), "ocp@sha256:abc"), "pass a graph that has it"),
        (with_image(cluster("prod", "4.18.5"), "ocp:latest"), "releases.images"),
        (merge(prod("4.18.5", held()), &json!({"status": {"version": null}})), "once it is installed"),
        (prod("4.18.5", json!({"spec": 7, "status": {"version": "4.18.5"}})), "status.version"),
    ] {
        let unknown = plan(&[cluster], PLAIN, "4.20");
        assert_eq!(course(&unknown), "unknown");
        assert_says(&unknown["blockers"], why);
    }
}

#[test]
fn a_pinned_control_plane_and_a_pause_are_warned_of() {
    let patch = json!({"spec": {"pausedUntil": "true", "controlPlaneRelease": {"image": image("4.18.7")}}});
    let planned = plan(&[prod("4.18.5", patch)], PLAIN, "4.19");
    assert_says(&planned["warnings"], "spec.controlPlaneRelease keeps the control plane on");
    assert_says(&planned["warnings"], "spec.pausedUntil");
}

#[test]
fn a_policy_that_denies_unknown_digests_has_to_be_told_them() {
    let pinned = with_image(cluster("prod", "4.18.5"), &format!("mirror/ocp@{}", digest("4.18.5", "amd64")));
    let site = Site::new(&[pinned], &graph(PLAIN));
    let planned = site.settings(json!({"onUnverified": "deny"})).plan("4.19").first();
    assert_says(&planned["unverified"], "name each step's in the setting releases.images");
}
