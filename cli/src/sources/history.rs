//! Tells whether an object's move takes back its last change of minor.
//!
//! The search goes back from the base along first parents, which are the commits that a branch deployed. It
//! ends at the first commit before which the object had another minor, or did not exist.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use cluster_lifecycle_engine::model::{History, Version};
use regex::bytes::Regex;

use super::base::Base;
use super::inputs::Inputs;
use super::moves::Moves;
use crate::git::{Checkout, Commit, FileChange, Repository, Tree};
use crate::manifest::{self, Collection, Manifest, Origin, Seriousness, Source};
use crate::render::{Root, Sought};
use crate::system::paths::GivenPath;
use crate::walk::{is_kustomization, is_walked};

/// Rendering a commit is slow, so the search for one object gives up after this many.
const MAX_RENDERINGS: usize = 50;
const FIRST_PAGE: usize = 64;
const LONGEST_PAGE: usize = 4_096;

/// An object that moves from one version to another.
pub struct Move<'a> {
    pub in_base: &'a Manifest,
    pub from: Version,
    pub to: Version,
}

/// Gives one answer for each move.
pub fn answers(inputs: &Inputs, moves: &[Move]) -> Result<Vec<History>> {
    let Some(base) = &inputs.base else { return Ok(vec![History::Unknown; moves.len()]) };
    let mut searches: Vec<_> = moves.iter().map(|asked| Search::new(asked, &base.tree())).collect();
    let mut by_repository = HashMap::<_, Vec<_>>::new();
    for search in &mut searches {
        // A submodule has a history of its own.
        if let Some(holder) = base.checkout.holder_of(&search.trail.real) {
            by_repository.entry(holder).or_default().push(search);
        }
    }
    for ((repository, commit), searches) in by_repository {
        let is_shallow = repository.is_shallow()?;
        Log { inputs, base, repository, is_shallow, searches, watchers: HashMap::new() }
            .search_from(commit)?;
    }
    Ok(searches.iter().map(|search| search.answer.unwrap_or_default()).collect())
}

struct Search<'a> {
    asked: &'a Move<'a>,
    trail: Trail,
    renderings: usize,
    answer: Option<History>,
}

/// Where the object was in the oldest commit that has been looked at.
struct Trail {
    /// The file or the root that gave it.
    home: Arc<Path>,
    /// Its home with links resolved.
    real: PathBuf,
    /// Its own location, which tells wrappers in one file apart.
    location: Arc<Path>,
    made_from: MadeFrom,
    /// Flux or Argo CD applied it, so its home is no file.
    has_owner: bool,
}

enum MadeFrom {
    ItsFile,
    Files(Vec<PathBuf>),
    /// A `--render` command may read any file.
    Anything,
}

impl Trail {
    fn of(manifest: &Manifest, tree: &Tree) -> Self {
        let home = manifest.source.location.clone();
        let made_from = match manifest.source.rendering() {
            None => MadeFrom::ItsFile,
            Some(rendering) => rendering.inputs().map_or(MadeFrom::Anything, MadeFrom::Files),
        };
        let real = tree.resolve(&home).found().unwrap_or_else(|| home.to_path_buf());
        Self {
            home,
            real,
            location: manifest.location.clone(),
            made_from,
            has_owner: manifest.owner().is_some(),
        }
    }
}

impl<'a> Search<'a> {
    fn new(asked: &'a Move<'a>, tree: &Tree) -> Self {
        Self { asked, trail: Trail::of(asked.in_base, tree), renderings: 0, answer: None }
    }

    /// Its object among those of an earlier commit.
    fn find<'m>(&self, by_name: &ByName<'m>) -> Option<&'m Manifest> {
        let wanted = self.asked.in_base;
        let namesakes = by_name.get(wanted.name.as_str())?.iter().copied();
        let namesakes = namesakes.filter(|it| it.kind == wanted.kind && it.namespace == wanted.namespace);
        namesakes.max_by_key(|it| {
            it.location.iter().zip(self.trail.location.iter()).take_while(|(a, b)| a == b).count()
        })
    }

    /// Takes in the version that the object had before a commit.
    fn saw(&mut self, before: Option<Version>) {
        let Move { from, to, .. } = *self.asked;
        self.answer = match before {
            None => Some(History::Unknown),
            Some(before) if before == to => Some(History::Revert),
            Some(before) if before.minor == from.minor => None,
            // An upgrade may be taken back in part. A mistaken fall is taken back only to where it began.
            Some(before) if (before.minor..from.minor).contains(&to.minor) => Some(History::Revert),
            Some(_) => Some(History::NoRevert),
        };
    }
}

type ByName<'m> = HashMap<&'m str, Vec<&'m Manifest>>;

