//! `--write` changes the value and nothing else, wherever and however it is written.

use serde_json::{Value, json};

use crate::repository::{NOW, Repository, cluster, pair, pool, rosa};
use crate::site::{Run, graph, image};

/// The bytes of a file after one step.
fn after_a_step(name: &str, before: impl AsRef<[u8]>) -> Vec<u8> {
    let repository = Repository::new(&[(name, before)]);
    let run = repository.step(&format!("{NOW} --acknowledge 4.20 ."));
    assert_eq!(run.code, 0, "{run:#?}");
    std::fs::read(repository.path(name)).unwrap()
}

fn text_after_a_step(name: &str, before: &str) -> String {
    String::from_utf8(after_a_step(name, before)).unwrap()
}

#[needs::test("git")]
fn each_run_makes_one_step_and_commits_nothing() {
    let repository = Repository::new(&[("east.yaml", pair("east", "4.18.5"))]);
    let (head, run) = (repository.git("rev-parse HEAD"), repository.step("--to 4.20 ."));
    let expected = expect_test::expect![[r#"
        written: HostedCluster default/east, from 4.18.5 to 4.19.9
          east.yaml: HostedCluster east: spec.release.image=mirror.example.com/ocp:4.19.9-x86_64

        1 cluster to 4.20: 1 written. Nothing is committed. The step after this is due 24h after the commit.
    "#]];
    expected.assert_eq(&run.stdout);
    assert_eq!(
        repository.read("east.yaml"),
        cluster("east", "4.19.9") + "---\n" + &pool("east", "east-a", "4.18.5")
    );
    assert_eq!(repository.git("rev-parse HEAD"), head);
    repository.commit_hours_ago(0);
    assert_eq!(repository.carry_out(&format!("{NOW} .")), 2);
    assert_eq!(repository.read("east.yaml"), pair("east", "4.20.7"));
}

#[needs::test("git")]
fn comments_quotes_anchors_and_line_ends_stay() {
    let plain = |version| cluster("east", version);
    let forms: [&dyn Fn(&'static str) -> String; 7] = [
        &|version| format!("\u{feff}# Zürich, once on 4.19.9\n{}", plain(version)).replace('\n', "\r\n"),
        &|version| plain(version).replace("image: ", "image:   '").replace("_64\n", "_64'  # 4.19.9"),
        &|version| plain(version).replace("image: ", "image: &release !!str \"").replace("_64", "_64\""),
        &|version| plain(version).replace("image: ", "image: >-\n      "),
        &|version| plain(version).replace("\n    image: ", " {image: \"").replace("_64", "_64\" }"),
        &|version| format!("apiVersion: v1\nkind: List\nitems:\n- {}", plain(version).replace('\n', "\n  ")),
        &|version| format!("{:#}", crate::site::prod(version, json!({"status": null}))),
    ];
    for form in forms {
        assert_eq!(text_after_a_step("east.yaml", &form("4.19.9")), form("4.20.7"));
    }
}

#[needs::test("git")]
fn a_file_keeps_its_encoding_or_is_refused() {
    let utf16 = |version| {
        Vec::from_iter(
            format!("\u{feff}# é\n{}", cluster("east", version)).encode_utf16().flat_map(u16::to_le_bytes),
        )
    };
    assert_eq!(after_a_step("east.yaml", utf16("4.19.9")), utf16("4.20.7"));
    let latin1 = [b"# caf\xe9\n", cluster("east", "4.19.9").as_bytes()].concat();
    let repository = Repository::new(&[("east.yaml", &latin1)]);
    let run = repository.step(&format!("{NOW} ."));
    assert!(run.code == 1 && run.stdout.contains("neither UTF-8 nor UTF-16"), "{run:#?}");
    assert_eq!(repository.changed(), "");
}

#[needs::test("git")]
fn a_new_key_goes_beside_the_version_in_the_files_own_style() {
    let expected = rosa("4.20.7").replace("hand\n", "hand\n  versionGate: Acknowledge\n");
    assert_eq!(text_after_a_step("shop.yaml", &rosa("4.19.9")), expected);
    let saved_by_windows =
        |text: &str| text.replace("  region: us-east-2\n", "").trim_end().replace('\n', "\r\n");
    assert_eq!(
        text_after_a_step("shop.yaml", &saved_by_windows(&rosa("4.19.9"))),
        saved_by_windows(&expected)
    );

    let json = |spec: Value| {
        let mut object = crate::site::rosa("shop", "");
        object.as_object_mut().unwrap().remove("status");
        object["spec"] = spec;
        format!("{object:#}")
    };
    let after = text_after_a_step("shop.json", &json(json!({"version": "4.19.9"})));
    assert_eq!(after, json(json!({"version": "4.20.7", "versionGate": "Acknowledge"})));
}

#[needs::test("git")]
fn a_stale_annotation_is_removed() {
    let force = format!("hypershift.openshift.io/force-upgrade-to: {}", image("4.19.9"));
    let with = |version, annotations: &str| {
        cluster("east", version).replace("  name:", &format!("{annotations}  name:"))
    };
    for (before, after) in [
        (format!("  annotations:\n    {force}\n"), ""),
        (format!("  annotations:\n    {force} # once\n    team: blue\n"), "  annotations:\n    team: blue\n"),
        (format!("  annotations: {{team: blue, {force}}}\n"), "  annotations: {team: blue}\n"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let written = text_after_a_step("east.yaml", &with("4.19.9", &before).replace('\n', line_end));
            assert_eq!(written, with("4.20.7", after).replace('\n', line_end));
        }
    }
}

#[needs::test("git")]
fn json_stays_json() {
    let file = |version, annotations: Value| {
        let object =
            crate::site::prod(version, json!({"status": null, "metadata": {"annotations": annotations}}));
        format!("{object:#}")
    };
    let forced = json!({"a": "b", "hypershift.openshift.io/force-upgrade-to": image("4.19.9")});
    assert_eq!(text_after_a_step("east.json", &file("4.19.9", forced)), file("4.20.7", json!({"a": "b"})));
    let escaped = file("4.19.9", Value::Null).replace("com/", r"com\/");
    assert_eq!(text_after_a_step("east.json", &escaped), file("4.20.7", Value::Null));
}

#[needs::test("git", "kustomize")]
fn an_overlay_is_edited_in_its_patch() {
    let overlay =
        |name: &str, patches: &str| format!("namespace: {name}\nresources: [../base]\npatches:\n{patches}");
    let operation = |kind| {
        format!(
            "- target: {{kind: {kind}}}\n  patch: |\n    - op: replace\n      path: /spec/release/image\n      value: {}\n",
            image("4.19.9")
        )
    };
    let inline = format!("- patch: |\n    {}", rosa("4.19.9").trim_end().replace('\n', "\n    ")) + "\n";
    let repository = Repository::new(&[
        ("base/kustomization.yaml", "resources: [east.yaml]\n".to_owned()),
        ("base/east.yaml", pair("east", "4.18.5")),
        ("dev/kustomization.yaml", overlay("dev", "- path: release.yaml\n")),
        ("dev/release.yaml", pair("east", "4.18.5")),
        ("prod/kustomization.yaml", overlay("prod", &(operation("HostedCluster") + &operation("NodePool")))),
        ("shop/kustomization.yaml", format!("resources: [shop.yaml]\npatches:\n{inline}")),
        ("shop/shop.yaml", rosa("4.18.5")),
    ]);
    assert_eq!(repository.carry_out(&format!("{NOW} --acknowledge 4.20 .")), 3);
    let edited = repository.git("diff --name-only HEAD~4").replace('\n', " ");
    assert_eq!(edited, "dev/release.yaml prod/kustomization.yaml shop/kustomization.yaml");
    assert_eq!(repository.read("dev/release.yaml"), pair("east", "4.20.7"));
    assert_eq!(repository.read("prod/kustomization.yaml").matches("4.20.7").count(), 2);
    let shop = repository.read("shop/kustomization.yaml");
    assert!(shop.contains("version: 4.20.7 # by hand\n      versionGate: WaitForAcknowledge\n"), "{shop}");
}

fn chart(cluster_version: &str, pool_version: &str, values: &str) -> Repository {
    let template = cluster("east", cluster_version) + "---\n" + &pool("east", "east-a", pool_version);
    Repository::new(&[
        ("chart/Chart.yaml", "apiVersion: v2\nname: hosted\nversion: 0.1.0\n"),
        ("chart/templates/cluster.yaml", &template),
        ("values.yaml", values),
    ])
}

fn rendered_step(repository: &Repository) -> Run {
    let mut planner = repository.planner(&format!("--write {NOW} values.yaml"));
    Run::of(planner.args(["--render", "helm template chart --values {}"]))
}

#[needs::test("git", "helm")]
fn of_equal_versions_in_a_values_file_the_right_one_is_edited() {
    let values = |own, pool| format!("# Made on 4.19.9.\npool: '{pool}'\ntools: 4.19.9\nversion: {own}\n");
    let repository = chart("{{ .Values.version }}", "{{ .Values.pool }}", &values("4.19.9", "4.19.9"));
    for expected in [values("4.20.7", "4.19.9"), values("4.20.7", "4.20.7")] {
        let run = rendered_step(&repository);
        assert_eq!(repository.read("values.yaml"), expected, "{run:#?}");
        repository.commit_hours_ago(0);
    }
}

#[needs::test("git", "helm")]
fn a_pool_with_its_clusters_value_rises_with_it() {
    let repository = chart("{{ .Values.version }}", "{{ .Values.version }}", "version: 4.19.9\n");
    let run = rendered_step(&repository);
    assert!(run.code == 0 && run.stdout.contains("NodePool east-a: spec.release.image="), "{run:#?}");
    assert_eq!(repository.read("values.yaml"), "version: 4.20.7\n");
}

#[needs::test("git", "helm")]
fn an_edit_that_changes_another_field_is_taken_back() {
    let repository = chart("{{ .Values.version }}", "4.19.9", "version: 4.19.9\n");
    let label = "  nodeLabels:\n    of: {{ .Values.version }}\n  clusterName";
    repository.edit("chart/templates/cluster.yaml", "  clusterName", label);
    repository.commit_hours_ago(0);
    let run = rendered_step(&repository);
    assert!(run.code == 1 && run.stdout.contains(r#"spec.nodeLabels.of would be "4.20.7""#), "{run:#?}");
    assert_eq!(repository.changed(), "");
}

/// Renders `east.yaml` as it is, but runs this script first once the file has been edited.
#[cfg(unix)]
fn with_renderer(script: &str) -> (Repository, Run) {
    let renderer = format!("#!/bin/sh\nif grep -q 4.20.7 east.yaml; then {script}; fi\ncat east.yaml\n");
    let repository = Repository::new(&[("east.yaml", cluster("east", "4.19.9")), ("bin/render", renderer)]);
    let mut planner = repository.planner(&format!("--write {NOW} east.yaml"));
    let run = Run::of(planner.args(["--render", "exec render"]));
    (repository, run)
}

#[cfg(unix)]
#[needs::test("git")]
fn a_failure_or_an_interrupt_leaves_every_file_as_it_was() {
    for (script, code) in
        [("exit 3", 1), ("kill -TERM $PPID; sleep 60", 130), ("kill -INT $PPID; sleep 60", 130)]
    {
        let (repository, run) = with_renderer(script);
        assert_eq!((run.code, repository.changed()), (code, String::new()), "{run:#?}");
    }
    assert_eq!(with_renderer("true").0.changed(), "east.yaml");
}

#[needs::test("git")]
fn an_edit_that_the_checker_denies_is_taken_back() {
    let image = json!({"type": "string", "pattern": ":4.19"});
    let with = |key: &str, schema: Value| json!({"type": "object", "properties": {key: schema}});
    let schema = with("spec", with("release", with("image", image)));
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "hostedclusters.hypershift.openshift.io"},
        "spec": {
            "group": "hypershift.openshift.io", "scope": "Namespaced", "names": {"kind": "HostedCluster", "plural": "hostedclusters"},
            "versions": [{"name": "v1beta1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    });
    let repository =
        Repository::new(&[("east.yaml", cluster("east", "4.19.9")), ("crd.json", crd.to_string())]);
    let arguments = format!("{NOW} --crds crd.json east.yaml");
    repository.assert_writes_nothing(&arguments, 1, "the checker would deny it: [crd-schema]");
}

#[cfg(unix)]
#[needs::test("git")]
fn a_link_stays_a_link_and_nothing_outside_the_repository_is_written() {
    let repository = Repository::new(&[("store/east.txt", cluster("east", "4.19.9"))]);
    repository.link("east.yaml", "store/east.txt");
    repository.commit_hours_ago(0);
    assert_eq!(repository.step(&format!("{NOW} .")).code, 0);
    assert_eq!(repository.changed(), "store/east.txt");

    let outside = testbed::folder::Folder::with(&[("west.yaml", cluster("west", "4.19.9"))]);
    repository.link("west.yaml", outside.path("west.yaml"));
    for path in ["west.yaml", outside.path("west.yaml").to_str().unwrap(), "-"] {
        assert_eq!(repository.step(&format!("{NOW} {path}")).code, 2, "{path}");
    }
    assert_eq!(outside.read("west.yaml"), cluster("west", "4.19.9"));
}

#[needs::test("git")]
fn a_blocked_cluster_is_left_and_the_others_go_on() {
    let repository =
        Repository::new(&[("east.yaml", pair("east", "4.19.9")), ("west.yaml", pair("west", "4.19.1"))]);
    repository.write("graph.json", graph("4.19.9?4.20.7").to_string());
    repository.commit_hours_ago(0);
    let report = |format| {
        repository.git("checkout .");
        let run = repository.step(&format!("{NOW} --format {format} ."));
        assert_eq!((run.code, repository.changed().as_str()), (1, "east.yaml"));
        run.stdout
    };
    let json: Value = serde_json::from_str(&report("json")).unwrap();
    let edit = json!({"kind": "HostedCluster", "name": "east", "field": "spec.release.image", "value": image("4.20.7"), "file": "east.yaml"});
    assert_eq!(json["clusters"][0]["write"], json!({"state": "written", "reasons": [], "edits": [edit]}));
    assert_eq!(json["clusters"][1]["write"]["state"], "blocked");
    let markdown = report("markdown");
    assert!(
        markdown.contains("Known risk: [Leak](https://example.com/leak)")
            && markdown.contains("**Blocked:** `default/west`")
    );
}
