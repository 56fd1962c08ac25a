//! The effects and the count of waivers in each format.

use serde_json::json;

use super::{Objects, hosted, release};
use crate::project::Project;

const TEXT: &str = "\
Effects: 1 cluster deleted, 1 upgraded, 3 nodes replaced
  delete   HostedCluster clusters/old
  upgrade  HostedCluster clusters/prod, 4.18.5 to 4.18.20
  roll     NodePool clusters/prod-workers, 3 nodes, because of the cluster's spec.pullSecret.name
";

fn project() -> Project {
    let after = hosted()
        .edit("HostedCluster", &release("4.18.20"))
        .edit("HostedCluster", "{spec: {pullSecret: {name: b}}}");
    hosted().with("{from: hostedcluster, metadata: {name: old}}").changed_to(&after)
}

#[needs::test("git")]
fn every_format_has_the_same_effects() {
    let project = project();
    let text = project.check("--base main .").stdout;
    assert!(text.ends_with(TEXT), "{text}");
    let github = project.check("--format github --base main .").stdout;
    let notice = format!("::notice title=effects::{}\n", TEXT.trim_end().replace('\n', "%0A"));
    assert!(github.ends_with(TEXT) && github.contains(&notice), "{github}");

    let effects = project.json("--base main .").json()["effects"].take();
    assert_eq!((&effects[1]["from"], &effects[1]["to"]), (&json!("4.18.5"), &json!("4.18.20")));
    assert_eq!(
        effects[2],
        json!({"action": "roll", "kind": "NodePool", "namespace": "clusters", "name": "prod-workers", "nodes": 3,
            "cluster": "prod", "may": false, "inPlace": false, "reasons": ["the cluster's spec.pullSecret.name"],
            "file": "fleet.yaml"})
    );
    assert_eq!(
        project.check("--format sarif --base main .").json()["runs"][0]["properties"]["effects"],
        effects
    );
}

#[needs::test("git")]
fn a_moved_file_has_none_and_a_run_that_does_not_compare_says_nothing() {
    let project = Project::committed(&[("a.yaml", hosted().text())]);
    project.remove("a.yaml");
    project.write("live/a.yaml", hosted().text());
    assert!(project.check("--base main .").stdout.ends_with("\nEffects: none\n"));
    assert_eq!(project.json("--base main .").json()["effects"], json!([]));
    assert!(!project.check(".").stdout.contains("Effects"));
    assert!(project.json(".").json().get("effects").is_none());
}

#[needs::test("git")]
fn what_waits_is_listed_apart() {
    let before = hosted().edit("NodePool", "{spec: {management: {replace: {strategy: OnDelete}}}}");
    let project = before.changed_to(&before.edit("NodePool", &release("4.18.4")));
    assert!(project.check("--base main .").stdout.contains("Effects: none yet\nEffects that wait:\n  roll "));
    let report = project.json("--base main .").json();
    assert_eq!(report["effects"], json!([]));
    assert_eq!(report["waitingEffects"][0]["waits"], "until someone deletes each machine");
}

#[needs::test("git")]
fn an_object_that_cannot_be_read_is_not_said_to_have_no_effect() {
    let project = Project::committed(&[("a.yaml", hosted().text())]);
    project.write("a.yaml", hosted().edit("NodePool", "{spec: {replicas: '${size}'}}").text());
    let text = project.check("--base main .").stdout;
    assert!(text.contains("Effects: unknown for ") && !text.contains("delete "), "{text}");
}

#[needs::test("git")]
fn a_name_stays_text() {
    let after =
        hosted().with(r#"{from: nodepool, spec: {clusterName: "x\n::error::\e[2J"}, metadata: {name: new}}"#);
    for format in ["text", "github"] {
        let printed = hosted().changed_to(&after).check(&format!("--format {format} --base main .")).stdout;
        assert!(printed.ends_with("in the cluster x\\n::error::\\u{1b}[2J\n"), "{printed}");
    }
}

#[test]
fn the_summary_counts_the_waivers_that_have_not_expired() {
    let waived = |name, until| {
        format!(
            "{{from: hostedcluster, metadata: {{name: {name}, annotations:
                {{cluster-lifecycle-policy/skip: upgrade-path, cluster-lifecycle-policy/skip-until: '{until}'}}}}}}"
        )
    };
    let project = Project::with(&[(
        "a.yaml",
        Objects::of(&[&waived("a", "2999-01-01"), &waived("b", "2020-01-01")]).text(),
    )]);
    let text = project.check(".").stdout;
    assert!(text.ends_with(". 1 waiver in force.\n"), "{text}");
    assert_eq!(project.json(".").json()["waiversInForce"], 1);
}
