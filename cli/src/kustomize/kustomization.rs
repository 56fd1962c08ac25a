//! What one kustomization refers to.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use ignore::WalkBuilder;

use super::origin::Setters;
use crate::git::checkout::Scope;
use crate::paths::{joined, name_at};
use crate::read::documents;
use crate::read::kinds::{is_judged_name, may_be_looked_up, mentions_our_groups};
use crate::read::node::Node;
use crate::read::source::{Origin, Source, read_bytes};
use crate::read::tree::Tree;

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Seeded anew in each run, so that no file can be made to pass for another.
pub static DIGESTS: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// All paths are real locations.
#[derive(Default)]
pub struct Kustomization {
    pub file: PathBuf,
    pub is_component: bool,
    /// Why Kustomize must not be given it.
    pub fault: Option<String>,
    /// The first thing that rendering it would fetch.
    pub remote: Option<String>,
    /// The kustomizations that it includes, in the order in which they are applied.
    pub folders: Vec<PathBuf>,
    /// Those among them that give the settings of generators and transformers.
    pub plugin_folders: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    /// Patches, and the other files that it reads but that hold no objects.
    pub other_files: Vec<PathBuf>,
    pub mentions_ours: bool,
    /// Of its own text and its files.
    pub digest: u64,
    pub setters: OnceLock<Setters>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Role {
    Resource,
    Component,
    Plugin,
    File,
}

impl Kustomization {
    pub fn file_in(tree: Tree, folder: &Path) -> Option<PathBuf> {
        FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| tree.on_disk(file).is_file())
    }

    /// None if the folder has none. A file of that name may also hold Flux's Kustomization, or our objects.
    pub fn read(tree: Tree, folder: &Path) -> Result<Option<Self>> {
        let Some(file) = Self::file_in(tree, folder) else { return Ok(None) };
        let mut found = Self { file, ..Self::default() };
        let text = match Source::read(&tree.on_disk(&found.file), name_at(&found.file), &found.file) {
            Ok(source) => source.text,
            Err(problem) => return Ok(Some(Self { fault: Some(problem.to_string()), ..found })),
        };
        let mut references = Vec::new();
        match documents::each(&text, |document| document.root).into_iter().next() {
            Some(Ok(root)) => {
                let is_another =
                    |group: &str| !group.is_empty() && !group.starts_with("kustomize.config.k8s.io");
                if root.text_at("apiVersion").is_some_and(is_another) && root.member("spec").is_some() {
                    return Ok(None);
                }
                found.is_component = root.text_at("kind") == Some("Component");
                found.mentions_ours = root.find(&|node| targets_ours(node).then_some(())).is_some()
                    || inflates_ours(&root, &tree.on_disk(folder));
                collect_references(&root, None, &mut references);
            }
            Some(Err(broken)) => {
                found.fault = Some(format!("{}: {}", name_at(&found.file), broken.cause));
                // Any file that it names may be a patch.
                let words = text.split(|next: char| next.is_whitespace() || "[]{},\"'".contains(next));
                references.extend(
                    words.filter(|word| word.contains(['.', '/'])).map(|word| (Role::File, word.into())),
                );
            }
            None => {}
        }
        found.mentions_ours |= mentions_our_groups(&text);
        found.digest = DIGESTS.hash_one(&text);
        found.follow(tree, folder, references)?;
        Ok(Some(found))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.resources).chain(&self.other_files)
    }

    fn follow(&mut self, tree: Tree, folder: &Path, mut references: Vec<(Role, String)>) -> Result<()> {
        references.sort_by_key(|(role, _)| *role);
        self.remote = self.remote.take().or_else(|| first_remote(&references));
        let local = references.iter().filter(|(role, text)| *role != Role::File && !is_remote(*role, text));
        tree.provide(&local.map(|(_, text)| joined(folder, text)).collect::<Vec<_>>(), Scope::Everything)?;

        let mut of_plugins = Vec::new();
        for (role, text) in
            references.iter().filter(|(role, text)| !text.is_empty() && !is_remote(*role, text))
        {
            let Some(real) = tree.real(&joined(folder, text)) else {
                if *role == Role::Plugin {
                    of_plugins.extend(references_of_plugins(text));
                }
                continue;
            };
            let on_disk = tree.on_disk(&real);
            if on_disk.is_dir() && (*role != Role::File || self.fault.is_some() && !folder.starts_with(&real))
            {
                self.plugin_folders.extend((*role == Role::Plugin).then(|| real.clone()));
                self.folders.push(real);
            } else if on_disk.is_file() {
                let bytes = read_bytes(&on_disk).unwrap_or_default();
                self.digest = DIGESTS.hash_one((self.digest, text, &real, &bytes));
                let source = Source::new(String::new(), &real, Origin::File, bytes);
                self.mentions_ours |= mentions_our_groups(&source.text)
                    || *role == Role::Resource && may_be_looked_up(&source.text);
                if *role == Role::Resource && source.is_lfs_pointer() {
                    let fault =
                        format!("{} is a Git LFS pointer; fetch the file with git lfs pull", name_at(&real));
                    (self.fault, self.mentions_ours) = (Some(fault), true);
                }
                if *role == Role::Plugin {
                    of_plugins.extend(references_of_plugins(&source.text));
                }
                if *role == Role::Resource { &mut self.resources } else { &mut self.other_files }.push(real);
            }
        }
        if of_plugins.is_empty() { Ok(()) } else { self.follow(tree, folder, of_plugins) }
    }
}

