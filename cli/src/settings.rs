//! `--settings`: bare settings, or those of the ClusterAdmissionPolicy in a file.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use cluster_lifecycle_engine::settings::Settings;
use serde_json::Value;

use crate::source::{Source, display_name};
use crate::yaml::{self, Node};

pub fn read(path: &Path) -> Result<Settings> {
    let source = Source::read(path, display_name(path))?;
    let (documents, syntax_error) = yaml::objects::<Node>(&source.text);
    if let Some(mistake) = syntax_error {
        bail!(source.problem(mistake));
    }
    let mut documents: Vec<_> = documents.into_iter().map(Node::into_json).collect();
    if documents.iter().any(|document| document.get("kind").is_some()) {
        documents = settings_of_policies(documents);
        if documents.is_empty() {
            bail!("{}: it holds neither bare settings nor a ClusterAdmissionPolicy", source.name);
        }
    }
    let parse = |json| Settings::parse(json).map_err(|cause| anyhow!("{}: {cause}", source.name));
    let mut found = documents.iter().map(parse).collect::<Result<Vec<_>>>()?;
    found.dedup();
    if found.len() > 1 {
        bail!("{}: it holds several sets of settings that differ; pass one", source.name);
    }
    Ok(found.pop().unwrap_or_default())
}

fn settings_of_policies(mut objects: Vec<Value>) -> Vec<Value> {
    objects.retain(|object| object["kind"] == "ClusterAdmissionPolicy");
    // A dump of the cluster's policies holds other modules too.
    let is_ours = |policy: &Value| {
        policy["spec"]["module"].as_str().is_some_and(|module| module.contains("cluster-lifecycle"))
    };
    if objects.iter().any(is_ours) {
        objects.retain(is_ours);
    }
    objects.iter().map(|policy| policy["spec"]["settings"].clone()).collect()
}
