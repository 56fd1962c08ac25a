//! What holds of the built module for any input. The seed is fixed, so every run is the same.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use testbed::cases::{check_well_formed, tags};
use testbed::wapc::{Call, Response, policy};

use crate::strategies::{Scene, any_json, edited, fleet, hostile_text, put, settings_paths, table_case};

fn evaluate(scene: &Scene) -> Call<Response> {
    let call = policy().validate(&scene.request, &scene.settings, &scene.world).unwrap();
    check_well_formed(&call).unwrap();
    call
}

fn assert_untouched(scene: &Scene) {
    let Call { answer, host_calls, .. } = evaluate(scene);
    assert!(
        answer.accepted && answer.warnings().is_empty() && host_calls.is_empty(),
        "{answer:?} {host_calls:?}"
    );
}

/// Each line of the answer without its leading rule IDs, and without the line that ends a denial.
fn bodies(answer: &Response) -> Vec<&str> {
    let denials = answer.denial().rsplit_once('\n').map_or("", |(findings, _closing)| findings);
    let lines = denials.lines().chain(answer.warnings().iter().map(String::as_str));
    lines
        .map(|line| {
            assert!(line.starts_with('['), "a line has no rule: {line:?}");
            let mut body = line;
            while let Some((_, rest)) = body.strip_prefix('[').and_then(|tagged| tagged.split_once("] ")) {
                body = rest;
            }
            body
        })
        .collect()
}

fn with_keys_reversed(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members: Vec<_> = members
                .iter()
                .rev()
                .map(|(key, member)| format!("{}:{}", json!(key), with_keys_reversed(member)))
                .collect();
            format!("{{{}}}", members.join(","))
        }
        Value::Array(entries) => {
            format!("[{}]", entries.iter().map(with_keys_reversed).collect::<Vec<_>>().join(","))
        }
        scalar => scalar.to_string(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_update_that_leaves_spec_and_annotations_alone_is_not_judged(
        mut scene in edited(any_json(), 0..4),
        changes in vec(any_json(), 4),
    ) {
        let old = scene.request.get("object").unwrap_or(&scene.request["oldObject"]).clone();
        let mut new = old.clone();
        new["status"] = changes[0].clone();
        if let Some(metadata) = new.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.extend(["labels", "finalizers", "ownerReferences"].map(str::to_owned).into_iter().zip(changes[1..].to_vec()));
        }
        (scene.request["operation"], scene.request["oldObject"], scene.request["object"]) = (json!("UPDATE"), old, new);
        assert_untouched(&scene);
    }

    #[test]
    fn a_delete_of_an_object_with_no_label_is_not_judged(mut scene in edited(any_json(), 0..4)) {
        let mut stored = scene.request["object"].take().as_object().cloned().unwrap_or_default();
        stored.insert("metadata".into(), json!({"name": "prod"}));
        (scene.request["operation"], scene.request["oldObject"]) = (json!("DELETE"), stored.into());
        assert_untouched(&scene);
    }

    #[test]
    fn any_value_in_any_object_gets_a_well_formed_answer(scene in edited(any_json(), 1..6)) {
        evaluate(&scene);
    }

    #[test]
    fn any_value_in_the_settings_gets_a_well_formed_answer(mut scene in table_case(), place: Index, value in any_json()) {
        let paths = settings_paths(&scene.settings);
        put(&mut scene.settings, &paths[place.index(paths.len())], value);
        let verdict = policy().validate_settings(&scene.settings).unwrap();
        prop_assert_eq!(verdict.valid, verdict.message.is_none());
        evaluate(&scene);
    }

    #[test]
    fn a_failed_lookup_never_turns_an_accept_into_a_denial(
        mut scene in fleet(),
        failing in subsequence(vec!["HostedCluster", "NodePool", "ROSAControlPlane", "ROSAMachinePool", "ConfigMap"], 1..=5),
        is_forbidden: bool,
    ) {
        let was_accepted = evaluate(&scene).answer.accepted;
        let failures = if is_forbidden { &mut scene.world.forbidden } else { &mut scene.world.outage };
        failures.extend(failing.into_iter().map(str::to_owned));
        prop_assert!(evaluate(&scene).answer.accepted || !was_accepted);
    }

    #[test]
    fn the_order_of_listed_pools_never_changes_the_answer(
        (mut scene, shuffled) in fleet().prop_flat_map(|scene| (Just(scene.clone()), Just(scene.world.cluster).prop_shuffle())),
    ) {
        let before = evaluate(&scene).answer;
        scene.world.cluster = shuffled;
        prop_assert_eq!(evaluate(&scene).answer, before);
    }

    #[test]
    fn the_order_of_keys_never_changes_the_answer(scene in edited(any_json(), 0..3)) {
        let payload = with_keys_reversed(&json!({"request": scene.request, "settings": scene.settings}));
        prop_assert_eq!(policy().validate_bytes(payload.into(), &scene.world).unwrap().answer, evaluate(&scene).answer);
    }

    #[test]
    fn text_from_an_object_stays_text(scene in edited(hostile_text().prop_map(Value::from), 1..12)) {
        let answer = evaluate(&scene).answer;
        prop_assert!(!answer.message().contains("[forged-rule]"));
        for body in bodies(&answer) {
            let is_unsafe = |character: char| character.is_control() || ['\u{2028}', '\u{fffd}'].contains(&character);
            prop_assert!(tags(body).is_empty() && !body.contains(is_unsafe), "{body:?}");
        }
    }

    #[test]
    fn every_finding_has_a_path_and_a_remedy(scene in prop_oneof![edited(any_json(), 0..2), fleet()]) {
        for body in bodies(&evaluate(&scene).answer).into_iter().filter(|body| !body.starts_with("not checked: ")) {
            let (path, rest) = body.split_once(": ").unwrap_or_default();
            let remedy = rest.rsplit_once("; ").unwrap_or_default().1;
            prop_assert!((path.starts_with("spec.") || path.starts_with("metadata.")) && !path.contains(' '), "{body}");
            prop_assert!(remedy.contains(' '), "{body}");
        }
    }
}
