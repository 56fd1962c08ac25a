//! Objects inside Open Cluster Management's wrappers.

use crate::project::{BAD_MACHINE, CLEAN, Project, SUPPORTED, cluster, pool};

fn nested(text: &str, indent: usize) -> String {
    text.trim_end().replace('\n', &format!("\n{}", " ".repeat(indent))) + "\n"
}

/// The image of its first object is on line 12.
fn work(namespace: &str, objects: &[String]) -> String {
    let head = "apiVersion: work.open-cluster-management.io/v1\nkind: ManifestWork";
    let objects: String = objects.iter().map(|object| format!("    - {}", nested(object, 6))).collect();
    format!(
        "{head}\nmetadata: {{name: hosted, namespace: {namespace}}}\nspec:\n  workload:\n    manifests:\n{objects}---\n"
    )
}

fn configuration_policy(key: &str, compliance: &str) -> String {
    format!(
        "apiVersion: policy.open-cluster-management.io/v1\nkind: ConfigurationPolicy\nmetadata: {{name: a}}\nspec:\n  {key}\n  \
         \x20 - complianceType: {compliance}\n      objectDefinition:\n        {}",
        nested(BAD_MACHINE, 8)
    )
}

fn policy(template: &str) -> String {
    let head = "apiVersion: policy.open-cluster-management.io/v1\nkind: Policy\nmetadata: {name: a}";
    format!("{head}\nspec:\n  policy-templates:\n  - objectDefinition:\n      {}", nested(template, 6))
}

#[needs::test("git")]
fn each_managed_cluster_has_objects_of_its_own() {
    let works = |east: &str| {
        work("east", &[cluster(east), pool("4.16.3")]) + &work("west", &[cluster("4.20.1"), pool("4.20.1")])
    };
    let project = Project::committed(&[("a.yaml", works("4.16.3") + SUPPORTED)]);
    assert_eq!(project.verdicts("."), CLEAN);
    project.write("a.yaml", works("4.18.5") + SUPPORTED);
    assert_eq!(project.denials("--base HEAD ."), ["upgrade-path a.yaml:12"]);
}

#[test]
fn a_configuration_policy_holds_objects_unless_it_forbids_them() {
    let denials = |text: String| Project::with(&[("a.yaml", text)]).denials(".");
    let templates = |compliance| configuration_policy("object-templates:", compliance);
    assert_eq!(denials(templates("musthave")), ["dedicated-host a.yaml:13"]);
    assert_eq!(denials(policy(&templates("mustonlyhave"))), ["dedicated-host a.yaml:19"]);
    assert_eq!(
        denials(configuration_policy("object-templates-raw: |", "musthave")),
        ["dedicated-host a.yaml:1"]
    );
    for forbidding in [templates("mustnothave"), policy(&templates("MustNotHave"))] {
        assert_eq!(denials(forbidding), CLEAN);
    }
}
