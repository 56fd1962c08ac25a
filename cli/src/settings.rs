//! `--settings`: bare settings, the Helm chart's values, or those of the ClusterAdmissionPolicy in a file.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use cluster_lifecycle_engine::model::Settings;
use serde_json::Value;

use crate::paths::name_of;
use crate::read::documents::{self, Document};
use crate::read::source::{Problem, Source};
use crate::read::wrappers::Contents;

/// The top-level keys of the chart's values. None is also a setting.
const VALUES: [&str; 11] = [
    "clusterApiVersions",
    "failurePolicy",
    "global",
    "kubewarden",
    "mode",
    "module",
    "namespaceSelector",
    "platforms",
    "policyServer",
    "settings",
    "splitClusterRules",
];

pub fn read(path: &Path) -> Result<Settings> {
    let source = Source::read(path, name_of(path), path)?;
    let documents = documents::each(&source.text, |document| objects_in(document, &source));
    let mut documents = documents.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    if documents.iter().any(|document| document.get("kind").is_some()) {
        documents = settings_of_policies(documents);
        if documents.is_empty() {
            bail!("{}: it holds neither bare settings nor a ClusterAdmissionPolicy", source.name);
        }
    } else {
        documents = documents
            .into_iter()
            .map(settings_of_values)
            .collect::<Result<_>>()
            .map_err(|cause| source.problem(None, cause))?;
    }
    let parse = |json| {
        cluster_lifecycle_engine::settings::parse(json).map_err(|cause| anyhow!("{}: {cause}", source.name))
    };
    let mut found = documents.iter().map(parse).collect::<Result<Vec<_>>>()?;
    found.dedup();
    if found.len() > 1 {
        bail!("{}: it holds several sets of settings that differ; pass one", source.name);
    }
    Ok(found.pop().unwrap_or_default())
}

fn objects_in(Document { text, root, .. }: Document, source: &Source) -> Result<Vec<Value>, Problem> {
    let root = root.map_err(|broken| {
        source.problem(source.offset_of(text).map(|start| start + broken.offset), broken.cause)
    })?;
    if let Some(key) = root.duplicate_key() {
        return Err(
            source.problem(source.offset_of(key), format!("duplicate key \"{key}\"; keep one of them"))
        );
    }
    if root.member("kind").is_none() {
        return Ok(vec![root.to_json()]);
    }
    let objects: Vec<_> = Contents::of(&root).items.iter().map(|item| item.node.to_json()).collect();
    Ok(if objects.is_empty() { vec![root.to_json()] } else { objects })
}

/// Bare settings are left as they are.
fn settings_of_values(mut document: Value) -> Result<Value> {
    let keys = document.as_object().into_iter().flat_map(|members| members.keys());
    let (known, unknown): (Vec<_>, Vec<_>) = keys.partition(|key| VALUES.contains(&key.as_str()));
    match (known.first(), unknown.first()) {
        (None, _) => Ok(document),
        (Some(_), None) => Ok(document["settings"].take()),
        (Some(known), Some(unknown)) => bail!(
            "{known} makes this the Helm chart's values, which have no {unknown}; the policy's settings go under settings"
        ),
    }
}

fn settings_of_policies(mut objects: Vec<Value>) -> Vec<Value> {
    objects.retain(|object| object["kind"] == "ClusterAdmissionPolicy");
    // A dump of the cluster's policies holds other modules too.
    prefer(&mut objects, |policy| {
        policy["spec"]["module"].as_str().is_some_and(|it| it.contains("cluster-lifecycle"))
    });
    // The chart shares the rules for Clusters out among policies that judge nothing else.
    prefer(&mut objects, |policy| {
        let rules = policy["spec"]["rules"].as_array();
        rules
            .is_none_or(|rules| rules.iter().any(|rule| rule["resources"] != serde_json::json!(["clusters"])))
    });
    objects.iter().map(|policy| policy["spec"]["settings"].clone()).collect()
}

fn prefer(policies: &mut Vec<Value>, is_preferred: fn(&Value) -> bool) {
    if policies.iter().any(is_preferred) {
        policies.retain(is_preferred);
    }
}
