//! The checker denies what the module denies.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use testbed::cases::{self, tag_set};
use testbed::objects::is_same_object;
use testbed::wapc::policy;
use testbed::world::World;

use crate::project::Project;

/// Offline, a downgrade from a version that no status confirms may be a revert.
const REVERTS: [&str; 3] = [
    "core/rosa-versions: with no status at all, the old spec is what runs",
    "core/upgrade-path: without any status the old spec stands in for the running version",
    "core/upgrade-path: with an empty status the old spec stands in too",
];

fn list(objects: &[&Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

#[test]
fn on_each_table_case_that_files_can_express() {
    let mut compared = 0;
    for case in cases::all().unwrap() {
        let Some(mut request) = case.request() else { continue };
        if request.get("subResource").is_some()
            || !["CREATE", "UPDATE"].contains(&request["operation"].as_str().unwrap())
        {
            continue;
        }
        // Files have no requester, dry run, registry, outage or cache.
        (request["userInfo"], request["dryRun"]) = (json!({}), json!(false));
        let (settings, world) = (case.settings(), World::of(case.world().cluster));
        let answer = policy().validate(&request, &settings, &world).unwrap().answer;

        let others = world.cluster.iter().filter(|other| !is_same_object(other, &request["object"]));
        let previous: Vec<_> = others.chain(request.get("oldObject")).collect();
        let files = [
            ("new.json", request["object"].to_string()),
            ("live.json", list(&previous)),
            ("settings.json", settings.to_string()),
        ];
        let strict =
            settings["onUnverified"].as_str().is_some_and(|action| action.eq_ignore_ascii_case("deny"));
        let flags = if strict { "--strict" } else { "" };
        let verdicts = Project::with(&files)
            .verdicts(&format!("--previous live.json --settings settings.json {flags} new.json"));
        let denied: BTreeSet<_> = verdicts
            .iter()
            .filter_map(|verdict| verdict.strip_prefix("deny ")?.split(' ').next())
            .map(str::to_owned)
            .collect();

        if REVERTS.contains(&case.name.as_str()) {
            assert!(
                denied.is_empty() && verdicts[0].starts_with("unverified upgrade-path"),
                "{}: {verdicts:?}",
                case.name
            );
        } else {
            assert_eq!(denied, tag_set(answer.denial()), "{}", case.name);
        }
        compared += 1;
    }
    assert!(compared > 600, "only {compared} cases were compared");
}
