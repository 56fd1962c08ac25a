//! Kustomize roots are judged as they render.

use std::net::TcpListener;

use crate::project::{BAD_MACHINE, CLEAN, Project, Run, SUPPORTED, cluster, pair, pool};

const CHECK: &str = "--base HEAD .";
const PROD: &str = "overlays/prod/kustomization.yaml";

fn patch(version: &str) -> String {
    cluster(version) + "---\n" + &pool(version).replace("  clusterName: prod\n", "")
}

fn overlay(name: &str) -> String {
    format!("namespace: {name}\nresources: [../../base]\npatches:\n- path: release.yaml\n")
}

pub fn fleet() -> Project {
    Project::committed(&[
        ("supported.yaml", SUPPORTED.into()),
        ("base/kustomization.yaml", "resources: [prod.yaml]".into()),
        ("base/prod.yaml", pair("4.17.9")),
        ("overlays/dev/kustomization.yaml", overlay("dev")),
        ("overlays/dev/release.yaml", patch("4.19.2")),
        (PROD, overlay("prod")),
        ("overlays/prod/release.yaml", patch("4.18.5")),
    ])
}

/// Puts a program on PATH that adds a line to the file `ran` each time that it is run.
#[cfg(unix)]
pub fn decoy(project: &Project, name: &str, then: &str) {
    project.write(
        &format!("bin/{name}"),
        format!("#!/bin/sh\necho >>'{}'\n{then}\n", project.path("ran").display()),
    );
}

#[needs::test("git", "kustomize")]
fn each_root_is_judged_and_nothing_that_it_includes() {
    let project = fleet();
    assert_eq!((project.verdicts("."), &project.json(".").json()["objects"]), (vec![], &4.into()));
    project.write("overlays/prod/release.yaml", patch("4.19.2"));
    assert_eq!(project.verdicts(CHECK), CLEAN);
    project.write("overlays/prod/release.yaml", patch("4.20.1"));
    for path in [".", "overlays/prod", PROD, "overlays/prod/release.yaml"] {
        assert_eq!(
            project.denials(&format!("--base HEAD {path}")),
            ["upgrade-path overlays/prod/release.yaml:6"],
            "{path}"
        );
    }
    assert_eq!(project.json(CHECK).fields(&["root", "namespace"]), ["overlays/prod prod"]);
    assert!(project.check(CHECK).stdout.contains("HostedCluster prod/prod (rendered from overlays/prod)"));
}

#[needs::test("git", "kustomize")]
fn a_finding_points_at_what_set_the_value() {
    let image = "example.com/ocp:4.13.1";
    let inline = format!(
        "patches:\n- target: {{kind: HostedCluster}}\n  patch: |-\n    - op: replace\n      path: /spec/release/image\n      value: {image}\n"
    );
    let renamed =
        "patches: [{target: {name: prod}, patch: '[{op: replace, path: /metadata/name, value: east}]'}]";
    let replaced = format!(
        "configMapGenerator: [{{name: c, literals: [image={image}]}}]\nreplacements:\n- source: {{kind: ConfigMap, fieldPath: data.image}}\n  \
         targets: [{{select: {{kind: HostedCluster}}, fieldPaths: [spec.release.image]}}]"
    );
    for (in_base, keys, place) in [
        ("4.13.1", "namePrefix: east-", "base/c.yaml:6"),
        ("4.13.1", "patchesStrategicMerge: [patch.yaml]", "site/patch.yaml:6"),
        ("4.13.1", renamed, "base/c.yaml:6"),
        ("4.18.5", &inline, "site/kustomization.yaml:7"),
        ("4.18.5", "nameSuffix: -a\ncomponents: [../part]", "part/patch.yaml:6"),
        ("4.18.5", &replaced, "site/kustomization.yaml:1"),
    ] {
        let project = Project::with(&[
            ("base/kustomization.yml", "resources: [c.yaml]".to_owned()),
            ("base/c.yaml", cluster(in_base)),
            ("part/kustomization.yaml", "kind: Component\npatches: [{path: patch.yaml}]".into()),
            ("part/patch.yaml", cluster("4.13.1")),
            ("site/kustomization.yaml", format!("resources: [../base]\n{keys}")),
            ("supported.yaml", SUPPORTED.into()),
        ]);
        if keys.contains("patch.yaml") {
            project.write("site/patch.yaml", cluster("4.13.1"));
        }
        assert_eq!(project.denials("."), [format!("release-supported {place}")], "{keys}");
    }
}

