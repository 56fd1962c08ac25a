//! A source that Argo CD builds with Kustomize.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::overrides::SourceSettings;
use crate::render::delivery::Context;
use crate::render::kustomize::{Edits, Folder, Reach};
use crate::render::part::Part;
use crate::system::files::digest;
use crate::system::paths::joined;

pub fn part(context: &Context, location: &Path, settings: &SourceSettings) -> Result<Arc<dyn Part>> {
    let (workspace, mut edits) = (context.workspace, Edits::default());
    for key in ["namePrefix", "nameSuffix", "namespace"] {
        edits.set(key, settings.text(&format!("kustomize.{key}")));
    }
    let mut components = settings.texts("kustomize.components");
    if settings.is_true("kustomize.ignoreMissingComponents") {
        let tree = &workspace.lister.tree;
        let locations: Vec<_> = components.iter().map(|it| joined(location, it)).collect();
        tree.provide(&locations, crate::git::Scope::Walked)?;
        components.retain(|it| {
            it.contains("://") || tree.resolve_from(location, &joined(location, it)).found().is_some()
        });
    }
    edits.set("components", Some(components.clone()));
    let patches = settings.get("kustomize.patches");
    edits.set_patches(&patches);
    edits.set("images", Some(Vec::from_iter(settings.texts("kustomize.images").iter().map(|it| image(it)))));
    let replicas = settings.get("kustomize.replicas").entries_at("").into_iter().filter_map(|entry| {
        Some(json!({"name": entry.text_at("name")?, "count": entry.at("count").node()?.scalar()?.parse::<u64>().ok()?}))
    });
    edits.set("replicas", Some(Vec::from_iter(replicas)));
    edits.set("commonAnnotations", merged(settings, "kustomize.commonAnnotations"));
    let labels = merged(settings, "kustomize.commonLabels").map(|pairs| {
        let selects = !settings.is_true("kustomize.labelWithoutSelector");
        let in_templates = selects || settings.is_true("kustomize.labelIncludeTemplates");
        json!([{"pairs": pairs, "includeSelectors": selects, "includeTemplates": in_templates}])
    });
    edits.set("labels", labels);

    let patch_files: Vec<_> =
        patches.entries_at("").iter().map(|it| it.text_at("path").map(str::to_owned)).collect();
    let read = || Folder::read(&workspace.lister.tree, location, None, &edits).map(Arc::new);
    let folder = workspace.folders.get(digest(("argo", location, components, patch_files)), read)?;
    Ok(Arc::new(workspace.renderers.kustomize.overlay(folder, edits, reach(context))))
}

/// Only the server's own settings can lift Kustomize's load restriction.
fn reach(context: &Context) -> Reach {
    let mut servers = context.catalogue.named("ConfigMap", "argocd-cm").iter();
    let lifts = |options: &str| options.contains("LoadRestrictionsNone");
    match servers.any(|it| it.tree.follow("data.kustomize.buildOptions").node.text().is_some_and(lifts)) {
        true => Reach::Repository,
        false => Reach::OwnFolder,
    }
}

fn merged(settings: &SourceSettings, path: &str) -> Option<Map<String, Value>> {
    let maps = settings.all(path).into_iter().filter_map(|it| it.node()?.to_json().as_object().cloned());
    Some(maps.flatten().collect::<Map<_, _>>()).filter(|merged| !merged.is_empty())
}

/// From `name:tag`, `name@digest` or `name=other:tag`, as `kustomize edit set image` takes them.
fn image(written: &str) -> Value {
    let (old, new) = written.split_once('=').map_or((None, written), |(old, new)| (Some(old), new));
    let (new, digest) = new.split_once('@').map_or((new, None), |(new, digest)| (new, Some(digest)));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (new, tag) = tagged.map_or((new, None), |(new, tag)| (new, Some(tag)));
    let keys =
        [("name", old.or(Some(new))), ("newName", old.and(Some(new))), ("newTag", tag), ("digest", digest)];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
