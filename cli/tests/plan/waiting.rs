//! `--write` makes a step only once the last has finished or soaked, and once its gate is acknowledged.

use serde_json::{Value, json};
use testbed::folder::Folder;
use testbed::objects::merge;

use crate::repository::{NOW, Repository, cluster, pair, rosa};
use crate::site::{self, PLAIN, PLANNER, Run, graph, image};

/// Which clusters a run writes to. It leaves the files as they were.
fn written(repository: &Repository, arguments: &str) -> String {
    let report: Value =
        serde_json::from_str(&repository.step(&format!("--format json {arguments}")).stdout).unwrap();
    repository.git("checkout .");
    let clusters = site::list(&report["clusters"]).iter().filter(|it| it["write"]["state"] == "written");
    clusters.map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[needs::test("git")]
fn each_cluster_soaks_from_the_commit_that_set_its_own_version() {
    let both = |east| pair("east", east) + "---\n" + &pair("west", "4.18.5");
    let repository = Repository::new(&[("all.yaml", both("4.18.5"))]);
    repository.write("all.yaml", both("4.18.5").replacen("4.18.5", "4.19.9", 1));
    repository.commit_hours_ago(5);
    // Neither a comment nor a move sets a version.
    repository.edit("all.yaml", "x86_64\n", "x86_64 # see 1.2.3\n");
    repository.commit_hours_ago(2);
    repository.git("mv all.yaml fleet.yaml");
    repository.commit_hours_ago(1);
    assert_eq!(written(&repository, "--to 4.20 ."), "west");
    assert_eq!(written(&repository, "--to 4.20 --soak 4h30m ."), "east west");
    repository.assert_writes_nothing("--to 4.20 --soak 7d .", 0, "which is 168h after its commit");
}

#[needs::test("git")]
fn a_merged_step_soaks_from_its_merge() {
    let repository = Repository::new(&[("east.yaml", cluster("east", "4.18.5"))]);
    repository.git("switch --create wave");
    repository.edit("east.yaml", "4.18.5", "4.19.9");
    repository.commit_hours_ago(50);
    repository.git("switch main");
    repository.git_hours_ago(1, "merge --no-ff --no-edit wave");
    repository.assert_writes_nothing("--to 4.20 .", 0, "its version soaks until");
}

#[needs::test("git", "kustomize")]
fn an_overlay_soaks_when_it_loses_its_own_version() {
    let repository = Repository::new(&[
        ("base/kustomization.yaml", "resources: [east.yaml]\n".to_owned()),
        ("base/east.yaml", cluster("east", "4.19.9")),
        ("dev/kustomization.yaml", "resources: [../base]\npatches: [{path: release.yaml}]\n".to_owned()),
        ("dev/release.yaml", cluster("east", "4.18.5")),
    ]);
    assert_eq!(written(&repository, "--to 4.20 ."), "east");
    repository.write("dev/kustomization.yaml", "resources: [../base]\n");
    repository.remove("dev/release.yaml");
    repository.commit_hours_ago(1);
    assert_eq!(written(&repository, "--to 4.20 ."), "");
}

#[needs::test("git")]
fn no_step_is_written_on_top_of_one_that_is_not_committed() {
    let repository = Repository::new(&[("east.yaml", pair("east", "4.18.5"))]);
    assert_eq!(repository.step(&format!("{NOW} .")).code, 0);
    repository.assert_writes_nothing(&format!("{NOW} ."), 0, "not committed yet");
}

#[needs::test("git")]
fn without_history_nothing_counts_as_soaked() {
    let repository = Repository::new(&[("east.yaml", cluster("east", "4.18.5"))]);
    repository.commit_hours_ago(1);
    let clone = Folder::new();
    clone.git(&format!("clone --depth=1 file://{} .", repository.root().display()));
    let step = |folder: &Folder, soak| {
        Run::of(folder.command(PLANNER).args(["--write", "--to=4.20", "--graph=graph.json", soak, "."]))
    };
    assert!(step(&clone, "--soak=24h").stdout.contains("too shallow"));

    let folder =
        Folder::with(&[("east.yaml", cluster("east", "4.19.9")), ("graph.json", graph(PLAIN).to_string())]);
    step(&folder, "--soak=24h").assert_refused("outside a Git repository");
    assert_eq!((step(&folder, "--soak=0s").code, folder.read("east.yaml")), (0, cluster("east", "4.20.7")));
}

#[needs::test("git")]
fn with_a_dump_a_step_waits_for_the_last_to_finish() {
    let repository = Repository::new(&[("east.yaml", pair("east", "4.18.5"))]);
    repository.edit("east.yaml", "4.18.5", "4.19.9");
    repository.commit_hours_ago(1);
    let with_dump = |cluster: Value, pool: Value, flags: &str| {
        repository.write(
            "live.dump",
            json!({"apiVersion": "v1", "kind": "List", "items": [cluster, pool]}).to_string(),
        );
        written(&repository, &format!("--to 4.20 --previous live.dump {flags} east.yaml"))
    };
    let (east, pool) =
        (|version| site::cluster("east", version), |version| site::pool("east", "east-a", version));
    let asked = |object| site::with_image(object, &image("4.19.9"));
    let partial = json!({"status": {"version": {"history": [{"version": "4.19.9", "state": "Partial"}]}}});
    assert_eq!(with_dump(east("4.19.9"), pool("4.19.9"), ""), "east");
    assert_eq!(with_dump(east("4.19.9"), pool("4.19.9"), "--soak 2h"), "");
    assert_eq!(with_dump(east("4.18.5"), pool("4.18.5"), ""), "");
    assert_eq!(with_dump(merge(east("4.19.9"), &partial), pool("4.19.9"), ""), "");
    assert_eq!(with_dump(east("4.19.9"), asked(pool("4.18.5")), ""), "");
    // A dump with no status shows nothing, so the default soak holds.
    assert_eq!(with_dump(merge(east("4.19.9"), &json!({"status": null})), pool("4.19.9"), ""), "");
}

#[needs::test("git")]
fn a_gate_is_acknowledged_only_for_the_minor_that_is_named() {
    let repository = Repository::new(&[("shop.yaml", rosa("4.19.9"))]);
    for flag in ["", "--acknowledge 4.19", "--acknowledge 4.21"] {
        repository.assert_writes_nothing(&format!("{NOW} {flag} ."), 0, "then pass --acknowledge 4.20");
    }
    assert_eq!(repository.carry_out(&format!("{NOW} --acknowledge 4.19,4.20 .")), 2);
    assert!(repository.read("shop.yaml").contains("versionGate: WaitForAcknowledge"));
}