fn by_name(manifests: &[Manifest]) -> ByName<'_> {
    let mut by_name = ByName::new();
    manifests.iter().for_each(|manifest| by_name.entry(&manifest.name).or_default().push(manifest));
    by_name
}

/// The searches in the log of one repository.
struct Log<'a, 's> {
    inputs: &'a Inputs,
    base: &'a Base,
    repository: Repository,
    is_shallow: bool,
    searches: Vec<&'s mut Search<'a>>,
    /// For each file or folder, the positions of the searches that a change to it concerns.
    watchers: HashMap<PathBuf, BTreeSet<usize>>,
}

impl Log<'_, '_> {
    fn search_from(mut self, newest: String) -> Result<()> {
        (0..self.searches.len()).for_each(|index| self.watch(index));
        let (mut next, mut page) = (Some(newest), FIRST_PAGE);
        while let Some(newest) = next.filter(|_| self.searches.iter().any(|search| search.answer.is_none())) {
            let commits = self.repository.log(&newest, page)?;
            commits.iter().try_for_each(|commit| self.step_back_over(commit))?;
            (next, page) =
                (commits.last().and_then(|oldest| oldest.parent.clone()), LONGEST_PAGE.min(page * 2));
        }
        let at_the_end = if self.is_shallow { History::Unknown } else { History::NoRevert };
        self.searches.iter_mut().for_each(|search| _ = search.answer.get_or_insert(at_the_end));
        Ok(())
    }

    fn watch(&mut self, index: usize) {
        let Trail { home, real, made_from, .. } = &self.searches[index].trail;
        let others = match made_from {
            MadeFrom::ItsFile => &[][..],
            MadeFrom::Files(files) => files,
            MadeFrom::Anything => std::slice::from_ref(&self.repository.top),
        };
        for file in others.iter().map(PathBuf::as_path).chain([&**home, real]) {
            self.watchers.entry(file.to_owned()).or_default().insert(index);
        }
    }

    /// The open searches that a change to this file concerns.
    fn concerned_by(&self, file: &Path) -> Vec<usize> {
        // The file of one `--render` path is taken to have no bearing on the others.
        let is_a_path = self.inputs.reader.command.is_some()
            && self.base.paths.iter().any(|it| file.starts_with(&it.location));
        let watched = file.ancestors().filter(|above| !is_a_path || *above != self.repository.top);
        let mut watchers: BTreeSet<_> =
            watched.filter_map(|above| self.watchers.get(above)).flatten().copied().collect();
        if is_a_path && self.base.paths.iter().any(|given| given.location == self.repository.top) {
            watchers.extend(0..self.searches.len());
        }
        watchers.into_iter().filter(|index| self.searches[*index].answer.is_none()).collect()
    }

    fn step_back_over(&mut self, commit: &Commit) -> Result<()> {
        let Some(parent) = &commit.parent else { return Ok(()) };
        let concerned = commit.changes.iter().map(|change| (change, self.concerned_by(&change.location)));
        let concerned: Vec<_> = concerned.filter(|(_, searches)| !searches.is_empty()).collect();
        if concerned.is_empty() {
            return Ok(());
        }
        let ids = concerned.iter().flat_map(|(change, _)| change.before.iter().chain(&change.after));
        let ids: Vec<_> = ids.map(String::as_str).collect();
        let blobs: HashMap<_, _> = ids.iter().copied().zip(self.repository.blobs(&ids)?).collect();
        let text = |id: &Option<String>| id.as_deref().map_or(&[][..], |id| &blobs[id]);

        let (mut to_render, mut not_found) = (BTreeSet::new(), Vec::new());
        for (FileChange { location, before, after }, searches) in concerned {
            let (plain, rendered): (Vec<_>, Vec<_>) = searches
                .into_iter()
                .partition(|index| matches!(self.searches[*index].trail.made_from, MadeFrom::ItsFile));
            if !plain.is_empty() {
                let earlier = manifest::read(
                    Source::new(String::new(), location, Origin::File, text(before).to_vec()),
                    false,
                );
                not_found.extend(self.look_in(&earlier, plain, None));
            }
            if is_kustomization(location)
                || before.is_none()
                || !paths_in(text(before)).eq(paths_in(text(after)))
                || !versions_in(text(before)).eq(versions_in(text(after)))
            {
                to_render.extend(rendered);
            }
        }
        if !to_render.is_empty() || !not_found.is_empty() {
            self.look_in_checkout(commit, parent, to_render, not_found)?;
        }
        Ok(())
    }

