//! Which way a cluster goes.

use serde_json::{Value, json};
use testbed::objects::{merge, without_status};

use crate::site::*;

fn route(edges: &str, target: &str) -> String {
    course(&plan(&[cluster("prod", "4.18.5")], edges, target))
}

#[test]
fn fewer_risks_come_first_then_fewer_steps_then_the_newest_end() {
    for (edges, expected) in [
        ("4.18.5?4.19.9 4.18.5>4.18.7 4.18.7>4.18.9 4.18.9>4.19.1", "prod 4.18.7, prod 4.18.9, prod 4.19.1"),
        (
            "4.18.5?4.18.7 4.18.7?4.19.9 4.18.5>4.18.8 4.18.8>4.18.9 4.18.9?4.19.1",
            "prod 4.18.8, prod 4.18.9, prod 4.19.1",
        ),
        ("4.18.5>4.19.1 4.18.5>4.18.9 4.18.9>4.19.9", "prod 4.19.1"),
        ("4.18.5>4.19.9 4.18.5>4.19.10 4.18.5>4.19.2", "prod 4.19.10"),
    ] {
        assert_eq!(route(edges, "4.19"), format!("ready: {expected}"), "{edges}");
    }
}

#[test]
fn the_newest_patch_is_passed_over_if_it_leads_nowhere() {
    assert_eq!(route(&format!("{PLAIN} 4.18.5>4.19.42"), "4.20"), "ready: prod 4.19.9, prod 4.20.7");
}

#[test]
fn of_routes_that_are_equally_short_one_that_leads_on_is_taken() {
    let both = "4.18.5>4.19.9 4.18.5>4.19.42";
    for (onward, expected) in [
        ("", "4.19.42"),
        ("4.19.9>4.20.7", "4.19.9"),
        ("4.19.9?4.20.7", "4.19.9"),
        ("4.19.9>4.19.11 4.19.11>4.20.7", "4.19.9"),
        ("4.19.9>4.20.7 4.19.42>4.19.43 4.19.43>4.20.7", "4.19.42"),
    ] {
        assert_eq!(route(&format!("{both} {onward}"), "4.19"), format!("ready: prod {expected}"), "{onward}");
    }
}

#[test]
fn without_the_next_minors_graph_a_releases_channels_tell_whether_it_leads_on() {
    let channels = [
        ("4.18.5", "stable-4.19,fast-4.19"),
        ("4.19.9", "stable-4.19,fast-4.19,stable-4.20,fast-4.20"),
        ("4.19.42", "stable-4.19,fast-4.19,fast-4.20"),
    ];
    let listed = with_channels(graph("4.18.5>4.19.9 4.18.5>4.19.42"), &channels);
    for (channel, expected) in
        [(json!(null), "4.19.9"), (json!("stable-4.18"), "4.19.9"), (json!("fast-4.18"), "4.19.42")]
    {
        let site = Site::new(&[prod("4.18.5", json!({"spec": {"channel": channel}}))], &listed);
        assert_eq!(course(&site.plan("4.19").first()), format!("ready: prod {expected}"), "{channel}");
    }
}

#[test]
fn a_dead_end_that_is_shorter_or_asked_for_is_taken_with_a_warning() {
    let edges = "4.18.5>4.19.42 4.18.5>4.18.9 4.18.9>4.19.9 4.19.9>4.20.7";
    for cluster in [cluster("prod", "4.18.5"), rosa("prod", "4.18.5")] {
        for target in ["4.19", "4.19.42"] {
            let site = Site::new(std::slice::from_ref(&cluster), &graph(edges));
            let planned = site.settings(json!({"rules": {"upgrade-risk": "deny"}})).plan(target).first();
            assert_eq!([&planned["state"], &planned["steps"][0]["to"]], ["ready", "4.19.42"]);
            assert_says(&planned["steps"][0]["warnings"], "4.19.42 is a dead end");
        }
    }
}