#[needs::test("git", "kustomize")]
fn taking_a_patch_back_is_a_revert() {
    let project = fleet();
    project.write(PROD, "namespace: prod\nresources: [../../base]");
    project.remove("overlays/prod/release.yaml");
    project.commit();
    project.write(PROD, overlay("prod"));
    project.write("overlays/prod/release.yaml", patch("4.15.9"));
    assert!(project.verdicts(CHECK).contains(&"deny upgrade-path prod".into()));
    project.commit();
    project.git("revert --no-commit HEAD");
    assert_eq!(project.denials(CHECK), CLEAN);
}

#[needs::test("git", "kustomize")]
fn a_root_that_cannot_be_rendered_is_listed_and_its_resources_are_judged() {
    for (keys, reason) in [
        ("resources: [a.yaml, absent.yaml]", "absent.yaml"),
        ("resources: [a.yaml, ../site]", "cycle"),
        ("resources: [a.yaml]\nhelmCharts: [{name: a}]", "--enable-helm"),
    ] {
        let project = Project::committed(&[
            ("site/kustomization.yaml", format!("{keys}\npatches: [{{path: p.yaml}}]")),
            ("site/a.yaml", cluster("4.18.5")),
            ("site/p.yaml", BAD_MACHINE.into()),
        ]);
        project.write("site/a.yaml", cluster("4.20.1"));
        let run = project.json(CHECK);
        assert_eq!(run.denials(), ["upgrade-path site/a.yaml:6"]);
        assert!(
            matches!(&run.not_checked()[..], [only] if only.starts_with("site/kustomization.yaml: ") && only.contains(reason)),
            "{run:?}"
        );
    }
}

#[needs::test("kustomize")]
fn so_is_one_that_reaches_our_kinds_only_through_a_chart() {
    let project = Project::with(&[
        ("site/kustomization.yaml", "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: hosted}]"),
        ("hosted/templates/a.yaml", BAD_MACHINE),
    ]);
    project.check("site").assert_refused("site/kustomization.yaml: this root was not rendered");
}

#[test]
fn the_patches_of_a_broken_kustomization_are_no_objects() {
    let project =
        Project::with(&[("kustomization.yaml", "patches: [{path: p.yaml}"), ("p.yaml", BAD_MACHINE)]);
    project.check(".").assert_refused("this root was not rendered: kustomization.yaml: YAML does not parse");
}

#[needs::test("git", "kustomize")]
fn a_change_that_mends_a_root_is_not_compared_with_its_base() {
    let project = fleet();
    project.write("overlays/dev/kustomization.yaml", overlay("dev") + "- path: absent.yaml");
    project.commit();
    project.write("overlays/dev/kustomization.yaml", overlay("dev"));
    let run = project.json(CHECK);
    assert!(
        run.code == 0 && run.not_checked()[0].contains("was not compared with an earlier version"),
        "{run:?}"
    );
}

#[needs::test("kustomize")]
fn nothing_is_fetched_without_leave() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/a.yaml", server.local_addr().unwrap());
    let transformer =
        format!("{{apiVersion: builtin, kind: PatchTransformer, metadata: {{name: a}}, path: '{url}'}}");
    for keys in [
        format!("bases: ['{url}']"),
        format!("Components: ['{url}']"),
        format!("patches: [{{path: '{url}'}}]"),
        format!("configMapGenerator: [{{name: a, files: ['key={url}']}}]"),
        format!("openapi: {{path: '{url}'}}"),
        format!("transformers: [\"{transformer}\"]"),
        "transformers: [../plugins/t.yaml]".into(),
        "transformers: [../plugins]".into(),
    ] {
        let run = Project::with(&[
            ("site/kustomization.yaml", format!("resources: [a.yaml]\n{keys}")),
            ("site/a.yaml", cluster("4.18.5")),
            ("plugins/kustomization.yaml", "resources: [t.yaml]".into()),
            ("plugins/t.yaml", transformer.clone()),
        ])
        .json("site");
        assert!(
            run.not_checked()[0].contains(&format!("it would fetch {url}; pass --allow-remote")),
            "{keys}: {run:?}"
        );
    }
    assert!(server.accept().is_err());
}

