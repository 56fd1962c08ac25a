//! Kustomize roots are judged as they render.

use std::net::TcpListener;

use crate::project::{BAD_MACHINE, CLEAN, Project, Run, SUPPORTED, cluster, needs, pair, pool};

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

/// A program that only leaves the file `ran` in the project, and a PATH that starts with it.
#[cfg(unix)]
fn decoy(project: &Project, name: &str, then: &str) -> std::ffi::OsString {
    use std::os::unix::fs::PermissionsExt;
    let file = format!("bin/{name}");
    project.write(&file, format!("#!/bin/sh\necho >>'{}'\n{then}\n", project.path("ran").display()));
    std::fs::set_permissions(project.path(&file), PermissionsExt::from_mode(0o755)).unwrap();
    let path = std::env::var_os("PATH").unwrap();
    std::env::join_paths([project.path("bin")].into_iter().chain(std::env::split_paths(&path))).unwrap()
}

#[test]
fn each_root_is_judged_and_nothing_that_it_includes() {
    needs!("git", "kustomize");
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

#[test]
fn a_finding_points_at_what_set_the_value() {
    needs!("git", "kustomize");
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

#[test]
fn taking_a_patch_back_is_a_revert() {
    needs!("git", "kustomize");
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

#[test]
fn a_root_that_cannot_be_rendered_is_listed_and_its_resources_are_judged() {
    needs!("git", "kustomize");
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

#[test]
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

#[test]
fn a_change_that_mends_a_root_is_not_compared_with_its_base() {
    needs!("git", "kustomize");
    let project = fleet();
    project.write("overlays/dev/kustomization.yaml", overlay("dev") + "- path: absent.yaml");
    project.commit();
    project.write("overlays/dev/kustomization.yaml", overlay("dev"));
    let run = project.json(CHECK);
    assert!(run.code == 0 && run.stderr.contains("could not be read at HEAD is judged as new"), "{run:?}");
}

#[test]
fn nothing_is_fetched_without_leave() {
    needs!("kustomize");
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

#[test]
fn with_leave_a_remote_base_is_rendered() {
    needs!("git", "kustomize");
    let remote =
        Project::committed(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", BAD_MACHINE)]);
    let project = Project::with(&[(
        "kustomization.yaml",
        format!("resources: ['file://{}']", remote.0.path().display()),
    )]);
    assert_eq!(project.denials("."), CLEAN);
    assert_eq!(project.denials("--allow-remote ."), ["dedicated-host kustomization.yaml:1"]);
}

#[cfg(unix)]
#[test]
fn no_plugin_or_helm_is_run() {
    needs!("kustomize");
    let function = "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: bin/helm}'}}}";
    for keys in ["generators: [function.yaml]", "helmCharts: [{name: a}]"] {
        let project = Project::with(&[
            ("kustomization.yaml", format!("resources: [a.yaml]\n{keys}")),
            ("a.yaml", cluster("4.18.5")),
            ("function.yaml", function.into()),
        ]);
        let run = Run::of(
            project.checker("--format json --allow-remote .").env("PATH", decoy(&project, "helm", "")),
        );
        assert!(run.not_checked().len() == 1 && !project.path("ran").exists(), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn only_roots_that_reach_our_kinds_are_rendered_and_unchanged_ones_once() {
    needs!("git", "kustomize");
    let project = fleet();
    project.write("app/kustomization.yaml", "resources: [absent.yaml]");
    project.write("overlays/prod/release.yaml", patch("4.19.2"));
    let [kustomize] = testbed::programs::find(["kustomize"]).unwrap();
    let path = decoy(&project, "kustomize", &format!("exec '{}' \"$@\"", kustomize.display()));
    let run = Run::of(project.checker("--strict --base HEAD .").env("PATH", path));
    assert_eq!((run.code, std::fs::read(project.path("ran")).unwrap().len()), (0, 3), "{run:?}");
}

#[cfg(unix)]
#[test]
fn kubectl_stands_in_for_kustomize_and_the_lack_of_both_is_said() {
    needs!("git", "kubectl");
    let project = fleet();
    let check = || Run::of(project.checker("--format json .").env("PATH", project.path("bin")));
    assert!(check().not_checked()[0].contains("neither kustomize nor kubectl is on PATH"));
    project.link("bin/kubectl", &testbed::programs::find(["kubectl"]).unwrap()[0]);
    assert_eq!((check().not_checked(), &check().json()["objects"]), (vec![], &4.into()));
}
