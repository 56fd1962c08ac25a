//! Finds the text that has to change for each edit: in a manifest, a patch, a values file or a variable.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cluster_lifecycle_engine::model::upgrade::Edit;
use foldhash::HashMap;

use super::splice::Splice;
use super::structure::{Structures, written_value};
use super::wave::{Object, PlannedCopy, Turn, Verdict, Wave, version_field};
use super::words::{ChangedWord, changed_words, ends_of};
use crate::git::Tree;
use crate::manifest::{Manifest, Position, Source};
use crate::system::paths::{GivenPath, name_at};
use crate::walk::{Exclusions, walk};
use crate::yaml::Node;

/// A word of an edit that is written in several places. Only rendering can tell which one is meant.
pub struct Doubt {
    pub turn: usize,
    /// The position among the turn's edits.
    pub edit: usize,
    pub word: ChangedWord,
    pub files: Vec<Arc<Source>>,
}

/// Fills in the splices of each turn that is due, or refuses the turn.
pub fn locate(Wave { objects, turns, .. }: &mut Wave) -> Vec<Doubt> {
    let (mut locator, mut doubts) = (Locator::default(), Vec::new());
    for (index, turn) in turns.iter_mut().enumerate().filter(|(_, turn)| turn.is_due()) {
        match locator.turn(index, turn, objects) {
            Ok(own) => doubts.extend(own),
            Err(why) => turn.verdict = Verdict::Refused(why),
        }
    }
    doubts
}

pub fn not_found(object: &Object, edit: &Edit) -> String {
    format!("found no line that sets {} of the {}; make this step by hand", edit.field, object.title())
}

/// The field at a path, if the object has it.
pub fn field_at<'m>(manifest: &'m Manifest, path: &str) -> Option<&'m Node> {
    Some(manifest.tree.follow(path)).filter(|reached| reached.rest.is_empty()).map(|reached| reached.node)
}

/// The value of a field that is a text or a number.
pub fn value_at(manifest: &Manifest, path: &str) -> Option<String> {
    let node = field_at(manifest, path)?;
    node.text().map(str::to_owned).or_else(|| node.to_json().as_number().map(ToString::to_string))
}

#[derive(Default)]
struct Locator {
    structures: Structures,
    files: HashMap<PathBuf, Option<Arc<Source>>>,
    /// For a file and a word, where the first two matches end.
    matches: HashMap<(Arc<Path>, String), Vec<usize>>,
}

#[derive(Default)]
struct Found {
    splices: Vec<Splice>,
    in_doubt: Vec<(ChangedWord, Vec<Arc<Source>>)>,
}

impl From<Splice> for Found {
    fn from(splice: Splice) -> Self {
        Self { splices: vec![splice], in_doubt: Vec::new() }
    }
}

impl Locator {
    fn turn(&mut self, index: usize, turn: &mut Turn, objects: &[Object]) -> Result<Vec<Doubt>, String> {
        let (mut doubts, mut last_object) = (Vec::new(), None);
        for (position, planned) in turn.edits.iter_mut().enumerate() {
            let (object, edit) = (&objects[planned.object], &planned.edit);
            let is_first = last_object.replace(planned.object) != Some(planned.object);
            if edit.value.is_none() && field_at(&object.manifest, &edit.field.to_string()).is_none() {
                let (field, title) = (&edit.field, object.title());
                return Err(format!("{field} of the {title} is not in Git; remove it from the live object"));
            }
            let Found { splices, in_doubt } = match self.edit(&object.manifest, edit) {
                Some(found) => found,
                // A template may make the channel from the version. Rendering again will show that.
                None if !is_first && object.manifest.source.rendering().is_some() => Found::default(),
                None => return Err(not_found(object, edit)),
            };
            planned.splices = splices;
            doubts.extend(in_doubt.into_iter().map(|(word, files)| Doubt {
                turn: index,
                edit: position,
                word,
                files,
            }));
        }
        for copy in &mut turn.copies {
            let original = &objects[copy.original];
            copy.splice = Some(self.copy(&original.manifest, copy).ok_or_else(|| {
                let title = original.title();
                format!("the {title} is no YAML document of its own, so it cannot be copied; make this step by hand")
            })?);
        }
        Ok(doubts)
    }

    fn copy(&mut self, original: &Manifest, copy: &PlannedCopy) -> Option<Splice> {
        let splice = |edit: &Edit| {
            let path = edit.field.to_string();
            whole_value(original, &original.trace(&path)?, &value_at(original, &path)?, edit.value.as_ref()?)
        };
        let splices: Vec<_> = copy.edits.iter().map(splice).collect::<Option<_>>()?;
        self.structures.copy(&splices, [&original.name, &copy.name])
    }

