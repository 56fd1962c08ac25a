//! Argo CD's Applications.

use super::repository::*;
use crate::project::{CLEAN, cluster};

fn named(name: &str) -> String {
    cluster("4.18.5").replace("prod", name)
}

#[needs::test("git")]
fn a_directory_gives_the_files_that_argo_cd_takes() {
    let project = repository(vec![
        ("site/a.yaml", named("a")),
        ("site/own.yaml", named("own, namespace: own")),
        ("site/deep/b.yaml", named("b")),
        ("site/deep/old.yaml", named("old")),
        ("site/skipped.yaml", format!("# +argocd:skip-file-rendering\n{}", named("skipped"))),
    ]);
    for (source, built) in [
        ("", &["clusters/a", "own/own"][..]),
        ("directory: {recurse: true, exclude: '*old*'}", &["clusters/a", "clusters/b", "own/own"]),
        ("directory: {recurse: true, include: '{a,deep/b}.yaml'}", &["clusters/a", "clusters/b", "own/own"]),
    ] {
        project.write("app.yaml", application("site", "site", source));
        let mut all = clusters(&project);
        all.retain(|name| !name.starts_with("default/"));
        assert_eq!(all, built, "{source}");
    }
    // They had no namespace before the Application, and are the same objects still.
    assert_a_jump_is_denied_at(&project, "site/a.yaml", 6);
}

#[needs::test("git", "kustomize")]
fn a_kustomize_source_is_edited() {
    let source = "kustomize:\n  namePrefix: east-\n  namespace: east\n  commonLabels: {a: b}\n  patches:\n  \
                  - target: {kind: HostedCluster}\n    \
                  patch: '- {op: add, path: /spec/release/image, value: \"example.com/ocp:4.18.5\"}'";
    let project = repository(vec![
        ("app.yaml", application("site", "site", source)),
        ("site/kustomization.yaml", "{namePrefix: own-, resources: [c.yaml]}".into()),
        ("site/c.yaml", cluster("4.17.1")),
    ]);
    assert_eq!(clusters(&project), ["east/east-prod"]);
    assert_a_jump_is_denied_at(&project, "app.yaml", 15);
}

#[needs::test("git", "helm")]
fn each_sort_of_helm_value_beats_those_before_it() {
    let files = vec![
        ("values/prod.yaml", "version: 4.18.5".into()),
        ("v.txt", "4.18.5".into()),
        ("weak.yaml", "version: 4.17.1".into()),
    ];
    for (helm, file, line) in [
        ("valueFiles: [/weak.yaml, ../values/$ARGOCD_APP_NAME.yaml]", "values/prod.yaml", 1),
        ("valueFiles: [/none.yaml, /values/*.yaml]\nignoreMissingValueFiles: true", "values/prod.yaml", 1),
        ("valueFiles: [/weak.yaml]\nvalues: |\n  a: b\n  version: 4.18.5", "app.yaml", 13),
        ("values: 'version: 4.17.1'\nvaluesObject: {version: 4.18.5}", "app.yaml", 11),
        ("parameters: [{name: version, value: 4.18.5}]\nvaluesObject: {version: 4.17.1}", "app.yaml", 10),
        (
            "fileParameters: [{name: version, path: /v.txt}]\nparameters: [{name: version, value: 4.17.1}]",
            "v.txt",
            1,
        ),
    ] {
        let app = application("prod", "chart", &format!("helm:\n{}", indented(helm, 2)));
        assert_a_jump_is_denied_at(
            &with_chart([files.clone(), vec![("app.yaml", app)]].concat()),
            file,
            line,
        );
    }
}

