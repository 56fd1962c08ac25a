//! An Application of Argo CD.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::overrides::SourceSettings;
use super::{directory, helm, kustomize};
use crate::git::address_of;
use crate::manifest::{Document, Field};
use crate::render::delivery::{Catalogue, Context, Plan, below, top_of};
use crate::render::part::Part;
use crate::system::programs::complaint;
use crate::walk::{KUSTOMIZATION_NAMES, Links};

pub fn plan(context: &Context, application: &Document) -> Result<Plan> {
    let spec = Field::new(application, "spec");
    let destination = match (spec.text_at("destination.server"), spec.text_at("destination.name")) {
        (Some(server), _) if !server.starts_with("https://kubernetes.default.svc") => {
            Some(format!("server {}", address_of(server)))
        }
        (None, Some(name)) if name != "in-cluster" => Some(format!("name {name}")),
        _ => None,
    };
    let namespace = spec.text_at("destination.namespace").map(str::to_owned);
    let mut plan = Plan { namespace, destination, later_wins: true, ..Plan::default() };
    if spec.at("sourceHydrator").node().is_some() {
        plan.gaps.push("its sourceHydrator is not followed".into());
        return Ok(plan);
    }
    let sources = sources_of(application);
    for source in &sources {
        let part = part(context, source, &sources, &mut plan.consulted);
        plan.add(part)?;
    }
    Ok(plan)
}

/// The source of each Application whose folder holds its own file. Any repository has a top, so that is no sign.
pub fn own_addresses(catalogue: &Catalogue) -> Vec<String> {
    let address = |source: Field| {
        let top = top_of(&source.document).ok()?;
        let folder =
            Some(below(top, source.text_at("path")?)).filter(|it| it.starts_with(top) && it != top)?;
        source
            .text_at("repoURL")
            .filter(|_| source.document.source.location.starts_with(folder))
            .map(address_of)
    };
    catalogue
        .all("Application")
        .filter(|it| it.owner().is_none())
        .flat_map(sources_of)
        .filter_map(address)
        .collect()
}

fn sources_of(application: &Document) -> Vec<Field> {
    let spec = Field::new(application, "spec");
    let several = spec.entries_at("sources");
    if several.is_empty() {
        Vec::from_iter(spec.at("source").node().map(|_| spec.at("source")))
    } else {
        several
    }
}

fn part(
    context: &Context,
    source: &Field,
    sources: &[Field],
    consulted: &mut Vec<Document>,
) -> Result<Option<Arc<dyn Part>>> {
    if let Some(chart) = source.text_at("chart") {
        return Err(complaint(format!("its chart {chart} is not in this repository")));
    }
    // Such a source only lends its files to the others.
    if source.text_at("path").is_none() && sources.len() > 1 {
        return Ok(None);
    }
    let (top, lister) = (top_of(&source.document)?, &context.workspace.lister);
    helm::ensure_it_is_here(context, top, source)?;
    let folder =
        lister.find_folder(top, &below(top, source.text_at("path").unwrap_or_default()), Links::Followed)?;
    if context.workspace.excludes_folder(&folder) {
        return Ok(None);
    }
    let settings = SourceSettings::read(lister, top, &folder, source)?;
    consulted.extend(settings.overrides());
    Ok(Some(match tool_for(context, top, &folder, &settings)? {
        "helm" => helm::part(context, top, &folder, &settings, sources)?,
        "kustomize" => kustomize::part(context, &folder, &settings)?,
        "directory" => directory::part(context, &folder, &settings)?,
        _ => return Err(complaint("its source needs a plugin")),
    }))
}

fn tool_for(context: &Context, top: &Path, folder: &Path, settings: &SourceSettings) -> Result<&'static str> {
    let mut named = vec!["helm", "kustomize", "directory", "plugin"];
    // Argo CD drops a block that has only empty values, such as `directory: {recurse: false}`.
    let says_something = |block: &Field| {
        let leaves = block.node().map(|it| it.leaves()).unwrap_or_default();
        leaves.iter().filter_map(|(_, leaf)| leaf.scalar()).any(|text| !["", "false"].contains(&&*text))
    };
    named.retain(|tool| settings.all(tool).iter().any(|block| *tool == "plugin" || says_something(block)));
    let has = |name: &str| {
        anyhow::Ok(context.workspace.lister.find(top, &folder.join(name), Links::Followed)?.is_some())
    };
    match named[..] {
        [tool] => Ok(tool),
        [one, another, ..] => {
            Err(complaint(format!("its source has both {one} and {another}; keep one of them")))
        }
        [] if KUSTOMIZATION_NAMES.map(has).into_iter().collect::<Result<Vec<_>>>()?.contains(&true) => {
            Ok("kustomize")
        }
        [] if has("Chart.yaml")? => Ok("helm"),
        [] => Ok("directory"),
    }
}
