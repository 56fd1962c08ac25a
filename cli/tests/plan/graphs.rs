//! Graph files as people save them, and input that is wrong.

use serde_json::{Value, json};
use testbed::objects::merge;

use crate::site::*;

fn site() -> Site {
    Site::new(&[cluster("prod", "4.18.5")], &graph(PLAIN))
}

#[test]
fn a_graph_may_be_saved_with_a_mark_or_as_utf_16() {
    let (site, text) = (site(), format!("\u{feff}{:#}", graph(PLAIN)).replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(course(&site.write("graph.json", bytes).plan("4.19").first()), "ready: prod 4.19.9");
    }
}

#[test]
fn a_bad_graph_is_refused_with_its_name_and_the_cause() {
    let with = |patch: Value| merge(graph(PLAIN), &patch).to_string();
    let twins = json!([{"version": "4.18.5", "payload": "a@sha256:1"}, {"version": "4.18.5", "payload": "a@sha256:2"}]);
    let site = site();
    for (content, cause) in [
        (graph(PLAIN).to_string()[..200].to_owned(), "the graph is truncated"),
        (String::new(), "it is empty"),
        ("<html>Sign in</html>".into(), "it is not JSON"),
        (with(json!({"nodes": null})), "it is not an update graph: missing field `nodes`"),
        (with(json!({"edges": [[0, -1]]})), "it is not an update graph: invalid value"),
        (with(json!({"edges": [[0, 1], [0, 3]]})), "edges[1] names node 3, but the graph has 3 nodes"),
        (with(json!({"nodes": [{"version": "latest"}]})), "nodes[0]: \"latest\" is not an OpenShift version"),
        (with(json!({"nodes": twins})), "nodes[1]: 4.18.5 is there twice"),
        (
            with(json!({"conditionalEdges": [{"edges": [{"from": "4.18.5", "to": "4.19.1"}], "risks": []}]})),
            "conditionalEdges[0]: no node has the version \"4.19.1\"",
        ),
        (" ".repeat((32 << 20) + 1), "it is past the size limit of 32 MiB"),
    ] {
        site.write("graph.json", content)
            .plan("4.20")
            .assert_refused(&format!("--graph graph.json: {cause}"));
    }
    site.run("--graph absent.json").assert_refused("--graph absent.json: ");
}

#[test]
fn a_conditional_edge_that_names_no_risk_is_still_not_recommended() {
    let mut silent = graph("4.18.5?4.19.9 4.18.5>4.19.1");
    silent["conditionalEdges"][0]["risks"] = json!([]);
    assert_eq!(
        course(&site().write("graph.json", silent.to_string()).plan("4.19").first()),
        "ready: prod 4.19.1"
    );
}

#[test]
fn a_wrong_call_or_fleet_gives_no_plan() {
    let site = site();
    site.run("--to 4.20").assert_refused("--update-service");
    Run::of(&mut site.command(PLANNER, "")).assert_refused("--live");
    for (target, cause) in [
        ("latest", "such as 4.20"),
        ("3.11", "such as 4.20"),
        ("4.20.0-rc.1", "released"),
        ("4.2000000", "limit"),
    ] {
        site.plan(target).assert_refused(cause);
    }
    site.write("operator.json", "apiVersion: hypershift.openshift.io/v1beta1\nkind: NodePool\nspec: [");
    site.plan("4.20").assert_refused("operator.json");
}

fn site_with_a_folder_of_graphs() -> Site {
    let site = site();
    site.write("graphs/a.json", graph("4.18.5>4.19.9").to_string());
    site.write("graphs/b.json", format!("\u{feff}{:#}", graph("4.19.9>4.20.7")));
    site.write("graphs/README.md", "Fetched each night").write("graphs/._a.json", [0, 5, 22, 7]);
    site
}

#[test]
fn a_folder_of_graphs_and_a_graph_among_the_paths_both_count() {
    let site = site_with_a_folder_of_graphs();
    for graphs in ["--graph graphs", "--graph graphs/a.json graphs/b.json", "graphs/a.json graphs/b.json"] {
        let planned = site.run(&format!("--format json --to 4.20 {graphs}")).first();
        assert_eq!(course(&planned), "ready: prod 4.19.9, prod 4.20.7", "{graphs}");
    }
}

#[test]
fn a_damaged_graph_among_the_paths_is_refused_and_other_json_is_left_alone() {
    let site = site_with_a_folder_of_graphs();
    site.write("flow.json", r#"{"nodes": [{"id": "a"}], "edges": [{"source": "a"}]}"#);
    assert_eq!(
        course(&site.run("--format json --to 4.19 graphs/a.json flow.json").first()),
        "ready: prod 4.19.9"
    );
    site.write("graphs/b.json", &graph(PLAIN).to_string()[..200]);
    for graphs in ["--graph graphs", "--graph graphs/a.json graphs/b.json"] {
        site.run(&format!("--to 4.20 {graphs}")).assert_refused("b.json: the graph is truncated");
    }
    site.write("notes/a.txt", "")
        .run("--graph notes")
        .assert_refused("--graph notes: the folder has no .json file");
    Run::of(&mut site.command(PLANNER, "--graph graph.json graphs/a.json"))
        .assert_refused("name the fleet too");
}

#[test]
fn a_manifest_that_is_a_graph_too_is_still_read_as_a_manifest() {
    let site = site();
    let (as_graph, as_manifest) = (graph(PLAIN).to_string(), cluster("hidden", "4.18.5").to_string());
    site.write("both.json", format!("{},{}", as_graph.strip_suffix('}').unwrap(), &as_manifest[1..]));
    assert_eq!(site.run("--format json --graph graph.json both.json").first()["name"], "hidden");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_graph_outside_the_repository_is_not_followed() {
    let (site, outside) = (site(), testbed::folder::Folder::new());
    site.write(".git/HEAD", "ref: refs/heads/main\n");
    site.link("graphs/a.json", &outside.write("a.json", r#"{"nodes": "secret", "conditionalEdges": []}"#));
    site.link("inside.json", "graph.json".as_ref());
    for graphs in ["--graph graphs", "--graph graphs/a.json", "--graph graph.json graphs/a.json"] {
        let run = site.run(&format!("--to 4.19 {graphs}"));
        let said = run.stdout + &run.stderr;
        assert!(said.contains("leads out of the repository") && !said.contains("secret"), "{graphs}: {said}");
    }
    assert_eq!(
        course(&site.run("--format json --to 4.19 --graph inside.json").first()),
        "ready: prod 4.19.9"
    );
}
