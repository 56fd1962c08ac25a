//! One kustomization, with the files that it reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use ignore::WalkBuilder;

use super::references::{self, Reference, Role};
use crate::git::{Resolved, Scope, Tree};
use crate::manifest::kinds::{is_judged_name, may_be_looked_up, mentions_our_groups};
use crate::manifest::{Origin, Source};
use crate::system::files;
use crate::system::paths::{joined, may_lead_to, name_at};
use crate::walk::{KUSTOMIZATION_NAMES, LEADS_OUTSIDE};
use crate::yaml::{self, Node};

pub struct Kustomization {
    /// The real location of its folder.
    pub folder: PathBuf,
    pub file: IncludedFile,
    /// The parsed file. It is null if the file is empty or broken.
    pub keys: Node,
    /// Why Kustomize must not be given it.
    pub fault: Option<String>,
    /// The first thing that rendering it would fetch.
    pub remote: Option<String>,
    /// The kustomizations that it includes, in the order in which they are applied.
    pub folders: Vec<IncludedFolder>,
    pub files: Vec<IncludedFile>,
    pub mentions_ours: bool,
}

pub struct IncludedFile {
    pub role: Role,
    /// The location at which the kustomization looks for it. That of the source has its links resolved.
    pub written: PathBuf,
    pub source: Arc<Source>,
}

#[derive(Hash)]
pub struct IncludedFolder {
    pub is_plugin: bool,
    pub written: PathBuf,
    pub real: PathBuf,
}

impl Kustomization {
    /// None if the folder has none. A file of that name may also hold Flux's Kustomization, or our objects.
    pub fn read(tree: &Tree, folder: &Path) -> Result<Option<Self>> {
        let Some((written, real)) = file_in(tree, folder) else { return Ok(None) };
        let source = read_source(tree, &real)?;
        let parts = yaml::split(&source.text).into_iter();
        let first = parts.flat_map(|part| yaml::parse(&source.text, part)).next();
        let (keys, fault, references) = match first.map_or(Ok(Node::default()), |parsed| parsed.root) {
            Ok(keys) if is_another_object(&keys) => return Ok(None),
            Ok(keys) => (keys.clone(), None, references::in_kustomization(&keys)),
            Err(fault) => {
                let fault = format!("{}: {}", source.name, fault.cause);
                (Node::default(), Some(fault), references::in_broken_kustomization(&source.text))
            }
        };
        let mentions_ours = mentions_our_groups(&source.text)
            || keys.find(&|node| targets_ours(node).then_some(())).is_some()
            || inflates_ours(tree, folder, &keys)?;
        let (file, folder) = (IncludedFile { role: Role::File, written, source }, folder.to_owned());
        let (remote, folders, files) = Default::default();
        let mut kustomization = Self { folder, file, keys, fault, remote, folders, files, mentions_ours };
        kustomization.follow(tree, references)?;
        Ok(Some(kustomization))
    }

    /// The kustomization that Flux makes for a folder that has none.
    pub fn listing(tree: &Tree, folder: &Path, resources: &[PathBuf]) -> Result<Self> {
        let mut kustomization = Self::made_up(folder, resources);
        kustomization.follow(tree, references::in_kustomization(&kustomization.keys))?;
        Ok(kustomization)
    }

    /// It lists these locations within the folder, but has not read them.
    pub fn made_up(folder: &Path, resources: &[PathBuf]) -> Self {
        // With the dot, no name passes for a URL.
        let below =
            resources.iter().filter_map(|it| Some(format!("./{}", it.strip_prefix(folder).ok()?.display())));
        let (keys, written) =
            (serde_json::json!({"resources": Vec::from_iter(below)}), folder.join(KUSTOMIZATION_NAMES[0]));
        let source =
            Arc::new(Source::new(name_at(&written), &written, Origin::File, keys.to_string().into()));
        let (file, folder) = (IncludedFile { role: Role::File, written, source }, folder.to_owned());
        let (fault, remote, folders, files, mentions_ours) = Default::default();
        Self { folder, file, keys: Node::from(&keys), fault, remote, folders, files, mentions_ours }
    }

    /// Whether it has no keys but an empty list of resources.
    pub fn lists_nothing(&self) -> bool {
        let is_idle = |key: &str| ["apiVersion", "kind", "resources"].contains(&key);
        self.fault.is_none()
            && self.folders.is_empty()
            && self.keys.entries_at("resources").is_empty()
            && self.keys.members().iter().all(|member| is_idle(&member.key))
    }

    pub fn is_component(&self) -> bool {
        self.keys.text_at("kind") == Some("Component")
    }

    /// Its own file, and those that it names.
    pub fn all_files(&self) -> impl Iterator<Item = &IncludedFile> {
        [&self.file].into_iter().chain(&self.files)
    }

