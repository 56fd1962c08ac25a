//! Which policy judges what.

use std::collections::BTreeSet;

use cluster_lifecycle_engine::judge::{RULES, judges};
use cluster_lifecycle_engine::model::Action;
use cluster_lifecycle_engine::platforms::KINDS;
use serde_json::{Value, json};
use testbed::objects::text;

use super::{Helm, deployed, each, everything, file, parsed, platforms, write_specs};

/// A group, a resource and a version.
pub type Target<'a> = [&'a str; 3];

/// The group and resource of each kind whose deletions a policy is sent.
pub fn deleted(spec: &Value) -> BTreeSet<[&str; 2]> {
    let rules = each(&spec["rules"]).filter(|rule| each(&rule["operations"]).any(|it| it == "DELETE"));
    rules.flat_map(|rule| each(&rule["resources"]).map(|it| [&rule["apiGroups"][0], it].map(text))).collect()
}

/// What a policy is sent the writes of.
pub fn targets(spec: &Value) -> BTreeSet<Target<'_>> {
    let mut targets = BTreeSet::new();
    for rule in each(&spec["rules"]) {
        let operations: Vec<_> = each(&rule["operations"]).map(text).filter(|it| *it != "DELETE").collect();
        if operations.is_empty() {
            continue;
        }
        // The audit passes over a rule that does not spell out CREATE.
        let expected: &[&str] = if spec["backgroundAudit"] == true { &["CREATE", "UPDATE"] } else { &["*"] };
        assert_eq!(operations, expected);
        for group in each(&rule["apiGroups"]) {
            for resource in each(&rule["resources"]) {
                targets
                    .extend(each(&rule["apiVersions"]).map(|version| [group, resource, version].map(text)));
            }
        }
    }
    targets
}

fn judged() -> BTreeSet<Target<'static>> {
    let kinds = KINDS.iter().filter(|kind| judges(kind));
    kinds.flat_map(|kind| kind.versions.iter().map(|version| [kind.group, kind.plural, version])).collect()
}

/// Match conditions do not count, since the audit ignores them.
fn assert_each_rule_runs_once(objects: &[Value]) {
    let specs: Vec<_> =
        write_specs(objects).map(|spec| (spec, targets(spec), parsed(&spec["settings"]))).collect();
    for target in specs.iter().flat_map(|(_, targets, _)| targets) {
        let reached: Vec<_> = specs
            .iter()
            .filter(|(spec, targets, _)| {
                let converts = spec["matchPolicy"] != "Exact";
                targets.iter().any(|named| named == target || converts && named[..2] == target[..2])
            })
            .collect();
        for rule in RULES {
            let runs = reached
                .iter()
                .filter(|(.., settings)| settings.action(rule.id, rule.default_action) != Action::Ignore);
            assert_eq!(runs.count(), 1, "{} on {target:?}", rule.id);
        }
    }
}

#[test]
fn the_metadata_names_every_judged_kind_and_no_other() {
    assert_eq!(targets(&file("metadata.yml")), judged());
}

#[needs::test("helm")]
fn so_does_the_chart_with_everything_chosen_and_it_gives_each_finding_once() {
    let objects = Helm::find().render(&everything()).unwrap();
    assert_eq!(write_specs(&objects).flat_map(targets).collect::<BTreeSet<_>>(), judged());
    assert_each_rule_runs_once(&objects);
    assert_eq!(identities(&objects).len(), objects.len());
}

#[test]
fn the_manifests_together_give_each_finding_once_and_share_no_object() {
    let objects = deployed();
    assert_each_rule_runs_once(&objects);
    assert_eq!(identities(&objects).len(), objects.len());
}

#[needs::test("helm")]
fn any_combination_of_platforms_gives_each_finding_once() {
    let helm = Helm::find();
    let all = platforms();
    for combination in 1..1 << all.len() {
        let chosen: Vec<_> = all
            .iter()
            .enumerate()
            .filter(|(bit, _)| combination >> bit & 1 == 1)
            .map(|(_, name)| name)
            .collect();
        assert_each_rule_runs_once(&helm.render(&json!({"platforms": chosen})).unwrap());
    }
}

#[test]
fn only_kinds_that_are_always_served_together_share_a_policy() {
    let together: [&[&str]; 3] = [
        &["hostedclusters", "nodepools"],
        &["rosacontrolplanes", "rosamachinepools"],
        &["awsmachines", "awsmachinetemplates"],
    ];
    for spec in write_specs(&deployed()) {
        let resources: Vec<_> = targets(spec).into_iter().map(|[_, resource, _]| resource).collect();
        assert!(resources.len() == 1 || together.contains(&&resources[..]), "{resources:?}");
    }
}

#[test]
fn a_policy_server_that_is_down_or_slow_blocks_no_write() {
    for spec in write_specs(&deployed()) {
        assert_eq!(spec["failurePolicy"], "Ignore");
        assert!(spec["timeoutSeconds"].is_u64() && spec["timeoutEvalSeconds"] == spec["timeoutSeconds"]);
    }
}

pub fn identities(objects: &[Value]) -> BTreeSet<[&str; 2]> {
    objects.iter().map(|object| [text(&object["kind"]), text(&object["metadata"]["name"])]).collect()
}
