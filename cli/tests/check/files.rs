//! Files as people have them.

use std::fs::File;

use crate::project::{BAD_MACHINE, NO_SCHEMAS, Project, SUPPORTED, cluster, pool};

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
    let list = |items: &str| format!("apiVersion: v1\nitems:\n{items}\nkind: List\nmetadata: {{}}\n");
    let other = r#"{"apiVersion": "v1", "kind": "Secret"}"#;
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
        ("a.yaml", format!("\u{feff}a: b\n---\n\u{feff}{BAD_MACHINE}")),
        ("a.yaml", format!("a: [&a 1, *a]\nb: &a h-1 # &a\nc: &c 3\n{head}spec: {{hostID: *a}}")),
        ("a.yaml", format!("# note\u{85}{}", BAD_MACHINE.replace('\n', "\u{85}"))),
        (
            "a.yaml",
            BAD_MACHINE.replace(
                "infrastructure.cluster.x-k8s.io/v1beta2",
                r#""infrastructure.cluster.\x78-k8s.io/v1beta2""#,
            ),
        ),
        ("a.yaml", format!("{head}spec: {{hostID: !!binary aC0x}}")),
        ("a.yaml", format!("apiVersion: v1\nkind: Secret\nitems:\n- {}", BAD_MACHINE.replace('\n', "\n  "))),
        ("a.yaml", format!("{other}\n{BAD_MACHINE}")),
        ("a.yaml", format!("{BAD_MACHINE}  note: '{}'", "[".repeat(5000))),
        (
            "a.json",
            r#"{"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "AWSMachineList",
                "items": [{"metadata": {"name": "web"}, "spec": {"hostID": "h-1"}}]}"#
                .to_owned(),
        ),
        ("a.yaml", list(&format!("- {other}\n- {}", BAD_MACHINE.trim_end().replace('\n', "\n  ")))),
        ("a.yaml", list(&format!("- a: &id h-1\n- {}spec: {{hostID: *id}}", head.replace('\n', "\n  ")))),
        ("a.json", format!(r#"{{"metadata": {{"items": [{other}]}}, "items": [{json}], "kind": "List"}}"#)),
        ("a.json", format!(r#"{{"items": [{}{json}], "kind": "List"}}"#, format!("{other},").repeat(600))),
        ("a.json", format!("[{{}}, {json}]")),
        ("a.json", format!("{{\"kind\": \"Secret\"}} {json}\n{{}}")),
        ("a.json", format!(r#"{{"kind": "List", "items": [{{"kind": "List", "items": [{json}]}}]}}"#)),
        (
            "a.yaml",
            format!("a: b\n---# comment\n{BAD_MACHINE}  args: [apply, -f, -]\n  note: \"x\"# comment\n"),
        ),
        ("a.yaml", format!("{BAD_MACHINE}  script: |\n    no line end")),
        ("a.yaml", format!("data: {{a: 1, a: 2}}\n---\n- {{{{ a }}}}: b\n\tc\n---\n{BAD_MACHINE}---\n'")),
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
        ("broken.yaml", "a: b\n c: ["),
        ("install-config.yaml", "apiVersion: v1\nnetworking:\n  clusterNetwork: [\n"),
        ("role.yaml", "{kind: Role, apiGroups: [hypershift.openshift.io], verbs: [get], verbs: [list]}"),
        ("binary.json", "\0\u{1}"),
        ("notes.txt", "{{{"),
        ("empty.yaml", ""),
    ]);
    assert_eq!(project.verdicts("."), DENIED);
}

#[test]
fn walks_pass_over_ignored_and_excluded_files() {
    let broken = &*format!("{BAD_MACHINE}[");
    let project = Project::with(&[
        ("fleet/a.yaml", BAD_MACHINE),
        (".gitignore", "build/\n"),
        ("fleet/build/broken.yaml", broken),
        ("fleet/old/broken.yaml", broken),
        ("fleet/x/broken.patch.yaml", broken),
    ]);
    for old in ["old", "fleet/old", "./fleet/old/", "old/**", "**/old/*.yaml"] {
        assert_eq!(
            project.verdicts(&format!("--exclude {old} --exclude *.patch.yaml ./fleet/")),
            DENIED,
            "{old}"
        );
    }
    assert_eq!(project.check("fleet/build/broken.yaml").code, 2);
    assert_eq!(Project::with(&[("templates/a.yaml", BAD_MACHINE)]).verdicts("."), DENIED);
}

#[test]
fn bad_input_exits_2_with_its_file_line_and_cause_after_the_other_findings() {
    let ours = "apiVersion: hypershift.openshift.io/v1beta1\n";
    let bomb: String =
        (1..30).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}, *l{0}]\n", level - 1)).collect();
    let big_text = format!("{ours}a: &a {}\nb: [{}]\n", "x".repeat(1 << 20), "*a, ".repeat(1000));
    let indented: String = (0..200).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for (content, expected) in [
        (format!("a: b\n---\n{ours}a: b\n c: [\n"), "b.yaml:5: YAML does not parse: "),
        (
            r#"{"apiVersion": "hypershift.openshift.io/v1beta1",
"kind": "#
                .to_owned(),
            "b.yaml:2: JSON does not parse: ",
        ),
        (cluster("4.18.5").replace("name: prod", ""), "b.yaml:1: this HostedCluster has no metadata.name"),
        (BAD_MACHINE.replace("  name", "\tname"), "indent with spaces, not tabs"),
        (
            cluster("4.18.5") + "    <<: {image: example.com/ocp:4.20.1}\n",
            "b.yaml:7: this merge key << overwrites \"image\"",
        ),
        (cluster("4.18.5") + "items: []\n", "b.yaml:7: kubectl takes a HostedCluster with items for a list"),
        (format!("a: b\r---\r{}", cluster("4.18.5")), "b.yaml:2: kubectl does not read this document"),
        (format!("a: b\n\u{feff}---\n{}", cluster("4.18.5")), "remove the byte-order mark"),
        (cluster("4.18.5") + "a: [!b, c]", "a tag has no space after it"),
        (cluster("4.18.5").replace("prod", "no"), "b.yaml:3: metadata.name is not text; quote it"),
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
            "b.yaml:8: HostedCluster default/prod is defined twice in different ways, here and at b.yaml:1",
        ),
        (format!("{ours}l0: &l0 x\n{bomb}"), "limit on alias expansion"),
        (big_text, "limit on alias expansion"),
        (format!("{ours}{indented}"), "nesting limit of 100 levels"),
        (format!("{ours}a: {}", "[".repeat(100_000)), "nesting limit of 100 levels"),
        (
            String::from_utf8(utf16(BAD_MACHINE, u16::to_le_bytes)).unwrap(),
            "b.yaml: it holds NUL bytes; save it as UTF-8",
        ),
    ] {
        let run =
            Project::with(&[("b.yaml", content.as_str()), ("c.yaml", BAD_MACHINE)]).json("b.yaml c.yaml");
        run.assert_refused(expected);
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
    File::create(project.root().join("huge.yaml")).unwrap().set_len(513 << 20).unwrap();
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
    assert_eq!(project.denials("--namespace fleet ."), ["pool-version-skew b.yaml:6"]);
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
    assert_eq!(project.denials("."), ["pool-version-skew objects.yaml:4"]);
    assert_eq!(
        project.verdicts("--previous owners.yaml objects.yaml"),
        ["warn stranded-pool cp", "deny pool-version-skew pool"]
    );
    assert_eq!(project.verdicts("objects.yaml"), ["unverified pool-version-skew pool"]);
}

#[test]
fn a_waiver_with_an_empty_expiry_waives_nothing() {
    let annotations =
        "\n  annotations:\n    cluster-lifecycle-policy/skip: all\n    cluster-lifecycle-policy/skip-until:";
    let project =
        Project::with(&[("a.yaml", BAD_MACHINE.replace("name: web", &format!("name: web{annotations}")))]);
    assert_eq!(project.verdicts("."), ["warn skip web", DENIED[0]]);
}

#[test]
fn a_placeholder_is_a_name_like_any_other() {
    let objects = (cluster("4.18.5") + "---\n" + &pool("4.19.2")).replace("prod", "CLUSTER_NAME");
    assert!(
        Project::with(&[("a.yaml", objects)]).denials(".").contains(&"pool-version-skew a.yaml:13".into())
    );
}

#[test]
fn an_alpha_version_earns_a_note_and_no_denial_for_a_renamed_field() {
    let spec =
        "  platform: {type: AWS, aws: {cloudProviderConfig: {}}}\n  networking: {machineCIDR: 10.0.0.0/16}\n";
    let beta = cluster("4.18.5") + spec;
    let alpha = beta.replace("v1beta1", "v1alpha1");
    let project =
        Project::with(&[("alpha.yaml", alpha), ("beta.yaml", beta), ("supported.yaml", SUPPORTED.into())]);
    assert_eq!(project.verdicts("beta.yaml supported.yaml"), ["deny cluster-settings prod"]);
    assert_eq!(project.verdicts("alpha.yaml supported.yaml"), ["unverified cluster-settings prod"]);
    assert_eq!(
        project.check("alpha.yaml beta.yaml").stderr,
        "note: alpha.yaml:1: read a HostedCluster of v1alpha1 as v1beta1; fields that were renamed are not checked\n"
            .to_owned() + NO_SCHEMAS
    );
}

#[test]
fn a_kind_that_is_nearly_ours_earns_a_note() {
    let notes = |kind| {
        let files = [("web.yaml", BAD_MACHINE.replace("AWSMachine", kind)), ("prod.yaml", cluster("4.18.5"))];
        let run = Project::with(&files).check(".");
        assert_eq!(run.code, 0, "{run:?}");
        run.stderr
    };
    for kind in ["AWSMachines", "AWSMachine.", "AWSMahcine", "AWSMachne"] {
        let note =
            format!("note: web.yaml:1: passed over the kind \"{kind}\"; the policy judges AWSMachine\n");
        assert_eq!(notes(kind), note + NO_SCHEMAS);
    }
    for kind in ["AWSCluster", "GCPMachine", "NodePools"] {
        assert_eq!(notes(kind), NO_SCHEMAS);
    }
}

#[test]
fn a_group_that_is_nearly_ours_earns_a_note() {
    for (group, is_near) in [
        ("hypershift.openshift.com/", true),
        ("hypershift.io/", true),
        ("hypershfit.openshift.io/", true),
        ("karpenter.sh/", false),
        ("apps.openyurt.io/", false),
    ] {
        let run = Project::with(&[("a.yaml", pool("4.18.5").replace("hypershift.openshift.io/", group))])
            .check(".");
        assert_eq!(
            (run.code, run.stderr.contains("note: a.yaml:1: passed over a NodePool")),
            (0, is_near),
            "{group}"
        );
    }
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_each_other_are_walked_once() {
    let project = Project::with(&[("7/a.yaml", BAD_MACHINE)]);
    for (from, to) in (0..12).flat_map(|from| (0..12).map(move |to| (from, to))) {
        project.link(&format!("{from}/to-{to}"), format!("../{to}"));
    }
    assert_eq!(project.denials(". 7"), ["dedicated-host 7/a.yaml:6"]);
}

#[test]
fn a_placeholder_that_is_meant_for_the_cluster_hides_nothing() {
    let cluster = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: web}, spec: {topology: {variables: [
        {name: hostname, value: '{{ ds.meta_data.hostname }}'}, {name: script, value: 'echo ${HOME}'}]}}}";
    let run = Project::with(&[("a.yaml", cluster)]).json("a.yaml");
    assert_eq!((run.code, &run.json()["objects"]), (0, &1.into()), "{run:?}");
}
