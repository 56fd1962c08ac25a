//! Gives a manifest that names no namespace the one that a dump or an owner has it in.

use std::collections::{HashMap, HashSet};

use super::nearest::Locations;
use super::pairing::{Id, Namespaced};
use crate::manifest::Problem;
use crate::manifest::kinds::is_judged;

/// Returns the positions of the manifests that the dump has in several namespaces, each with its error.
pub fn adopt<'a>(manifests: &mut [Namespaced<'a>], dump: &[Namespaced<'a>]) -> Vec<(usize, Problem)> {
    let lacks_one = |it: &Namespaced| it.manifest.namespace.is_none() && it.manifest.kind.is_namespaced;
    if dump.is_empty() || !manifests.iter().any(lacks_one) {
        return Vec::new();
    }
    let taken: HashSet<Id> = manifests.iter().filter(|it| !lacks_one(it)).map(|it| it.id()).collect();
    let mut namespaces = HashMap::<_, Vec<_>>::new();
    for (kind, namespace, name) in dump.iter().map(|it| it.id()).filter(|id| !taken.contains(id)) {
        namespaces.entry((kind, name)).or_default().push(namespace);
    }
    let (mut adopted, mut new, mut ambiguous) = (Vec::new(), Vec::new(), Vec::new());
    for (index, Namespaced { manifest, namespace }) in
        manifests.iter_mut().enumerate().filter(|(_, it)| lacks_one(it))
    {
        let manifest = *manifest;
        match namespaces.get(&(manifest.kind, manifest.name.as_str())).map(Vec::as_slice) {
            Some([only]) => {
                *namespace = only;
                adopted.extend(is_judged(manifest.kind).then_some((&*manifest.location, index)));
            }
            Some([one, another, ..]) => {
                let cause = format!(
                    "{} {} names no namespace, and there is one in {one} and one in {another}; pass --namespace",
                    manifest.kind.name, manifest.name
                );
                ambiguous.push((index, manifest.problem(cause)));
            }
            _ => new.push(index),
        }
    }
    // A new object is applied to the same namespace as those around it.
    let (adopted, mut agreed) = (Locations::from(adopted), HashMap::new());
    for index in new {
        let folder = adopted.innermost_shared_folder(&manifests[index].manifest.location);
        let namespace = *agreed.entry(folder).or_insert_with(|| {
            let mut around = adopted.within(folder).iter().map(|(_, index)| manifests[*index].namespace);
            around.next().filter(|first| around.all(|other| other == *first))
        });
        manifests[index].namespace = namespace.unwrap_or(manifests[index].namespace);
    }
    ambiguous
}

/// A file that names no namespace gets one when an Application takes it on. Its objects stay the same ones.
pub fn adopt_from_owners<'a>(then: &mut [Namespaced<'a>], now: &[Namespaced<'a>]) {
    let owned = now.iter().filter(|it| it.manifest.owner().is_some());
    let namespaces: HashMap<_, _> =
        owned.map(|it| ((it.manifest.kind, &it.manifest.name), it.namespace)).collect();
    if namespaces.is_empty() {
        return;
    }
    let taken: HashSet<Id> = now.iter().map(|it| it.id()).collect();
    for earlier in then.iter_mut().filter(|it| it.manifest.namespace.is_none() && !taken.contains(&it.id())) {
        earlier.namespace =
            namespaces.get(&(earlier.manifest.kind, &earlier.manifest.name)).unwrap_or(&earlier.namespace);
    }
}
