//! Each rule's example and fix, from its reference page.

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::RULES;
use cluster_lifecycle_engine::model::Action;
use cluster_lifecycle_engine::rules::{Rule, pool_shrink};
use serde_json::{Value, json};
use testbed::examples::Example;
use testbed::objects::{merge, release, text};

use super::namespace::{Namespace, apply_once_listed, dry_run_until};
use super::{Fleet, LISTED_USER};

pub fn each_rule(fleet: &mut Fleet) -> Result<()> {
    for rule in RULES {
        example_and_fix(fleet, rule).context(rule.id)?;
        fleet.delete_objects()?;
    }
    Ok(())
}

fn example_and_fix(fleet: &Fleet, rule: &Rule) -> Result<()> {
    // One remedy is an annotation that only a listed user may set.
    let kubectl = fleet.kubectl.as_user(LISTED_USER);
    let [bad, fix] = Example::of(rule)?;
    let tag = format!("[{}] ", rule.id);

    for object in &bad.stored {
        kubectl.store(&[complete(fleet, rule, object)?])?;
    }
    let applied = complete(fleet, rule, &bad.applied)?;
    if bad.deletes {
        kubectl.store(std::slice::from_ref(&applied))?;
        kubectl.delete(&applied)?.is_denied_by(&[rule.id])?;
        kubectl.store(&[complete(fleet, rule, &fix.applied)?])?;
        return kubectl.delete(&applied)?.passes();
    }
    let reply = dry_run_until(&kubectl, &applied, |said| said.contains(&tag))?;
    if rule.default_action == Action::Deny {
        kubectl.apply(&[applied])?.is_denied_by(&[rule.id])?;
    } else {
        // The bad example is not stored, since the fix may be to a field that cannot change.
        reply.passes_with_warning(&tag)?;
    }
    for object in fix.stored.iter().filter(|object| !bad.stored.contains(object)) {
        kubectl.store(&[complete(fleet, rule, object)?])?;
    }
    apply_once_listed(&kubectl, &complete(fleet, rule, &fix.applied)?, |said| !said.contains(&tag))?.passes()
}

/// Fills in an example from the documentation, so that the upstream CRDs take it.
fn complete(fleet: &Fleet, rule: &Rule, example: &Value) -> Result<Value> {
    let base = match text(&example["kind"]) {
        "ConfigMap" => return Ok(example.clone()),
        kind => kind.to_lowercase(),
    };
    let mut patch = with_required_fields(example.clone());
    if rule.id == pool_shrink::RULE.id {
        // Where this example leaves the size out, the healthy object must not put it back.
        patch["spec"]["replicas"] = example["spec"]["replicas"].clone();
    }
    Ok(Namespace::create(fleet, text(&example["metadata"]["namespace"]))?.object(&base, patch))
}

/// The examples leave out of a HostedCluster's updates what no rule reads.
fn with_required_fields(mut example: Value) -> Value {
    fn entries<'a>(parent: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        parent.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
    }
    let fill = |entry: &mut Value, defaults: Value| *entry = merge(defaults, entry);
    let image = |entry: &Value| release(text(&entry["version"]))["spec"]["release"].take();

    for update in entries(&mut example, "/status/version/availableUpdates") {
        fill(update, image(update));
    }
    for update in entries(&mut example, "/status/version/conditionalUpdates") {
        fill(update, json!({"release": image(&update["release"])}));
        for risk in entries(update, "/risks") {
            fill(risk, json!({"message": "A known risk", "matchingRules": [{"type": "Always"}]}));
        }
        for condition in entries(update, "/conditions") {
            fill(
                condition,
                json!({"reason": "Evaluated", "message": "", "lastTransitionTime": "2026-03-20T10:40:00Z"}),
            );
        }
    }
    example
}
