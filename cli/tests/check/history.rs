//! `--base`.

use crate::project::{CLEAN, Project, Run, SUPPORTED, cluster, needs, pair, pool};

const CHECK: &str = "--base HEAD fleet";
const SKIPS: [&str; 1] = ["deny upgrade-path prod"];

/// A repository with these files in its one commit. Where there is no git, it ends the test as skipped.
macro_rules! committed {
    ($files:expr) => {{
        needs!("git");
        let files: &[(&str, String)] = $files;
        Project::committed(&[files, &[("fleet/supported.yaml", SUPPORTED.into())]].concat())
    }};
}

fn running(version: &str) -> String {
    format!("{}status: {{version: {{desired: {{version: {version}}}}}}}\n", cluster(version))
}

/// Without what is said of a cluster whose pools are not among the files.
fn verdicts(project: &Project, arguments: &str) -> Vec<String> {
    let mut verdicts = project.verdicts(arguments);
    verdicts.retain(|verdict| !verdict.starts_with("unverified stranded-pool"));
    verdicts
}

#[test]
fn what_did_not_change_is_not_judged() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.13.9"))]);
    assert_eq!(verdicts(&project, "fleet"), ["deny release-supported prod"]);
    assert_eq!(verdicts(&project, CHECK), CLEAN);
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn a_skipped_minor_is_denied_from_git_alone_wherever_the_object_was() {
    for was in ["fleet/new name.yaml", "fleet/old.YML", "elsewhere/a.yaml"] {
        let project = committed!(&[(was, cluster("4.18.5"))]);
        project.remove(was);
        project.write("fleet/new name.yaml", cluster("4.20.1"));
        assert_eq!(verdicts(&project, CHECK), SKIPS, "{was}");
    }
}

#[test]
fn a_namesake_in_another_overlay_is_no_earlier_version() {
    let project = committed!(&[("staging/a.yaml", cluster("4.18.5"))]);
    project.write("staging/a.yaml", cluster("4.18.6"));
    project.write("fleet/a.yaml", cluster("4.20.1"));
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[test]
fn the_base_is_found_from_a_subfolder() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5"))]);
    project.write("fleet/a.yaml", cluster("4.20.1"));
    let output =
        project.checker("--base HEAD .").current_dir(project.0.path().join("fleet")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("a.yaml:6: deny [upgrade-path]"), "{output:?}");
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
    assert_eq!(verdicts(&project, CHECK), ["deny version-gate shop"]);
    project.write("fleet/a.yaml", rosa("{version: 4.19.2, versionGate: Acknowledge}"));
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[test]
fn a_pool_counts_at_what_it_ran_until_it_is_deleted() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5")), ("fleet/b.yaml", pool("4.15.9"))]);
    project.write("live.yaml", pool("4.15.9"));
    project.write("fleet/a.yaml", cluster("4.19.2"));
    assert_eq!(verdicts(&project, CHECK), ["deny stranded-pool prod"]);
    project.write("fleet/b.yaml", pool("4.19.2"));
    assert_eq!(verdicts(&project, CHECK), ["deny stranded-pool prod"]);
    project.write("fleet/b.yaml", "");
    assert_eq!(verdicts(&project, "--previous live.yaml fleet"), ["deny stranded-pool prod"]);
    assert_eq!(verdicts(&project, &format!("--previous live.yaml {CHECK}")), CLEAN);
}

#[test]
fn a_cluster_and_its_pool_may_rise_together() {
    let project = committed!(&[("fleet/a.yaml", pool("4.18.5") + "---\n" + &cluster("4.18.5"))]);
    project.write("fleet/a.yaml", pool("4.19.2") + "---\n" + &cluster("4.19.2"));
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[test]
fn a_revert_is_unverified_until_a_status_says_otherwise() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.19.2"))]);
    project.write("fleet/a.yaml", cluster("4.18.5"));
    assert_eq!(verdicts(&project, CHECK), ["unverified upgrade-path prod"]);
    project.write("settings", "releases: {minimum: '4.19'}");
    assert_eq!(
        verdicts(&project, &format!("--settings settings {CHECK}")),
        ["unverified release-supported prod", "unverified upgrade-path prod"]
    );
    project.write("live.yaml", running("4.19.2"));
    assert_eq!(verdicts(&project, &format!("--previous live.yaml {CHECK}")), SKIPS);
    project.write("live.yaml", running("4.18.5"));
    assert_eq!(verdicts(&project, &format!("--previous live.yaml {CHECK}")), CLEAN);
}