#[test]
fn a_version_is_reached_exactly() {
    let edges = "4.18.5>4.19.9 4.18.5>4.19.1 4.19.1>4.19.4";
    assert_eq!(route(edges, "v4.19.4"), "ready: prod 4.19.1, prod 4.19.4");
}

#[test]
fn an_edge_that_goes_back_or_skips_a_minor_is_not_taken() {
    let edges = format!("{PLAIN} 4.18.5>4.20.9 4.19.9>4.18.5 4.18.5>4.18.5");
    assert_eq!(route(&edges, "4.20"), "ready: prod 4.19.9, prod 4.20.7");
}

#[test]
fn a_risk_in_either_graph_counts_once() {
    let site = Site::new(&[cluster("prod", "4.18.5")], &graph("4.18.5>4.19.9"));
    site.write("risky.json", graph("4.18.5?4.19.9").to_string());
    let run = site.run("--format json --to 4.19 --graph risky.json --graph graph.json --graph risky.json");
    let step = &run.first()["steps"][0];
    assert_eq!(step["risks"], json!([{"name": "Leak", "url": "https://example.com/leak"}]));
    assert_eq!(step["warnings"], json!([]));
}

#[test]
fn a_route_may_start_on_a_pre_release_and_never_enters_one() {
    assert_eq!(route("4.18.5>4.19.3-rc.1 4.19.3-rc.1>4.19.3 4.18.5>4.19.0", "4.19"), "ready: prod 4.19.0");
    let early = plan(&[cluster("prod", "4.19.0-rc.1")], "4.19.0-rc.1>4.19.2 4.19.0>4.19.9", "4.19");
    assert_eq!((course(&early), &early["running"]), ("ready: prod 4.19.2".into(), &json!("4.19.0-rc.1")));
    assert_eq!([&early["steps"][0]["warnings"], &early["steps"][0]["unverified"]], [&json!([]); 2]);
    assert_eq!(early["steps"][0]["changes"][0]["value"], image("4.19.2"));
}

#[test]
fn the_target_decides_between_4_23_and_5_0() {
    let end = |target| course(&plan(&[cluster("prod", "4.22.1")], "4.22.1>4.23.0 4.22.1>5.0.0", target));
    assert_eq!([end("4.23"), end("5.0")], ["ready: prod 4.23.0", "ready: prod 5.0.0"]);
}

#[test]
fn a_cluster_at_or_past_the_target_is_done_with_no_graph_of_its_own() {
    for (version, target) in [("4.20.1", "4.20"), ("4.20.9", "4.20.7"), ("4.21.0", "4.20")] {
        assert_eq!(course(&plan(&[cluster("prod", version)], PLAIN, target)), "done");
    }
}

#[test]
fn with_no_route_there_are_no_steps_and_a_reason() {
    for (edges, target, reason) in [
        ("4.18.5>4.19.42 4.19.9>4.20.7", "4.20", "the updates end at 4.19.42"),
        ("4.18.4>4.18.5 4.18.4>4.19.9", "4.19", "no way on from 4.18.5"),
        ("4.18.4>4.19.9", "4.19", "no graph has 4.18.5"),
        (PLAIN, "4.21", "pass the graph of stable-4.21"),
        (PLAIN, "4.20.99", "no graph has 4.20.99"),
        ("4.18.5>4.19.9 4.19.1>4.19.9", "4.19.1", "no way on from 4.18.5"),
    ] {
        let stuck = plan(&[cluster("prod", "4.18.5"), pool("prod", "old", "4.14.1")], edges, target);
        assert_eq!(course(&stuck), "blocked");
        assert_says(&stuck["blockers"], reason);
    }
}

