//! `--base`.

use crate::project::{CLEAN, Project, Run, SUPPORTED, cluster, pair, pool};

const CHECK: &str = "--base HEAD fleet";
const REVERT: [&str; 1] = ["unverified upgrade-path prod"];
const SKIPS: [&str; 1] = ["deny upgrade-path prod"];

/// A repository with these files and the operator's ConfigMap in its one commit.
pub fn committed(files: &[(&str, String)]) -> Project {
    Project::committed(&[files, &[("fleet/supported.yaml", SUPPORTED.into())]].concat())
}

/// A repository with one commit for each version of its cluster.
fn upgraded_through(versions: &[&str]) -> Project {
    let project = committed(&[]);
    for version in versions {
        project.write("fleet/a.yaml", cluster(version));
        project.commit();
    }
    project
}

fn running(version: &str) -> String {
    format!("{}status: {{version: {{desired: {{version: {version}}}}}}}\n", cluster(version))
}

/// Without what is said of a cluster whose pools are not among the files.
pub fn verdicts(project: &Project, arguments: &str) -> Vec<String> {
    let mut verdicts = project.verdicts(arguments);
    verdicts.retain(|verdict| !verdict.starts_with("unverified stranded-pool"));
    verdicts
}

#[needs::test("git")]
fn what_did_not_change_is_not_judged() {
    let project = committed(&[("fleet/a.yaml", cluster("4.13.9"))]);
    assert_eq!(verdicts(&project, "fleet"), ["deny release-supported prod"]);
    assert_eq!(verdicts(&project, CHECK), CLEAN);
    assert_eq!(project.git("status --porcelain"), "");
}

#[needs::test("git")]
fn a_skipped_minor_is_denied_from_git_alone_wherever_the_object_was() {
    for was in ["fleet/new name.yaml", "fleet/old.YML", "elsewhere/a.yaml"] {
        let project = committed(&[(was, cluster("4.18.5"))]);
        project.remove(was);
        project.write("fleet/new name.yaml", cluster("4.20.1"));
        assert_eq!(verdicts(&project, CHECK), SKIPS, "{was}");
    }
}

#[needs::test("git")]
fn a_namesake_in_another_overlay_is_no_earlier_version() {
    let project = committed(&[("staging/a.yaml", cluster("4.18.5"))]);
    project.write("staging/a.yaml", cluster("4.18.6"));
    project.write("fleet/a.yaml", cluster("4.20.1"));
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[needs::test("git")]
fn the_base_is_found_from_a_subfolder() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
    project.write("fleet/a.yaml", cluster("4.20.1"));
    let output = project.checker("--base HEAD .").current_dir(project.root().join("fleet")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("a.yaml:6: deny [upgrade-path]"), "{output:?}");
}

#[needs::test("git")]
fn a_missing_acknowledgement_is_denied_from_git_alone() {
    let rosa = |spec| {
        let metadata = "{name: shop, labels: {cluster.x-k8s.io/cluster-name: shop}}";
        format!(
            "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: ROSAControlPlane\nmetadata: {metadata}\nspec: {spec}\n"
        )
    };
    let project = committed(&[("fleet/a.yaml", rosa("{version: 4.18.5}"))]);
    project.write("fleet/a.yaml", rosa("{version: 4.19.2}"));
    assert_eq!(verdicts(&project, CHECK), ["deny version-gate shop"]);
    project.write("fleet/a.yaml", rosa("{version: 4.19.2, versionGate: Acknowledge}"));
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[needs::test("git")]
fn a_pool_counts_at_what_it_ran_until_it_is_deleted() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5")), ("fleet/b.yaml", pool("4.15.9"))]);
    project.write("live.yaml", pool("4.15.9"));
    project.write("fleet/a.yaml", cluster("4.19.2"));
    assert_eq!(verdicts(&project, CHECK), ["deny stranded-pool prod"]);
    project.write("fleet/b.yaml", pool("4.19.2"));
    assert_eq!(verdicts(&project, CHECK), ["deny stranded-pool prod"]);
    project.write("fleet/b.yaml", "");
    assert_eq!(verdicts(&project, "--previous live.yaml fleet"), ["deny stranded-pool prod"]);
    assert_eq!(verdicts(&project, &format!("--previous live.yaml {CHECK}")), ["warn deletion-guard workers"]);
}

