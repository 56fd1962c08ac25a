//! Argo CD's ApplicationSets.

use super::repository::*;
use crate::project::cluster;

/// `settings` are the lines of its spec from line 5 on, and `application` is what its template is taken from.
pub fn set(settings: &str, application: &str) -> String {
    let template = application.split_once("kind: Application\n").unwrap().1;
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: all, namespace: argocd}}\nspec:\n{}  template:\n{}",
        indented(settings, 2),
        indented(template, 4)
    )
}

pub fn with_version(name: &str, version: &str) -> String {
    application(name, "chart", &format!("helm:\n  values: |\n    a: b\n    version: {version}"))
}

#[needs::test("git", "helm")]
fn a_list_works_in_both_styles() {
    let list = "generators:\n- list:\n    elements:\n    - {name: west, version: 4.19.2}\n    - {name: east, version: 4.18.5}";
    let more = "generators:\n- list:\n    elements: [{name: west, version: 4.19.2}]\n    elementsYaml: |\n      - {name: EAST, ocp: {version: 4.18.5}}";
    for text in [
        set(list, &with_version("{{name}}", "{{ version }}")),
        set(&format!("{list}\ngoTemplate: true"), &with_version("{{ .name }}", "{{ .version | quote }}")),
        set(
            &format!("{more}\ngoTemplate: true"),
            &with_version("{{ lower .name }}", r#"{{ dig "ocp" "version" .version . }}"#),
        ),
    ] {
        let project = with_chart(vec![("set.yaml", text)]);
        assert_eq!(clusters(&project), ["clusters/east", "clusters/west"]);
        assert_a_jump_is_denied_at(&project, "set.yaml", 9);
    }
}

#[needs::test("git")]
fn each_folder_that_matches_is_an_application() {
    let folders = format!(
        "generators:\n- git:\n    repoURL: {URL}\n    directories: [{{path: sites/old, exclude: true}}, {{path: sites/*}}]"
    );
    let placed = |name, path, namespace| application(name, path, "").replace("clusters", namespace);
    for text in [
        set(&folders, &placed("{{path.basename}}", "{{path}}", "'{{path[0]}}-{{path.basenameNormalized}}'")),
        set(
            &format!("{folders}\ngoTemplate: true"),
            &placed(
                "{{.path.basename}}",
                "{{.path.path}}",
                "'{{index .path.segments 0}}-{{.path.basenameNormalized}}'",
            ),
        ),
    ] {
        let files = ["sites/East_1/c.yaml", "sites/old/c.yaml"].map(|file| (file, cluster("4.18.5")));
        let project = repository([&files[..], &[("set.yaml", text)]].concat());
        assert_eq!(clusters(&project), ["default/prod", "sites-east-1/prod"]);
    }
}

#[needs::test("git", "helm")]
fn each_file_that_matches_gives_its_keys() {
    let files = format!("generators:\n- git: {{repoURL: '{URL}', files: [{{path: 'sites/*.yaml'}}]}}");
    let project = with_chart(vec![
        ("set.yaml", set(&files, &with_version("{{site.name}}", "{{site.version}}"))),
        ("sites/eu/east.yaml", "site:\n  name: east\n  version: 4.18.5".into()),
        ("sites/more.yaml", "- site: {name: a, version: 4.19.2}\n- site: {name: b, version: 4.19.2}".into()),
    ]);
    assert_eq!(clusters(&project), ["clusters/a", "clusters/b", "clusters/east"]);
    assert_a_jump_is_denied_at(&project, "sites/eu/east.yaml", 3);
}

#[needs::test("git", "helm")]
fn what_is_not_evaluated_is_listed_and_hides_what_was_checked() {
    let list = "generators: [{list: {elements: [{name: east}]}}]\ngoTemplate: true";
    for (old, new, cause) in [
        ("{list: {elements: [{name: east}]}}", "{clusters: {}}", "it has a clusters generator"),
        ("goTemplate: true", "goTemplate: true\n  templatePatch: 'spec: {}'", "templatePatch"),
        ("{{ .name }}", "{{ sha256sum .name }}", "sha256sum"),
        ("east}]}}]", "east}]}}]\n  goTemplateOptions: [missingkey=error]", "no entry for key"),
    ] {
        let project = with_chart(vec![(
            "set.yaml",
            set(list, &with_version("{{ .name }}", "4.18.5{{ if .x }}{{ end }}")),
        )]);
        replace(&project, "set.yaml", old, new);
        let run = project.json(CHECK);
        assert_listed(&run, cause);
        assert_eq!(run.denials(), ["out-of-sight set.yaml:2"]);
    }
}