#[test]
fn a_route_keeps_to_the_clusters_channel_group_while_it_can() {
    let mut mixed = graph("4.18.5>4.19.1 4.18.5>4.19.9");
    let channels = ["stable-4.18,stable-4.19,fast-4.19", "stable-4.19,fast-4.19", "fast-4.19"];
    channels
        .iter()
        .enumerate()
        .for_each(|(index, list)| mixed["nodes"][index]["metadata"][CHANNELS] = json!(list));
    let on = |channel, target| {
        Site::new(&[prod("4.18.5", json!({"spec": {"channel": channel}}))], &mixed).plan(target).first()
    };
    assert_eq!(course(&on("stable-4.18", "4.19")), "ready: prod 4.19.1");
    assert_eq!(course(&on("fast-4.18", "4.19")), "ready: prod 4.19.9");
    assert_eq!(
        on("stable-4.18", "4.19.9")["steps"][0]["changes"][1],
        json!({"field": "spec.channel", "value": "fast-4.19", "note": "no stable channel has this update"})
    );
}

#[test]
fn a_first_hop_that_the_clusters_status_warns_of_is_avoided() {
    let risky = json!({"release": {"version": "4.19.9"}, "risks": [{"name": "New", "url": "https://example.com/new"}],
        "conditions": [{"type": "Recommended", "status": "False"}]});
    let hosted = prod("4.18.5", json!({"status": {"version": {"conditionalUpdates": [risky]}}}));
    let offered =
        json!({"spec": {"versionGate": "AlwaysAcknowledge"}, "status": {"availableUpgrades": ["4.19.1"]}});
    let managed = merge(rosa("prod", "4.18.5"), &offered);
    for cluster in [hosted, managed] {
        let cluster = [cluster];
        assert_eq!(course(&plan(&cluster, "4.18.5>4.19.1 4.18.5>4.19.9", "4.19")), "ready: prod 4.19.1");
        assert_says(&plan(&cluster, PLAIN, "4.19")["steps"][0]["warnings"], "[upgrade-risk]");
    }
}

fn upgrading_to_4_19() -> [Value; 3] {
    let history =
        json!([{"version": "4.19.9", "state": "Partial"}, {"version": "4.18.5", "state": "Completed"}]);
    [
        with_image(cluster("prod", "4.18.5"), &image("4.19.9")),
        merge(prod("4.19.9", json!({"status": {"version": {"history": history}}})), &held()),
        merge(
            rosa("prod", "4.18.5"),
            &json!({"spec": {"version": "4.19.9", "versionGate": "AlwaysAcknowledge"}}),
        ),
    ]
}

#[test]
fn an_upgrade_under_way_is_planned_from_where_it_ends() {
    for cluster in upgrading_to_4_19() {
        let cluster = [cluster];
        let onward = plan(&cluster, PLAIN, "4.20");
        assert_eq!(course(&onward), "upgrading: prod 4.20.7");
        assert_eq!([&onward["upgradingTo"], &onward["steps"][0]["from"]], ["4.19.9"; 2]);
        assert_eq!(course(&plan(&cluster, PLAIN, "4.19")), "upgrading");
    }
}

#[test]
fn a_rosa_cluster_that_the_service_upgraded_starts_from_what_it_runs() {
    let ahead =
        plan(&[merge(rosa("shop", "4.19.9"), &json!({"spec": {"version": "4.19.1"}}))], PLAIN, "4.20");
    assert_eq!(course(&ahead), "ready: shop 4.20.7, clean-up");
    assert_says(&ahead["warnings"], "its spec still names 4.19.1");
}

#[test]
fn a_manifest_from_git_is_planned_from_its_spec_and_says_so() {
    let in_git = plan(&[without_status(cluster("prod", "4.18.5"))], PLAIN, "4.20");
    assert_eq!(course(&in_git), "ready: prod 4.19.9, prod 4.20.7");
    assert_says(&in_git["unverified"], "no status gives a version");
    assert_says(&in_git["unverified"], "none of its pools is among the inputs");
}

#[test]
fn a_dump_gives_a_manifest_its_status_and_adds_no_cluster() {
    let site = Site::new(&[without_status(cluster("prod", "4.18.5"))], &graph(PLAIN));
    site.write("dump.json", json!([prod("4.18.5", held()), cluster("another", "4.18.5")]).to_string());
    let run = site.run("--format json --graph graph.json --to 4.20 --previous dump.json");
    assert_eq!(run.clusters().len(), 1);
    assert_says(&run.first()["blockers"], "Removed APIs are in use");
}
