//! `--format markdown`.

use expect_test::expect;

use crate::history::committed;
use crate::project::{BAD_MACHINE, Project, pair};

#[needs::test("git")]
fn a_pull_request_gets_its_findings_and_its_effects() {
    let project = committed(&[
        ("a.yaml", pair("4.18.5")),
        ("b.yaml", pair("4.18.5").replace("prod", "old").replace("workers", "gpu")),
    ]);
    project.write("a.yaml", pair("4.19.2"));
    project.remove("b.yaml");
    expect![[r#"
        Checked 2 objects (0 new, 2 updated, 2 deleted): 1 denial.

        #### Denied

        - `deletion-guard` **HostedCluster default/old** in b.yaml:3: metadata.name: this change deletes the HostedCluster old, which destroys all its nodes and its control plane; put it back or, if it is meant to go, first merge an earlier commit in which you label it cluster-lifecycle-policy/protect: "false", or waive deletion-guard by name (all does not cover it)

        #### Effects: 1 cluster deleted, 1 upgraded

        - **delete** HostedCluster default/old, with 0 nodes
        - **delete** NodePool default/gpu, with 0 nodes
        - **upgrade** HostedCluster default/prod, 4.18.5 to 4.19.2

        #### Notes

        - Note: schemas were not checked; pass the CRDs with --crds
    "#]].assert_eq(&project.check("--format markdown --base HEAD .").stdout);
}

#[test]
fn a_name_stays_text() {
    let name = "<img src=x> [a](b) `c` @team\\n# d";
    let project = Project::with(&[("*a*.yaml", BAD_MACHINE.replace("web", &format!("\"{name}\"")))]);
    let written = project.check("--format markdown .").stdout;
    assert!(written.contains("img src=x"), "{written}");
    for markup in ["<img", "](", "`c`", "@team", "\n# d", "*a*"] {
        assert!(!written.contains(markup), "{markup}: {written}");
    }
}
