//! The objects in a set of files, each once.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use cluster_lifecycle_engine::kinds::Object;

use crate::manifest::{Content, Id, Manifest, Recognised};
use crate::source::{Mistake, Problem, Source};
use crate::walk::Found;
use crate::yaml;

/// A manifest, with the file that it came from.
pub struct Placed {
    pub manifest: Manifest,
    pub source: Rc<Source>,
}

impl Placed {
    pub fn id(&self) -> &Id {
        &self.manifest.id
    }

    pub fn object(&self) -> Option<&Object> {
        if let Content::Judged(object) = &self.manifest.content { Some(object) } else { None }
    }
}

#[derive(Default)]
pub struct Collection {
    placed: Vec<Placed>,
    positions: HashMap<Id, usize>,
    /// Defined in more than one way. Any of them may be a mere patch, so none is used.
    ambiguous: HashSet<Id>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

impl Collection {
    pub fn read(found: Vec<Found>, default_namespace: &str) -> Self {
        let mut collection = Self::default();
        for entry in found {
            match entry {
                Found::File { path, name, may_be_other_json } => match Source::read(&path, name) {
                    // Editors keep their settings in JSON with comments, which does not parse.
                    Ok(source) if may_be_other_json && !source.text.contains("apiVersion") => {}
                    Ok(source) => collection.add_file(&Rc::new(source), default_namespace),
                    Err(problem) => collection.problems.push(problem),
                },
                Found::HelmTemplates(name) => {
                    collection.notes.push(format!(
                        "passed over {name}, a Helm chart's templates; pipe in the output of helm template"
                    ));
                }
                Found::Unreadable(problem) => collection.problems.push(problem),
            }
        }
        collection
    }

    /// In the order of the files.
    pub fn manifests(&self) -> impl Iterator<Item = &Placed> {
        self.placed.iter().filter(|placed| !self.ambiguous.contains(placed.id()))
    }

    pub fn get(&self, id: &Id) -> Option<&Placed> {
        self.positions
            .get(id)
            .filter(|_| !self.ambiguous.contains(id))
            .map(|position| &self.placed[*position])
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.positions.contains_key(id)
    }

    fn add_file(&mut self, source: &Rc<Source>, default_namespace: &str) {
        let (objects, syntax_error) = yaml::objects(&source.text);
        for Recognised(object) in objects {
            let added = object.and_then(|manifest| {
                manifest.map_or(Ok(()), |manifest| self.add(manifest, source, default_namespace))
            });
            self.problems.extend(added.err().map(|mistake| source.problem(mistake)));
        }
        self.problems.extend(syntax_error.map(|mistake| source.problem(mistake)));
    }

    fn add(
        &mut self,
        mut manifest: Manifest,
        source: &Rc<Source>,
        default_namespace: &str,
    ) -> Result<(), Mistake> {
        if manifest.id.namespace.is_empty() {
            manifest.id.namespace = default_namespace.to_owned();
        }
        let Some(first) = self.positions.get(&manifest.id).map(|position| &self.placed[*position]) else {
            if !manifest.id.name.is_empty() {
                self.positions.insert(manifest.id.clone(), self.placed.len());
            }
            self.placed.push(Placed { manifest, source: source.clone() });
            return Ok(());
        };
        if first.manifest.digest == manifest.digest {
            return Ok(());
        }
        let Id { kind, namespace, name } = &manifest.id;
        let cause = format!(
            "{kind} {namespace}/{name} is defined twice in different ways, here and at {}:{}; \
             with Kustomize, render each overlay and pipe it in on its own",
            first.source.name,
            first.manifest.lines.find(""),
        );
        self.ambiguous.insert(manifest.id);
        Err(Mistake { line: manifest.lines.find(""), cause })
    }
}
