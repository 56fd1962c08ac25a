//! The checker's `--graph`.

use serde_json::Value;
use testbed::objects::{text, without_status};

use crate::site::*;

/// The findings on a change in Git from one image to another.
fn check(from: &str, to: &str, arguments: &str) -> Run {
    check_on("4.18.5>4.18.9 4.18.5?4.18.7 4.18.1>4.18.8 4.19.9>4.20.7", from, to, arguments)
}

fn check_on(edges: &str, from: &str, to: &str, arguments: &str) -> Run {
    let pinned =
        |version| with_image(cluster("prod", "4.18.5"), &format!("mirror/ocp@{}", digest(version, "amd64")));
    let site = Site::new(&[without_status(pinned(to))], &graph(edges));
    site.write("before.json", without_status(pinned(from)).to_string());
    let arguments =
        format!("--format json --previous before.json --previous operator.json fleet.json {arguments}");
    Run::of(&mut site.command(env!("CARGO_BIN_EXE_cluster-lifecycle-check"), &arguments))
}

fn findings(run: &Run) -> Vec<String> {
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let line = |finding: &Value| ["severity", "rule", "message"].map(|key| text(&finding[key])).join(" ");
    list(&report["findings"]).iter().map(line).collect()
}

#[test]
fn a_graph_resolves_digests() {
    let is_denied = |run| findings(&run).iter().any(|line| line.starts_with("deny upgrade-path 4.20.7 "));
    assert!(is_denied(check("4.18.5", "4.20.7", "--graph graph.json")));
    assert!(!is_denied(check("4.18.5", "4.20.7", "")));
}

#[test]
fn a_graph_stands_in_for_the_updates_in_a_status() {
    let to = |version| findings(&check("4.18.5", version, "--graph graph.json")).join("\n");
    assert_eq!(to("4.18.9"), "");
    assert!(
        to("4.18.7").starts_with("warn upgrade-risk") && to("4.18.7").contains("https://example.com/leak")
    );
    assert!(to("4.18.8").starts_with("warn upgrade-risk") && to("4.18.8").contains("4.18.9"));
}

#[test]
fn a_bad_graph_is_bad_input() {
    check("4.18.5", "4.18.9", "--graph fleet.json").assert_refused("it is not an update graph");
}

/// 4.19.42 has no way to 4.20, and 4.18.52 leads only there.
const WITH_A_DEAD_END: &str = "4.18.5>4.18.51 4.18.5>4.18.52 4.18.51>4.19.41 4.18.51>4.19.42 4.18.52>4.19.42 \
                               4.18.51?4.19.5 4.19.41>4.19.42 4.19.42>4.19.43 4.19.41>4.20.7";

fn said(from: &str, to: &str) -> String {
    let run = check_on(WITH_A_DEAD_END, from, to, "--graph graph.json");
    assert_eq!(run.code, 0, "{run:?}");
    run.stdout
}

#[test]
fn a_remedy_names_the_planners_route() {
    assert!(said("4.18.51", "4.19.5").contains("use 4.19.41,"));
    assert!(said("4.18.5", "4.19.5").contains("upgrade to 4.18.51 first, and then to 4.19.41"));
    let planned = plan(&[cluster("prod", "4.18.5")], WITH_A_DEAD_END, "4.19");
    assert_eq!(course(&planned), "ready: prod 4.18.51, prod 4.19.41");
}

#[test]
fn a_move_into_a_dead_end_earns_a_warning() {
    for (from, remedy) in
        [("4.18.51", "use 4.19.41,"), ("4.19.41", "stay on 4.19.41,"), ("4.18.52", "stay on 4.18.52,")]
    {
        let said = said(from, "4.19.42");
        assert!(said.contains("4.19.42 is a dead end") && said.contains(remedy), "{said}");
    }
    // The first is in the dead end already, and the second goes to the newest minor that there is.
    for (from, to) in [("4.19.42", "4.19.43"), ("4.19.41", "4.20.7"), ("4.18.51", "4.19.41")] {
        assert!(!said(from, to).contains("upgrade-risk"), "{from} to {to}");
    }
}
