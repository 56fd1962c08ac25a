//! A Kustomization of Flux.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::finish::Finished;
use super::post_render::refuse_old_patches;
use super::source::{Artifact, destination_of};
use super::variables::Variables;
use crate::git::Scope;
use crate::manifest::{Document, Field};
use crate::render::delivery::{Context, Plan, Workspace};
use crate::render::kustomize::{Edits, Folder, Reach};
use crate::render::part::Part;
use crate::system::files::digest;
use crate::system::paths::{joined, name_at};
use crate::walk::{Links, is_kustomization};

pub fn plan(context: &Context, kustomization: &Document) -> Result<Plan> {
    let spec = Field::new(kustomization, "spec");
    let mut plan = Plan { destination: destination_of(&spec), ..Plan::default() };
    let part = part(context, &spec, &mut plan);
    plan.add(part)?;
    Ok(plan)
}

fn part(context: &Context, spec: &Field, plan: &mut Plan) -> Result<Option<Arc<dyn Part>>> {
    let (workspace, artifact) = (context.workspace, Artifact::of(context, &spec.at("sourceRef"))?);
    let location = artifact.folder(&workspace.lister, spec.text_at("path").unwrap_or_default())?;
    if workspace.excludes_folder(&location) {
        return Ok(None);
    }
    refuse_old_patches(spec)?;
    if artifact.includes_others_in(&location) {
        plan.gaps.push("its source includes files of another repository".into());
    }
    let mut components = Vec::new();
    for component in spec.texts_at("components") {
        let is_missing = || {
            anyhow::Ok(
                workspace
                    .lister
                    .find(&artifact.top, &joined(&location, component), Links::Dropped)?
                    .is_none(),
            )
        };
        if !spec.is_true_at("ignoreMissingComponents") || component.contains("://") || !is_missing()? {
            components.push(component);
        }
    }
    let mut edits = Edits::default();
    edits.set("components", Some(components.clone()));
    let folder = workspace.folders.get(digest((&location, artifact.digest(), components)), || {
        let resources = resources_in(workspace, &artifact, &location)?;
        let mut folder = Folder::read(&workspace.lister.tree, &location, resources.as_deref(), &edits)?;
        folder.fault = first_left_out(workspace, &artifact, &folder)?;
        Ok(Arc::new(folder))
    })?;
    edits.set("namespace", spec.text_at("targetNamespace"));
    ["namePrefix", "nameSuffix", "images"].iter().for_each(|key| edits.copy(key, spec));
    edits.set_patches(&spec.at("patches"));

    let built = Arc::new(workspace.renderers.kustomize.overlay(folder, edits, Reach::Repository));
    // Looking for a ConfigMap may have other roots rendered.
    let matters =
        built.clues().iter().any(|clues| clues.mentions_ours || clues.declares || clues.has_settings());
    let variables =
        if matters { Variables::of(context, &spec.at("postBuild"), &mut plan.consulted)? } else { None };
    Ok(Some(Arc::new(Finished { built, variables, common_metadata: spec.at("commonMetadata") })))
}

/// What Flux lists in the kustomization that it makes. None if the folder has its own.
fn resources_in(workspace: &Workspace, artifact: &Artifact, folder: &Path) -> Result<Option<Vec<PathBuf>>> {
    let listed = workspace.lister.files_below(folder, Scope::Walked, Links::Dropped, &|_| true)?;
    let mut files: Vec<_> = listed.into_iter().map(|file| file.location).collect();
    let filter = artifact.filter(&workspace.lister, files.iter().map(PathBuf::as_path))?;
    files.retain(|file| !filter.drops(file));
    let kustomized: BTreeSet<_> =
        files.iter().filter(|it| is_kustomization(it)).filter_map(|it| it.parent()).collect();
    if kustomized.contains(folder) {
        return Ok(None);
    }
    let resources = files.iter().filter(|file| !workspace.excludes(file)).filter_map(|file| {
        let outermost = file.ancestors().filter(|above| kustomized.contains(above)).last();
        outermost.or(file.extension().filter(|it| *it == "yaml" || *it == "yml").map(|_| file.as_path()))
    });
    Ok(Some(BTreeSet::from_iter(resources).into_iter().map(Path::to_owned).collect()))
}

/// Why Flux would not find a file that the kustomization names.
fn first_left_out(workspace: &Workspace, artifact: &Artifact, folder: &Folder) -> Result<Option<String>> {
    if let Some(link) = folder.first_link() {
        return Ok(Some(format!("{} is reached through a link, and Flux drops links", name_at(link))));
    }
    let files = folder.named_files();
    let filter = artifact.filter(&workspace.lister, files.iter().copied())?;
    Ok(files
        .iter()
        .find(|file| filter.drops(file))
        .map(|file| format!("its source leaves out {}", name_at(file))))
}
