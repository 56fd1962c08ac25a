//! Whether an object moves back to a version that its file named in an earlier commit.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cluster_lifecycle_engine::model::{History, Settings, Version};

use super::base::Base;
use super::checkout::Checkout;
use super::repository::{Repository, Revision};
use crate::paths::Given;
use crate::read::collection::Collection;
use crate::read::manifest::Manifest;
use crate::read::reader::Reader;
use crate::read::source::{Origin, Source, read_bytes};
use crate::read::tree::Tree;

/// Rendering a commit is slow. So many of the newest are tried, and so many of those that name the version.
const MAX_RENDERINGS: usize = 5;
const BLOBS_AT_ONCE: usize = 32;

pub struct Question<'a> {
    pub manifest: &'a Manifest,
    pub earlier: &'a Manifest,
    pub version: Version,
}

/// One answer for each question.
pub fn answers(
    base: &Base,
    reader: &Reader,
    settings: &Settings,
    questions: &[Question],
) -> Result<Vec<History>> {
    let changed = match reader.render {
        Some(_) if !questions.is_empty() => base.repository.changed_since(&base.commit)?,
        _ => Vec::new(),
    };
    let mut searches: Vec<_> =
        questions.iter().map(|question| Search::new(question, base, &changed)).collect();
    let mut by_repository = HashMap::<_, HashMap<PathBuf, Vec<usize>>>::new();
    for (index, search) in searches.iter().enumerate() {
        for file in &search.files {
            if let Some(holder) = base.checkout.holder_of(file) {
                by_repository.entry(holder).or_default().entry(file.clone()).or_default().push(index);
            }
        }
    }
    for ((repository, commit), askers) in &by_repository {
        search_log(repository, commit, askers, &mut searches, settings)?;
        let is_cut_short = repository.is_shallow()?;
        askers.values().flatten().for_each(|index| searches[*index].is_cut_short |= is_cut_short);
    }
    render_candidates(base, reader, settings, &mut searches)?;
    Ok(searches.iter().map(Search::answer).collect())
}

struct Search<'a> {
    question: &'a Question<'a>,
    files: Vec<PathBuf>,
    /// The version as text, if that is how the files give it. A digest is not.
    spelling: Option<String>,
    is_found: bool,
    is_cut_short: bool,
    /// The commits to render: those just before the newest changes, and those with a file that has the spelling.
    recent: Vec<String>,
    spelling_it: Vec<String>,
}

impl<'a> Search<'a> {
    fn new(question: &'a Question<'a>, base: &Base, changed: &[PathBuf]) -> Self {
        let spelling = question.version.to_string();
        let spells = |file: &PathBuf| {
            read_bytes(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(&spelling))
        };
        let files_of = |manifest: &Manifest, file: Option<PathBuf>| match &manifest.source.origin {
            Origin::Kustomize(root) => root.files().cloned().collect(),
            _ => Vec::from_iter(file),
        };
        let mut files = files_of(question.manifest, Some(question.manifest.source.location.to_path_buf()));
        // Nothing tells which other files a renderer reads.
        files.extend(changed.iter().filter(|file| spells(file)).cloned());
        let is_spelt = match question.manifest.source.origin {
            Origin::File => question.manifest.content().contains(&spelling),
            _ => files.iter().any(spells),
        };
        let earlier = Tree::Earlier(&base.checkout).real(&question.earlier.source.location);
        files.extend(files_of(question.earlier, earlier));
        let (spelling, recent, spelling_it) = (is_spelt.then_some(spelling), Vec::new(), Vec::new());
        Self { question, files, spelling, is_found: false, is_cut_short: false, recent, spelling_it }
    }

    fn is_rendered(&self) -> bool {
        [self.question.manifest, self.question.earlier]
            .iter()
            .any(|it| !matches!(it.source.origin, Origin::File))
    }

    fn look_in(&mut self, named: &Named) {
        let Question { manifest, version, .. } = self.question;
        let versions = named.get(&(manifest.kind.name, manifest.name.clone())).into_iter().flatten();
        self.is_found |=
            versions.into_iter().any(|(namespace, then)| *namespace == manifest.namespace && then == version);
    }

