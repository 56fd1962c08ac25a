//! A HelmRelease's `postRenderers`, which run Kustomize on what Helm has printed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::manifest::{Excerpt, Field, Origin, Position, Source};
use crate::render::clues::Clues;
use crate::render::kustomize::{Edits, Folder, Kustomize, Reach};
use crate::render::part::{Part, Printed, Tracer};
use crate::system::programs::complaint;
use crate::yaml::{self, Node};

/// Where Helm's output is put on the stage.
const INPUT: &str = "/post-renderer/helm-output.yaml";

pub struct PostRendered {
    pub built: Arc<dyn Part>,
    pub kustomize: Kustomize,
    /// The `kustomize` of one post-renderer.
    pub settings: Field,
}

impl PostRendered {
    fn run(&self, Printed { text, tracer, .. }: Printed) -> Result<Printed> {
        refuse_old_patches(&self.settings)?;
        let mut edits = Edits::default();
        edits.copy("images", &self.settings);
        edits.set_patches(&self.settings.at("patches"));
        let input = Arc::new(Source::new(INPUT.into(), Path::new(INPUT), Origin::File, text.into()));
        let overlay = Arc::new(self.kustomize.overlay(
            Arc::new(Folder::holding(input.clone())),
            edits,
            Reach::OwnFolder,
        ));
        let text = overlay.text()?.to_string();
        Ok(Printed {
            text,
            file: None,
            tracer: Arc::new(ThroughPatches { patches: overlay, input, before: tracer }),
        })
    }
}

/// Only Flux's beta APIs have these keys.
pub fn refuse_old_patches(settings: &Field) -> Result<()> {
    match ["patchesStrategicMerge", "patchesJson6902"].iter().find(|key| !settings.entries_at(key).is_empty())
    {
        Some(key) => Err(complaint(format!("its {key} is not applied; write those under patches"))),
        None => Ok(()),
    }
}

impl Part for PostRendered {
    fn files(&self) -> Vec<PathBuf> {
        self.built.files()
    }

    /// The settings are in the HelmRelease, whose own digest counts too.
    fn digest(&self) -> u64 {
        self.built.digest()
    }

    fn clues(&self) -> Vec<Arc<Clues>> {
        self.built.clues()
    }

    fn remote(&self) -> Option<String> {
        self.built.remote()
    }

    fn build(self: Arc<Self>) -> Result<Vec<Printed>> {
        self.built.clone().build()?.into_iter().map(|printed| self.run(printed)).collect()
    }
}

struct ThroughPatches {
    patches: Arc<dyn Tracer>,
    input: Arc<Source>,
    before: Arc<dyn Tracer>,
}

impl Tracer for ThroughPatches {
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position> {
        let position = self.patches.trace(object, path, excerpt)?;
        if !Arc::ptr_eq(&position.source, &self.input) {
            return Some(position);
        }
        let part = yaml::split(&self.input.text).into_iter().find(|part| part.contains(&position.start))?;
        self.before.trace(&yaml::parse(&self.input.text, part).into_iter().next()?.root.ok()?, path, excerpt)
    }

    fn why_unfilled(&self) -> Option<&str> {
        self.before.why_unfilled()
    }
}