    fn edit(&mut self, manifest: &Manifest, edit: &Edit) -> Option<Found> {
        let (path, keys) = (edit.field.to_string(), edit.field.keys());
        let Some(new) = &edit.value else {
            return self.structures.remove(&manifest.trace(&path)?, &keys).map(Found::from);
        };
        if field_at(manifest, &path).is_none() {
            return self.add(manifest, &keys, new).map(Found::from);
        }
        let (old, traced) = (value_at(manifest, &path).unwrap_or_default(), manifest.trace(&path));
        if old == *new {
            return Some(Found::default());
        }
        match traced.as_ref().and_then(|position| whole_value(manifest, position, &old, new)) {
            Some(splice) => Some(splice.into()),
            None => self.words(manifest, traced, changed_words(&old, new)),
        }
    }

    /// A new key goes after the version if it can, since that is in the object's own patch.
    fn add(&mut self, manifest: &Manifest, keys: &[&str], value: &str) -> Option<Splice> {
        let (key, parent) = keys.split_last()?;
        let siblings = field_at(manifest, &parent.join("."))?.members().iter();
        let siblings = siblings.filter(|it| it.value.text().is_some_and(|text| !text.contains('\n')));
        let mut paths: Vec<_> = siblings.map(|it| [parent, &[it.key.as_str()]].concat()).collect();
        paths.sort_by_key(|path| path.join(".") != version_field(manifest));
        paths.iter().find_map(|path| self.structures.add(&manifest.trace(&path.join("."))?, path, key, value))
    }

    /// Looks for each word in the file that the renderer points to, and else in all that it read.
    fn words(
        &mut self,
        manifest: &Manifest,
        traced: Option<Position>,
        words: Vec<ChangedWord>,
    ) -> Option<Found> {
        let mut found = Found::default();
        for word in words {
            let mut matches = self.matches_in(traced.iter().map(|it| it.source.clone()).collect(), &word.old);
            if matches.is_empty() {
                let inputs = self.inputs_of(manifest);
                matches = self.matches_in(inputs, &word.old);
            }
            match &matches[..] {
                [] => return None,
                [(file, end)] => found.splices.push(Splice::new(file, end - word.old.len()..*end, word.new)),
                _ => found.in_doubt.push((word, matches.into_iter().map(|(file, _)| file).collect())),
            }
        }
        Some(found)
    }

    fn matches_in(&mut self, files: Vec<Arc<Source>>, word: &str) -> Vec<(Arc<Source>, usize)> {
        let mut all = Vec::new();
        for file in files {
            let ends = self.matches.entry((file.location.clone(), word.to_owned()));
            let ends = ends.or_insert_with(|| ends_of(word, &file.text).take(2).collect());
            all.extend(ends.iter().map(|end| (file.clone(), *end)));
        }
        all
    }

    /// Of what a `--render` command reads, only the files at its own path are known.
    fn inputs_of(&mut self, manifest: &Manifest) -> Vec<Arc<Source>> {
        let at_its_path = || {
            let found = walk(
                &Tree::Working,
                &[GivenPath::at(&manifest.source.location)],
                &Exclusions::new(&[]).ok()?,
            );
            Some(found.files.into_iter().chain(found.kustomizations).map(|file| file.location).collect())
        };
        let mut locations: Vec<PathBuf> =
            manifest.source.rendering().and_then(|it| it.inputs().or_else(at_its_path)).unwrap_or_default();
        locations.sort();
        locations.dedup();
        let read = |location: &PathBuf| {
            let real = Tree::Working.resolve(location).found()?;
            Source::read(&real, name_at(location), location).ok().map(Arc::new)
        };
        locations.into_iter().filter_map(|it| self.files.entry(it).or_insert_with_key(read).clone()).collect()
    }
}

/// The splice for a value that a manifest or a patch spells out. Its quotes and any anchor stay.
fn whole_value(manifest: &Manifest, position: &Position, old: &str, new: &str) -> Option<Splice> {
    let (file, span) = (&position.source, written_value(position));
    let written = &file.text[span.clone()];
    match written.rfind(old).filter(|_| !old.is_empty()) {
        // In a file of values, which names no kind, a renderer can only guess which of two equal ones it used.
        Some(at) => {
            let is_sure = manifest.source.rendering().is_none() || file.text.contains(manifest.kind.name);
            is_sure.then(|| Splice::new(file, span.start + at..span.start + at + old.len(), new))
        }
        // The value is empty, or is written with escapes.
        None => manifest.source.rendering().is_none().then(|| {
            let space = if written.is_empty() { " " } else { "" };
            Splice::new(file, span.clone(), format!("{space}{}", serde_json::Value::from(new)))
        }),
    }
}