/// A patch may pick its objects by kind alone.
fn targets_ours(patch: &Node) -> bool {
    patch.text_at("target.kind").is_some_and(is_judged_name) && patch.at("target.group").is_none()
}

/// Of its charts, only those in the repository can be looked into.
fn inflates_ours(kustomization: &Node, folder: &Path) -> bool {
    let home = folder.join(kustomization.text_at("helmGlobals.chartHome").unwrap_or("charts"));
    let charts = kustomization.entries_at("helmCharts").iter().filter_map(|chart| chart.text_at("name"));
    let files = charts.flat_map(|chart| {
        WalkBuilder::new(home.join(chart).join("templates")).standard_filters(false).build()
    });
    files
        .flatten()
        .any(|file| file.path().is_file() && read_bytes(file.path()).is_ok_and(mentions_our_groups))
}

/// The files that Kustomize's own generators and transformers would read, given these settings.
pub fn references_of_plugins(settings: &str) -> Vec<(Role, String)> {
    let mut references = Vec::new();
    for settings in documents::readable(settings) {
        let is_built_in = |node: &Node| (node.text_at("apiVersion") == Some("builtin")).then_some(());
        if settings.find(&is_built_in).is_some() {
            collect_references(&settings, None, &mut references);
        }
    }
    references.into_iter().map(|(_, text)| (Role::File, text)).collect()
}

fn collect_references(node: &Node, role: Option<Role>, references: &mut Vec<(Role, String)>) {
    match (node, role) {
        // A generator's file may be written as `key=path`.
        (Node::Text(text), Some(Role::File)) => {
            let paths = [Some(text.as_ref()), text.split_once('=').map(|(_, path)| path)];
            references.extend(paths.into_iter().flatten().map(|path| (Role::File, path.to_owned())));
        }
        (Node::Text(text), Some(role)) => references.push((role, text.to_string())),
        // A folder may be called 2024.
        (Node::Number(number), Some(role)) => references.push((role, number.to_string())),
        (Node::List(entries), _) => {
            entries.iter().for_each(|entry| collect_references(entry, role, references))
        }
        (Node::Map(members), _) => {
            for member in members {
                // Kustomize takes its keys in any letter case, by Unicode's rules.
                let role = match member.key().to_uppercase().to_lowercase().as_str() {
                    "resources" | "bases" => Some(Role::Resource),
                    "components" => Some(Role::Component),
                    "generators" | "transformers" | "validators" => Some(Role::Plugin),
                    "configurations"
                    | "crds"
                    | "env"
                    | "envs"
                    | "files"
                    | "patches"
                    | "patchesstrategicmerge"
                    | "path"
                    | "paths"
                    | "targetfilepath" => Some(Role::File),
                    key if key.ends_with("annotations")
                        || key.ends_with("labels")
                        || key == "valuesinline" =>
                    {
                        continue;
                    }
                    _ => None,
                };
                collect_references(&member.value, role, references);
            }
        }
        _ => {}
    }
}

pub fn first_remote(references: &[(Role, String)]) -> Option<String> {
    references.iter().find(|(role, text)| is_remote(*role, text)).map(|(_, text)| text.clone())
}

/// A URL, or one of Kustomize's short forms for a Git repository. It tries those before a folder of that name.
fn is_remote(role: Role, text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    if role == Role::File {
        return text.starts_with("http:") || text.starts_with("https:");
    }
    let rest = text.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "+-".contains(next));
    let has_scheme_or_user =
        rest.len() < text.len() && [":/", "::", "@"].iter().any(|sign| rest.starts_with(sign));
    has_scheme_or_user || text.starts_with("github.com/") || text.starts_with("github.com:")
}

/// The files that a kustomization reads besides its resources, found without reading any of them.
pub fn patches_of(tree: Tree, file: &Path) -> Vec<PathBuf> {
    let Ok(source) = Source::read(&tree.on_disk(file), String::new(), file) else { return Vec::new() };
    let mut references = Vec::new();
    documents::readable(&source.text).iter().for_each(|root| collect_references(root, None, &mut references));
    references.retain(|(role, _)| *role == Role::File);
    references.iter().filter_map(|(_, path)| tree.real(&joined(file.parent()?, path))).collect()
}
