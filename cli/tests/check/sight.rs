//! A change may not take an object out of the checker's sight.

use crate::history::{committed, verdicts};
use crate::project::{CLEAN, Project, Run, cluster, pool};

const CHECK: &str = "--base HEAD .";
const HIDDEN: [&str; 1] = ["deny out-of-sight prod"];

fn fleet() -> Project {
    committed(&[("a.yaml", cluster("4.18.5")), ("b.yaml", cluster("4.18.5").replace("prod", "dev"))])
}

#[needs::test("git", "kustomize")]
fn what_was_checked_must_stay_checked() {
    let jump = cluster("4.20.1");
    let held = format!(
        "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n- {}",
        jump.replace('\n', "\n  ")
    );
    for change in [
        vec![("a.yaml", jump.clone() + "  channel: ${channel}\n")],
        vec![("a.yaml", String::new()), ("a.yaml.j2", jump.clone())],
        vec![
            ("a.yaml", String::new()),
            ("c/Chart.yaml", "name: c".into()),
            ("c/templates/a.yaml", jump.clone()),
        ],
        vec![
            ("a.yaml", jump.clone()),
            ("kustomization.yaml", "configMapGenerator: [{name: a, files: [a.yaml]}]".into()),
        ],
        vec![
            ("a.yaml", jump.clone()),
            ("kustomization.yaml", "secretGenerator: [{name: a, files: [a.yaml]}]".into()),
        ],
        vec![("kustomization.yaml", "resources: [a.yaml, absent.yaml]".into())],
        vec![("a.yaml", held)],
        vec![("a.yaml", jump.replace("kind:", "Kind:"))],
        vec![("a.yaml", jump.replace("apiVersion:", "apiversion:"))],
        vec![("a.yaml", jump.replace("metadata:", "metdata:"))],
        vec![("a.yaml", jump.replace("spec:", "Spec:"))],
        vec![("a.yaml", jump.replace("HostedCluster", "HostdClustr"))],
        vec![("a.yaml", jump.replace("/v1beta1", ""))],
        vec![("a.yaml", jump.replace("hypershift.openshift.io", "example.com"))],
        vec![("a.yaml", "version https://git-lfs.github.com/spec/v1\n".into())],
    ] {
        let project = fleet();
        change.iter().for_each(|(name, content)| drop(project.write(name, content)));
        assert_eq!(verdicts(&project, CHECK).first().map(String::as_str), Some(HIDDEN[0]), "{change:?}");
    }
}

#[cfg(unix)]
#[needs::test("git")]
fn nor_may_it_become_a_dangling_link() {
    let project = fleet();
    project.remove("a.yaml");
    project.link("a.yaml", "absent.yaml");
    assert_eq!(verdicts(&project, CHECK), HIDDEN);
    assert_eq!(verdicts(&project, &format!("--exclude a.yaml {CHECK}")), CLEAN);
}

#[needs::test("git", "kustomize")]
fn nor_may_its_root_stop_rendering() {
    let project = crate::kustomize::fleet();
    project.remove("overlays/prod/release.yaml");
    assert_eq!(project.verdicts(CHECK), ["deny out-of-sight prod", "deny out-of-sight workers"]);
}

#[needs::test("git")]
fn what_was_not_checked_before_and_is_not_touched_fails_nothing() {
    let project = committed(&[("t.yaml", cluster("${VERSION}")), ("broken.yaml", pool("4.18.5") + "[")]);
    project.write("README.md", "A fleet");
    let run = project.json(CHECK);
    assert_eq!((run.code, run.not_checked().len()), (0, 2), "{run:?}");
    assert_eq!(project.check(&format!("--strict {CHECK}")).code, 1);
    project.write("broken.yaml", pool("4.20.1") + "[");
    project.check(CHECK).assert_refused("broken.yaml:8: YAML does not parse");
}

#[cfg(unix)]
#[needs::test("git")]
fn a_path_that_is_renamed_under_render_is_no_new_cluster() {
    for new_path in ["a-1.yaml", "moved/a.yaml"] {
        let project = fleet();
        project.remove("a.yaml");
        project.write(new_path, cluster("4.20.1"));
        let run = Run::of(
            project.checker("--format json --base HEAD b.yaml").args([new_path, "--render", "cat {}"]),
        );
        assert_eq!(run.denials(), [format!("upgrade-path {new_path}:1")]);
    }
}

#[needs::test("git")]
fn a_file_outside_a_sparse_checkout_is_not_deleted_and_a_change_to_it_is_said() {
    let project = committed(&[("east/a.yaml", cluster("4.18.5")), ("west/a.yaml", pool("4.18.5"))]);
    project.write("west/a.yaml", pool("4.20.1"));
    project.commit();
    project.git("sparse-checkout set east fleet");
    assert!(project.check(CHECK).stdout.contains("(0 new, 0 updated, 1 unchanged): no findings."));
    project
        .check("--base HEAD^ .")
        .assert_refused("west/a.yaml: it has changed, but lies outside the sparse checkout");
}

#[needs::test("git")]
fn a_deletion_timestamp_in_git_excuses_nothing() {
    let project = fleet();
    project.write(
        "p.yaml",
        pool("4.20.1").replace("workers}", "workers, deletionTimestamp: '2020-01-01T00:00:00Z'}"),
    );
    assert!(verdicts(&project, CHECK).contains(&"deny pool-version-skew workers".into()));
    assert!(verdicts(&project, ".").contains(&"deny pool-version-skew workers".into()));
}

#[needs::test("git", "kustomize")]
fn a_fault_of_the_machine_is_no_pass() {
    let project = crate::kustomize::fleet();
    Run::of(project.checker(".").env("TMPDIR", project.path("absent")))
        .assert_refused("cannot make a temporary folder");
    #[cfg(unix)]
    {
        crate::kustomize::decoy(&project, "kustomize", "kill -KILL $$");
        project.check(".").assert_refused("was stopped by signal: 9");
    }
}

#[needs::test("git")]
fn a_folder_that_the_change_empties_is_no_submodule() {
    let project = committed(&[("a.yaml", cluster("4.18.5")), ("docs/a.md", String::new())]);
    project.remove("docs/a.md");
    assert_eq!(project.check(CHECK).stderr, "");
}
