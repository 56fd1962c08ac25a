//! Files as people have them.

use std::fs::File;

use crate::project::{BAD_MACHINE, Project, SUPPORTED, cluster, pool};

const DENIED: [&str; 1] = ["deny dedicated-host web"];

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_report() {
    let report = |bytes: &[u8]| Project::with(&[("a.yaml", bytes)]).check(".").stdout;
    let (clean, marked) =
        (report(BAD_MACHINE.as_bytes()), format!("\u{feff}{}", BAD_MACHINE.replace('\n', "\r\n")));
    assert!(clean.contains("a.yaml:6: deny"), "{clean}");
    let latin1_comment = [BAD_MACHINE.as_bytes(), b"# caf\xe9\n"].concat();
    let old_mac = BAD_MACHINE.replace('\n', "\r").into_bytes();
    for bytes in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        latin1_comment,
        old_mac,
    ] {
        assert_eq!(report(&bytes), clean);
    }
}

#[test]
fn every_way_to_write_an_object_gives_the_same_verdict() {
    let json = r#"{"spec": {"hostID": "h-1"}, "metadata": {"name": "web", "annotations": {"a": "\ud83d\ude00\/"}},
	"kind": "AWSMachine", "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2"}"#;
    let head = BAD_MACHINE.split("spec:").next().unwrap();
    for (name, content) in [
        ("a.YAML", format!("# comment\n---\n---\n{BAD_MACHINE}...\n---\n# nothing\n")),
        ("a.yml", format!("%YAML 1.1\n---\n{BAD_MACHINE}---\n{BAD_MACHINE}")),
        (
            "a.yaml",
            format!(
                "shared: &host {{hostID: h-1, tenancy: host}}\n{head}spec:\n  <<: *host\n  tenancy: default\n"
            ),
        ),
        ("a.yaml", format!("{BAD_MACHINE}  tenancy:\nstatus: null\n")),
        ("a.json", json.to_owned()),
        ("a.json", format!(r#"{{"apiVersion": "v1", "items": [{json}], "kind": "List"}}"#)),
        ("a.yaml", format!("kind: AWSMachineList\nitems:\n- {}", BAD_MACHINE.replace('\n', "\n  "))),
        ("a.yaml", format!("\u{feff}a: b\n\u{feff}---\n{BAD_MACHINE}")),
        (".hidden/a.yaml", BAD_MACHINE.to_owned()),
    ] {
        assert_eq!(Project::with(&[(name, &content)]).verdicts("."), DENIED, "{content}");
    }
}

#[test]
fn what_is_not_ours_is_passed_over() {
    let project = Project::with(&[
        ("a.yaml", BAD_MACHINE),
        ("karpenter.yaml", "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: 7}\n"),
        (
            "workflow.yml",
            "on: push\n1: .inf\n~: !Ref bucket\n? [a, b]\n: !vault |\n  secret\nrun: ${{ matrix.os }}\n",
        ),
        (
            "playbook.yml",
            "- hosts: all\n---\njust text\n---\nitems: 3\nkind: [a]\nbig: 123456789012345678901234567890\n",
        ),
        ("tsconfig.json", "{\n  // a: b: c\n  \"a\": [1,],\n}}"),
        ("notes.txt", "{{{"),
        ("empty.yaml", ""),
    ]);
    assert_eq!(project.verdicts("."), DENIED);
}

#[test]
fn walks_pass_over_ignored_and_excluded_files_and_helm_templates() {
    let project = Project::with(&[
        ("fleet/a.yaml", BAD_MACHINE),
        (".gitignore", "build/\n"),
        ("fleet/build/broken.yaml", "{"),
        ("fleet/old/broken.yaml", "{"),
        ("fleet/x/broken.patch.yaml", "{"),
        ("fleet/chart/Chart.yaml", "name: chart"),
        ("fleet/chart/templates/a.yaml", "{{- if .Values.a }}\na: b\n"),
    ]);
    for old in ["old", "fleet/old", "./fleet/old/", "old/**", "**/old/*.yaml"] {
        assert_eq!(
            project.verdicts(&format!("--exclude {old} --exclude *.patch.yaml ./fleet/")),
            DENIED,
            "{old}"
        );
    }
    assert!(
        project
            .check("fleet")
            .stderr
            .contains("note: passed over fleet/chart/templates, a Helm chart's templates")
    );
    assert_eq!(project.check("fleet/build/broken.yaml").code, 2);
    assert_eq!(Project::with(&[("templates/a.yaml", BAD_MACHINE)]).verdicts("."), DENIED);
}

#[test]
fn bad_input_exits_2_with_its_file_line_and_cause_after_the_other_findings() {
    let bomb: String =
        (1..30).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}, *l{0}]\n", level - 1)).collect();
    let big_text = format!("a: &a {}\nb: [{}]\n", "x".repeat(1 << 20), "*a, ".repeat(1000));
    let indented: String = (0..200).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for (content, expected) in [
        ("a: b\n c: [\n".to_owned(), "b.yaml:2: YAML does not parse: "),
        (format!("{{{{- if .Values.on }}}}\n{}", cluster("4.18.5")), "a template that was not rendered"),
        (
            cluster("4.18.5") + "  channel: {{ .Values.channel }}\n",
            "b.yaml:7: this is a template that was not rendered",
        ),
        (
            cluster("{{ .Values.version }}"),
            "b.yaml:6: this is a template that was not rendered ({{ in spec.release.image)",
        ),
        (
            cluster("${VERSION}"),
            "b.yaml:6: this is a template that was not rendered (${ in spec.release.image)",
        ),
        (cluster("4.18.5") + "spec: {}\n", "b.yaml:7: duplicate key \"spec\""),
        (
            pool("4.18.5").replace("NodePool", "Nodepool"),
            "b.yaml:2: Nodepool is in the wrong letter case; write NodePool",
        ),
        (cluster("4.18.5").replace("prod", "2024"), "b.yaml:3: metadata.name is not text; quote it"),
        (
            cluster("4.18.5") + "---\n" + &cluster("4.18.6"),
            "b.yaml:8: HostedCluster default/prod is defined twice in different ways, here and at b.yaml:1; with Kustomize",
        ),
        (format!("l0: &l0 x\n{bomb}"), "limit on alias expansion"),
        (big_text, "limit on alias expansion"),
        (indented, "nesting limit of 100 levels"),
        ("[".repeat(100_000), "nesting limit of 100 levels"),
        (
            String::from_utf8(utf16(BAD_MACHINE, u16::to_le_bytes)).unwrap(),
            "b.yaml: it holds NUL bytes; save it as UTF-8",
        ),
    ] {
        let run =
            Project::with(&[("b.yaml", content.as_str()), ("c.yaml", BAD_MACHINE)]).check("--format json .");
        assert!(run.code == 2 && run.stderr.contains(expected), "expected {expected:?}: {run:?}");
        assert_eq!(run.fields(&["severity", "rule", "name"]), DENIED);
    }
}