    pub fn resources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files.iter().filter(|file| file.role == Role::Resource).map(|file| &file.source)
    }

    pub fn digest(&self) -> u64 {
        let files: Vec<_> = self.all_files().map(|file| (&file.written, &file.source.text)).collect();
        files::digest((files, &self.folders, &self.fault))
    }

    /// Reads the files that these references name, and notes the folders.
    pub fn follow(&mut self, tree: &Tree, mut references: Vec<Reference>) -> Result<()> {
        references.sort_by_key(|reference| reference.role);
        let (remote, local): (Vec<_>, Vec<_>) = references.into_iter().partition(Reference::is_remote);
        self.remote = self.remote.take().or(remote.into_iter().next().map(|reference| reference.text));
        let locations: Vec<_> = local.iter().map(|reference| joined(&self.folder, &reference.text)).collect();
        let may_exist = |location: &&PathBuf| !self.folder.starts_with(location);
        tree.provide(&locations.iter().filter(may_exist).cloned().collect::<Vec<_>>(), Scope::Everything)?;

        let mut of_plugins = Vec::new();
        for (Reference { role, text }, written) in local.into_iter().zip(locations) {
            // Keys such as `path` also name fields, so a file is only taken to be meant where there is one.
            let is_meant = || role != Role::File || tree.on_disk(&written).is_file();
            let resolved = match may_lead_to(&self.folder, &written) && !climbs_out(&self.folder, &text) {
                true => tree.resolve_from(&self.folder, &written),
                false => Resolved::Outside,
            };
            match resolved {
                Resolved::Outside if is_meant() => self.fault = Some(format!("{text}: {LEADS_OUTSIDE}")),
                Resolved::At(real) if tree.on_disk(&real).is_file() => {
                    let source = read_source(tree, &real)?;
                    if role == Role::Plugin {
                        of_plugins.extend(references::in_plugin_settings(&source.text));
                    }
                    self.add_file(IncludedFile { role, written, source });
                }
                // The roles of a broken kustomization's references are not known.
                Resolved::At(real)
                    if role != Role::File || self.keys.is_null() && !self.folder.starts_with(&real) =>
                {
                    self.folders.push(IncludedFolder { is_plugin: role == Role::Plugin, written, real });
                }
                // A plugin's settings may be written in place.
                Resolved::Missing if role == Role::Plugin => {
                    of_plugins.extend(references::in_plugin_settings(&text))
                }
                _ => {}
            }
        }
        if of_plugins.is_empty() { Ok(()) } else { self.follow(tree, of_plugins) }
    }

    fn add_file(&mut self, file: IncludedFile) {
        let IncludedFile { role, source, .. } = &file;
        self.mentions_ours = self.mentions_ours
            || if *role == Role::Resource {
                may_be_looked_up(&source.text)
            } else {
                mentions_our_groups(&source.text)
            };
        if *role == Role::Resource && source.is_lfs_pointer() {
            self.fault =
                Some(format!("{} is a Git LFS pointer; fetch the file with git lfs pull", source.name));
            self.mentions_ours = true;
        }
        self.files.push(file);
    }
}

/// The files that the kustomization of a folder reads besides its resources, found without reading them.
pub fn patches_in(tree: &Tree, folder: &Path) -> Result<Vec<PathBuf>> {
    let Some((_, real)) = file_in(tree, folder) else { return Ok(Vec::new()) };
    let documents = yaml::readable(&read_source(tree, &real)?.text);
    let files = documents.iter().flat_map(references::in_kustomization).filter(|it| it.role == Role::File);
    Ok(files.filter_map(|file| tree.resolve_from(folder, &joined(folder, file.text)).found()).collect())
}

/// The location of a folder's kustomization file, as it is written and with links resolved.
pub fn file_in(tree: &Tree, folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let written =
        KUSTOMIZATION_NAMES.iter().map(|name| folder.join(name)).find(|it| tree.on_disk(it).is_file())?;
    let real = tree.resolve_from(folder, &written).found()?;
    Some((written, real))
}

/// A path that leaves the repository and comes back would, on a stage, lead to the real files.
fn climbs_out(folder: &Path, path: &str) -> bool {
    let turns = Path::new(path).ancestors().filter(|way| way.ends_with(".."));
    turns.map(|way| joined(folder, way)).any(|above| !may_lead_to(folder, &above))
}

fn read_source(tree: &Tree, real: &Path) -> Result<Arc<Source>> {
    Ok(Arc::new(Source::read(&tree.on_disk(real), name_at(real), real)?))
}

fn is_another_object(keys: &Node) -> bool {
    let is_another = |group: &str| !group.is_empty() && !group.starts_with("kustomize.config.k8s.io");
    keys.text_at("apiVersion").is_some_and(is_another) && keys.member("spec").is_some()
}

/// A patch may pick its objects by kind alone.
fn targets_ours(patch: &Node) -> bool {
    patch.text_at("target.kind").is_some_and(is_judged_name) && patch.at("target.group").is_none()
}

/// Of a kustomization's Helm charts, only those in the repository can be looked into.
fn inflates_ours(tree: &Tree, folder: &Path, keys: &Node) -> Result<bool> {
    let home = joined(folder, keys.text_at("helmGlobals.chartHome").unwrap_or("charts"));
    for chart in keys.entries_at("helmCharts").iter().filter_map(|chart| chart.text_at("name")) {
        let templates = joined(&home, chart).join("templates");
        tree.provide(std::slice::from_ref(&templates), Scope::Everything)?;
        let Some(templates) = tree.resolve_from(folder, &templates).found() else { continue };
        for file in WalkBuilder::new(tree.on_disk(&templates)).standard_filters(false).build().flatten() {
            if file.file_type().is_some_and(|file_type| file_type.is_file())
                && mentions_our_groups(&String::from_utf8_lossy(&files::read(file.path())?))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
