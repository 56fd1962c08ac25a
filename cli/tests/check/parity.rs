//! The checker denies what the module denies.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::{Value, json};
use testbed::cases::{self, Case, tag_set};
use testbed::objects::{is_same_object, merge};
use testbed::wapc::policy;
use testbed::world::World;

use crate::project::Project;

/// The checker takes a status with neither a version nor conditions for a stub, so the module gets none.
fn without_stub(mut object: Value) -> Value {
    let reports = |field| {
        object["status"][field].to_string().contains(|it: char| it.is_ascii_digit() || it.is_uppercase())
    };
    if !["version", "controlPlaneVersion", "conditions"].into_iter().any(reports) {
        object.as_object_mut().map(|members| members.remove("status"));
    }
    object
}

/// So that what the new object leaves out is removed, as in an UPDATE.
fn as_applied(old: &Value) -> Value {
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": old.to_string()});
    merge(old.clone(), &json!({"metadata": {"annotations": annotations}}))
}

/// Offline, a move from a version that no status confirms may be a revert, and two clusters may be on
/// different management clusters.
fn is_softened(finding: &Value) -> bool {
    finding["message"].as_str().unwrap().contains("no status says whether")
        || finding["rule"] == "cluster-collision"
}

fn list(objects: &[&Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

fn difference(case: &Case, mut request: Value) -> Option<String> {
    // Files have no requester, dry run, registry, outage or cache.
    (request["userInfo"], request["dryRun"]) = (json!({}), json!(false));
    for object in ["object", "oldObject"] {
        request.get_mut(object).into_iter().for_each(|object| *object = without_stub(object.take()));
    }
    let (settings, World { cluster, unserved, .. }) = (case.settings(), case.world());
    let world = World { unserved, ..World::of(cluster.into_iter().map(without_stub).collect()) };
    let answer = policy().validate(&request, &settings, &world).unwrap().answer;

    let others = world.cluster.iter().filter(|other| !is_same_object(other, &request["object"]));
    let old = request.get("oldObject").filter(|old| old.is_object()).map(as_applied);
    let previous: Vec<_> = others.chain(&old).collect();
    let files = [
        ("new.json", request["object"].to_string()),
        ("live.json", list(&previous)),
        ("settings.json", settings.to_string()),
    ];
    let strict = settings["onUnverified"].as_str().is_some_and(|action| action.eq_ignore_ascii_case("deny"));
    let flags = if strict { "--strict" } else { "" };
    let run = Project::with(&files)
        .json(&format!("--previous live.json --settings settings.json {flags} new.json"));
    let rules = |holds: fn(&Value) -> bool| -> BTreeSet<_> {
        let findings = run.json()["findings"].as_array().unwrap().clone();
        findings.iter().filter(|it| holds(it)).map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
    };
    let (denied, by_module) = (rules(|finding| finding["severity"] == "deny"), tag_set(answer.denial()));
    let agrees = run.code != 2 && &denied | &(&by_module & &rules(is_softened)) == by_module;
    (!agrees).then(|| format!("{}: the module denies {by_module:?}: {run:?}", case.name))
}

#[test]
fn on_each_table_case_that_files_can_express() {
    let is_a_write = |request: &Value| {
        // The API server drops a new object's deletionTimestamp, so no file can stand for an audit of one.
        let is_audit_of_a_deletion = request["operation"] == "CREATE"
            && request["object"]["metadata"]["deletionTimestamp"].is_string();
        request.get("subResource").is_none()
            && !is_audit_of_a_deletion
            && ["CREATE", "UPDATE"].contains(&request["operation"].as_str().unwrap())
    };
    let cases = cases::all().unwrap();
    let writes: Vec<_> =
        cases.iter().filter_map(|case| Some((case, case.request().filter(is_a_write)?))).collect();
    assert!(writes.len() > 600, "only {} cases can be compared", writes.len());
    let differences: Vec<_> =
        writes.into_par_iter().filter_map(|(case, request)| difference(case, request)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
