//! The commands in the recipes of `docs/checker.md`, run as they are written.
#![cfg(unix)]

use std::path::Path;

use crate::gitops::repository::{Files, application, chart, config_map, kustomization, release, repository};
use crate::project::{Run, pair};

/// The first command that has this text must pass a rise of one minor in this file, and deny a rise of two there.
#[track_caller]
fn follow(text: &str, others: Files, file: &'static str, content: impl Fn(&str) -> String) {
    let blocks = include_str!("../../../docs/checker.md").split("```sh\n").skip(1);
    let recipe = blocks.map(|block| block.split_once("```").unwrap().0).find(|it| it.contains(text)).unwrap();
    let project = repository([others, vec![(file, content("4.18.5"))]].concat());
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

const THE_ONE_COMMAND: &str = "--base origin/main .\n";

fn chart_and(more: Files) -> Files {
    [chart(), vec![("chart/templates/cluster.yaml", pair("{{ .Values.version }}"))], more].concat()
}

#[needs::test("git")]
fn plain_files() {
    follow(THE_ONE_COMMAND, vec![], "clusters/prod.yaml", pair);
}

#[needs::test("git", "kustomize")]
fn kustomize() {
    let others = vec![
        ("base/kustomization.yaml", "resources: [prod.yaml]".into()),
        ("base/prod.yaml", pair("4.17.9")),
        (
            "overlays/prod/kustomization.yaml",
            "resources: [../../base]\npatches: [{path: release.yaml}]".into(),
        ),
    ];
    follow(THE_ONE_COMMAND, others, "overlays/prod/release.yaml", pair);
}

#[needs::test("git", "kustomize", "helm")]
fn flux() {
    let from = "postBuild: {substituteFrom: [{kind: ConfigMap, name: prod}]}";
    let others = vec![
        ("hosted/prod.yaml", pair("${version}")),
        ("flux/prod.yaml", kustomization("prod", "hosted", from)),
    ];
    follow(THE_ONE_COMMAND, others, "flux/vars.yaml", |it| config_map("prod", &format!("version: {it}")));
    follow(THE_ONE_COMMAND, chart_and(vec![]), "flux/prod.yaml", |it| {
        release("prod", &format!("values: {{version: {it}}}"))
    });
}

#[needs::test("git", "helm")]
fn argo_cd() {
    let app = application("prod", "chart", "helm: {valueFiles: [/values/prod.yaml]}");
    follow(THE_ONE_COMMAND, chart_and(vec![("apps/prod.yaml", app)]), "values/prod.yaml", |it| {
        format!("version: {it}")
    });
}

#[needs::test("git", "helm")]
fn another_tool() {
    follow("--render 'helm", chart_and(vec![]), "values/prod.yaml", |version| format!("version: {version}"));
}
