//! Finds objects that a change moves into or out of the paths, so that they count as neither new nor deleted.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::base::Base;
use super::reader::Reader;
use crate::git::Tree;
use crate::manifest::{Collection, Document, Manifest, Source};
use crate::system::paths::{GivenPath, name_at};
use crate::walk::may_give_objects;

#[derive(Default)]
pub struct Moves {
    /// These objects are gone from their file, so they may have moved elsewhere.
    pub gone: Vec<Manifest>,
    /// These objects are new in their file, so they may have come from elsewhere.
    pub arrived: Vec<Manifest>,
    /// Those of other kinds that are new in their file.
    pub other_arrivals: Vec<Document>,
    /// A chart's template that the change has touched makes a Namespace, whose name only rendering would tell.
    pub has_templated_namespace: bool,
}

impl Moves {
    /// What has left or entered the files outside the paths and the dumps. Only those that have changed are read.
    pub fn outside_the_paths(base: &Base, dumps: &[GivenPath], reader: &Reader) -> Result<Self> {
        let within: HashSet<_> =
            base.paths.iter().chain(dumps).map(|given| given.location.as_path()).collect();
        let is_outside = |location: &Path| !location.ancestors().any(|above| within.contains(above));
        let changed: Vec<_> = base.changed.iter().filter(|file| is_outside(file)).cloned().collect();
        let mut moves = Self::between(&base.tree(), &Tree::Working, &changed, &base.paths, reader)?;
        moves.gone.retain(|manifest| is_outside(&manifest.location));
        moves.arrived.retain(|manifest| is_outside(&manifest.location));
        moves.other_arrivals.retain(|document| is_outside(&document.location));
        let templates = base.changed.iter().filter(|file| file.iter().any(|folder| folder == "templates"));
        let texts = templates
            .filter_map(|file| Source::read(&Tree::Working.resolve(file).found()?, String::new(), file).ok());
        moves.has_templated_namespace = texts.into_iter().any(|it| it.text.contains("kind: Namespace"));
        Ok(moves)
    }

    /// What has left or entered these files from one tree to another. `paths` are those of the run.
    pub fn between(
        before: &Tree,
        after: &Tree,
        files: &[PathBuf],
        paths: &[GivenPath],
        reader: &Reader,
    ) -> Result<Self> {
        let to_read: Vec<_> = match reader.command {
            None => {
                files.iter().filter(|file| may_give_objects(file)).map(|file| GivenPath::at(file)).collect()
            }
            Some(_) => removed_paths(before, after, files, paths)?,
        };
        let read = |tree: &Tree| -> Result<Collection> {
            let to_read: Vec<_> =
                to_read.iter().filter(|it| !tree.is_working() || it.location.exists()).cloned().collect();
            reader.read(tree, &to_read)
        };
        let (before, after) = (read(before)?, read(after)?);
        let place = |it: &Document| {
            (it.kind_name.clone(), it.namespace.clone(), it.name.clone(), it.location.clone())
        };
        let earlier: HashSet<_> = before.others.iter().map(place).collect();
        let other_arrivals = after.others.into_iter().filter(|it| !earlier.contains(&place(it))).collect();
        let (mut gone, mut arrived) = (before.manifests, after.manifests);
        let place = |it: &Manifest| (it.kind, it.namespace.clone(), it.name.clone(), it.location.clone());
        let (earlier, later): (HashSet<_>, HashSet<_>) =
            (gone.iter().map(place).collect(), arrived.iter().map(place).collect());
        gone.retain(|manifest| !later.contains(&place(manifest)));
        arrived.retain(|manifest| !earlier.contains(&place(manifest)));
        gone.retain(|manifest| !reader.excluded.hides(&name_at(&manifest.source.location)));
        Ok(Self { gone, arrived, other_arrivals, has_templated_namespace: false })
    }
}

/// The files and folders that were removed, and that a `--render` command might have been given: those of the
/// same type as one of `paths`.
fn removed_paths(
    before: &Tree,
    after: &Tree,
    files: &[PathBuf],
    paths: &[GivenPath],
) -> Result<Vec<GivenPath>> {
    for tree in [before, after] {
        if let Tree::Earlier(checkout) = tree {
            checkout.provide_all()?;
        }
    }
    let type_of = |tree: &Tree, location: &Path| {
        if tree.on_disk(location).is_dir() { None } else { Some(location.extension().map(ToOwned::to_owned)) }
    };
    let types: HashSet<_> = paths.iter().map(|given| type_of(&Tree::Working, &given.location)).collect();
    let is_removed = |location: &&Path| !after.on_disk(location).exists();
    let removed: BTreeSet<_> =
        files.iter().flat_map(|file| file.ancestors().take_while(is_removed)).collect();
    Ok(removed.into_iter().filter(|it| types.contains(&type_of(before, it))).map(GivenPath::at).collect())
}
