//! `--previous`.

use serde_json::json;

use crate::project::{BAD_MACHINE, CLEAN, Project, SUPPORTED, cluster, pair, pool};

const CHECK: &str = "--previous live.yaml --previous supported.yaml new.yaml";
const SKIPS: [&str; 1] = ["deny upgrade-path prod"];

fn change(live: &str, new: &str) -> Project {
    Project::with(&[("live.yaml", live), ("new.yaml", new), ("supported.yaml", SUPPORTED)])
}

fn with_metadata(manifest: &str, more: &str) -> String {
    manifest.replace("metadata: {", &format!("metadata: {{{more}, "))
}

#[test]
fn a_lookup_sees_the_earlier_status() {
    let live = cluster("4.18.5") + "status: {payloadArch: ARM64}\n";
    let project = Project::with(&[("live.yaml", live), ("supported.yaml", SUPPORTED.into())]);
    let run = project.pipe(
        &(cluster("4.18.5") + "---\n" + &pool("4.18.5")),
        "--format json --previous live.yaml --previous supported.yaml -",
    );
    assert_eq!(run.fields(&["rule", "file", "line"]), ["pool-architecture <stdin> 11"]);
}

#[test]
fn a_dump_that_failed_exits_2_and_an_empty_list_is_fine() {
    for failed in ["", "\n# nothing\n", "NAME   VERSION\nprod   4.18.5\n", "error: You must be logged in\n"] {
        change(failed, &pair("4.18.5"))
            .check(CHECK)
            .assert_refused("live.yaml: --previous holds no Kubernetes document");
    }
    let cut_short = format!("apiVersion: v1\nitems:\n- {}", cluster("4.18.5").replace('\n', "\n  "));
    change(&cut_short, &pair("4.18.5")).check(CHECK).assert_refused("has it been cut short?");
    for empty in ["apiVersion: v1\nitems: []\nkind: List\n", r#"{"apiVersion": "v1", "kind": "Secret"}"#] {
        assert_eq!(change(empty, &pair("4.18.5")).verdicts(CHECK), CLEAN);
    }
}

#[test]
fn the_later_dump_wins() {
    let project = change(&cluster("4.18.5"), &cluster("4.20.1"));
    project.write("later.yaml", cluster("4.19.2"));
    assert_eq!(project.verdicts(&format!("{CHECK} --previous later.yaml")), CLEAN);
    assert_eq!(project.verdicts(&format!("--previous later.yaml {CHECK}")), SKIPS);
}

#[test]
fn a_stub_is_no_status() {
    let live = cluster("4.18.5") + "status: {controlPlaneEndpoint: {host: '', port: 0}}\n";
    assert_eq!(change(&live, &cluster("4.20.1")).verdicts(CHECK), SKIPS);
}

#[test]
fn a_manifest_with_no_namespace_takes_that_of_its_one_twin() {
    let live = |namespace| with_metadata(&cluster("4.18.5"), &format!("namespace: {namespace}")) + "---\n";
    assert_eq!(change(&live("east"), &cluster("4.20.1")).verdicts(CHECK), SKIPS);

    let new_pool = change(&live("east"), &(cluster("4.18.5") + "---\n" + &pool("4.19.2")));
    assert_eq!(
        new_pool.json(CHECK).fields(&["severity", "rule", "namespace"]),
        ["deny pool-version-skew east"]
    );

    let several = change(&(live("east") + &live("west")), &cluster("4.20.1"));
    several.check(CHECK).assert_refused("there is one in east and one in west; pass --namespace");
    assert_eq!(several.verdicts(&format!("--namespace west {CHECK}")), SKIPS);
    assert_eq!(several.verdicts(&format!("--namespace north {CHECK}")), CLEAN);
}

#[needs::test("git")]
fn pools_that_nothing_shows_are_not_taken_for_none() {
    let project =
        Project::committed(&[("new.yaml", cluster("4.18.5")), ("supported.yaml", SUPPORTED.into())]);
    project.write("new.yaml", cluster("4.19.2"));
    assert_eq!(project.verdicts("--base HEAD ."), ["unverified stranded-pool prod"]);
    project.write("live.yaml", cluster("4.18.5"));
    assert_eq!(project.verdicts(CHECK), CLEAN);
}

#[test]
fn a_live_waiver_survives_unless_it_was_applied() {
    let waiver = json!({"cluster-lifecycle-policy/skip": "upgrade-path"});
    let live = |applied: serde_json::Value| {
        let mut annotations = waiver.clone();
        let applied = json!({"metadata": {"annotations": applied}}).to_string();
        annotations["kubectl.kubernetes.io/last-applied-configuration"] = applied.into();
        with_metadata(&cluster("4.18.5"), &format!("annotations: {annotations}"))
    };
    assert_eq!(
        change(&live(json!({"a": "b"})), &cluster("4.20.1")).verdicts(CHECK),
        ["skipped upgrade-path prod"]
    );
    assert_eq!(change(&live(waiver.clone()), &cluster("4.20.1")).verdicts(CHECK), SKIPS);
}

#[test]
fn so_does_a_field_that_the_manifest_never_set() {
    let live = |applied: &str| {
        let annotation =
            format!("annotations: {{kubectl.kubernetes.io/last-applied-configuration: '{applied}'}}");
        BAD_MACHINE.replace("name: web", &format!("name: web\n  {annotation}")) + "  tenancy: host\n"
    };
    assert_eq!(change(&live(r#"{"spec": {}}"#), BAD_MACHINE).verdicts(CHECK), CLEAN);
    assert_eq!(
        change(&live(r#"{"spec": {"tenancy": "host"}}"#), BAD_MACHINE).verdicts(CHECK),
        ["deny dedicated-host web"]
    );
}
