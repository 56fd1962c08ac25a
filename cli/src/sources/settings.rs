//! `--settings`: bare settings, the Helm chart's values, or those of the ClusterAdmissionPolicy in a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use cluster_lifecycle_engine::model::Settings;
use serde_json::{Value, json};

use super::base::Base;
use crate::git::{Resolved, Scope, Tree};
use crate::manifest::{Problem, Source, objects_in};
use crate::system::paths::{GivenPath, STDIN, name_of};
use crate::walk::LEADS_OUTSIDE;
use crate::yaml::{self, Fault, Parsed};

/// The top-level keys of the chart's values. None is also a setting.
const VALUES: &[&str] = &[
    "clusterApiVersions",
    "commonAnnotations",
    "commonLabels",
    "controlPlanes",
    "deletionFailurePolicy",
    "failurePolicy",
    "fullnameOverride",
    "global",
    "infrastructure",
    "kubewarden",
    "mode",
    "module",
    "namespaceSelector",
    "platforms",
    "policyServer",
    "settings",
    "splitClusterRules",
];

/// Of several files, the later wins.
pub fn read(paths: &[PathBuf], base: Option<&Base>, notes: &mut Vec<String>) -> Result<Settings> {
    let mut merged = json!({});
    for given in paths.iter().map(|path| GivenPath::new(path)) {
        let later = match base {
            Some(base) => as_at_the_base(&given, base, notes)?,
            None => read_file(&Tree::Working, &given)?,
        };
        // An earlier action for one rule would otherwise outrank a later one for all.
        if !later["rules"]["all"].is_null() {
            merged["rules"] = json!({});
        }
        json_patch::merge(&mut merged, &later);
    }
    cluster_lifecycle_engine::settings::parse(&merged).map_err(|cause| anyhow!("--settings: {cause}"))
}

/// A change may not loosen the gate that judges it, so the settings in Git are those of the base.
fn as_at_the_base(given: &GivenPath, base: &Base, notes: &mut Vec<String>) -> Result<Value> {
    let (name, location, revision) = (name_of(&given.path), &given.location, &base.name);
    let is_in_base = !given.is_stdin() && base.has(location)?;
    if !is_in_base {
        let own = read_file(&Tree::Working, given)?;
        let real = Tree::Working.resolve(location).found().unwrap_or_else(|| location.clone());
        let tracked = base.repository.tracked()?;
        if !location.ancestors().chain(real.ancestors()).any(|path| tracked.contains(path)) {
            return Ok(own);
        }
        notes.push(format!("the change adds {name}, so those settings do not apply until it is merged"));
        return Ok(json!({}));
    }
    // The new settings judge the next change, so a mistake in them is reported now.
    let own = location.symlink_metadata().is_ok().then(|| read_file(&Tree::Working, given)).transpose()?;
    base.tree().provide(std::slice::from_ref(location), Scope::Everything)?;
    match read_file(&base.tree(), given) {
        Ok(earlier) => {
            if own.as_ref() != Some(&earlier) {
                notes.push(format!(
                    "the change edits {name}, but is judged by the settings that it has at {revision}"
                ));
            }
            Ok(earlier)
        }
        Err(error) => {
            notes.push(format!(
                "the default settings apply, since those at {revision} cannot be read: {error:#}"
            ));
            Ok(json!({}))
        }
    }
}

/// The bare settings in a file, which are valid.
fn read_file(tree: &Tree, GivenPath { path, location }: &GivenPath) -> Result<Value> {
    let on_disk = match tree.resolve(location) {
        Resolved::Outside => return Err(Problem::new(&name_of(path), LEADS_OUTSIDE).into()),
        Resolved::Missing if tree.is_working() => path.clone(),
        _ => tree.on_disk(location),
    };
    let source =
        Source::read(if path == Path::new(STDIN) { path } else { &on_disk }, name_of(path), location)?;
    let parsed = yaml::split(&source.text).into_iter().flat_map(|part| yaml::parse(&source.text, part));
    let mut documents =
        parsed.map(|parsed| objects_of(parsed, &source)).collect::<Result<Vec<_>, _>>()?.concat();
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
    let parse = |json| cluster_lifecycle_engine::settings::parse(json).map_err(|cause| anyhow!(cause));
    let mut found =
        documents.iter().map(parse).collect::<Result<Vec<_>>>().with_context(|| source.name.clone())?;
    found.dedup();
    if found.len() > 1 {
        bail!("{}: it holds several sets of settings that differ; pass one", source.name);
    }
    Ok(documents.pop().filter(Value::is_object).unwrap_or_else(|| json!({})))
}

fn objects_of(Parsed { root, ambiguity, .. }: Parsed, source: &Source) -> Result<Vec<Value>, Problem> {
    let root =
        ambiguity.map_or(root, Err).map_err(|Fault { offset, cause }| source.problem(Some(offset), cause))?;
    let objects: Vec<_> = objects_in(&root).into_iter().map(yaml::Node::to_json).collect();
    Ok(if objects.is_empty() || root.member("kind").is_none() { vec![root.to_json()] } else { objects })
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
        rules.is_none_or(|rules| rules.iter().any(|rule| rule["resources"] != json!(["clusters"])))
    });
    objects.iter().map(|policy| policy["spec"]["settings"].clone()).collect()
}

/// Keeps only the preferred policies, if there are any.
fn prefer(policies: &mut Vec<Value>, is_preferred: fn(&Value) -> bool) {
    if policies.iter().any(is_preferred) {
        policies.retain(is_preferred);
    }
}
