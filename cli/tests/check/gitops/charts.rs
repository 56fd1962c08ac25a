//! HelmReleases, and what any chart is kept from doing.

use std::io::ErrorKind;
use std::net::TcpListener;

use super::repository::*;
use crate::project::{CLEAN, Project, cluster, pool};

const TEMPLATE: &str = "chart/templates/cluster.yaml";

fn released(more: &str, files: Files) -> Project {
    with_chart([vec![("flux/r.yaml", release("prod", more))], files].concat())
}

#[needs::test("git", "helm", "kustomize")]
fn a_finding_points_at_the_strongest_value() {
    let from = "valuesFrom: [{kind: ConfigMap, name: v}]";
    let map = |data| vec![("flux/v.yaml", config_map("v", data))];
    let inline =
        released(&format!("{from}\nvalues:\n  version: 4.18.5"), map("values.yaml: 'version: 4.20.1'"));
    assert_a_jump_is_denied_at(&inline, "flux/r.yaml", 8);
    assert_a_jump_is_denied_at(
        &released(from, map("values.yaml: |\n  a: b\n  version: 4.18.5")),
        "flux/v.yaml",
        7,
    );

    let target = "valuesFrom: [{kind: ConfigMap, name: v, valuesKey: ocp, targetPath: version}]";
    assert_a_jump_is_denied_at(&released(target, map("ocp: 4.18.5")), "flux/v.yaml", 5);
    assert_a_jump_is_denied_at(
        &released("", vec![("chart/values.yaml", "\nversion: 4.18.5".into())]),
        "chart/values.yaml",
        2,
    );

    let patch = "postRenderers:\n- kustomize:\n    patches:\n    - target: {kind: HostedCluster}\n      \
                 patch: '- {op: add, path: /spec/release/image, value: \"example.com/ocp:4.18.5\"}'";
    assert_a_jump_is_denied_at(&released(patch, vec![]), "flux/r.yaml", 10);
    let after_patch = patch.replace("release/image", "channel").replace("example.com/ocp:4.18.5", "x");
    assert_a_jump_is_denied_at(
        &released(&format!("values: {{version: 4.18.5}}\n{after_patch}"), vec![]),
        "flux/r.yaml",
        6,
    );
}

#[needs::test("git", "helm")]
fn equal_values_are_told_apart() {
    let both = cluster("{{ .Values.b }}") + "---\n" + &pool("{{ .Values.a }}");
    let project = released("values:\n  a: 4.18.5\n  b: 4.18.5", vec![(TEMPLATE, both)]);
    replace(&project, "flux/r.yaml", "4.18.5", "4.20.1");
    assert_eq!(project.denials(CHECK), ["upgrade-path flux/r.yaml:8"]);
}

#[needs::test("git", "helm")]
fn values_files_replace_the_charts_own() {
    let project = with_chart(vec![
        ("flux/r.yaml", release("prod", "").replace("./chart,", "./chart, valuesFiles: [prod.yaml],")),
        ("prod.yaml", "fallback: 4.18.5".into()),
        (TEMPLATE, cluster("{{ .Values.version | default .Values.fallback }}")),
    ]);
    assert_a_jump_is_denied_at(&project, "prod.yaml", 1);
}

#[needs::test("git", "helm")]
fn a_release_is_named_and_placed_as_by_flux() {
    let project = with_chart(vec![
        ("flux/a.yaml", release("a", "")),
        ("flux/b.yaml", release("b", "targetNamespace: east")),
        ("flux/c.yaml", release("c", "releaseName: named")),
        ("flux/d.yaml", release(&"d".repeat(54), "")),
    ]);
    let long = format!("flux-system/{}-198322b8dd96", "d".repeat(40));
    assert_eq!(clusters(&project), ["east/east-b", "flux-system/a", &long, "flux-system/named"]);
}

