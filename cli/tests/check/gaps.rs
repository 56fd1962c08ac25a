//! What was not checked is said, and green means checked.

use crate::project::{BAD_MACHINE, Project, cluster};

const LFS: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";

fn good_machine() -> String {
    format!("{BAD_MACHINE}  tenancy: host\n")
}

#[test]
fn what_a_walk_cannot_read_is_listed_with_the_way_to_check_it() {
    let held = format!(
        "kind: Template\napiVersion: template.openshift.io/v1\nobjects:\n- {}",
        cluster("4.18.5").replace('\n', "\n  ")
    );
    let patches = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: k}, \
                   spec: {patches: [{patch: '[]', target: {group: hypershift.openshift.io}}]}}";
    for (file, content, listed) in [
        (
            "t.yaml",
            cluster("${VERSION}"),
            "t.yaml: this is a template that was not rendered (${ in spec.release.image)",
        ),
        ("t.yaml", format!("{{% if on %}}\n{}", cluster("4.18.5")), "t.yaml: this is a template"),
        (
            "t.yaml",
            cluster("4.18.5") + "  channel: \"{{ include \"channel\" . }}\"",
            "t.yaml: this is a template",
        ),
        ("t.yaml.j2", cluster("{{ version }}"), "t.yaml.j2: this is a template; check it with --render"),
        (
            "chart/templates/deep/_c.tpl",
            cluster("4.18.5"),
            "chart/Chart.yaml: this is a Helm chart; check its values",
        ),
        ("t.yaml", LFS.into(), "t.yaml: it is a Git LFS pointer"),
        (
            "t.yaml",
            cluster("4.18.5").replace("name: prod", ""),
            "t.yaml: this HostedCluster has no metadata.name",
        ),
        ("t.yaml", held, "t.yaml: this Template holds a HostedCluster"),
        ("t.yaml", patches.into(), "t.yaml: Kustomization k was not rendered: it names no source"),
    ] {
        let project = Project::with(&[(file, content), ("chart/Chart.yaml", "name: chart".into())]);
        project.check(".").assert_refused("nothing could be checked");
        project.write("a.yaml", good_machine());
        let run = project.json(".");
        assert!(matches!(&run.not_checked()[..], [only] if only.starts_with(listed)), "{run:?}");
        assert_eq!((run.code, &run.json()["objects"]), (0, &1.into()));
        assert!(project.check(".").stdout.ends_with("Checked 1 object: no findings, 1 not checked.\n"));
        assert_eq!(project.check("--strict .").code, 1);
    }
}

#[test]
fn charts_and_templates_of_other_things_are_not_listed() {
    let project = Project::with(&[
        ("a.yaml", good_machine().as_str()),
        ("chart/Chart.yaml", "name: chart"),
        ("chart/templates/a.yaml", "{{- if .Values.a }}\nkind: Deployment\n"),
        ("nginx.conf.j2", "{{ port }}"),
        (
            "role.yaml",
            "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [cluster.x-k8s.io]}]}",
        ),
    ]);
    let run = project.json("--strict .");
    assert!(run.code == 0 && run.not_checked().is_empty(), "{run:?}");
}

#[test]
fn a_pointer_is_said_also_where_a_root_includes_it() {
    let project = Project::with(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", LFS)]);
    assert!(project.json(".").not_checked()[1].contains("not rendered: a.yaml is a Git LFS pointer"));
}

#[test]
fn a_broken_manifest_is_no_template_for_what_it_holds_in_quotes() {
    let content = good_machine() + "  name: '{{ ds.meta_data.hostname }}'\n  script: echo ${HOME}\n\ta: b\n";
    let project = Project::with(&[("a.yaml", good_machine()), ("b.yaml", content)]);
    project.check(".").assert_refused("b.yaml:10: YAML does not parse");
}

#[test]
fn a_template_that_is_named_is_an_error() {
    let project = Project::with(&[
        ("a.yaml", good_machine()),
        ("t.yaml", cluster("${VERSION}")),
        ("l.yaml", LFS.into()),
    ]);
    project.check(". t.yaml").assert_refused("t.yaml:6: this is a template");
    project.check("a.yaml l.yaml").assert_refused("l.yaml: it is a Git LFS pointer");
}

#[test]
fn finding_no_object_fails_only_under_strict() {
    let project = Project::with(&[("a.yaml", "kind: Deployment")]);
    assert_eq!((project.check(".").code, project.check("--strict .").code), (0, 1));
}

#[test]
fn empty_standard_input_is_a_renderer_that_failed() {
    for input in ["", "\n", "---\n# Source: chart/templates/a.yaml\n"] {
        Project::with(&[("a.yaml", good_machine())])
            .pipe(input, "- a.yaml")
            .assert_refused("<stdin>: it is empty");
    }
}
