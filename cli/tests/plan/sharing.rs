//! `--write` never edits a value that a cluster outside the step shares.

use crate::repository::{NOW, Repository, cluster, pair};
use crate::site::image;

/// The overlays `dev` and `prod`, which have their versions from the base, and a cluster `west` of its own.
fn overlays() -> Repository {
    let overlay =
        |name| format!("namespace: {name}\nresources: [../base]\nlabels: [{{pairs: {{env: {name}}}}}]\n");
    Repository::new(&[
        ("base/kustomization.yaml", "resources: [east.yaml]\n".to_owned()),
        ("base/east.yaml", pair("east", "4.19.9")),
        ("dev/kustomization.yaml", overlay("dev")),
        ("prod/kustomization.yaml", overlay("prod")),
        ("west.yaml", cluster("west", "4.19.9")),
    ])
}

#[needs::test("git", "kustomize")]
fn a_base_is_edited_only_if_all_its_clusters_take_the_step() {
    let repository = overlays();
    let run = repository.step(&format!("{NOW} --selector env!=prod ."));
    let words = "the value at base/east.yaml:7 is shared with HostedCluster prod/east (rendered from prod)";
    assert!(run.code == 1 && run.stdout.contains(words), "{run:#?}");
    assert_eq!(repository.changed(), "west.yaml");
    repository.commit_hours_ago(0);
    assert_eq!(repository.carry_out(&format!("{NOW} .")), 2);
    assert_eq!(repository.read("base/east.yaml"), pair("east", "4.20.7"));
}

#[needs::test("git", "kustomize")]
fn a_cluster_outside_the_paths_counts_too() {
    for paths in ["dev", "dev west.yaml", "--exclude prod .", "base", "base/east.yaml"] {
        overlays().assert_writes_nothing(&format!("{NOW} {paths}"), 1, "HostedCluster prod/east");
    }
    let repository = overlays();
    assert_eq!(repository.step(&format!("{NOW} dev prod")).code, 0);
    assert_eq!(repository.changed(), "base/east.yaml");
}

#[needs::test("git")]
fn an_anchor_is_shared_by_its_aliases() {
    let item = |name, value: &str| {
        let text = cluster(name, "4.19.9").replace("spec:", &format!("  labels: {{site: {name}}}\nspec:"));
        format!("- {}\n", text.replace(&image("4.19.9"), value).trim_end().replace('\n', "\n  "))
    };
    let items = item("east", &format!("&release {}", image("4.19.9"))) + &item("west", "*release");
    let repository = Repository::new(&[("all.yaml", format!("apiVersion: v1\nkind: List\nitems:\n{items}"))]);
    repository.assert_writes_nothing(
        &format!("{NOW} -l site=west ."),
        1,
        "shared with HostedCluster default/east",
    );
    assert_eq!(repository.carry_out(&format!("{NOW} .")), 1);
}