#[needs::test("git", "helm")]
fn a_dependency_in_the_repository_is_taken_in_and_any_other_is_listed() {
    let umbrella = |from| {
        format!(
            "{{apiVersion: v2, name: u, version: 0.1.0, dependencies: [{{name: hosted, version: 0.1.0, repository: '{from}'}}]}}"
        )
    };
    let project = with_chart(vec![
        ("umbrella/Chart.yaml", umbrella("file://../chart")),
        (
            "flux/r.yaml",
            release("prod", "values: {hosted: {version: 4.18.5}}").replace("./chart", "umbrella"),
        ),
    ]);
    assert_a_jump_is_denied_at(&project, "flux/r.yaml", 6);
    project.write("umbrella/Chart.yaml", umbrella("https://charts.example.com"));
    assert_listed(&project.json("."), "it would fetch the chart hosted");
}

#[needs::test("git")]
fn values_and_charts_from_elsewhere_are_listed() {
    assert_listed(
        &released("valuesFrom: [{kind: Secret, name: s}]", vec![]).json("."),
        "values from the Secret s",
    );
    let project = repository(vec![("r.yaml", release("a", "").replace("GitRepository", "HelmRepository"))]);
    let run = project.json(".");
    assert_listed(
        &run,
        "r.yaml: HelmRelease flux-system/a was not rendered: its source is the HelmRepository",
    );
    assert_eq!(run.code, 0);
}

#[needs::test("git", "helm")]
fn a_random_value_is_no_change() {
    let template = cluster("4.18.5") + "  infraID: {{ randAlpha 12 | lower }}\n";
    let project = released("values: {unused: 1}", vec![(TEMPLATE, template)]);
    replace(&project, "flux/r.yaml", "unused: 1", "unused: 2");
    assert!(project.check(CHECK).stdout.contains("1 unchanged"), "{:?}", project.check(CHECK));
}

#[needs::test("git", "helm")]
fn a_chart_reaches_neither_the_network_nor_a_file_outside() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}/x", listener.local_addr().unwrap());
    let outside = Project::with(&[("token", "CANARY")]);
    let project =
        released("", vec![(TEMPLATE, cluster("4.18.5").replace("prod", r#"'a{{ .Files.Get "token" }}'"#))]);
    project.link("chart/token", outside.path("token"));
    for reference in [url.clone(), format!("file://{}", outside.path("token").display())] {
        project.write("chart/values.schema.json", format!(r#"{{"$ref": "{reference}"}}"#));
        assert_eq!(clusters(&project), ["flux-system/a"]);
    }
    project.remove("flux/r.yaml");
    project.write("app.yaml", application("a", "chart", ""));
    assert_listed(&project.json("."), "chart/token: it leads out");
    project.remove("chart/token");
    for file in [url, "../.git/config".into(), format!("../{}", outside.path("token").display())] {
        project.write("app.yaml", application("a", "chart", &format!("helm: {{valueFiles: ['{file}']}}")));
        let run = project.json(".");
        assert_listed(&run, "Application argocd/a was not rendered");
        assert!(!run.stdout.contains("CANARY"));
    }
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[cfg(target_os = "linux")]
#[needs::test("git", "helm")]
fn a_chart_is_stopped_at_its_limits() {
    for (endless, limit) in [
        ("{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}", "seconds"),
        (r#"{{ $a := repeat 2000000000 "a" }}"#, "1024 MiB of memory"),
        (r#"#{{ repeat 70000000 "a" }}"#, "it is past the limit of"),
    ] {
        let project = released("", vec![]);
        project.write(TEMPLATE, format!("{endless}\n{}", project.read(TEMPLATE)));
        let run = project.json(CHECK);
        assert_listed(&run, limit);
        assert_eq!(run.denials(), ["out-of-sight flux/r.yaml:2"]);
    }
}

#[needs::test("git", "helm")]
fn one_release_among_many_is_rendered_alone() {
    let all = (0..5)
        .map(|index| release(&format!("cluster-{index}"), &format!("values: {{version: 4.18.{index}}}")));
    let project = with_chart(vec![("flux/all.yaml", Vec::from_iter(all).join("---\n"))]);
    replace(&project, "flux/all.yaml", "4.18.0", "4.19.2");
    assert_eq!(project.denials(CHECK), CLEAN);
    assert!(project.check(CHECK).stdout.contains("Left out 4 roots"), "{:?}", project.check(CHECK));
}
