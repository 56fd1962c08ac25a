//! Reads the paths a second time, after files have been edited.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::arguments::{Arguments, given};
use super::inputs::Inputs;
use super::reader::{Reader, Survey};
use super::revisions::{Revisions, Side};
use crate::git::Tree;
use crate::manifest::{Collection, Manifest, Problem, Seriousness};
use crate::system::paths::GivenPath;

impl Inputs {
    /// A copy of all that the paths hold. It shares its trees with the original.
    pub fn snapshot(&self) -> Collection {
        self.revisions.collections(Side::Now).cloned().collect()
    }

    /// Reads and renders the paths as they are now, with a snapshot as their base. Dumps and settings stay.
    pub fn read_again(&mut self, arguments: &Arguments, before: Collection) -> Result<()> {
        let files = before.manifests.iter().map(|it| &it.source).filter(|it| it.rendering().is_none());
        let earlier = files.map(|file| (file.location.clone(), file.clone())).collect();
        self.reader = Reader { earlier, ..arguments.reader()? };
        let now = self.reader.survey(&Tree::Working, &given(&arguments.paths))?;
        self.revisions = Revisions::new(now, Survey { files: before, ..Survey::default() });
        self.compares = true;
        self.render_all()
    }
}

/// The roots of a repository that the paths leave out. They may use files that lie within the paths.
pub struct OtherRoots {
    top: PathBuf,
    before: Survey,
    /// The files and roots that gave the objects of the paths, and all that is above them.
    own: HashSet<Arc<Path>>,
    /// Those of them that stand by themselves when the whole repository is read.
    standing: HashSet<PathBuf>,
}

/// What an edit did to the [`OtherRoots`].
#[derive(Default)]
pub struct Spillover {
    pub changed: Vec<Manifest>,
    /// The roots that use an edited file, but could not be rendered.
    pub unknown: Vec<Problem>,
}

impl OtherRoots {
    /// Call this before the edit. None if there are no such roots.
    pub fn survey(arguments: &Arguments, top: &Path, within_paths: &Collection) -> Result<Option<Self>> {
        if arguments.cover(top) {
            return Ok(None);
        }
        let own = within_paths
            .manifests
            .iter()
            .flat_map(|it| it.source.location.ancestors())
            .collect::<HashSet<_>>();
        let own = own.into_iter().map(Arc::from).collect();
        let whole = arguments.repository_reader()?.survey(&Tree::Working, &[GivenPath::at(top)])?;
        let files = whole.files.manifests.iter().map(|it| &*it.source.location);
        let standing =
            whole.roots.iter().map(|root| root.location()).chain(files).map(Path::to_owned).collect();
        let before = without(whole, &own);
        Ok((!before.roots.is_empty()).then(|| Self { top: top.to_owned(), before, own, standing }))
    }

    /// Whether an object of the paths is only a part of one of these roots, as when Flux applies its folder.
    pub fn may_give(&self, own: &Manifest) -> bool {
        !own.source.location.ancestors().any(|above| self.standing.contains(above))
    }

    /// Renders, before and after, only the roots whose files have changed since the survey.
    pub fn spillover(&mut self, arguments: &Arguments) -> Result<Spillover> {
        let reader = arguments.repository_reader()?;
        let now = without(reader.survey(&Tree::Working, &[GivenPath::at(&self.top)])?, &self.own);
        let mut revisions = Revisions::new(now, std::mem::take(&mut self.before));
        revisions.render(&reader, |_| false)?;

        let key = |it: &Manifest| (it.location.clone(), it.kind, it.namespace.clone(), it.name.clone());
        let rendered = |side| {
            let is_other = |it: &&Manifest| it.doubt.is_none() && !self.own.contains(&it.source.location);
            revisions.manifests(side).filter(is_other).collect::<Vec<_>>()
        };
        let mut earlier: HashMap<_, _> = rendered(Side::Base).into_iter().map(|it| (key(it), it)).collect();
        let mut changed = rendered(Side::Now);
        changed.retain(|now| earlier.remove(&key(now)).is_none_or(|then| !then.is_same_as(now)));
        let unread =
            revisions.unread(Side::Now).filter(|unread| unread.seriousness >= Seriousness::NotChecked);
        Ok(Spillover {
            changed: changed.into_iter().chain(earlier.into_values()).cloned().collect(),
            unknown: unread.map(|unread| unread.problem.clone()).collect(),
        })
    }
}

/// Only the roots, and of those only the ones that are not at these locations.
fn without(mut survey: Survey, own: &HashSet<Arc<Path>>) -> Survey {
    survey.files = Collection::default();
    survey.roots.retain(|root| !own.contains(root.location()));
    survey
}