#[needs::test("git", "helm")]
fn a_file_in_the_folder_overrides_the_source() {
    let parameters = |version| format!("helm:\n  parameters: [{{name: version, value: {version}}}]");
    let project = with_chart(vec![
        ("app.yaml", application("prod", "chart", &parameters("4.16.1"))),
        ("chart/.argocd-source.yaml", parameters("4.17.1")),
        ("chart/.argocd-source-prod.yaml", parameters("4.18.5")),
    ]);
    assert_a_jump_is_denied_at(&project, "chart/.argocd-source-prod.yaml", 2);
}

#[needs::test("git", "helm")]
fn one_source_may_lend_its_files_to_another() {
    let sources = format!(
        "  sources:\n  - {{repoURL: '{URL}', path: chart, helm: {{valueFiles: [$v/values/prod.yaml]}}}}\n  - {{repoURL: '{URL}', ref: v}}\n"
    );
    let app = application("prod", "hidden-by-sources", "") + &sources;
    let project = with_chart(vec![("app.yaml", app), ("values/prod.yaml", "version: 4.18.5".into())]);
    assert_a_jump_is_denied_at(&project, "values/prod.yaml", 1);
}

#[needs::test("git", "helm")]
fn a_chart_of_applications_is_followed() {
    let child = application("prod", "chart", "helm: {valuesObject: {version: '{{ .Values.ocp }}'}}");
    let project = with_chart(vec![
        ("root.yaml", application("root", "apps", "")),
        ("apps/Chart.yaml", "{apiVersion: v2, name: apps, version: 0.1.0}".into()),
        ("apps/values.yaml", "ocp: 4.18.5".into()),
        ("apps/templates/prod.yaml", child),
    ]);
    assert_a_jump_is_denied_at(&project, "apps/values.yaml", 1);
}

#[needs::test("git", "helm")]
fn applications_that_make_more_without_end_are_cut_off() {
    let project = with_chart(vec![
        ("root.yaml", application("a", "chart", "")),
        ("chart/templates/again.yaml", application("{{ .Release.Name }}a", "chart", "")),
    ]);
    assert_listed(&project.json("."), "past the limit of 3 levels");
}

#[needs::test("git", "helm")]
fn a_manifest_may_not_be_hidden_as_a_values_file() {
    let project = with_chart(vec![("c.yaml", named("c"))]);
    project.write("app.yaml", application("a", "chart", "helm: {valueFiles: [/c.yaml]}"));
    assert!(matches!(&project.denials(CHECK)[..], [only] if only.starts_with("out-of-sight c.yaml")));
}

#[needs::test("git")]
fn equal_names_on_different_clusters_are_different_objects() {
    let project = repository(vec![("app.yaml", application("a", "site", "")), ("site/c.yaml", named("c"))]);
    replace(&project, "app.yaml", "in-cluster", "elsewhere");
    let effects = &project.json(CHECK).json()["effects"];
    let mut actions: Vec<_> =
        effects.as_array().unwrap().iter().map(|it| it["action"].as_str().unwrap()).collect();
    actions.sort_unstable();
    assert_eq!(actions, ["abandon", "create"]);
}

#[needs::test("git")]
fn any_other_source_is_listed_and_its_files_are_judged_as_they_stand() {
    for (app, cause) in [
        (application("a", "site", "plugin: {}"), "needs a plugin"),
        (application("a", "site", "targetRevision: v1.2.0"), "is at v1.2.0"),
        (application("a", "site", "chart: hosted"), "its chart hosted is not in this repository"),
        (application("a", "site", "").replace("team/", "user:x/"), "another repository"),
        (application("a", "nowhere", ""), "there is no folder nowhere"),
        (
            application("a", "site", "helm: {releaseName: a}\ndirectory: {recurse: true}"),
            "both helm and directory",
        ),
    ] {
        let project = repository(vec![("app.yaml", app), ("site/c.yaml", named("c"))]);
        assert_listed(&project.json("."), cause);
        assert_eq!(
            (clusters(&project), project.denials(CHECK)),
            (vec!["default/c".to_owned()], Vec::from(CLEAN.map(String::from)))
        );
    }
}