    fn commits_to_render(&self) -> impl Iterator<Item = &String> {
        let is_worth_it = !self.is_found && !self.spelling_it.is_empty();
        [&self.recent, &self.spelling_it]
            .into_iter()
            .flat_map(|it| it.iter().take(MAX_RENDERINGS))
            .filter(move |_| is_worth_it)
    }

    fn answer(&self) -> History {
        match self {
            Self { is_found: true, .. } => History::Revert,
            _ if self.is_cut_short || self.spelling_it.len() > MAX_RENDERINGS => History::Unknown,
            _ => History::NeverNamed,
        }
    }
}

/// By kind and name: each namespace, with the version named there.
type Named = HashMap<(&'static str, String), Vec<(Option<String>, Version)>>;

fn named_in(collection: Collection, settings: &Settings) -> Named {
    let mut named = Named::new();
    for Manifest { kind, namespace, name, object, .. } in collection.manifests {
        named
            .entry((kind.name, name))
            .or_default()
            .extend(object.named_version(settings).map(|it| (namespace, it)));
    }
    named
}

fn search_log(
    repository: &Repository,
    commit: &str,
    askers: &HashMap<PathBuf, Vec<usize>>,
    searches: &mut [Search],
    settings: &Settings,
) -> Result<()> {
    let mut files: Vec<_> = askers.keys().map(PathBuf::as_path).collect();
    files.sort();
    for revisions in repository.revisions(commit, &files)?.chunks(BLOBS_AT_ONCE) {
        let ids: Vec<_> = revisions.iter().filter_map(|revision| revision.blob.as_deref()).collect();
        let mut blobs = repository.blobs(&ids)?.into_iter();
        for Revision { location, commit, parent, blob } in revisions {
            let bytes = blob.as_ref().and_then(|_| blobs.next()).unwrap_or_default();
            let source = Source::new(String::new(), location, Origin::File, bytes);
            let (mut to_read, mut spelt) = (Vec::new(), HashMap::new());
            for &index in location.ancestors().filter_map(|path| askers.get(path)).flatten() {
                let search = &mut searches[index];
                let has_it = |spelling: &String| {
                    *spelt.entry(spelling.clone()).or_insert_with(|| source.text.contains(spelling))
                };
                let may_name_it = !search.is_found && search.spelling.as_ref().is_none_or(has_it);
                if search.is_rendered() {
                    add_once(&mut search.recent, parent.as_ref());
                    add_once(&mut search.spelling_it, may_name_it.then_some(commit));
                } else if may_name_it {
                    to_read.push(index);
                }
            }
            if !to_read.is_empty() {
                let named = named_in(Collection::read(source, false), settings);
                to_read.into_iter().for_each(|index| searches[index].look_in(&named));
            }
        }
    }
    Ok(())
}

fn add_once(commits: &mut Vec<String>, commit: Option<&String>) {
    commits.extend(commit.filter(|commit| commits.last() != Some(commit)).cloned());
}

fn render_candidates(
    base: &Base,
    reader: &Reader,
    settings: &Settings,
    searches: &mut [Search],
) -> Result<()> {
    let (mut commits, mut askers) = (Vec::new(), HashMap::<String, Vec<usize>>::new());
    for (index, search) in searches.iter().enumerate() {
        for commit in search.commits_to_render() {
            commits.push(commit.clone());
            askers.entry(commit.clone()).or_default().push(index);
        }
    }
    for commit in commits {
        let mut waiting = askers.remove(&commit).unwrap_or_default();
        waiting.retain(|index| !searches[*index].is_found);
        if waiting.is_empty() {
            continue;
        }
        // A submodule's commit cannot be rendered with the repository around it.
        if base.repository.commit(&commit).is_none() {
            waiting.iter().for_each(|index| searches[*index].is_cut_short = true);
            continue;
        }
        let checkout = Checkout::new(&base.repository, &commit)?;
        let homes: HashSet<&Path> =
            waiting.iter().map(|index| &*searches[*index].question.earlier.source.location).collect();
        let mut by_home = HashMap::new();
        for home in homes {
            by_home
                .insert(home, named_in(reader.read(Tree::Earlier(&checkout), &[Given::at(home)])?, settings));
        }
        for index in waiting {
            let named = &by_home[&*searches[index].question.earlier.source.location];
            searches[index].look_in(named);
        }
    }
    Ok(())
}
