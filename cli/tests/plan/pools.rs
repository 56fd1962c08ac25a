//! When pools are upgraded.

use serde_json::json;
use testbed::objects::merge;

use crate::site::*;

#[test]
fn a_pool_moves_only_when_the_skew_demands_it_and_at_the_end() {
    let fleet = [
        cluster("prod", "4.18.5"),
        pool("prod", "a", "4.18.5"),
        pool("prod", "b", "4.16.1"),
        pool("prod", "c", "4.15.1"),
    ];
    let expected = "ready: c 4.18.5, prod 4.19.9, b 4.19.9, prod 4.20.7, a 4.20.7, b 4.20.7, c 4.20.7";
    assert_eq!(course(&plan(&fleet, PLAIN, "4.20")), expected);
}

#[test]
fn the_skew_is_the_platforms_and_the_settings() {
    let managed = [rosa("shop", "4.18.5"), rosa_pool("shop", "a", Some("4.17.1"))];
    assert_eq!(
        course(&plan(&managed, PLAIN, "4.20")),
        "ready: shop 4.19.9, clean-up, a 4.19.9, shop 4.20.7, clean-up, a 4.20.7"
    );
    let site = Site::new(&[cluster("prod", "4.18.5"), pool("prod", "a", "4.18.5")], &graph(PLAIN));
    let within = |minors| {
        site.settings(json!({"pools": {"maxMinorsBehind": {"hypershift": minors}}})).plan("4.20").first()
    };
    assert_eq!(course(&within(1)), "ready: prod 4.19.9, a 4.19.9, prod 4.20.7, a 4.20.7");
    assert_eq!(course(&within(0)), "blocked");
}

#[test]
fn a_pool_that_is_too_far_behind_catches_up_before_any_step() {
    let fleet = [cluster("prod", "4.18.5"), pool("prod", "a", "4.14.1")];
    assert_eq!(course(&plan(&fleet, "4.18.5>4.18.9", "4.18.9")), "ready: a 4.18.5, prod 4.18.9, a 4.18.9");
}

#[test]
fn the_pools_of_a_cluster_at_the_target_still_join_it() {
    let fleet = [cluster("prod", "4.20.3"), pool("prod", "a", "4.19.9"), pool("prod", "b", "4.20.3")];
    assert_eq!(course(&plan(&fleet, PLAIN, "4.20")), "ready: a 4.20.3");
}

#[test]
fn a_pool_that_is_ahead_waits_and_is_never_taken_back() {
    let with = |version| plan(&[cluster("prod", "4.18.5"), pool("prod", "a", version)], PLAIN, "4.19");
    assert_eq!(course(&with("4.19.2")), "ready: prod 4.19.9, a 4.19.9");
    assert_eq!(course(&with("4.19.11")), "blocked: prod 4.19.9");
    assert_says(&with("4.19.11")["blockers"], "the pool a is at 4.19.11, ahead of its cluster's 4.19.9");
}

#[test]
fn a_pool_that_is_ahead_blocks_nothing_where_the_skew_rule_is_ignored_or_waived() {
    let (own, ahead) = (cluster("prod", "4.18.5"), pool("prod", "a", "4.19.11"));
    let site = Site::new(&[own.clone(), ahead.clone()], &graph(PLAIN));
    let under =
        |action| course(&site.settings(json!({"rules": {"pool-version-skew": action}})).plan("4.19").first());
    assert_eq!([under("ignore"), under("warn")], ["ready: prod 4.19.9", "blocked: prod 4.19.9"]);
    let waived = [own, merge(ahead, &waiver("pool-version-skew"))];
    assert_eq!(course(&plan(&waived, PLAIN, "4.19")), "ready: prod 4.19.9");
}

#[test]
fn a_pool_that_is_upgrading_counts_where_it_ends() {
    let fleet = [cluster("prod", "4.18.5"), with_image(pool("prod", "a", "4.15.1"), &image("4.18.5"))];
    assert_eq!(course(&plan(&fleet, PLAIN, "4.19")), "upgrading: prod 4.19.9, a 4.19.9");
}

#[test]
fn a_pool_of_unknown_version_leaves_its_cluster_unknown() {
    let pinned = merge(with_image(pool("prod", "a", "4.18.5"), "ocp@sha256:abc"), &json!({"status": null}));
    for (fleet, remedy) in [
        ([cluster("prod", "4.18.5"), pinned], "pass a graph that has it"),
        ([rosa("prod", "4.18.5"), rosa_pool("prod", "a", None)], "set that to the version that it runs"),
    ] {
        let unknown = plan(&fleet, PLAIN, "4.19");
        assert_eq!(course(&unknown).trim_end_matches(", clean-up"), "unknown: prod 4.19.9");
        assert_says(&unknown["blockers"], remedy);
    }
}

#[test]
fn what_is_being_deleted_or_has_no_cluster_is_left_out() {
    let going = json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}});
    let fleet = [
        cluster("prod", "4.18.5"),
        merge(pool("prod", "old", "4.14.1"), &going),
        merge(cluster("gone", "4.14.1"), &going),
        pool("elsewhere", "stray", "4.18.5"),
    ];
    let run = Site::new(&fleet, &graph(PLAIN)).plan("4.19");
    assert_eq!(Vec::from_iter(run.clusters().iter().map(course)), ["ready: prod 4.19.9"]);
    assert!(run.stdout.contains("clusters/gone") && run.stdout.contains("clusters/stray"), "{run:?}");
}

#[test]
fn clusters_of_one_name_keep_the_pools_in_their_own_folders() {
    let site = Site::new(&[], &graph(PLAIN));
    for (folder, version) in [("east", "4.18.5"), ("west", "4.19.9")] {
        site.write(&format!("{folder}/cluster.json"), cluster("prod", version).to_string());
        site.write(&format!("{folder}/pool.json"), pool("prod", folder, version).to_string());
    }
    let run = site.run("--format json --graph graph.json --to 4.20 east west");
    assert_eq!(
        Vec::from_iter(run.clusters().iter().map(course)),
        ["ready: prod 4.19.9, prod 4.20.7, east 4.20.7", "ready: prod 4.20.7, west 4.20.7"]
    );
}
