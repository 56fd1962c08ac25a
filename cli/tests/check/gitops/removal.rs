//! What Flux and Argo CD delete, and what they leave running.

use super::repository::*;
use super::sets::{set, with_version};
use crate::project::{Project, cluster};

const PRUNES: &str = "  syncPolicy: {automated: {prune: true}}\n";
const FINALIZER: &str = "namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io/background]";

/// Any other denial, such as `out-of-sight`, fails the test.
#[track_caller]
fn is_denied(project: &Project) -> bool {
    let run = project.json(CHECK);
    let denials = run.denials();
    assert!(
        denials.iter().all(|it| it.starts_with("deletion-guard ")) && run.not_checked().is_empty(),
        "{run:?}"
    );
    !denials.is_empty()
}

/// The folder `site`, with a cluster that has these annotations and with one other object.
fn site(annotations: &str, owner: String) -> Project {
    let marked =
        cluster("4.18.5").replace("name: prod", &format!("name: prod, annotations: {{{annotations}}}"));
    repository(vec![
        ("site/c.yaml", marked),
        ("site/other.yaml", config_map("other", "a: b")),
        ("flux/owner.yaml", owner),
    ])
}

/// Whether removing the cluster's file is denied, and whether removing its owner is.
#[track_caller]
fn denied_removals(annotations: &str, owner: String) -> [bool; 2] {
    let project = site(annotations, owner);
    ["site/c.yaml", "flux/owner.yaml"].map(|file| {
        project.git("checkout --quiet .");
        project.remove(file);
        is_denied(&project)
    })
}

#[needs::test("git", "kustomize")]
fn flux_deletes_what_its_settings_and_the_objects_marks_allow() {
    for (spec, annotations, expected) in [
        ("prune: true", "", [true, true]),
        ("prune: false", "", [false, false]),
        ("prune: true\nsuspend: true", "", [false, false]),
        ("prune: true\ndeletionPolicy: Orphan", "", [true, false]),
        ("prune: false\ndeletionPolicy: Delete", "", [false, true]),
        ("prune: true", "kustomize.toolkit.fluxcd.io/prune: Disabled", [false, false]),
        ("prune: true", "kustomize.toolkit.fluxcd.io/ssa: Ignore", [false, false]),
        (
            "prune: true\ncommonMetadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}",
            "",
            [false, false],
        ),
    ] {
        assert_eq!(
            denied_removals(annotations, kustomization("k", "site", spec)),
            expected,
            "{spec} {annotations}"
        );
    }
}

#[needs::test("git")]
fn argo_cd_deletes_what_its_settings_and_the_objects_marks_allow() {
    let plain = application("a", "site", "");
    let both = plain.replace("namespace: argocd", FINALIZER) + PRUNES;
    for (app, annotations, expected) in [
        (&plain, "", [false, false]),
        (&(plain.clone() + PRUNES), "", [true, false]),
        (&both, "", [true, true]),
        (&both, "argocd.argoproj.io/sync-options: Prune=false", [false, true]),
        (&both, "argocd.argoproj.io/sync-options: 'Validate=false, Delete=false'", [true, false]),
        (&both, "helm.sh/resource-policy: keep", [true, false]),
    ] {
        assert_eq!(denied_removals(annotations, app.clone()), expected, "{app} {annotations}");
    }
}

#[needs::test("git", "kustomize")]
fn a_deletion_that_is_only_put_off_is_said() {
    let suspended = site("", kustomization("k", "site", "prune: true\nsuspend: true"));
    let emptied = site("", application("a", "site", "") + PRUNES);
    emptied.remove("site/other.yaml");
    for project in [suspended, emptied] {
        project.write("site/README.md", "");
        project.remove("site/c.yaml");
        let run = project.check(CHECK);
        assert!(run.code == 0 && run.stderr.contains("it will be deleted when"), "{run:?}");
    }
}

#[needs::test("git", "kustomize")]
fn a_file_that_is_moved_out_of_the_folder_is_deleted() {
    let project = site("", kustomization("k", "site", "prune: true"));
    project.write("archive/c.yaml", project.read("site/c.yaml"));
    project.remove("site/c.yaml");
    assert!(is_denied(&project));
}

#[needs::test("git", "kustomize")]
fn a_move_between_kustomizations_is_a_race_unless_the_first_lets_go() {
    for (spec, annotations, expected) in [
        ("prune: true", "", true),
        ("prune: false", "", false),
        ("prune: true", "kustomize.toolkit.fluxcd.io/prune: disabled", false),
    ] {
        let project = site(annotations, kustomization("old", "site", spec));
        project.write("flux/new.yaml", kustomization("new", "new", "prune: true"));
        project.write("new/c.yaml", project.read("site/c.yaml"));
        project.remove("site/c.yaml");
        assert_eq!(is_denied(&project), expected, "{spec} {annotations}");
        let advice = "first annotate it with kustomize.toolkit.fluxcd.io/prune: disabled";
        assert_eq!(project.check(CHECK).stdout.contains(advice), expected);
    }
}

#[needs::test("git", "kustomize")]
fn an_owner_may_move_to_another_file_but_not_be_renamed() {
    let project = site("", kustomization("old", "site", "prune: true"));
    project.git("mv flux/owner.yaml flux/moved.yaml");
    assert!(!is_denied(&project));
    replace(&project, "flux/moved.yaml", "name: old", "name: new");
    assert!(is_denied(&project));
}

#[needs::test("git", "kustomize")]
fn an_owner_is_deleted_only_if_its_own_owner_prunes() {
    for prunes in [true, false] {
        let project = repository(vec![
            ("site/c.yaml", cluster("4.18.5")),
            ("apps/kustomization.yaml", "resources: [k.yaml]".into()),
            ("apps/k.yaml", kustomization("k", "site", "prune: true")),
            ("flux/apps.yaml", kustomization("apps", "apps", &format!("prune: {prunes}"))),
        ]);
        project.write("apps/kustomization.yaml", "resources: []");
        assert_eq!(is_denied(&project), prunes);
    }
}

#[needs::test("git", "kustomize")]
fn a_namespace_is_deleted_only_if_it_is_pruned() {
    for prunes in [true, false] {
        let project = repository(vec![
            ("c.yaml", cluster("4.18.5").replace("name: prod", "name: prod, namespace: live")),
            ("spaces/kustomization.yaml", "resources: [live.yaml]".into()),
            ("spaces/live.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: live}\n".into()),
            ("flux/k.yaml", kustomization("k", "spaces", &format!("prune: {prunes}"))),
        ]);
        project.write("spaces/kustomization.yaml", "resources: []");
        assert_eq!(is_denied(&project), prunes);
    }
}

#[needs::test("git", "helm")]
fn removing_a_release_or_a_generators_entry_deletes_its_cluster() {
    for (more, expected) in [("", true), ("suspend: true", false)] {
        let project = with_chart(vec![("flux/r.yaml", release("prod", more))]);
        project.remove("flux/r.yaml");
        assert_eq!(is_denied(&project), expected, "{more}");
    }
    for (policy, expected) in [
        ("{}", true),
        ("{preserveResourcesOnDeletion: true}", false),
        ("{applicationsSync: create-update}", false),
    ] {
        let settings = format!(
            "syncPolicy: {policy}\ngenerators: [{{list: {{elements: [{{name: east}}, {{name: west}}]}}}}]"
        );
        let project = with_chart(vec![("set.yaml", set(&settings, &with_version("{{name}}", "4.18.5")))]);
        replace(&project, "set.yaml", ", {name: west}", "");
        assert_eq!(is_denied(&project), expected, "{policy}");
    }
}
