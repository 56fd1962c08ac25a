//! `--base` and `--previous`.

use std::io::Write;

use crate::project::{Project, SUPPORTED, cluster, pool};

const CLEAN: [&str; 0] = [];
const CHECK: &str = "--base HEAD fleet";

fn git(project: &Project, arguments: &str) -> String {
    let mut git =
        project.command("git", &format!("-c user.name=test -c user.email=test@example.com {arguments}"));
    testbed::programs::run(&mut git).unwrap()
}

/// A repository with these files in its one commit. Where there is no git, it ends the test as skipped.
macro_rules! committed {
    ($files:expr) => {
        match testbed::programs::find(["git"]) {
            Ok(_) => commit(Project::with::<String>($files)),
            // Written directly, since the test harness hides what eprintln! prints.
            Err(missing) => {
                return writeln!(std::io::stderr(), "SKIPPED a test of --base: {missing}").unwrap()
            }
        }
    };
}

fn commit(project: Project) -> Project {
    project.write("fleet/supported.yaml", SUPPORTED);
    for arguments in ["init --quiet", "add --all", "commit --quiet --message=base"] {
        git(&project, arguments);
    }
    project
}

fn running(version: &str) -> String {
    format!("{}status: {{version: {{desired: {{version: {version}}}}}}}\n", cluster(version))
}

#[test]
fn what_did_not_change_is_not_judged() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.13.9"))]);
    assert_eq!(project.verdicts("fleet"), ["deny release-supported prod"]);
    assert_eq!(project.verdicts(CHECK), CLEAN);
    assert_eq!(git(&project, "status --porcelain"), "");
}

#[test]
fn a_skipped_minor_is_denied_from_git_alone_wherever_the_object_was() {
    for was in ["fleet/new name.yaml", "fleet/old.YML", "elsewhere/a.yaml"] {
        let project = committed!(&[(was, cluster("4.18.5"))]);
        std::fs::remove_file(project.0.path().join(was)).unwrap();
        project.write("fleet/new name.yaml", cluster("4.20.1"));
        assert_eq!(project.verdicts(CHECK), ["deny upgrade-path prod"], "{was}");
    }
}

#[test]
fn a_namesake_in_another_overlay_is_no_earlier_version() {
    let project = committed!(&[("staging/a.yaml", cluster("4.18.5"))]);
    project.write("staging/a.yaml", cluster("4.18.6"));
    project.write("fleet/a.yaml", cluster("4.20.1"));
    assert_eq!(project.verdicts(CHECK), CLEAN);
}

#[test]
fn the_base_is_found_from_a_subfolder() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5"))]);
    project.write("fleet/a.yaml", cluster("4.20.1"));
    let output =
        project.checker("--base HEAD .").current_dir(project.0.path().join("fleet")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).starts_with("a.yaml:6: deny [upgrade-path]"),
        "{output:?}"
    );
}

#[test]
fn a_missing_acknowledgement_is_denied_from_git_alone() {
    let rosa = |spec| {
        let metadata = "{name: shop, labels: {cluster.x-k8s.io/cluster-name: shop}}";
        format!(
            "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: ROSAControlPlane\nmetadata: {metadata}\nspec: {spec}\n"
        )
    };
    let project = committed!(&[("fleet/a.yaml", rosa("{version: 4.18.5}"))]);
    project.write("fleet/a.yaml", rosa("{version: 4.19.2}"));
    assert_eq!(project.verdicts(CHECK), ["deny version-gate shop"]);
    project.write("fleet/a.yaml", rosa("{version: 4.19.2, versionGate: Acknowledge}"));
    assert_eq!(project.verdicts(CHECK), CLEAN);
}

#[test]
fn a_pool_counts_at_what_it_ran_until_it_is_deleted() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5")), ("fleet/b.yaml", pool("4.15.9"))]);
    project.write("live.yaml", pool("4.15.9"));
    project.write("fleet/a.yaml", cluster("4.19.2"));
    assert_eq!(project.verdicts(CHECK), ["deny stranded-pool prod"]);
    project.write("fleet/b.yaml", pool("4.19.2"));
    assert_eq!(project.verdicts(CHECK), ["deny stranded-pool prod"]);
    project.write("fleet/b.yaml", "");
    assert_eq!(project.verdicts("--previous live.yaml fleet"), ["deny stranded-pool prod"]);
    assert_eq!(project.verdicts(&format!("--previous live.yaml {CHECK}")), CLEAN);
}

#[test]
fn a_cluster_and_its_pool_may_rise_together() {
    let project = committed!(&[("fleet/a.yaml", pool("4.18.5") + "---\n" + &cluster("4.18.5"))]);
    project.write("fleet/a.yaml", pool("4.19.2") + "---\n" + &cluster("4.19.2"));
    assert_eq!(project.verdicts(CHECK), CLEAN);
}

#[test]
fn a_revert_is_unverified_until_a_status_says_otherwise() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.19.2"))]);
    project.write("fleet/a.yaml", cluster("4.18.5"));
    assert_eq!(project.verdicts(CHECK), ["unverified upgrade-path prod"]);
    project.write("settings", "releases: {minimum: '4.19'}");
    assert_eq!(
        project.verdicts(&format!("--settings settings {CHECK}")),
        ["unverified release-supported prod", "unverified upgrade-path prod"]
    );
    project.write("live.yaml", running("4.19.2"));
    assert_eq!(project.verdicts(&format!("--previous live.yaml {CHECK}")), ["deny upgrade-path prod"]);
    project.write("live.yaml", running("4.18.5"));
    assert_eq!(project.verdicts(&format!("--previous live.yaml {CHECK}")), CLEAN);
}

#[test]
fn a_lookup_sees_the_earlier_status() {
    let live = cluster("4.18.5") + "status: {payloadArch: ARM64}\n";
    let project = Project::with(&[("live.yaml", live), ("supported.yaml", SUPPORTED.into())]);
    let run = project.pipe(
        &(cluster("4.18.5") + "---\n" + &pool("4.18.5")),
        "--format json --previous live.yaml --previous supported.yaml -",
    );
    assert_eq!(run.fields(&["rule", "file", "line"]), ["pool-architecture <stdin> 11"]);
}

#[test]
fn a_change_that_mends_a_broken_file_passes() {
    let project = committed!(&[("fleet/a.yaml", "{".into())]);
    project.write("fleet/a.yaml", cluster("4.18.5"));
    let run = project.check(CHECK);
    assert!(
        run.code == 0 && run.stderr.contains("could not be read at HEAD is judged as new: fleet/a.yaml:"),
        "{run:?}"
    );
}

#[test]
fn a_wrong_call_exits_2() {
    let project = committed!(&[]);
    for (run, cause) in [
        (project.check("--base absent fleet"), "cannot find the Git ref absent"),
        (project.check("--base=--output=x fleet"), "cannot find the Git ref --output=x"),
        (project.check("--base HEAD -"), "pass it with --previous"),
        (project.check("--previous absent.yaml fleet"), "error: absent.yaml: "),
        (project.check("--previous - -"), "only once"),
        (Project::with(&[("a.yaml", "")]).check("--base HEAD ."), "is not in a Git repository"),
        (project.check(""), "<PATH>"),
        (project.check("--explain version-gates"), "version-gate'"),
    ] {
        assert!(run.code == 2 && run.stderr.contains(cause), "expected {cause:?}: {run:?}");
    }
}
