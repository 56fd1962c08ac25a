//! The formats.

use std::process::Stdio;

use expect_test::expect;

use crate::project::{BAD_MACHINE, NO_SCHEMAS, Project, cluster, pool};

fn fleet() -> Project {
    let waived = BAD_MACHINE
        .replace("name: web", "name: db\n  annotations:\n    cluster-lifecycle-policy/skip: dedicated-host");
    Project::with(&[
        ("a.yaml", cluster("4.18.5") + "---\n" + &pool("4.18.1")),
        ("b.yaml", format!("{BAD_MACHINE}---\n{waived}")),
    ])
}

#[test]
fn text() {
    expect![[r#"
        a.yaml:13: warn [pool-matches-cluster] NodePool default/workers
          13 |     image: example.com/ocp:4.18.1
          spec.release.image: 4.18.1 is not the version of the pool's cluster, which is at 4.18.5; use 4.18.5

        b.yaml:6: deny [dedicated-host] AWSMachine default/web
          6 |   hostID: h-0a1b2c3d4e5f60718
          spec.hostID: the dedicated host h-0a1b2c3d4e5f60718 needs tenancy: host; set tenancy: host, or remove hostID
          hint: to waive the rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine

        b.yaml:13: skipped [dedicated-host] AWSMachine default/db
          13 |     cluster-lifecycle-policy/skip: dedicated-host
          not checked: skipped by the annotation cluster-lifecycle-policy/skip

        note: [release-supported] was not checked against the operator's range; pass its ConfigMap supported-versions with --previous
        Checked 4 objects: 1 denial, 1 warning, 1 skipped. 1 waiver in force.
    "#]].assert_eq(&fleet().check(".").stdout);
}

#[test]
fn github() {
    expect![[r#"
        ::error file=b.yaml,line=6,title=dedicated-host::[dedicated-host] AWSMachine default/web: spec.hostID: the dedicated host h-0a1b2c3d4e5f60718 needs tenancy: host; set tenancy: host, or remove hostID (to waive the rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine)
        ::error file=absent.yaml,title=cannot be checked::…
        ::notice title=note::schemas were not checked; pass the CRDs with --crds
        ::notice file=b.yaml,line=13,title=dedicated-host::[dedicated-host] AWSMachine default/db: not checked: skipped by the annotation cluster-lifecycle-policy/skip
        Checked 2 objects: 1 denial, 1 skipped, 1 input error. 1 waiver in force.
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
          "unchangedRoots": 0,
          "findings": [
            {
              "rule": "dedicated-host",
              "severity": "deny",
              "kind": "AWSMachine",
              "namespace": "default",
              "name": "web",
              "path": "spec.hostID",
              "message": "the dedicated host h-0a1b2c3d4e5f60718 needs tenancy: host; set tenancy: host, or remove hostID",
              "hint": "to waive the rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine",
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
          ],
          "notChecked": [],
          "errors": [],
          "notes": [
            "schemas were not checked; pass the CRDs with --crds"
          ],
          "waiversInForce": 1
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
        ("c.yaml", &format!("{BAD_MACHINE}{hostile}: 1\n{hostile}: 2")),
    ]);
    for (format, commands) in [("text", 0), ("json", 0), ("github", 3), ("sarif", 0)] {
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
    for format in ["text", "json", "github", "sarif"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project
            .checker(&format!("--format {format} ."))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(1), NO_SCHEMAS.into()));
    }
}

#[test]
fn github_gets_the_denials_first_and_the_totals() {
    let project = Project::with(&[("z.yaml", BAD_MACHINE)]);
    (0..12).for_each(|site| drop(project.write(&format!("{site}.yaml"), cluster("${VERSION}"))));
    let run = project.check("--format github .");
    assert!(run.stdout.starts_with("::error file=z.yaml,line=6,"), "{run:?}");
    assert!(
        run.stdout.contains("::notice title=totals::Checked 1 object: 1 denial, 12 not checked."),
        "{run:?}"
    );
}

#[test]
fn the_missing_config_map_is_said_once_and_of_no_file() {
    for format in ["text", "github", "sarif"] {
        let run = fleet().check(&format!("--format {format} a.yaml"));
        let said: Vec<_> = run.stdout.lines().filter(|line| line.contains("[release-supported] ")).collect();
        assert!(said.len() == 1 && !said[0].contains("a.yaml") && !said[0].starts_with("::"), "{run:?}");
    }
}

#[test]
fn sarif() {
    let project = Project::with(&[("a b/#1.yaml", BAD_MACHINE), ("t.yaml", &cluster("${VERSION}"))]);
    let log = project.check("--format sarif .").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!([&log["version"], &result["ruleId"], &result["level"]], ["2.1.0", "dedicated-host", "error"]);
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        serde_json::json!({"artifactLocation": {"uri": "a%20b/%231.yaml"}, "region": {"startLine": 6}})
    );
    assert!(
        run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == "dedicated-host")
    );
    let gap = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert_eq!(gap["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "t.yaml");
}

#[test]
fn the_summary_counts_new_and_updated_objects_apart() {
    let project = fleet();
    project.write("live.yaml", cluster("4.18.5") + "---\n" + &pool("4.18.0"));
    let run = project.check("--previous live.yaml a.yaml b.yaml");
    assert!(run.stdout.contains("Checked 4 objects (2 new, 1 updated, 1 unchanged): 1 denial"), "{run:?}");
}

#[test]
fn every_format_has_the_notes_and_the_input_errors() {
    let project = Project::with(&[("a.yaml", BAD_MACHINE.replace("AWSMachine", "AWSMachines"))]);
    for format in ["json", "github", "sarif"] {
        let run = project.check(&format!("--format {format} a.yaml absent.yaml"));
        assert!(run.stdout.contains("passed over the kind") && run.stdout.contains("absent.yaml"), "{run:?}");
    }
}

#[needs::test("git")]
fn sarif_is_as_github_needs_it() {
    let project = Project::committed(&[("fleet/a.yaml", BAD_MACHINE)]);
    let mut checker = project.checker("--format sarif a.yaml absent.yaml");
    let log = crate::project::Run::of(checker.current_dir(project.path("fleet"))).json();
    let uri = "/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri";
    assert_eq!(log.pointer(uri).unwrap(), "fleet/a.yaml");
    assert_eq!(log["runs"][0]["invocations"][0]["executionSuccessful"], true);
    assert_eq!(project.pipe(BAD_MACHINE, "--format sarif -").json().pointer(uri).unwrap(), "%3Cstdin%3E");
}

#[test]
fn one_run_writes_several_formats() {
    let project = fleet();
    let run = project.check("--output json=report --output text=log b.yaml");
    assert_eq!((project.read("report"), project.read("log")), (project.json("b.yaml").stdout, run.stdout));
}

#[test]
fn what_is_no_rule_is_explained_too() {
    for name in ["skip", "out-of-sight"] {
        assert!(fleet().check(&format!("--explain {name}")).stdout.starts_with(&format!("# {name}\n")));
    }
}
