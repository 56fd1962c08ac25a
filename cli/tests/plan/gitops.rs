//! `--write` in repositories of Flux and Argo CD.

use serde_json::json;

use crate::repository::{NOW, Repository, cluster, pair};

const URL: &str = "https://git.example.com/team/fleet.git";

fn repository(files: &[(&str, String)]) -> Repository {
    let source = json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository",
        "metadata": {"name": "fleet", "namespace": "flux-system"}, "spec": {"url": URL, "ref": {"branch": "main"}},
    });
    let repository = Repository::new(&[files, &[("flux/source.yaml", source.to_string())]].concat());
    repository.git(&format!("remote add origin {URL}"));
    repository
}

fn flux(name: &str, rest: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  path: ./base\n  prune: true\n  targetNamespace: {name}\n  sourceRef: {{kind: GitRepository, name: fleet}}\n{rest}"
    )
}

#[needs::test("git", "kustomize")]
fn a_flux_variable_is_edited_and_soaks() {
    let site =
        |name, version| flux(name, &format!("  postBuild:\n    substitute:\n      VERSION: \"{version}\"\n"));
    let sites = |dev, prod| site("dev", dev) + "---\n" + &site("prod", prod);
    let repository = repository(&[
        ("base/east.yaml", pair("east", "${VERSION}")),
        ("flux/sites.yaml", sites("4.18.5", "4.18.5")),
    ]);
    repository.write("flux/sites.yaml", sites("4.19.9", "4.18.5"));
    repository.commit_hours_ago(1);
    let run = repository.step("--to 4.20 .");
    assert_eq!(repository.read("flux/sites.yaml"), sites("4.19.9", "4.19.9"), "{run:#?}");
    repository.commit_hours_ago(0);
    assert_eq!(repository.carry_out(&format!("{NOW} .")), 1);
    assert_eq!(repository.read("flux/sites.yaml"), sites("4.20.7", "4.20.7"));
}

#[needs::test("git", "kustomize")]
fn a_folder_that_flux_applies_twice_is_shared() {
    let once =
        repository(&[("base/east.yaml", cluster("east", "4.19.9")), ("flux/dev.yaml", flux("dev", ""))]);
    assert_eq!((once.step(&format!("{NOW} base")).code, once.changed().as_str()), (0, "base/east.yaml"));
    once.git("checkout .");
    once.write("flux/prod.yaml", flux("prod", ""));
    once.commit_hours_ago(0);
    for paths in ["base", "flux/dev.yaml flux/source.yaml"] {
        once.assert_writes_nothing(&format!("{NOW} {paths}"), 1, "prod/east");
    }
}

#[needs::test("git", "helm")]
fn an_applications_values_are_edited_and_its_charts_defaults_are_shared() {
    let application = |name: &str, helm| {
        let source = json!({"repoURL": URL, "targetRevision": "main", "path": "chart", "helm": helm});
        let destination = json!({"server": "https://kubernetes.default.svc", "namespace": name});
        json!({
            "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name, "namespace": "argocd"},
            "spec": {"project": "default", "source": source, "destination": destination},
        })
        .to_string()
    };
    let template = cluster("east", "{{ .Values.version }}")
        + "---\n"
        + &crate::repository::pool("east", "a", "{{ .Values.pool }}");
    let values = |version, pool| format!("pool: {pool}\nversion: {version}\n");
    let repository = repository(&[
        ("chart/Chart.yaml", "apiVersion: v2\nname: hosted\nversion: 0.1.0\n".to_owned()),
        ("chart/values.yaml", values("4.19.9", "4.19.9")),
        (
            "chart/templates/east.yaml",
            template.replace("spec:", "  labels: {env: \"{{ .Release.Name }}\"}\nspec:"),
        ),
        ("values/dev.yaml", values("4.19.9", "4.19.9")),
        ("argo/dev.yaml", application("dev", json!({"valueFiles": ["/values/dev.yaml"]}))),
        ("argo/stage.yaml", application("stage", json!({}))),
        ("argo/prod.yaml", application("prod", json!({}))),
    ]);
    repository.assert_writes_nothing(&format!("{NOW} -l env=stage ."), 1, "HostedCluster prod/east");
    assert_eq!(repository.carry_out(&format!("{NOW} -l env=dev .")), 2);
    assert_eq!(repository.read("values/dev.yaml"), values("4.20.7", "4.20.7"));
    assert_eq!(repository.read("chart/values.yaml"), values("4.19.9", "4.19.9"));
}