#[test]
fn a_change_that_mends_a_broken_file_passes() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5") + "  - {")]);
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
        (project.check("--base HEAD -"), "standard input has no history"),
        (project.check("--previous absent.yaml fleet"), "error: absent.yaml: "),
        (project.check("--previous - -"), "only once"),
        (Project::with(&[("a.yaml", "")]).check("--base HEAD ."), "is not in a Git repository"),
        (project.check(""), "<PATH>"),
        (project.check("--explain version-gates"), "version-gate'"),
    ] {
        run.assert_refused(cause);
    }
}

#[test]
fn a_status_in_git_counts_for_nothing() {
    let stub = "status: {controlPlaneEndpoint: {host: '', port: 0}}\n";
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5") + stub)]);
    project.write("fleet/a.yaml", cluster("4.20.1") + stub);
    assert_eq!(verdicts(&project, CHECK), SKIPS);

    let stale = "status: {version: {desired: {version: 4.17.9}}}\n";
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5") + stale)]);
    project.write("fleet/a.yaml", cluster("4.19.2") + stale);
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[test]
fn a_typing_mistake_is_denied_and_its_revert_is_not() {
    for mistake in ["4.16.5", "4.20.1"] {
        let project = committed!(&[("fleet/a.yaml", cluster("4.18.5"))]);
        project.write("fleet/a.yaml", cluster(mistake));
        assert_eq!(verdicts(&project, CHECK), SKIPS);
        project.commit();
        project.commit();
        project.write("fleet/a.yaml", cluster("4.18.5"));
        assert_eq!(verdicts(&project, CHECK), ["unverified upgrade-path prod"]);
        project.write("fleet/a.yaml", cluster("4.18.50"));
        assert_eq!(verdicts(&project, CHECK), SKIPS);
    }
}

#[test]
fn what_another_file_or_object_named_is_no_revert() {
    let other = |name| cluster("4.16.5").replace("prod", name);
    let project = committed!(&[
        ("fleet/a.yaml", cluster("4.18.5") + "---\n" + &other("dev")),
        ("fleet/b.yaml", other("qa"))
    ]);
    project.write("fleet/a.yaml", cluster("4.16.5") + "---\n" + &other("dev"));
    assert_eq!(verdicts(&project, CHECK), SKIPS);
}

#[test]
fn an_upgrade_on_main_is_not_blamed_on_an_older_branch() {
    let project = committed!(&[("fleet/a.yaml", pair("4.18.5"))]);
    project.git("branch work");
    project.write("fleet/a.yaml", pair("4.19.2"));
    project.commit();
    project.git("switch --quiet work");
    assert_eq!(project.verdicts("--strict --base main ."), CLEAN);
}

#[test]
fn a_shallow_clone_says_what_it_lacks() {
    let origin = committed!(&[("fleet/a.yaml", cluster("4.18.5"))]);
    origin.git("switch --quiet --create work");
    origin.write("fleet/a.yaml", cluster("4.16.5"));
    origin.commit();
    let clone = Project::with::<&str>(&[]);
    clone.git(&format!("clone --quiet --depth=1 --no-single-branch file://{} .", origin.path("").display()));

    let run = clone.json("--base origin/main .");
    assert!(run.stderr.contains("have no merge base in this shallow clone"), "{run:?}");
    assert_eq!(run.fields(&["severity", "rule"]), ["unverified upgrade-path"]);
    clone.check("--base HEAD^ .").assert_refused("this clone is shallow");
    assert!(!origin.check("--base absent .").stderr.contains("shallow"));
    origin.write(".git/config", "[broken");
    origin.check("--base HEAD .").assert_refused("bad config");
}

#[test]
fn before_the_first_commit_everything_is_new() {
    needs!("git");
    let project = Project::with(&[("a.yaml", pair("4.18.5"))]);
    project.git("init --quiet");
    let run = project.check("--base HEAD .");
    assert!(run.code == 0 && run.stdout.contains("(2 new, 0 updated)"), "{run:?}");
}

#[test]
fn a_tracked_file_is_read_although_it_is_ignored() {
    for (pattern, file) in [("*secret*", "fleet/with-secrets.yaml"), ("out/", "fleet/out/deep/a.yaml")] {
        let project = committed!(&[(".gitignore", pattern.into()), (file, cluster("4.18.5"))]);
        project.write(file, cluster("4.20.1"));
        project.write(&file.replace(".yaml", "-untracked.yaml"), cluster("4.13.1"));
        assert_eq!(verdicts(&project, CHECK), SKIPS, "{file}");
    }
}

#[cfg(unix)]
#[test]
fn objects_behind_a_link_have_their_history() {
    for is_absolute in [false, true] {
        let project = committed!(&[
            ("shared/deep/a.yaml", cluster("4.18.5")),
            ("newer/deep/a.yaml", cluster("4.20.1"))
        ]);
        project.link("fleet/site", if is_absolute { project.path("shared") } else { "../shared".into() });
        project.commit();
        let is_denied_by_each_path = || {
            for path in ["fleet", "fleet/site", "fleet/site/deep/a.yaml"] {
                assert_eq!(
                    verdicts(&project, &format!("--base HEAD {path} fleet/supported.yaml")),
                    SKIPS,
                    "{path}"
                );
            }
        };
        project.write("shared/deep/a.yaml", cluster("4.20.1"));
        is_denied_by_each_path();
        project.git("checkout shared");
        project.remove("fleet/site");
        project.link("fleet/site", "../newer");
        is_denied_by_each_path();
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_repository_is_said_to_have_none() {
    let (project, outside) = (committed!(&[]), Project::with(&[("a.yaml", cluster("4.18.5"))]));
    project.link("fleet/site", outside.path(""));
    project.commit();
    assert!(
        project.json(CHECK).not_checked()[0].starts_with("fleet/site/a.yaml: its objects were judged as new")
    );
}

#[test]
fn objects_in_a_submodule_have_their_history() {
    let inner = committed!(&[("a.yaml", cluster("4.18.5"))]);
    let project = committed!(&[]);
    project.git(&format!("submodule --quiet add {} fleet/site", inner.path("").display()));
    project.commit();
    project.write("fleet/site/a.yaml", cluster("4.20.1"));
    project.git("-C fleet/site commit --quiet --all --message=skip");
    for path in [".", "fleet/site"] {
        assert_eq!(verdicts(&project, &format!("--base HEAD {path}")), SKIPS, "{path}");
    }
    project.commit();
    project.write("fleet/site/a.yaml", cluster("4.18.5"));
    assert_eq!(verdicts(&project, CHECK), ["unverified upgrade-path prod"]);

    project.git("submodule --quiet deinit --force --all");
    assert!(project.check(".").stderr.contains("fleet/site is a submodule that is not checked out"));
}

#[test]
fn one_file_is_checked_without_reading_the_others() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5")), ("fleet/b.yaml", pool("4.18.5"))]);
    let blob = project.git("rev-parse HEAD:fleet/b.yaml");
    project.remove(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()));
    project.write("fleet/a.yaml", cluster("4.20.1"));
    assert_eq!(project.denials("--base HEAD fleet/a.yaml"), ["upgrade-path fleet/a.yaml:6"]);
    project.check(CHECK).assert_refused("git failed");
}

#[cfg(unix)]
#[test]
fn the_copy_of_the_base_is_private_and_an_interrupt_removes_it() {
    let project = committed!(&[("fleet/a.yaml", cluster("4.18.5"))]);
    let temporary = Project::with::<&str>(&[]);
    for signal in ["INT", "TERM"] {
        // Only the copy has no .git. The loop ends with the checker.
        let render = format!(
            "cat {{}}; test -d .git && exit; ls -ld \"$TMPDIR\"/* >\"$MODE\"; kill -{signal} $PPID; \
             while test -f {{}}; do sleep 0.1; done"
        );
        let mut checker = project.checker("--base HEAD fleet/a.yaml --render");
        let run =
            Run::of(checker.arg(render).env("TMPDIR", temporary.path("")).env("MODE", project.path("mode")));
        assert_eq!(run.code, 130, "{run:?}");
        assert!(std::fs::read_to_string(project.path("mode")).unwrap().starts_with("drwx------"));
        assert_eq!(temporary.path("").read_dir().unwrap().count(), 0);
    }
}
