//! Small repositories with objects of Flux and Argo CD.

use crate::project::{Project, Run, cluster};

pub const URL: &str = "https://git.example.com/team/fleet.git";
pub const CHECK: &str = "--base HEAD .";
pub const SOURCE: &str = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n\
                          metadata: {name: fleet, namespace: flux-system}\n\
                          spec: {url: 'ssh://git@git.example.com/team/fleet', ref: {branch: main}}\n";

pub type Files = Vec<(&'static str, String)>;

/// The files are committed, beside the GitRepository `fleet`.
pub fn repository(files: Files) -> Project {
    let project = Project::committed(&[vec![("flux/source.yaml", SOURCE.to_owned())], files].concat());
    project.git(&format!("remote add origin {URL}"));
    project
}

/// `more` are further lines of its spec, from line 7 on.
pub fn kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  sourceRef: {{kind: GitRepository, name: fleet}}\n  path: {path}\n{}",
        indented(more, 2)
    )
}

/// `more` are further lines of its spec, from line 6 on.
pub fn release(name: &str, more: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  chart: {{spec: {{chart: ./chart, sourceRef: {{kind: GitRepository, name: fleet}}}}}}\n{}",
        indented(more, 2)
    )
}

/// `source` are further lines of its source, from line 9 on.
pub fn application(name: &str, path: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: '{name}', namespace: argocd}}\n\
         spec:\n  destination: {{name: in-cluster, namespace: clusters}}\n  source:\n    repoURL: {URL}\n    path: '{path}'\n{}",
        indented(source, 4)
    )
}

pub fn config_map(name: &str, data: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: flux-system}}\ndata:\n{}",
        indented(data, 2)
    )
}

/// It makes a cluster that is named after the release, at the value `version`.
pub fn chart() -> Files {
    let template = cluster("{{ .Values.version }}").replace("prod", "'{{ .Release.Name }}'");
    vec![
        ("chart/Chart.yaml", "{apiVersion: v2, name: hosted, version: 0.1.0}".into()),
        ("chart/values.yaml", "version: 4.18.1\n".into()),
        ("chart/templates/cluster.yaml", template),
    ]
}

pub fn with_chart(files: Files) -> Project {
    repository([chart(), files].concat())
}

pub fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{}{line}\n", " ".repeat(width))).collect()
}

#[track_caller]
pub fn replace(project: &Project, file: &str, old: &str, new: &str) {
    let text = project.read(file);
    assert!(text.contains(old), "{file} has no {old}");
    project.write(file, text.replace(old, new));
}

/// Raises 4.18.5 by two minors in a file, and expects the denial at that line of it.
#[track_caller]
pub fn assert_a_jump_is_denied_at(project: &Project, file: &str, line: u32) {
    replace(project, file, "4.18.5", "4.20.1");
    let run = project.json(CHECK);
    assert_eq!(run.denials(), [format!("upgrade-path {file}:{line}")], "{run:?}");
    assert_eq!(run.not_checked(), [""; 0]);
    replace(project, file, "4.20.1", "4.18.5");
}

/// Each cluster that is judged, as `namespace/name`. Every one is unverified, for want of the operator's ConfigMap.
pub fn clusters(project: &Project) -> Vec<String> {
    let all = project.json(".").fields(&["kind", "namespace", "name"]).into_iter();
    let names = all.filter_map(|it| Some(it.strip_prefix("HostedCluster ")?.replace(' ', "/")));
    std::collections::BTreeSet::from_iter(names).into_iter().collect()
}

#[track_caller]
pub fn assert_listed(run: &Run, cause: &str) {
    assert!(run.not_checked().iter().any(|gap| gap.contains(cause)), "expected {cause:?}: {run:?}");
}
