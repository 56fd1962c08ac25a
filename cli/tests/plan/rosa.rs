//! The steps that only ROSA needs: its gates, its channels, and a spec that its service has left behind.

use serde_json::{Value, json};
use testbed::objects::merge;

use crate::site::*;

fn shop(version: &str, patch: Value) -> Value {
    merge(rosa("shop", version), &patch)
}

#[test]
fn each_gate_is_acknowledged_with_its_own_step_and_taken_back_after_it() {
    const ON: &str = "Acknowledge";
    const OFF: &str = "WaitForAcknowledge";
    let edges = format!("4.17.1>4.18.5 {PLAIN}");
    let each = &["", ON, OFF, ON, OFF][..];
    for (gate, settings, expected) in [
        (OFF, json!({}), each),
        (ON, json!({}), &[OFF, "", ON, OFF, ON, OFF]),
        (OFF, json!({"rules": {"version-gate": "ignore"}}), each),
        ("AlwaysAcknowledge", json!({}), &["", "", ""]),
        ("AlwaysAcknowledge", json!({"versionGate": {"allowAlwaysAcknowledge": false}}), each),
        (OFF, json!({"versionGate": {"minors": ["4.18"]}}), &[ON, OFF, "", ""]),
    ] {
        let site = Site::new(&[shop("4.17.1", json!({"spec": {"versionGate": gate}}))], &graph(&edges));
        let planned = site.settings(settings.clone()).plan("4.20").first();
        assert_eq!(values(&planned, "spec.versionGate"), expected, "{gate} under {settings}");
    }
}

#[test]
fn a_cluster_is_not_done_while_its_acknowledgement_is_left() {
    let acknowledged = json!({"spec": {"version": "4.19.9", "versionGate": "Acknowledge"}});
    assert_eq!(course(&plan(&[shop("4.19.9", acknowledged.clone())], PLAIN, "4.19")), "ready: clean-up");
    assert_eq!(course(&plan(&[shop("4.18.5", acknowledged)], PLAIN, "4.19")), "upgrading: clean-up");
}

#[test]
fn a_cluster_that_reports_channels_gets_one_with_each_minor() {
    let edges = format!("4.18.1>4.18.5 {PLAIN}");
    for (offered, expected) in
        [(json!(["fast-4.18"]), ["", "fast-4.19", "fast-4.20"]), (json!(null), ["", "", ""])]
    {
        let patch = json!({
            "spec": {"channelGroup": "fast", "versionGate": "AlwaysAcknowledge"}, "status": {"availableChannels": offered},
        });
        let planned = plan(&[shop("4.18.1", patch)], &edges, "4.20");
        assert_eq!(values(&planned, "spec.channel"), expected);
        assert_eq!(values(&planned, "spec.channelGroup"), ["", "", ""]);
    }
}

#[test]
fn a_channel_that_is_not_offered_blocks() {
    for channel in [json!(null), json!("stable-4.18")] {
        let offering = |offered: &[&str]| {
            [shop("4.18.5", json!({"spec": {"channel": channel}, "status": {"availableChannels": offered}}))]
        };
        let refused = plan(&offering(&["stable-4.18", "fast-4.19"]), PLAIN, "4.20");
        assert_eq!(course(&refused), "blocked");
        assert_says(&refused["blockers"], "needs the channel stable-4.19");
        let offered = plan(&offering(&["stable-4.18", "stable-4.19"]), PLAIN, "4.19");
        assert_eq!(values(&offered, "spec.channel"), ["stable-4.19", ""]);
    }
}

#[test]
fn the_channel_group_follows_the_channel() {
    let only_fast = with_channels(
        graph("4.18.5>4.18.9"),
        &[("4.18.5", "stable-4.18,fast-4.18"), ("4.18.9", "fast-4.18")],
    );
    for (channel, expected) in
        [(json!("stable-4.18"), "fast-4.18"), (json!("fast-4.18"), ""), (json!(null), "")]
    {
        let cluster = shop("4.18.5", json!({"spec": {"channel": channel, "channelGroup": "stable"}}));
        let planned = Site::new(&[cluster], &only_fast).plan("4.18.9").first();
        assert_eq!(
            [values(&planned, "spec.channel"), values(&planned, "spec.channelGroup")],
            [[expected], ["fast"]]
        );
    }
}

#[test]
fn a_stale_spec_is_raised_before_any_pool() {
    let stale = shop("4.19.9", json!({"spec": {"version": "4.19.1", "versionGate": "AlwaysAcknowledge"}}));
    for (pool, target, expected) in [
        ("4.19.1", "4.19.9", "ready: shop 4.19.9, a 4.19.9"),
        ("4.19.9", "4.19.9", "ready: shop 4.19.9"),
        ("4.17.1", "4.20", "ready: shop 4.19.9, a 4.19.9, shop 4.20.7, a 4.20.7"),
        ("4.19.1", "4.20", "ready: shop 4.20.7, a 4.20.7"),
    ] {
        assert_eq!(
            course(&plan(&[stale.clone(), rosa_pool("shop", "a", Some(pool))], PLAIN, target)),
            expected
        );
    }
}

#[test]
fn steps_that_upgrade_nothing_are_no_part_of_the_route() {
    let fleet =
        [shop("4.19.9", json!({"spec": {"version": "4.19.1"}})), rosa_pool("shop", "a", Some("4.17.1"))];
    let site = Site::new(&fleet, &graph(PLAIN));
    let [text, markdown] = ["text", "markdown"]
        .map(|it| site.run(&format!("--graph graph.json --to 4.20 --format {it}")).stdout);
    assert!(text.starts_with("ready: ROSAControlPlane clusters/shop on 4.19.9 → 4.20.7\n  1. ROSAControlPlane: spec.version=4.19.9\n"), "{text}");
    assert!(text.contains("  4. ROSAControlPlane: spec.versionGate=WaitForAcknowledge\n"), "{text}");
    assert!(
        markdown.contains("Raise the spec of ROSAControlPlane `shop` from 4.19.1 to 4.19.9"),
        "{markdown}"
    );
    assert!(markdown.contains("Clean up ROSAControlPlane `shop` after its upgrade to 4.20.7"), "{markdown}");
    assert_eq!(markdown.matches("-->").count(), 1, "{markdown}");
}
