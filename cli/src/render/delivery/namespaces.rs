//! Reads the Namespaces of a root that has none of our kinds, without rendering it. Deleting one of them
//! deletes the clusters that other roots put in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::manifest::{self, Collection, Origin, Owner, Position, Rendering, Source, objects_in};
use crate::yaml::{self, Node};

/// `renamed` is the root's own namespace, which Kustomize gives to a Namespace as its name. The result has the
/// location of each file that holds any.
pub fn listed_namespaces(
    resources: &[Arc<Source>],
    renamed: Option<&str>,
    location: &Path,
    owner: Option<&Arc<Owner>>,
) -> Vec<(PathBuf, Collection)> {
    let read = |file: &Arc<Source>| {
        let mut text = String::new();
        for document in yaml::readable(&file.text) {
            for object in
                objects_in(&document).into_iter().filter(|it| it.text_at("kind") == Some("Namespace"))
            {
                let mut json = object.to_json();
                if let (Some(written), Some(name)) = (json.pointer_mut("/metadata/name"), renamed) {
                    *written = name.into();
                }
                text += &format!("---\n{json}\n");
            }
        }
        let origin =
            Origin::Rendered(Arc::new(AsListed { file: file.location.to_path_buf(), owner: owner.cloned() }));
        let others =
            manifest::read(Source::new(file.name.clone(), location, origin, text.into()), false).others;
        (!others.is_empty())
            .then(|| (file.location.to_path_buf(), Collection { others, ..Collection::default() }))
    };
    resources.iter().filter(|file| file.text.contains("Namespace")).filter_map(read).collect()
}

struct AsListed {
    file: PathBuf,
    owner: Option<Arc<Owner>>,
}

impl Rendering for AsListed {
    fn root(&self) -> Option<&str> {
        None
    }

    fn inputs(&self) -> Option<Vec<PathBuf>> {
        Some(vec![self.file.clone()])
    }

    fn trace(&self, _: &Node, _: &str) -> Option<Position> {
        None
    }

    fn still_a_template(&self, placeholder: &str) -> String {
        format!("this Namespace is a template ({placeholder})")
    }

    fn owner(&self) -> Option<&Arc<Owner>> {
        self.owner.as_ref()
    }
}
