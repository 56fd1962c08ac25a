//! Objects that are deleted although their files are still in Git.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::change::{Action, ObjectChange};
use super::nearest::Locations;
use super::others::OtherChange;
use crate::sources::Inputs;

/// The files and folders' kustomizations that a root included in the base, and that it has let go.
///
/// With nothing to include it, such a file would be read as it stands, and its objects would seem to be there
/// still. But it is the root that gets applied.
pub fn dropped_from_roots(inputs: &Inputs) -> HashSet<PathBuf> {
    let sources: HashMap<&Path, _> = inputs.in_base().map(|it| (&*it.source.location, &it.source)).collect();
    let roots =
        sources.iter().filter_map(|(location, source)| source.rendering().filter(|_| location.exists()));
    let included = roots.filter_map(|root| root.inputs()).flatten();
    included.filter(|file| !sources.contains_key(file.as_path())).collect()
}

/// Deleting a Namespace deletes all that is in it. Where several folders each have a Namespace of that
/// name, an object belongs to the nearest.
pub fn delete_with_their_namespace<'a>(
    others: &[OtherChange<'a>],
    remaining: &mut Vec<ObjectChange<'a>>,
    removed: &mut Vec<ObjectChange<'a>>,
) {
    let deleted: HashSet<_> =
        others.iter().filter_map(OtherChange::deleted_namespace).map(|it| &it.name).collect();
    if deleted.is_empty() {
        return;
    }
    let mut namespaces = HashMap::<_, Vec<_>>::new();
    for change in others {
        if let Some(namespace) =
            change.now.or(change.in_git).filter(|it| it.is_namespace() && deleted.contains(&it.name))
        {
            let is_deleted = usize::from(change.now.is_none());
            namespaces.entry(namespace.name.as_str()).or_default().push((&*namespace.location, is_deleted));
        }
    }
    let namespaces: HashMap<_, _> =
        namespaces.into_iter().map(|(name, all)| (name, Locations::from(all))).collect();
    let goes_too = |change: &mut ObjectChange| {
        let exists = !change.is_in_paths || change.earlier().is_some();
        let nearest = namespaces.get(change.namespace).map(|all| all.nearest(change.location()));
        exists && nearest.is_some_and(|nearest| nearest.iter().all(|(_, is_deleted)| *is_deleted == 1))
    };
    // A removed object is judged as it was, so that a waiver in this same change does not count.
    removed.extend(remaining.extract_if(.., goes_too).map(|change| {
        let mut object = change.object.copy();
        let manifest = change.in_git.or(change.in_dump).unwrap_or(change.manifest);
        let metadata = object.metadata_mut();
        let namespace = std::mem::take(&mut metadata.namespace);
        *metadata = change.earlier().unwrap_or(manifest).object.metadata().clone();
        metadata.namespace = namespace;
        ObjectChange { action: Action::Delete, manifest, object: object.into(), ..change }
    }));
}