    /// Returns the searches whose objects are not in the collection. With a tree, each search follows its object.
    fn look_in(&mut self, earlier: &Collection, searches: Vec<usize>, tree: Option<&Tree>) -> Vec<usize> {
        let (by_name, mut not_found) = (by_name(&earlier.manifests), Vec::new());
        for index in searches {
            let search = &mut *self.searches[index];
            if let Some(found) = search.find(&by_name) {
                search.saw(found.object.named_version(&self.inputs.settings));
                if let Some(tree) = tree {
                    search.trail = Trail::of(found, tree);
                    self.watch(index);
                }
            } else if earlier.unread.iter().any(|unread| unread.seriousness >= Seriousness::NotChecked) {
                search.answer = Some(History::Unknown);
            } else {
                not_found.push(index);
            }
        }
        not_found
    }

    /// An owner's inputs may be anywhere, so all the paths are read. Returns the searches that find nothing.
    fn look_in_all_paths(&mut self, before: &Tree, searches: Vec<usize>) -> Result<Vec<usize>> {
        let objects: Vec<_> = searches.iter().map(|index| self.searches[*index].asked.in_base).collect();
        let may_give_one = |root: &dyn Root| {
            objects.iter().any(|it| {
                root.may_give(Sought { kind: Some(it.kind.name), namespace: None, name: Some(&it.name) })
            })
        };
        let mut earlier = self.inputs.reader.read_some(before, &self.base.paths, may_give_one)?;
        earlier.unread.retain(|unread| objects.iter().any(|it| unread.may_hold(it)));
        Ok(self.look_in(&earlier, searches, Some(before)))
    }

    /// Renders the homes of some objects in the parent, and looks for those that the commit moved.
    fn look_in_checkout(
        &mut self,
        commit: &Commit,
        parent: &str,
        to_render: BTreeSet<usize>,
        mut not_found: Vec<usize>,
    ) -> Result<()> {
        // A submodule's commit cannot be rendered with the repository around it.
        if self.repository != self.base.repository {
            to_render
                .into_iter()
                .chain(not_found)
                .for_each(|index| self.searches[index].answer = Some(History::Unknown));
            return Ok(());
        }
        let tree_of = |commit| {
            anyhow::Ok(Tree::Earlier(Arc::new(Checkout::new(&self.base.repository, commit, is_walked)?)))
        };
        let (before, reader) = (tree_of(parent)?, &self.inputs.reader);

        let (mut by_home, mut owned) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for index in to_render {
            let search = &mut self.searches[index];
            search.renderings += 1;
            match search.renderings > MAX_RENDERINGS {
                true => search.answer = Some(History::Unknown),
                false if search.trail.has_owner => owned.push(index),
                false => by_home.entry(search.trail.home.clone()).or_default().push(index),
            }
        }
        if !owned.is_empty() {
            not_found.extend(self.look_in_all_paths(&before, owned)?);
        }
        let homes: Vec<_> = by_home.keys().map(|home| GivenPath::at(home)).collect();
        let mut by_source = HashMap::<Arc<Path>, Collection>::new();
        let Collection { manifests, unread, .. } = reader.read(&before, &homes)?;
        manifests
            .into_iter()
            .for_each(|it| by_source.entry(it.source.location.clone()).or_default().manifests.push(it));
        unread.into_iter().for_each(|it| by_source.entry(it.location().into()).or_default().unread.push(it));
        for (home, searches) in by_home {
            not_found.extend(self.look_in(
                &by_source.remove(&home).unwrap_or_default(),
                searches,
                Some(&before),
            ));
        }

        let not_found: HashSet<_> =
            not_found.into_iter().filter(|index| self.searches[*index].answer.is_none()).collect();
        if !not_found.is_empty() {
            let files: Vec<_> = commit
                .changes
                .iter()
                .filter(|it| it.before.is_some())
                .map(|it| it.location.clone())
                .collect();
            let Moves { gone, .. } =
                Moves::between(&before, &tree_of(&commit.id)?, &files, &self.base.paths, reader)?;
            let gone = Collection { manifests: gone, ..Collection::default() };
            for created in self.look_in(&gone, not_found.into_iter().collect(), Some(&before)) {
                self.searches[created].answer = Some(History::NoRevert);
            }
        }
        Ok(())
    }
}

/// The lines by which Flux or Argo CD picks a folder or a values file, and so perhaps another version.
fn paths_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m-u)\bpath: .*$|\S+\.ya?ml\b").expect("a valid pattern"));
    PATH.find_iter(text).map(|found| found.as_bytes())
}

/// What looks like a version or a digest. A commit that changes none of these is not worth rendering.
pub(super) fn versions_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\d+\.\d+(\.\d+)?|[0-9a-f]{64}").expect("a valid pattern"));
    VERSION.find_iter(text).map(|found| found.as_bytes())
}