#[test]
fn templates_that_other_tools_render_later_are_no_mistake() {
    let content = BAD_MACHINE.replace("name: web", "name: web\n  annotations: {note: '{{ .app }}'}")
        + "  userData: ${HOSTNAME}\n";
    assert_eq!(Project::with(&[("a.yaml", content)]).verdicts("."), DENIED);
}

#[test]
fn a_missing_path_and_a_huge_file_are_named() {
    let project = Project::with(&[("a.yaml", BAD_MACHINE)]);
    File::create(project.0.path().join("huge.yaml")).unwrap().set_len(513 << 20).unwrap();
    let run = project.check("a.yaml absent.yaml huge.yaml");
    assert!(run.code == 2 && run.stdout.contains("[dedicated-host]"), "{run:?}");
    assert!(
        run.stderr.contains("error: absent.yaml: ")
            && run.stderr.contains("huge.yaml: it is past the file size limit of 512 MiB"),
        "{run:?}"
    );
}

#[test]
fn crd_defaults_apply() {
    let project = Project::with(&[(
        "a.yaml",
        cluster("4.18.5") + "  networking:\n    machineNetwork: [{cidr: 172.31.0.0/24}]\n---\n" + SUPPORTED,
    )]);
    let findings = project.check("--format json .").fields(&["rule", "path", "line"]);
    assert_eq!(findings, ["network-overlap spec.networking.serviceNetwork[0].cidr 7"]);
}

#[test]
fn objects_meet_only_within_a_namespace() {
    let named = cluster("4.18.5").replace("prod}", "prod, namespace: fleet}");
    let project =
        Project::with(&[("a.yaml", named), ("b.yaml", pool("4.18.6")), ("c.yaml", SUPPORTED.into())]);
    assert_eq!(project.verdicts("--namespace fleet ."), ["deny pool-version-skew workers"]);
    assert_eq!(project.verdicts(".")[0], "unverified pool-version-skew workers");
}

#[test]
fn a_rosa_object_gets_its_label_from_what_refers_to_it() {
    let objects = "
{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlane, metadata: {name: cp}, spec: {version: 4.18.5}}
---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool, metadata: {name: pool}, spec: {version: 4.18.6}}
";
    let owners = "
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec: {controlPlaneRef: {kind: ROSAControlPlane, name: cp}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: other-name}
spec: {clusterName: shop, template: {spec: {infrastructureRef: {kind: ROSAMachinePool, name: pool}}}}
";
    let project = Project::with(&[("objects.yaml", objects), ("owners.yaml", owners)]);
    assert_eq!(project.verdicts("."), ["deny pool-version-skew pool"]);
    assert_eq!(project.verdicts("--previous owners.yaml objects.yaml"), ["deny pool-version-skew pool"]);
    assert_eq!(project.verdicts("objects.yaml"), ["unverified pool-version-skew pool"]);
}

#[test]
fn settings_come_bare_or_from_the_deployed_policy() {
    let deployed = include_str!("../../../deploy/aws.yaml")
        .replace("settings: {}", "settings: {rules: {dedicated-host: warn}}");
    let project = Project::with(&[
        ("a.yaml", BAD_MACHINE),
        ("deployed", &deployed),
        ("bare", "rules: {dedicated-host: warn}"),
        ("empty", ""),
        ("off", "rules: {dedicated-host: off}"),
        ("strict", "onUnverified: deny"),
        ("cluster", &cluster("4.18.5")),
    ]);
    assert_eq!(project.verdicts("--settings deployed a.yaml"), ["warn dedicated-host web"]);
    assert_eq!(project.verdicts("--settings bare a.yaml"), ["warn dedicated-host web"]);
    assert_eq!(project.verdicts("--settings empty a.yaml"), DENIED);
    assert_eq!(project.verdicts("--settings strict cluster"), ["unverified release-supported prod"]);
    assert_eq!(project.verdicts("--strict cluster"), ["deny release-supported prod"]);
    for (file, cause) in
        [("off", "off: rules.dedicated-host takes"), ("cluster", "neither bare settings nor")]
    {
        let run = project.check(&format!("--settings {file} a.yaml"));
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
