//! The channel and the annotation that a step changes.

use serde_json::json;
use testbed::objects::merge;

use crate::site::*;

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
            let steps = list(&planned["steps"]).iter().zip(values(&planned, "spec.channel"));
            let of_hops = steps.filter(|(step, _)| step["from"] != step["to"]).map(|(_, value)| value);
            assert_eq!(Vec::from_iter(of_hops), expected, "{channel}");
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
