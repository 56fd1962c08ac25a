//! The three formats.

use std::process::Stdio;

use expect_test::expect;

use crate::project::{BAD_MACHINE, Project, cluster, pool};

fn fleet() -> Project {
    let waived =
        BAD_MACHINE.replace("name: web", "name: db\n  annotations:\n    cluster-lifecycle-policy/skip: all");
    Project::with(&[
        ("a.yaml", cluster("4.18.5") + "---\n" + &pool("4.18.1")),
        ("b.yaml", format!("{BAD_MACHINE}---\n{waived}")),
    ])
}

#[test]
fn text() {
    expect![[r#"
        a.yaml:6: unverified [release-supported] HostedCluster default/prod, and 1 more object
          6 |     image: example.com/ocp:4.18.5
          not checked: there is no ConfigMap supported-versions in namespace hypershift
          hint: pass the output of `kubectl get configmap supported-versions -n hypershift -o yaml` with --previous, or set releases.operatorNamespace to "" with --settings

        a.yaml:13: warn [pool-matches-cluster] NodePool default/workers
          13 |     image: example.com/ocp:4.18.1
          spec.release.image: 4.18.1 is not the version of the pool's cluster, which is at 4.18.5; use 4.18.5

        b.yaml:6: deny [dedicated-host] AWSMachine default/web
          6 |   hostID: h-0a1b2c3d4e5f60718
          spec.hostID: the dedicated host h-0a1b2c3d4e5f60718 needs tenancy: host; set tenancy: host, or remove hostID

        b.yaml:13: skipped [dedicated-host] AWSMachine default/db
          13 |     cluster-lifecycle-policy/skip: all
          not checked: skipped by the annotation cluster-lifecycle-policy/skip

        Checked 4 objects: 1 denial, 1 warning, 2 unverified, 1 skipped.
    "#]].assert_eq(&fleet().check(".").stdout);
}

#[test]
fn github() {
    expect![[r#"
        ::error file=b.yaml,line=6,title=dedicated-host::[dedicated-host] AWSMachine default/web: spec.hostID: the dedicated host h-0a1b2c3d4e5f60718 needs tenancy: host; set tenancy: host, or remove hostID
        ::notice file=b.yaml,line=13,title=dedicated-host::[dedicated-host] AWSMachine default/db: not checked: skipped by the annotation cluster-lifecycle-policy/skip
        ::error file=absent.yaml,title=cannot be checked::…
    "#]].assert_eq(
        &fleet()
            .check("--format github b.yaml absent.yaml")
            .stdout
            .replace("No such file or directory (os error 2)", "…"),
    );
}

#[test]
fn json() {
    expect![[r#"
        {
          "objects": 2,
          "findings": [
            {
              "rule": "dedicated-host",
              "severity": "deny",
              "kind": "AWSMachine",
              "namespace": "default",
              "name": "web",
              "path": "spec.hostID",
              "message": "the dedicated host h-0a1b2c3d4e5f60718 needs tenancy: host; set tenancy: host, or remove hostID",
              "file": "b.yaml",
              "line": 6
            },
            {
              "rule": "dedicated-host",
              "severity": "skipped",
              "kind": "AWSMachine",
              "namespace": "default",
              "name": "db",
              "path": "metadata.annotations.cluster-lifecycle-policy/skip",
              "message": "not checked: skipped by the annotation cluster-lifecycle-policy/skip",
              "file": "b.yaml",
              "line": 13
            }
          ]
        }
    "#]].assert_eq(&fleet().check("--format json b.yaml").stdout);
}

#[test]
fn finding_nothing_is_said() {
    let project = Project::with(&[("a.yaml", "kind: Deployment")]);
    assert!(project.check(".").stdout.contains("found no HyperShift, ROSA or Cluster API object"));
    let run = project.check("--format json .");
    assert!(run.code == 0 && run.json()["objects"] == 0 && run.stderr.contains("found no "), "{run:?}");
}

#[test]
fn explain_prints_the_reference_page() {
    let page = include_str!("../../../docs/rules/version-gate.md");
    assert_eq!(fleet().check("--explain version-gate").stdout, page.split_once("-->\n\n").unwrap().1);
}

#[cfg(unix)]
#[test]
fn text_from_a_file_never_becomes_a_command() {
    let hostile = r#""a%0A\n::add-mask::x \e[2J \x9b\x7f ##[error]y""#;
    let machine = BAD_MACHINE.replace("web", hostile).replace("h-0a1b2c3d4e5f60718", hostile);
    let project = Project::with(&[
        ("::error::a,b\n::x\x1b.yaml", machine.as_str()),
        ("c.yaml", &format!("{hostile}: 1\n{hostile}: 2")),
    ]);
    for (format, commands) in [("text", 0), ("json", 0), ("github", 2)] {
        let run = project.check(&format!("--format {format} ."));
        let all = run.stdout.clone() + &run.stderr;
        assert_eq!(all.lines().filter(|line| line.trim_start().starts_with("::")).count(), commands, "{all}");
        assert!(!all.replace('\n', "").contains(char::is_control) && !all.contains("##["), "{all}");
    }
    assert!(
        project
            .check("--format github .")
            .stdout
            .starts_with("::error file=%3A%3Aerror%3A%3Aa%2Cb%0A%3A%3Ax .yaml,line=6,")
    );
    assert_eq!(
        project.check("--format json .").json()["findings"][0]["name"],
        "a%0A\n::add-mask::x \x1b[2J \u{9b}\x7f ##[error]y"
    );
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let project = fleet();
    for format in ["text", "json", "github"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project
            .checker(&format!("--format {format} ."))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
    }
}