#[needs::test("git")]
fn a_cluster_and_its_pool_may_rise_together() {
    let project = committed(&[("fleet/a.yaml", pool("4.18.5") + "---\n" + &cluster("4.18.5"))]);
    project.write("fleet/a.yaml", pool("4.19.2") + "---\n" + &cluster("4.19.2"));
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[needs::test("git")]
fn a_revert_is_unverified_until_a_status_says_otherwise() {
    let project = upgraded_through(&["4.18.5", "4.19.2"]);
    project.write("fleet/a.yaml", cluster("4.18.5"));
    assert_eq!(verdicts(&project, CHECK), REVERT);
    assert!(project.check(CHECK).stdout.contains(
        "is a revert, and no status says whether 4.19.2 ever ran; a finished upgrade cannot be undone"
    ));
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

#[needs::test("git")]
fn a_change_that_mends_a_broken_file_passes() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5") + "  - {")]);
    project.write("fleet/a.yaml", cluster("4.18.5"));
    let run = project.json(CHECK);
    let listed = "fleet/a.yaml: HostedCluster default/prod was not compared with an earlier version: at HEAD, fleet/a.yaml:7: YAML";
    assert!(run.code == 0 && run.not_checked()[0].starts_with(listed), "{run:?}");
    assert!(project.check(CHECK).stdout.contains("(0 new, 0 updated, 1 not compared)"));
    assert_eq!(project.check(&format!("--strict {CHECK}")).code, 1);
}

#[needs::test("git")]
fn a_wrong_call_exits_2() {
    let project = committed(&[]);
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

#[needs::test("git")]
fn a_status_in_git_counts_for_nothing() {
    let stub = "status: {controlPlaneEndpoint: {host: '', port: 0}}\n";
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5") + stub)]);
    project.write("fleet/a.yaml", cluster("4.20.1") + stub);
    assert_eq!(verdicts(&project, CHECK), SKIPS);

    let stale = "status: {version: {desired: {version: 4.17.9}}}\n";
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5") + stale)]);
    project.write("fleet/a.yaml", cluster("4.19.2") + stale);
    assert_eq!(verdicts(&project, CHECK), CLEAN);
}

#[needs::test("git")]
fn a_typing_mistake_is_denied_and_its_revert_is_not() {
    for mistake in ["4.16.5", "4.20.1"] {
        let project = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
        project.write("fleet/a.yaml", cluster(mistake));
        assert_eq!(verdicts(&project, CHECK), SKIPS);
        project.commit();
        project.commit();
        project.write("fleet/a.yaml", cluster("4.18.5"));
        assert_eq!(verdicts(&project, CHECK), ["unverified upgrade-path prod"]);
    }
}

#[needs::test("git")]
fn a_fall_passes_only_if_it_takes_back_the_last_change_of_minor() {
    for (history, next, expected) in [
        (&["4.19.2"][..], "4.18.5", SKIPS),
        (&["4.18.5", "4.19.2", "4.19.9"], "4.18.7", REVERT),
        (&["4.18.5", "4.20.1"], "4.19.2", REVERT),
        (&["4.18.5", "4.19.2", "4.20.1"], "4.19.2", REVERT),
        (&["4.18.5", "4.19.2", "4.20.1"], "4.18.5", SKIPS),
        (&["4.18.5", "4.20.1", "4.19.2"], "4.18.5", SKIPS),
        (&["4.18.5", "4.16.5"], "4.18.50", SKIPS),
    ] {
        let project = upgraded_through(history);
        project.write("fleet/a.yaml", cluster(next));
        assert_eq!(verdicts(&project, CHECK), expected, "{history:?} to {next}");
    }
}

#[needs::test("git")]
fn history_follows_a_file_that_was_moved() {
    let project = upgraded_through(&["4.18.5", "4.19.2"]);
    project.git("mv fleet/a.yaml fleet/b.yaml");
    project.commit();
    project.write("fleet/b.yaml", cluster("4.18.5"));
    assert_eq!(verdicts(&project, CHECK), REVERT);
    project.write("fleet/b.yaml", cluster("4.17.9"));
    assert_eq!(verdicts(&project, CHECK), SKIPS);
}

#[needs::test("git")]
fn what_another_file_or_object_named_is_no_revert() {
    let other = |name| cluster("4.16.5").replace("prod", name);
    let project = committed(&[
        ("fleet/a.yaml", cluster("4.18.5") + "---\n" + &other("dev")),
        ("fleet/b.yaml", other("qa")),
    ]);
    project.write("fleet/a.yaml", cluster("4.16.5") + "---\n" + &other("dev"));
    assert_eq!(verdicts(&project, CHECK), SKIPS);
}

#[needs::test("git")]
fn an_upgrade_on_main_is_not_blamed_on_an_older_branch() {
    let project = committed(&[("fleet/a.yaml", pair("4.18.5"))]);
    project.git("branch work");
    project.write("fleet/a.yaml", pair("4.19.2"));
    project.commit();
    project.git("switch --quiet work");
    assert_eq!(project.verdicts("--strict --base main ."), CLEAN);
}

#[needs::test("git")]
fn a_shallow_clone_says_what_it_lacks() {
    let origin = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
    origin.git("switch --quiet --create work");
    origin.write("fleet/a.yaml", cluster("4.16.5"));
    origin.commit();
    let clone = Project::empty();
    clone.git(&format!("clone --quiet --depth=1 --no-single-branch file://{} .", origin.path("").display()));

    let run = clone.json("--base origin/main .");
    assert!(run.stderr.contains("have no merge base in this shallow clone"), "{run:?}");
    assert_eq!(run.fields(&["severity", "rule"]), ["unverified upgrade-path"]);
    clone.check("--base HEAD^ .").assert_refused("this clone is shallow");
    assert!(!origin.check("--base absent .").stderr.contains("shallow"));
    origin.write(".git/config", "[broken");
    origin.check("--base HEAD .").assert_refused("bad config");
}

#[needs::test("git")]
fn before_the_first_commit_everything_is_new() {
    let project = Project::with(&[("a.yaml", pair("4.18.5"))]);
    project.git("init --quiet");
    let run = project.check("--base HEAD .");
    assert!(run.code == 0 && run.stdout.contains("(2 new, 0 updated)"), "{run:?}");
}

#[needs::test("git")]
fn a_tracked_file_is_read_although_it_is_ignored() {
    for (pattern, file) in [("*secret*", "fleet/with-secrets.yaml"), ("out/", "fleet/out/deep/a.yaml")] {
        let project = committed(&[(".gitignore", pattern.into()), (file, cluster("4.18.5"))]);
        project.write(file, cluster("4.20.1"));
        project.write(&file.replace(".yaml", "-untracked.yaml"), cluster("4.13.1"));
        assert_eq!(verdicts(&project, CHECK), SKIPS, "{file}");
    }
}

#[cfg(unix)]
#[needs::test("git")]
fn objects_behind_a_link_have_their_history() {
    for is_absolute in [false, true] {
        let project =
            committed(&[("shared/deep/a.yaml", cluster("4.18.5")), ("newer/deep/a.yaml", cluster("4.20.1"))]);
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

#[needs::test("git")]
fn objects_in_a_submodule_have_their_history() {
    let inner = committed(&[("a.yaml", cluster("4.18.5"))]);
    let project = committed(&[]);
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
    assert!(project.check(".").stderr.contains("fleet/site: this submodule is not checked out"));
}

#[needs::test("git")]
fn one_file_is_checked_without_reading_the_others() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5")), ("fleet/b.yaml", pool("4.18.5"))]);
    let blob = project.git("rev-parse HEAD:fleet/b.yaml");
    project.remove(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()));
    project.write("fleet/a.yaml", cluster("4.20.1"));
    assert_eq!(project.denials("--base HEAD fleet/a.yaml"), ["upgrade-path fleet/a.yaml:6"]);
    project.check(CHECK).assert_refused("git failed");
}

#[cfg(unix)]
#[needs::test("git")]
fn the_copy_of_the_base_is_private_and_an_interrupt_removes_it_and_stops_the_renderer() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
    let temporary = Project::empty();
    for signal in ["INT", "TERM"] {
        // Only the copy has no .git. The pipe closes when the renderer's own child has ended.
        let render = format!(
            "cat {{}}; test -d .git && exit; ls -ld \"$TMPDIR\"/* >\"$MODE\"; \
             (sleep 30; touch \"$MODE.late\") 3>>\"$PIPE\" & sleep 0.2; kill -{signal} $PPID; wait"
        );
        let mut checker = project.checker("--base HEAD fleet/a.yaml --render");
        checker.arg(render).env("TMPDIR", temporary.path("")).env("MODE", project.path("mode"));
        let pipe = project.path(&format!("pipe-{signal}"));
        testbed::programs::run(project.command("mkfifo", "").arg(&pipe)).unwrap();
        checker.env("PIPE", &pipe);
        let reader = std::thread::spawn(move || std::fs::read(pipe).unwrap());
        let run = Run::of(&mut checker);
        reader.join().unwrap();
        assert!(run.code == 130 && !project.path("mode.late").exists(), "{run:?}");
        assert!(std::fs::read_to_string(project.path("mode")).unwrap().starts_with("drwx------"));
        assert_eq!(temporary.path("").read_dir().unwrap().count(), 0);
    }
}