#[needs::test("git", "kustomize")]
fn with_leave_a_remote_base_is_rendered() {
    let remote =
        Project::committed(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", BAD_MACHINE)]);
    let project = Project::with(&[(
        "kustomization.yaml",
        format!("resources: ['file://{}']", remote.root().display()),
    )]);
    assert_eq!(project.denials("."), CLEAN);
    assert_eq!(project.denials("--allow-remote ."), ["dedicated-host kustomization.yaml:1"]);
}

#[cfg(unix)]
#[needs::test("kustomize")]
fn no_plugin_or_helm_is_run() {
    let function = "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: bin/helm}'}}}";
    for keys in ["generators: [function.yaml]", "helmCharts: [{name: a}]"] {
        let project = Project::with(&[
            ("kustomization.yaml", format!("resources: [a.yaml]\n{keys}")),
            ("a.yaml", cluster("4.18.5")),
            ("function.yaml", function.into()),
        ]);
        decoy(&project, "helm", "");
        let run = project.json("--allow-remote .");
        assert!(run.not_checked().len() == 1 && !project.path("ran").exists(), "{run:?}");
    }
}

#[cfg(unix)]
#[needs::test("git", "kustomize")]
fn only_roots_that_reach_our_kinds_are_rendered_and_unchanged_ones_once() {
    let project = fleet();
    project.write("app/kustomization.yaml", "resources: [absent.yaml]");
    project.write("overlays/prod/release.yaml", patch("4.19.2"));
    let [kustomize] = testbed::programs::find(["kustomize"]).unwrap();
    decoy(&project, "kustomize", &format!("exec '{}' \"$@\"", kustomize.display()));
    let run = project.check("--strict --base HEAD .");
    assert_eq!((run.code, std::fs::read(project.path("ran")).unwrap().len()), (0, 3), "{run:?}");
}

#[cfg(unix)]
#[needs::test("git", "kubectl")]
fn kubectl_stands_in_for_kustomize_and_the_lack_of_both_is_said() {
    let project = fleet();
    let check = || Run::of(project.checker("--format json .").env("PATH", project.path("bin")));
    check().assert_refused("neither kustomize nor kubectl is on PATH");
    project.link("bin/kubectl", &testbed::programs::find(["kubectl"]).unwrap()[0]);
    assert_eq!((check().not_checked(), &check().json()["objects"]), (vec![], &4.into()));
}

#[needs::test("git", "kustomize")]
fn a_finding_points_at_its_own_overlay_where_each_renames_one_base() {
    let overlay = "resources: [../base]\npatches: [{path: c.yaml, target: {kind: HostedCluster}, options: {allowNameChange: true}}]";
    let project = Project::with(&[
        ("kustomization.yaml", "resources: [api, web]".to_owned()),
        ("base/kustomization.yaml", "resources: [c.yaml]".into()),
        ("base/c.yaml", cluster("4.18.5")),
        ("supported.yaml", SUPPORTED.into()),
    ]);
    for name in ["api", "web"] {
        project.write(&format!("{name}/kustomization.yaml"), overlay);
        project.write(&format!("{name}/c.yaml"), cluster("4.13.1").replace("prod", name));
    }
    assert_eq!(project.denials("."), ["release-supported api/c.yaml:6", "release-supported web/c.yaml:6"]);
}

#[needs::test("git", "kustomize")]
fn a_rollback_of_an_overlay_is_judged_by_its_history() {
    let project = fleet();
    for version in ["4.19.2", "4.20.1"] {
        project.write("overlays/prod/release.yaml", patch(version));
        project.commit();
    }
    project.git("mv overlays/prod overlays/live");
    project.commit();
    project.write("overlays/live/release.yaml", patch("4.19.2"));
    assert_eq!(project.denials(CHECK), CLEAN);
    project.write("overlays/live/release.yaml", patch("4.18.5"));
    assert!(project.verdicts(CHECK).contains(&"deny upgrade-path prod".into()));
}

#[cfg(unix)]
#[needs::test("kustomize")]
fn a_base_behind_a_link_and_the_files_of_a_plugin_are_found() {
    let transformer = "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: patch.yaml}";
    let project = Project::with(&[
        ("site/kustomization.yaml", "resources: [linked]\ntransformers: [../plugins]".to_owned()),
        ("site/patch.yaml", BAD_MACHINE.into()),
        ("plugins/kustomization.yaml", "resources: [t.yaml]".into()),
        ("plugins/t.yaml", transformer.into()),
        ("base/kustomization.yaml", "resources: [a.yaml]".into()),
        ("base/a.yaml", BAD_MACHINE.replace("hostID", "ami")),
    ]);
    project.link("site/linked", "../base");
    assert_eq!(project.verdicts("site"), ["deny dedicated-host web"]);
}
