//! Nothing outside the repository's files is read on a change's say-so.
#![cfg(unix)]

use crate::history::committed;
use crate::project::{BAD_MACHINE, Project, Run, cluster};

const SECRET: &str = "s3cret";

/// A repository with a token in its Git configuration, and a folder beside it that holds the token too.
fn with_secrets() -> (Project, Project) {
    let project = committed(&[("a.yaml", cluster("4.18.5"))]);
    project.git(&format!("config http.extraheader basic={SECRET}"));
    project.write(".git/machine.yaml", BAD_MACHINE.replace("web", SECRET));
    let files = [
        ("machine.yaml", BAD_MACHINE.replace("web", SECRET)),
        ("kustomization.yaml", "resources: [machine.yaml]".into()),
        ("settings.yaml", format!("{SECRET}: 1")),
    ];
    (project, Project::with(&files))
}

#[track_caller]
fn assert_kept_out(run: Run) {
    let printed = run.stdout.clone() + &run.stderr;
    assert!(!printed.contains(SECRET) && printed.contains("leads out of the repository's files"), "{run:?}");
}

#[needs::test("git")]
fn no_link_leads_outside_or_into_git() {
    let (project, outside) = with_secrets();
    for (link, target) in [
        ("folder", outside.path("")),
        ("file.yaml", outside.path("machine.yaml")),
        ("git.yaml", ".git/machine.yaml".into()),
        ("settings.yaml", outside.path("settings.yaml")),
    ] {
        project.link(link, target);
        for arguments in
            [".", link, &format!("--previous {link} a.yaml"), &format!("--settings {link} a.yaml")]
        {
            assert_kept_out(project.check(arguments));
            assert_kept_out(project.check(&format!("--base HEAD {arguments}")));
        }
        assert_kept_out(Run::of(project.checker(link).args(["--render", "cat {}"])));
        assert_kept_out(Run::of(project.checker("--base HEAD a.yaml").args(["--render", "cat *.yaml"])));
        project.remove(link);
    }
}

#[needs::test("git", "kustomize")]
fn nor_does_a_kustomization() {
    let (project, outside) = with_secrets();
    let beside = format!("../{}", outside.root().file_name().unwrap().display());
    let copy_the_token = "replacements:\n- source: {kind: ConfigMap, fieldPath: data.c, options: {delimiter: basic=, index: 1}}\n  \
                          targets: [{select: {kind: HostedCluster}, fieldPaths: [spec.release.image]}]";
    for keys in [
        format!(
            "resources: [a.yaml]\nconfigMapGenerator: [{{name: a, files: [c=.git/config]}}]\n{copy_the_token}"
        ),
        "resources: [a.yaml, .git/machine.yaml]".into(),
        format!("resources: [a.yaml, {beside}]"),
    ] {
        project.write("kustomization.yaml", keys);
        assert_kept_out(project.check("."));
    }
}
