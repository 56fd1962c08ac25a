//! Text and Markdown.

use expect_test::expect;
use serde_json::{Value, json};
use testbed::objects::merge;

use crate::site::*;

#[test]
fn two_hundred_clusters_fit_on_two_screens_and_each_is_named() {
    let version = |index: usize| format!("4.{}.{}", 18 + index % 2, index % 40);
    let edges: Vec<_> = (0..40).map(|index| format!("{}>4.{}.50", version(index), 19 + index % 2)).collect();
    let site = |index| {
        let name = format!("site-{index:03}");
        let pools = ["a", "b", "c"].map(|it| pool(&name, &format!("{name}-{it}"), &version(index)));
        pools.into_iter().chain([cluster(&name, &version(index))])
    };
    let fleet: Vec<_> = (0..200).flat_map(site).collect();
    let run = Site::new(&fleet, &graph(&format!("4.19.50>4.20.50 {}", edges.join(" "))))
        .run("--graph graph.json --to 4.20");
    assert!(
        run.stdout.lines().count() <= 70 && run.stdout.lines().all(|line| line.len() <= 120),
        "{}",
        run.stdout
    );
    assert_eq!(run.stdout.matches("clusters/site-").count(), 200);
    assert!(run.stdout.contains("the 300 NodePools not yet on their cluster's version"), "{}", run.stdout);
}

#[test]
fn clusters_on_one_route_share_a_group_and_their_differences_are_named() {
    let mirrored =
        with_image(prod("4.18.5", json!({"spec": {"channel": "stable-4.18"}})), "other/ocp:4.18.5-x86_64");
    let fleet =
        [mirrored, pool("prod", "old", "4.15.1"), cluster("test", "4.18.5"), pool("test", "new", "4.18.5")];
    let run = Site::new(&fleet, &graph("4.18.5?4.19.9")).run("--graph graph.json --to 4.19");
    expect![[r#"
        ready: 2 HostedClusters on 4.18.5 → 4.19.9
          clusters/prod, clusters/test
          1. NodePool old: spec.release.image=other/ocp:4.18.5-x86_64
          2. HostedCluster:
             spec.release.image=other/ocp:4.19.9-x86_64 for clusters/prod
             spec.release.image=mirror.example.com/ocp:4.19.9-x86_64 for clusters/test
             spec.channel=stable-4.19 for clusters/prod
             risk: Leak https://example.com/leak
          3. NodePool old, new:
             spec.release.image=other/ocp:4.19.9-x86_64 for old
             spec.release.image=mirror.example.com/ocp:4.19.9-x86_64 for new

        2 clusters to 4.19: 2 ready.
    "#]]
    .assert_eq(&run.stdout);
}

#[test]
fn markdown_is_a_checklist_with_a_picture() {
    let fleet = [
        prod("4.18.5", json!({"spec": {"channel": "stable-4.19"}})),
        pool("prod", "a", "4.18.5"),
        cluster("old", "4.17.1"),
    ];
    let run = Site::new(&fleet, &graph("4.18.5>4.19.9 4.19.9?4.20.7"))
        .run("--graph graph.json --to 4.20 --format markdown");
    expect![[r##"
        # Upgrade to 4.20

        2 clusters to 4.20: 1 ready, 1 blocked.

        ```mermaid
        flowchart LR
          r0["4.18.5"]
          r1["4.19.9"]
          r2["4.20.7"]
          r0 -->|"1 cluster"| r1
          r1 -.->|"1 cluster, 1 known risk"| r2
        ```

        ## Ready

        ### HostedCluster `clusters/prod`, on 4.18.5

        - [ ] Upgrade HostedCluster `prod` from 4.18.5 to 4.19.9
          - Set `spec.release.image` to `mirror.example.com/ocp:4.19.9-x86_64`
        - [ ] Upgrade HostedCluster `prod` from 4.19.9 to 4.20.7
          - Set `spec.release.image` to `mirror.example.com/ocp:4.20.7-x86_64`
          - Set `spec.channel` to `stable-4.20`
          - Known risk: [Leak](https://example.com/leak)
        - [ ] Upgrade NodePool `a` from 4.18.5 to 4.20.7
          - Set `spec.release.image` to `mirror.example.com/ocp:4.20.7-x86_64`

        ## Blocked

        ### HostedCluster `clusters/old`, on 4.17.1

        - [ ] **Blocker:** no route to 4.20: no graph has 4.17.1; pass a current graph of a channel that does

        ## Not verified

        - For `clusters/old`: none of its pools is among the inputs; if it has any, pass them too
    "##]]
    .assert_eq(&run.stdout);
}

#[test]
fn a_fleet_with_no_cluster_says_so() {
    let run = Site::new(&[], &graph(PLAIN)).run("");
    assert_eq!((run.code, run.stdout.as_str()), (0, "Found no cluster.\n"));
}

const HOSTILE: &str =
    "x\u{1b}[2J\u{9b}\u{202e}\n```\n# H\n::error::e <img src=x> ![a](https://evil.example) @all \"]-->|";

fn hostile_site() -> Site {
    let mut risky = graph("4.18.5?4.19.9");
    let urls = [HOSTILE.to_owned(), format!("https://example.com/{HOSTILE}"), "javascript:alert(1)".into()];
    risky["conditionalEdges"][0]["risks"] =
        Value::from_iter(urls.map(|url| json!({"name": HOSTILE, "url": url})));
    let named = json!({"metadata": {"name": HOSTILE}, "spec": {"pausedUntil": HOSTILE, "channel": format!("{HOSTILE}-4.18")}});
    let mut hold = held();
    hold["status"]["conditions"][0]["message"] = HOSTILE.into();
    let fleet = [
        with_image(prod("4.18.5", named), &format!("{}/ocp:4.18.5", HOSTILE.replace('@', ""))),
        pool(HOSTILE, HOSTILE, "4.18.5"),
        pool("none", &format!("{HOSTILE}2"), "4.18.5"),
        merge(prod("4.18.5", hold), &json!({"metadata": {"namespace": HOSTILE}})),
    ];
    Site::new(&fleet, &risky)
}

#[test]
fn text_from_a_graph_or_an_object_stays_text() {
    let site = hostile_site();
    for arguments in ["--to 4.19", ""] {
        let output = |format| site.run(&format!("--graph graph.json {arguments} --format {format}")).stdout;
        for shown in ["text", "markdown", "json"].map(output) {
            assert!(shown.contains("evil.example"), "{shown}");
            assert!(!shown.contains(|it: char| it.is_control() && it != '\n'), "{shown}");
            assert!(
                !shown.lines().any(|line| line.trim_start().starts_with("::") || line == "# H"),
                "{shown}"
            );
        }
        let markdown = output("markdown");
        assert!(!markdown.contains('\u{202e}') && !output("text").contains('\u{202e}'));
        for markup in ["<img", "![a]", "https://evil", " @all", "](javascript"] {
            let outside_links = markdown.replace("%28https://evil", "");
            assert!(!outside_links.contains(markup), "{markup} in {markdown}");
        }
        assert_eq!(markdown.matches("```").count(), if arguments.is_empty() { 0 } else { 2 }, "{markdown}");
    }
}
