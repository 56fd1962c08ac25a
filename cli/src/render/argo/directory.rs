//! A source that is a folder of plain manifests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use globset::Glob;

use super::overrides::SourceSettings;
use crate::git::Scope;
use crate::manifest::kinds::may_matter;
use crate::manifest::{Excerpt, Position, Source};
use crate::render::clues::Clues;
use crate::render::delivery::Context;
use crate::render::part::{Part, Printed, Tracer};
use crate::system::files::digest;
use crate::system::programs::complaint;
use crate::walk::Links;
use crate::yaml::Node;

const SKIP: &str = "+argocd:skip-file-rendering";

#[derive(Default)]
struct Directory {
    files: Vec<Arc<Source>>,
    /// The first file that would have to be evaluated.
    jsonnet: Option<String>,
    /// Why Argo CD would refuse it.
    fault: Option<String>,
    digest: u64,
    clues: Vec<Arc<Clues>>,
}

pub fn part(context: &Context, folder: &Path, settings: &SourceSettings) -> Result<Arc<dyn Part>> {
    let glob = |key| {
        let glob = settings.text(key).map(|text| Glob::new(&text)).transpose();
        glob.map(|glob| glob.map(|it| it.compile_matcher())).map_err(complaint)
    };
    let (include, exclude) = (glob("directory.include")?, glob("directory.exclude")?);
    let (workspace, recurses) = (context.workspace, settings.is_true("directory.recurse"));
    let mut directory = Directory::default();
    for file in workspace.lister.files_below(folder, Scope::Walked, Links::FollowedToFiles, &|_| recurses)? {
        let below = file.location.strip_prefix(folder)?;
        let extension = below.extension().and_then(|it| it.to_str()).unwrap_or_default();
        if !["yaml", "yml", "json", "jsonnet"].contains(&extension)
            || exclude.as_ref().is_some_and(|glob| glob.is_match(below))
            || include.as_ref().is_some_and(|glob| !glob.is_match(below))
            || workspace.excludes(&file.location)
        {
            continue;
        }
        match file.readable() {
            Err(outside) => directory.fault = Some(outside.to_string()),
            Ok(real) if extension == "jsonnet" => {
                directory.jsonnet = Some(workspace.lister.read(real)?.name.clone())
            }
            Ok(real) => directory.files.push(workspace.lister.read(real)?),
        }
    }
    directory.files.retain(|file| !file.text.contains(SKIP));
    let contents: Vec<_> = directory.files.iter().map(|file| (&file.location, &file.text)).collect();
    directory.digest = digest((contents, &directory.fault));
    let manifests =
        directory.files.iter().filter(|file| may_matter(&file.text) || file.text.contains("Secret"));
    let mut clues = Clues::in_manifests(manifests.cloned().collect());
    clues.mentions_ours |= directory.files.iter().any(|file| file.is_lfs_pointer());
    directory.clues.push(Arc::new(clues));
    Ok(Arc::new(directory))
}

impl Part for Directory {
    fn files(&self) -> Vec<PathBuf> {
        self.files.iter().map(|file| file.location.to_path_buf()).collect()
    }

    fn digest(&self) -> u64 {
        self.digest
    }

    fn clues(&self) -> Vec<Arc<Clues>> {
        self.clues.clone()
    }

    fn is_empty(&self) -> bool {
        self.files.is_empty() && self.jsonnet.is_none()
    }

    fn gap(&self) -> Option<String> {
        self.jsonnet.as_ref().map(|name| format!("{name} is Jsonnet, which is not evaluated"))
    }

    fn resources(&self) -> Vec<Arc<Source>> {
        self.files.clone()
    }

    fn build(self: Arc<Self>) -> Result<Vec<Printed>> {
        let printed = |file: &Arc<Source>| Printed {
            text: file.text.clone(),
            file: Some(file.name.clone()),
            tracer: Arc::new(AsWritten(file.clone())),
        };
        self.fault
            .as_ref()
            .map_or_else(|| Ok(self.files.iter().map(printed).collect()), |it| Err(complaint(it)))
    }
}

struct AsWritten(Arc<Source>);

impl Tracer for AsWritten {
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position> {
        let reached = object.follow(path);
        let position = Position { source: self.0.clone(), start: reached.start, value: reached.node.span() };
        match excerpt {
            Some(excerpt) => Some(position.narrowed(reached.node.text()?, excerpt)),
            None => Some(position),
        }
    }
}
