//! The chart's data, the names in its schema, and the rules and grants in `metadata.yml`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::rule_ids;
use cluster_lifecycle_engine::model::policies::Policy;
use cluster_lifecycle_engine::platforms::policies;

use super::Files;
use super::chart_data::{
    self, control_planes, infrastructure, judged, kinds_named, looked_up, platforms, yaml_list,
};
use crate::files::in_project;

pub fn files() -> Result<Files> {
    let policies = policies::all();
    let in_chart = |name| in_project("charts/cluster-lifecycle-policy").join(name);
    let (schema_file, metadata_file) = (in_chart("values.schema.json"), in_project("metadata.yml"));
    let schema = schema(&fs::read_to_string(&schema_file)?, &policies)?;
    let metadata = metadata(&fs::read_to_string(&metadata_file)?, &policies)?;
    let data = chart_data::files(&policies)?.map(|(name, text)| (in_chart("data").join(name), text));
    Ok(data.into_iter().chain([(schema_file, schema), (metadata_file, metadata)]).collect())
}

/// The schema is written by hand, but for the lists of names among its definitions.
fn schema(current: &str, policies: &[Policy]) -> Result<String> {
    let rules: BTreeSet<_> = rule_ids().chain(["all"]).collect();
    let mut text = current.to_owned();
    let definitions = [
        ("platform", platforms(policies)),
        ("controlPlane", control_planes()),
        ("infrastructureProvider", infrastructure()),
        ("ruleId", rules),
    ];
    for (definition, names) in definitions {
        let lines: Vec<_> = names.iter().map(|name| format!("\n        {name:?}")).collect();
        let comment = r#""$comment": "`make generate` writes this list.""#;
        let body = format!("\n      {comment},\n      \"enum\": [{}\n      ]\n    ", lines.join(","));
        text = replace_between(&text, &format!("\n    {definition:?}: {{"), "}", &body)?;
    }
    Ok(text)
}

fn metadata(current: &str, policies: &[Policy]) -> Result<String> {
    let mut operations: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for policy in policies {
        for kind in kinds_named(&policy.judges)? {
            operations.entry(kind).or_default().extend(policy.operations.iter().copied());
        }
    }
    let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (kind, operations) in operations {
        rules.entry((kind.group, kind.versions, Vec::from_iter(operations))).or_default().push(kind.plural);
    }

    let mut text = String::from("rules:\n");
    for ((group, versions, operations), resources) in rules {
        writeln!(text, "  - apiGroups: [{group:?}]\n    apiVersions: {}", yaml_list(versions))?;
        writeln!(
            text,
            "    resources: {}\n    operations: {}",
            yaml_list(&resources),
            yaml_list(&operations)
        )?;
    }
    text.push_str("contextAwareResources:\n");
    for kind in looked_up(policies)? {
        for version in kind.versions.iter().rev() {
            writeln!(text, "  - {{apiVersion: {}, kind: {}}}", kind.api_version(version), kind.name)?;
        }
    }
    let names: Vec<_> = judged(policies)?.iter().map(|kind| kind.name).collect();
    let text = replace_between(current, "from the engine.\n", "mutating:", &text)?;
    replace_between(&text, "io.artifacthub.resources: ", "\n", &names.join(", "))
}

/// Replaces what lies between the first `start` and the next `end`.
fn replace_between(text: &str, start: &str, end: &str, new: &str) -> Result<String> {
    let (before, rest) = text.split_once(start).with_context(|| format!("cannot find {start:?}"))?;
    let (_, after) = rest.split_once(end).with_context(|| format!("cannot find {end:?} after {start:?}"))?;
    Ok([before, start, new, end, after].concat())
}
