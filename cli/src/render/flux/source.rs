//! Tells whether a source of Flux is this repository, and which of its files Flux takes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::git::address_of;
use crate::manifest::{Document, Field};
use crate::render::delivery::{Catalogue, Context, below, top_of};
use crate::system::files::digest;
use crate::system::programs::complaint;
use crate::walk::{Links, Lister};

/// The name that `flux bootstrap` gives to its source and to its Kustomization.
const BOOTSTRAP: &str = "flux-system";
/// Of the files that Flux leaves out unless it is given patterns, these could pass for manifests.
const IGNORED_BY_DEFAULT: &str = ".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\n\
                                  cloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n.goreleaser.yml\n\
                                  .goreleaser.yaml\n.sops.yaml\n.flux.yaml";

/// The files of this repository, as a GitRepository gives them.
pub struct Artifact {
    pub top: PathBuf,
    /// The source's own `ignore`.
    patterns: String,
    sparse_checkout: Vec<PathBuf>,
    /// The folders that are filled from other repositories.
    included: Vec<PathBuf>,
}

/// The source of each bootstrap Kustomization whose path holds its own file.
pub fn own_addresses(catalogue: &Catalogue) -> Vec<String> {
    let address = |it: &Document| {
        let folder = below(top_of(it).ok()?, it.tree.text_at("spec.path").unwrap_or_default());
        let name =
            it.tree.text_at("spec.sourceRef.name").filter(|_| it.source.location.starts_with(folder))?;
        let source =
            catalogue.find("GitRepository", it.tree.text_at("spec.sourceRef.namespace"), name, it).ok()??;
        Some(address_of(source.tree.text_at("spec.url")?))
    };
    let of_operator = catalogue.all("FluxInstance").filter_map(|it| {
        let folder = below(top_of(it).ok()?, it.tree.text_at("spec.sync.path")?);
        it.tree.text_at("spec.sync.url").filter(|_| it.source.location.starts_with(folder)).map(address_of)
    });
    catalogue
        .all("Kustomization")
        .filter(|it| it.name == BOOTSTRAP)
        .filter_map(address)
        .chain(of_operator)
        .collect()
}

impl Artifact {
    /// `reference` is a `sourceRef`. The error is a complaint if that is not this repository.
    pub fn of(context: &Context, reference: &Field) -> Result<Self> {
        let (user, text) = (&reference.document, |key| reference.text_at(key).unwrap_or_default());
        let (kind, name) = (text("kind"), text("name"));
        if kind != "GitRepository" {
            return Err(complaint(match kind {
                "" => "it names no source".into(),
                _ => format!("its source is the {kind} {name}, and not this repository"),
            }));
        }
        let top = top_of(user)?.to_owned();
        let find = |kind, name| context.catalogue.find(kind, reference.text_at("namespace"), name, user);
        let mut artifact =
            Self { top, patterns: String::new(), sparse_checkout: Vec::new(), included: Vec::new() };
        if let Some(source) = find(kind, name)? {
            artifact.take_settings(context, &Field::new(&source, "spec"))?;
        } else if let Some(instance) = find("FluxInstance", "flux")?.filter(|it| is_synced_as(it, name)) {
            let text = |key| instance.tree.text_at(key).unwrap_or_default();
            if text("spec.sync.kind") != kind {
                return Err(complaint(format!("the FluxInstance does not make a GitRepository {name}")));
            }
            context.ensure_it_follows(&artifact.top, text("spec.sync.url"), text("spec.sync.ref"))?;
        } else if name != BOOTSTRAP {
            // Only the bootstrap source is often made outside Git.
            return Err(complaint(format!("its GitRepository {name} is not among the paths")));
        }
        Ok(artifact)
    }

    fn take_settings(&mut self, context: &Context, spec: &Field) -> Result<()> {
        let chosen = ["commit", "name", "tag", "semver", "branch"].into_iter().find_map(|key| {
            Some((key, spec.at("ref").at(key).node()?.scalar().filter(|it| !it.is_empty())?))
        });
        let revision = match chosen {
            Some(("name" | "branch", branch)) => branch,
            Some((key, pinned)) => format!("the {key} {pinned}"),
            None => "master".into(),
        };
        context.ensure_it_follows(&self.top, spec.text_at("url").unwrap_or_default(), &revision)?;
        self.patterns = spec.text_at("ignore").unwrap_or_default().to_owned();
        self.sparse_checkout =
            spec.texts_at("sparseCheckout").into_iter().map(|it| below(&self.top, it)).collect();
        for include in spec.entries_at("include") {
            let path = include.text_at("toPath").or(include.text_at("repository.name"));
            self.included.extend(path.map(|path| below(&self.top, path)));
        }
        Ok(())
    }

    /// Two with the same digest have the same files.
    pub fn digest(&self) -> u64 {
        digest((&self.top, &self.patterns, &self.sparse_checkout))
    }

    /// The real location of a folder that a declaration names.
    pub fn folder(&self, lister: &Lister, path: &str) -> Result<PathBuf> {
        let location = below(&self.top, path);
        if self.included.iter().any(|included| location.starts_with(included)) {
            return Err(complaint(format!("{path} is included from another repository")));
        }
        lister.find_folder(&self.top, &location, Links::Dropped)
    }

    pub fn includes_others_in(&self, folder: &Path) -> bool {
        self.included.iter().any(|included| included.starts_with(folder))
    }

    /// A test for the files at or below these locations that Flux leaves out.
    pub fn filter<'l>(&self, lister: &Lister, files: impl Iterator<Item = &'l Path>) -> Result<Filter<'_>> {
        let above =
            files.flat_map(|file| file.ancestors().skip(1).take_while(|it| it.starts_with(&self.top)));
        let mut matchers = Vec::new();
        for folder in std::collections::BTreeSet::from_iter(above) {
            let file = lister.find_file(&self.top, &folder.join(".sourceignore"), Links::Dropped)?;
            matchers.extend(file.map(|file| matcher(folder, &file.text)));
        }
        matchers.push(matcher(&self.top, &self.patterns));
        if matchers.iter().all(Gitignore::is_empty) {
            matchers.push(matcher(&self.top, IGNORED_BY_DEFAULT));
        }
        Ok(Filter { artifact: self, matchers })
    }
}

pub struct Filter<'a> {
    artifact: &'a Artifact,
    /// A later one wins.
    matchers: Vec<Gitignore>,
}

impl Filter<'_> {
    pub fn drops(&self, file: &Path) -> bool {
        let around = self.matchers.iter().rev().filter(|it| file.starts_with(it.path()));
        let mut answers = around.map(|it| it.matched_path_or_any_parents(file, false));
        let sparse = &self.artifact.sparse_checkout;
        answers.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
            || !sparse.is_empty() && !sparse.iter().any(|folder| file.starts_with(folder))
    }
}

fn matcher(folder: &Path, patterns: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    // A pattern that is no glob matches nothing.
    patterns.lines().for_each(|line| _ = builder.add_line(None, line));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

fn is_synced_as(instance: &Document, name: &str) -> bool {
    let sync = instance.tree.at("spec.sync");
    sync.is_some_and(|it| it.text_at("name").or(instance.namespace.as_deref()).unwrap_or(BOOTSTRAP) == name)
}

/// With a `kubeConfig`, the objects go to another cluster.
pub fn destination_of(spec: &Field) -> Option<String> {
    let name = spec.text_at("kubeConfig.secretRef.name").or(spec.text_at("kubeConfig.configMapRef.name"))?;
    Some(format!("kubeconfig {name}"))
}
