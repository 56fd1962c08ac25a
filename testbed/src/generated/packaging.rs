//! The chart's data, the names in its schema, and the rules and grants in `metadata.yml`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::rule_ids;
use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::model::policies::Policy;
use cluster_lifecycle_engine::platforms::{KINDS, policies};

use super::Files;
use crate::files::in_project;

pub fn files() -> Result<Files> {
    let policies = policies::all();
    let in_chart = |name| in_project("charts/cluster-lifecycle-policy").join(name);
    let (schema_file, metadata_file) = (in_chart("values.schema.json"), in_project("metadata.yml"));
    let schema = schema(&fs::read_to_string(&schema_file)?, &policies)?;
    let metadata = metadata(&fs::read_to_string(&metadata_file)?, &policies)?;
    Ok(Files::from([
        (in_chart("data/kinds.yaml"), kinds_data(&policies)?),
        (in_chart("data/platforms.yaml"), platforms_data(&policies)?),
        (schema_file, schema),
        (metadata_file, metadata),
    ]))
}

fn kinds_data(policies: &[Policy]) -> Result<String> {
    let mut text = String::from(
        "# `make generate` writes this file from the engine. It has every kind that a policy judges or reads.\n\
         # Where a kind has a name, only the object of that name is ever read.\n",
    );
    for kind in &judged(policies)? | &looked_up(policies)? {
        let Kind { name, group, plural, .. } = kind;
        let versions = yaml_list(kind.versions);
        writeln!(text, "\n{name}:\n  group: {group:?}\n  versions: {versions}\n  resource: {plural}")?;
        if let Some(only_name) = kind.only_name {
            writeln!(text, "  name: {only_name}")?;
        }
    }
    Ok(text)
}

fn platforms_data(policies: &[Policy]) -> Result<String> {
    let mut text = String::from(
        "# `make generate` writes this file from engine/src/platforms/*/policies.rs. It has each platform's\n\
         # policies. engine/src/model/policies.rs explains the fields.\n",
    );
    for platform in platforms(policies) {
        writeln!(text, "\n{platform}:")?;
        for policy in policies.iter().filter(|policy| policy.platform == platform) {
            writeln!(text, "  {}:", policy.name)?;
            writeln!(text, "    judges: {}", yaml_list(&policy.judges))?;
            writeln!(text, "    operations: {}", yaml_list(policy.operations))?;
            writeln!(text, "    conditions: [{}]", policy.conditions.join(", "))?;
            writeln!(text, "    gets: {}", yaml_list(&policy.gets))?;
            writeln!(text, "    lists: {}", yaml_list(&policy.lists))?;
        }
    }
    Ok(text)
}

/// The schema is written by hand, but for two of its definitions.
fn schema(current: &str, policies: &[Policy]) -> Result<String> {
    let rules: BTreeSet<_> = rule_ids().chain(["all"]).collect();
    let mut text = current.to_owned();
    for (definition, names) in [("platform", platforms(policies)), ("ruleId", rules)] {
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
        for name in &policy.judges {
            operations.entry(kind(name)?).or_default().extend(policy.operations.iter().copied());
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

fn platforms(policies: &[Policy]) -> BTreeSet<&'static str> {
    policies.iter().map(|policy| policy.platform).collect()
}

fn judged(policies: &[Policy]) -> Result<BTreeSet<&'static Kind>> {
    policies.iter().flat_map(|policy| &policy.judges).map(|name| kind(name)).collect()
}

fn looked_up(policies: &[Policy]) -> Result<BTreeSet<&'static Kind>> {
    policies
        .iter()
        .flat_map(|policy| policy.gets.iter().chain(&policy.lists))
        .map(|name| kind(name))
        .collect()
}

fn kind(name: &str) -> Result<&'static Kind> {
    let found = KINDS.iter().copied().find(|kind| kind.name == name);
    found.with_context(|| format!("a policy names {name}, which is not among the engine's KINDS"))
}

fn yaml_list(names: &[&str]) -> String {
    format!("[{}]", Vec::from_iter(BTreeSet::from_iter(names.iter().copied())).join(", "))
}

/// Replaces what lies between the first `start` and the next `end`.
fn replace_between(text: &str, start: &str, end: &str, new: &str) -> Result<String> {
    let (before, rest) = text.split_once(start).with_context(|| format!("cannot find {start:?}"))?;
    let (_, after) = rest.split_once(end).with_context(|| format!("cannot find {end:?} after {start:?}"))?;
    Ok([before, start, new, end, after].concat())
}
