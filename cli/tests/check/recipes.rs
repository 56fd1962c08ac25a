//! Each recipe in `docs/checker.md`, run as it is written.
#![cfg(unix)]

use std::path::Path;

use crate::project::{Project, Run, pair};

/// It must pass a rise of one minor in this file, and deny a rise of two there.
#[track_caller]
fn follow(heading: &str, others: &[(&str, &str)], file: &str, content: impl Fn(&str) -> String) {
    let section =
        include_str!("../../../docs/checker.md").split_once(&format!("\n### {heading}\n")).unwrap().1;
    let recipe = section.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let project = Project::committed(&[others, &[(file, &content("4.18.5"))]].concat());
    project.git("update-ref refs/remotes/origin/main HEAD");

    let own = Path::new(env!("CARGO_BIN_EXE_cluster-lifecycle-check")).parent().unwrap().to_owned();
    let path = std::env::join_paths(
        [own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    let path = path.unwrap();
    for (version, code, said) in
        [("4.19.2", 0, "2 updated): no findings."), ("4.20.1", 1, "deny [upgrade-path]")]
    {
        project.write(file, content(version));
        let run = Run::of(project.command("sh", "-ec").arg(recipe).env("PATH", &path));
        assert!(run.code == code && run.stdout.contains(said), "{run:?}");
        assert!(code == 0 || run.stdout.contains(file), "{run:?}");
    }
}

#[needs::test("git")]
fn plain_files() {
    follow("Plain files", &[], "clusters/prod.yaml", pair);
}

#[needs::test("git", "kustomize")]
fn kustomize() {
    let others = [
        ("base/kustomization.yaml", "resources: [prod.yaml]"),
        ("base/prod.yaml", &pair("4.17.9")),
        ("overlays/prod/kustomization.yaml", "resources: [../../base]\npatches: [{path: release.yaml}]"),
    ];
    follow("Kustomize", &others, "overlays/prod/release.yaml", pair);
}

#[needs::test("git", "helm")]
fn helm() {
    let others = [
        ("chart/Chart.yaml", "{apiVersion: v2, name: hosted, version: 0.1.0}"),
        ("chart/templates/prod.yaml", &pair("{{ .Values.version }}")),
    ];
    follow("Helm", &others, "values/prod.yaml", |version| format!("version: {version}"));
}

#[needs::test("git", "kustomize", "envsubst")]
fn flux() {
    let others = [
        ("hosted/kustomization.yaml", "resources: [prod.yaml]"),
        ("hosted/prod.yaml", &pair("${cluster_version}")),
    ];
    follow("Flux", &others, "clusters/prod/vars.env", |version| {
        format!("# prod\ncluster_version={version}\n")
    });
}

#[needs::test("git")]
fn argo_cd() {
    follow("Argo CD", &[], "apps/hosted-clusters/prod.yaml", pair);
}
