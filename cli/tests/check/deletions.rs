//! Deletions.

use crate::history::committed;
use crate::project::{CLEAN, Project, cluster, pair, pool};

const CHECK: &str = "--base HEAD .";
const DENIED: [&str; 1] = ["deny deletion-guard prod"];
const DISPOSABLE: &str = "labels: {cluster-lifecycle-policy/protect: 'false'}";
const PROTECTED: &str = "labels: {cluster-lifecycle-policy/protect: 'true'}";

fn with_metadata(manifest: &str, more: &str) -> String {
    manifest.replacen("metadata: {", &format!("metadata: {{{more}, "), 1)
}

fn namespace(name: &str) -> String {
    format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: {name}}}\n")
}

/// Only what `deletion-guard` says.
fn guarded(project: &Project, arguments: &str) -> Vec<String> {
    project.verdicts(arguments).into_iter().filter(|verdict| verdict.contains(" deletion-guard ")).collect()
}

#[needs::test("git")]
fn a_cluster_may_not_be_removed_renamed_or_moved_to_another_namespace() {
    for after in [
        String::new(),
        pair("4.18.5").replace("prod", "live"),
        with_metadata(&cluster("4.18.5"), "namespace: live"),
    ] {
        let project = committed(&[("a.yaml", pair("4.18.5"))]);
        project.write("a.yaml", &after);
        assert_eq!(guarded(&project, CHECK), DENIED, "{after}");
        assert!(project.check(CHECK).stdout.contains("an earlier commit"));
    }
}

#[needs::test("git")]
fn only_the_base_can_let_it_go() {
    for (metadata, expected) in [
        (DISPOSABLE, &CLEAN[..]),
        ("annotations: {cluster-lifecycle-policy/skip: deletion-guard}", &["skipped deletion-guard prod"]),
        ("annotations: {cluster-lifecycle-policy/skip: all}", &DENIED),
    ] {
        let project = committed(&[("a.yaml", with_metadata(&pair("4.18.5"), metadata))]);
        project.remove("a.yaml");
        assert_eq!(guarded(&project, CHECK), expected, "{metadata}");
        assert_eq!(guarded(&project, "--base HEAD a.yaml"), expected, "{metadata}");
    }
}

#[needs::test("git")]
fn a_pool_only_warns_unless_it_is_protected() {
    for (metadata, severity) in [("labels: {}", "warn"), (PROTECTED, "deny")] {
        let project =
            committed(&[("a.yaml", cluster("4.18.5")), ("b.yaml", with_metadata(&pool("4.18.5"), metadata))]);
        project.remove("b.yaml");
        assert_eq!(guarded(&project, CHECK), [format!("{severity} deletion-guard workers")]);
    }
}

#[needs::test("git", "kustomize")]
fn a_file_or_a_folder_that_leaves_its_kustomization_is_deleted() {
    for listed in ["site/a.yaml", "site"] {
        let project = committed(&[
            ("kustomization.yaml", format!("resources: [b.yaml, {listed}]")),
            ("site/a.yaml", pair("4.18.5")),
        ]);
        project.write("b.yaml", cluster("4.18.5").replace("prod", "dev"));
        if listed == "site" {
            project.write("site/kustomization.yaml", "resources: [a.yaml]");
        }
        project.commit();
        project.write("kustomization.yaml", "resources: [b.yaml]");
        assert_eq!(project.verdicts(CHECK), DENIED, "{listed}");
    }
}

#[needs::test("git", "kustomize")]
fn a_removed_namespace_takes_its_clusters_even_from_a_root_that_is_unchanged() {
    let project = crate::kustomize::fleet();
    project.write("namespaces.yaml", namespace("prod") + "---\n" + &namespace("dev"));
    project.commit();
    project.write("namespaces.yaml", namespace("dev"));
    assert_eq!(
        project.json(CHECK).fields(&["severity", "rule", "namespace", "name"]),
        ["deny deletion-guard prod prod"]
    );
}

#[needs::test("git")]
fn a_label_in_the_same_change_does_not_let_a_cluster_go_with_its_namespace() {
    let project = committed(&[("a.yaml", cluster("4.18.5")), ("n.yaml", namespace("default"))]);
    project.remove("n.yaml");
    project.write("a.yaml", with_metadata(&cluster("4.18.5"), DISPOSABLE));
    assert_eq!(guarded(&project, CHECK), DENIED);
}

#[needs::test("git")]
fn a_protected_namespace_may_move_but_not_go() {
    let protected = with_metadata(&namespace("hosts"), PROTECTED);
    let project = committed(&[("a.yaml", cluster("4.18.5")), ("n.yaml", protected.clone())]);
    project.remove("n.yaml");
    assert_eq!(guarded(&project, CHECK), ["deny deletion-guard hosts"]);
    project.write("namespaces/hosts.yaml", protected);
    assert_eq!(guarded(&project, CHECK), CLEAN);
}

#[cfg(unix)]
#[needs::test("git")]
fn a_path_that_drops_out_of_a_glob_under_render_is_deleted() {
    let project = committed(&[
        ("values/a.yaml", cluster("4.18.5")),
        ("values/b.yaml", cluster("4.18.5").replace("prod", "dev")),
    ]);
    project.remove("values/a.yaml");
    let mut checker = project.checker("--format json --base HEAD values/b.yaml");
    assert_eq!(
        crate::project::Run::of(checker.args(["--render", "cat {}"])).denials(),
        ["deletion-guard values/a.yaml:1"]
    );
}
