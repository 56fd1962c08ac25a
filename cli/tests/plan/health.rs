//! Clusters and pools that are stopped, down, paused, or outside the operator's range.

use serde_json::{Value, json};
use testbed::objects::{base, merge, patched};

use crate::site::*;

fn inventory(objects: &[Value]) -> Value {
    Site::new(objects, &graph(PLAIN)).run("--format json").first()
}

#[test]
fn a_cluster_whose_controller_has_stopped_is_blocked() {
    for kind in ["ValidConfiguration", "SupportedHostedCluster"] {
        let with = |status| [prod("4.18.5", condition(kind, status)), pool("prod", "a", "4.17.1")];
        let stopped = with("False");
        for outcome in [plan(&stopped, PLAIN, "4.19"), plan(&stopped, PLAIN, "4.18"), inventory(&stopped)] {
            assert_eq!(course(&outcome), "blocked");
            assert_says(&outcome["blockers"], &format!("{kind} is False: \"see the operator\""));
        }
        for status in ["True", "Unknown"] {
            assert_eq!(course(&plan(&with(status), PLAIN, "4.19")), "ready: prod 4.19.9, a 4.19.9");
        }
    }
}

#[test]
fn a_cluster_that_is_down_is_warned_of() {
    for (cluster, kind) in
        [(cluster("prod", "4.18.5"), "Available"), (rosa("prod", "4.18.5"), "ROSAControlPlaneReady")]
    {
        let with = |status| plan(&[merge(cluster.clone(), &condition(kind, status))], PLAIN, "4.19");
        assert_eq!(with("False")["state"], "ready");
        assert_says(&with("False")["warnings"], &format!("{kind} is False"));
        assert_eq!(with("True")["warnings"], json!([]));
    }
}

#[test]
fn a_pause_counts_as_hypershift_reads_it() {
    for (until, count) in
        [("true", 2), ("2999-01-01T00:00:00Z", 2), ("false", 0), ("2020-01-01T00:00:00Z", 0)]
    {
        let pause = json!({"spec": {"pausedUntil": until}});
        let planned =
            plan(&[prod("4.18.5", pause.clone()), merge(pool("prod", "a", "4.18.5"), &pause)], PLAIN, "4.19");
        assert_eq!(
            (&planned["state"], list(&planned["warnings"]).len()),
            (&json!("ready"), count),
            "{until}"
        );
        if count > 0 {
            assert_says(&planned["warnings"], "the pool a: spec.pausedUntil is");
        }
    }
}

#[test]
fn cluster_apis_pauses_are_warned_of() {
    let annotated =
        |name| patched(name, json!({"metadata": {"annotations": {"cluster.x-k8s.io/paused": ""}}}));
    for [cluster, control_plane, workers] in [
        ["cluster-rosa", "rosacontrolplane", "rosamachinepool"],
        ["cluster-kubeadm", "kubeadmcontrolplane", "machinedeployment"],
    ] {
        let paused = patched(cluster, json!({"spec": {"paused": true}}));
        for (fleet, warning) in [
            ([paused, base(control_plane), base(workers)], "has spec.paused"),
            (
                [base(cluster), annotated(control_plane), base(workers)],
                "it has the annotation cluster.x-k8s.io/paused",
            ),
            ([base(cluster), base(control_plane), annotated(workers)], ": it has the annotation"),
        ] {
            assert_says(&inventory(&fleet)["warnings"], warning);
        }
        assert!(
            !inventory(&[cluster, control_plane, workers].map(base))["warnings"]
                .to_string()
                .contains("paused")
        );
    }
}

#[test]
fn what_lies_outside_the_operators_range_is_warned_of_unless_the_rule_is_off() {
    let fleet = [cluster("prod", "4.18.5"), pool("prod", "a", "4.17.1")];
    let warnings = |fleet: &[Value], lowest, settings| {
        let site = Site::new(fleet, &graph(PLAIN));
        site.write("operator.json", operator(lowest, "4.21").to_string()).settings(settings);
        let [planned, listed] =
            [site.plan("4.19"), site.run("--format json")].map(|run| run.first()["warnings"].take());
        assert_eq!(planned, listed);
        planned
    };
    let stranded = warnings(&fleet, "4.19", json!({}));
    assert_says(
        &stranded,
        "[release-supported] 4.18.5 is outside the HyperShift operator's range, 4.19 to 4.21",
    );
    assert_says(&stranded, "[release-supported] the pool a: 4.17.1 is outside");
    assert_eq!(warnings(&fleet, "4.17", json!({})), json!([]));
    assert_eq!(warnings(&fleet, "4.19", json!({"rules": {"release-supported": "ignore"}})), json!([]));
    let waived = fleet.map(|object| merge(object, &waiver("release-supported")));
    assert_eq!(warnings(&waived, "4.19", json!({})), json!([]));
}
