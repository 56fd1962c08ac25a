//! All that a run has read, before objects are matched with their earlier versions.

use anyhow::{Context, Result};
use cluster_lifecycle_engine::model::Settings;

use super::base::Base;
use super::live::Hidden;
use super::moves::Moves;
use super::reader::Reader;
use super::revisions::{Revisions, Side};
use crate::manifest::{Collection, Document, Manifest};
use crate::render::{Sought, Wanted};
use crate::system::paths::GivenPath;

pub struct Inputs {
    pub settings: Settings,
    /// What the paths hold, now and at the base.
    pub revisions: Revisions,
    /// The objects of `--live` and `--previous`, in the order in which they were given.
    pub dumps: Collection,
    /// The kinds that `--live` may not read.
    pub hidden: Vec<Hidden>,
    pub moves: Moves,
    /// The run has a source of earlier versions.
    pub compares: bool,
    /// The namespace of objects that name none.
    pub namespace: String,
    pub is_namespace_given: bool,
    pub(super) base: Option<Base>,
    pub(super) reader: Reader,
    pub(super) notes: Vec<String>,
}

impl Inputs {
    pub fn current(&self) -> impl Iterator<Item = &Manifest> {
        self.revisions.manifests(Side::Now)
    }

    pub fn in_base(&self) -> impl Iterator<Item = &Manifest> {
        self.revisions.manifests(Side::Base)
    }

    /// The revision of `--base`, as the user named it.
    pub fn base_name(&self) -> Option<&str> {
        self.base.as_ref().map(|base| base.name.as_str())
    }

    /// Renders the unchanged roots too.
    pub fn render_all(&mut self) -> Result<()> {
        self.revisions.render(&self.reader, |_| true).map(drop)
    }

    /// Renders the unchanged roots that may hold any of these objects, and says whether there were any.
    pub fn render_wanted(&mut self, wanted: &[Wanted]) -> Result<bool> {
        self.revisions.render(&self.reader, |root| wanted.iter().any(|wanted| root.may_give(wanted.sought())))
    }

    /// Like [`Self::render_wanted`], for pairs of a kind, or None for any, and a name that the object has in some field.
    pub fn render_mentioning(&mut self, wanted: &[(Option<String>, String)]) -> Result<bool> {
        let sought: Vec<_> = wanted
            .iter()
            .map(|(kind, name)| Sought { kind: kind.as_deref(), namespace: None, name: Some(name) })
            .collect();
        self.revisions.render(&self.reader, |root| sought.iter().any(|sought| root.may_give(*sought)))
    }

    /// Looks outside the paths, if any object has appeared in them or is gone from them.
    pub(super) fn find_moves(&mut self, dumps: &[GivenPath]) -> Result<()> {
        let Some(base) = &self.base else { return Ok(()) };
        let places = |side| -> foldhash::HashSet<_> {
            let others = self.revisions.collections(side).flat_map(|collection| &collection.others);
            let all = self.revisions.manifests(side).map(|manifest| &manifest.document).chain(others);
            all.map(|it| (&it.kind_name, &it.name, it.location.as_os_str())).collect()
        };
        // A deleted path is in no shell's glob, so nothing within the paths shows that it is gone.
        if self.reader.command.is_some() || places(Side::Now) != places(Side::Base) {
            self.moves = Moves::outside_the_paths(base, dumps, &self.reader).context("--base")?;
        }
        Ok(())
    }

    /// Whether an object of the base stood in files that are the same still, and that Flux or Argo CD now builds
    /// into other objects. It was then a base with placeholder names, and never ran.
    pub fn has_become_a_base(&self, gone: &Document) -> bool {
        let file = &*gone.source.location;
        let inputs = || gone.source.rendering().map_or(Some(vec![file.to_owned()]), |it| it.inputs());
        let is_unchanged =
            |base: &Base| inputs().is_some_and(|all| !all.iter().any(|it| base.has_changed(it)));
        self.revisions.is_only_built(file) && self.base.as_ref().is_some_and(is_unchanged)
    }

    /// Whether an object that is gone from outside the paths was in a path like them. With
    /// `--render 'helm …' values/*.yaml`, a deleted values file is among the paths in all but name.
    pub fn was_beside_the_paths(&self, gone: &Manifest) -> bool {
        let Some(base) = self.base.as_ref().filter(|_| self.reader.command.is_some()) else { return false };
        base.paths.iter().any(|given| {
            let (own, other) = (given.location.iter(), gone.source.location.iter());
            own.clone().count() == other.clone().count()
                && own.zip(other).filter(|(a, b)| a != b).count() == 1
        })
    }

    /// Removes the copy of the base, and leaves the memory to the end of the process. Freeing a fleet takes time.
    pub fn finish(self) {
        if let Some(base) = &self.base {
            base.checkout.remove();
        }
        std::mem::forget(self);
    }
}
