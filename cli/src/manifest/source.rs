//! The text of one input, and where it came from.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::owner::Owner;
use super::problem::Problem;
use crate::system::files;
use crate::yaml::{Node, Parsed, Value};

/// How a text came about.
pub enum Origin {
    File,
    Rendered(Arc<dyn Rendering>),
    /// It is the answer of an API server.
    Live,
}

/// What a renderer knows about the text that it printed.
pub trait Rendering: Send + Sync {
    /// The name by which findings call it, such as the folder of an overlay.
    fn root(&self) -> Option<&str>;

    /// The locations of the files that it read, if they are known.
    fn inputs(&self) -> Option<Vec<PathBuf>>;

    /// The place that gave this field of a rendered object its value. None if no file has the value.
    fn trace(&self, object: &Node, path: &str) -> Option<Position>;

    /// What to tell the user when the output still has a placeholder, such as `${ in spec.version`.
    fn still_a_template(&self, placeholder: &str) -> String;

    /// Like [`Self::trace`], for a part of a field whose text is itself a document, such as a patch.
    fn trace_excerpt(&self, object: &Node, path: &str, excerpt: &Excerpt) -> Option<Position> {
        Some(self.trace(object, path)?.narrowed(object.follow(path).node.text()?, excerpt))
    }

    /// The object of Flux or Argo CD that applies the output, if one does.
    fn owner(&self) -> Option<&Arc<Owner>> {
        None
    }

    /// Whether the output is the very text of the file that it is named after.
    fn keeps_lines(&self) -> bool {
        false
    }
}

/// A field of a document that is written as one string in another. The offsets are within that string.
pub struct Excerpt {
    pub start: usize,
    pub value: Range<usize>,
}

/// A field in a file that the user can edit.
#[derive(Clone)]
pub struct Position {
    pub source: Arc<Source>,
    /// The offset of the field's key.
    pub start: usize,
    /// The field's value as it is written, with any quotes.
    pub value: Range<usize>,
}

impl Position {
    /// For a field of a document that is itself written as one string in a file, such as a patch in a
    /// kustomization. `start` and `value` are offsets within that document.
    pub fn inside_string(file: &Arc<Source>, string: &Node, start: usize, value: Range<usize>) -> Self {
        let (text, mut within) = (string.text().unwrap_or_default(), string.span());
        let mut start_in_file = within.start;
        // The lines of a block follow its `|`, one for one.
        if file.text[within.clone()].starts_with('|') {
            let first_line = file.line_at(within.start) + 1;
            let line_of =
                |offset| file.range_of_line(first_line + text[..offset].matches('\n').count() as u32);
            (start_in_file, within) = (line_of(start).start, line_of(value.start));
        }
        let found = file.text[within.clone()].find(&text[value.clone()]).map(|at| within.start + at);
        Self {
            source: file.clone(),
            start: start_in_file,
            value: found.map_or(within, |at| at..at + value.len()),
        }
    }

    /// From the position of a string with this text, to that of a part of it.
    pub fn narrowed(self, text: &str, Excerpt { start, value }: &Excerpt) -> Self {
        let offset = self.value.start;
        if self.source.text.get(self.value.clone()) == Some(text) {
            return Self { start: offset + start, value: offset + value.start..offset + value.end, ..self };
        }
        Self::inside_string(
            &self.source,
            &Node::new(Value::Text(text.into()), self.value),
            *start,
            value.clone(),
        )
    }

    pub fn line(&self) -> u32 {
        self.source.line_at(self.start)
    }
}

pub struct Source {
    pub name: String,
    pub location: Arc<Path>,
    pub origin: Origin,
    /// For a file in UTF-8 these are its very bytes, with their line ends and any byte-order mark.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// The parts between its `---` lines, once it has been read. Only those with manifests keep their documents.
    pub(super) parts: OnceLock<Vec<(Range<usize>, Vec<Parsed>)>>,
}

impl Source {
    pub fn new(name: String, location: &Path, origin: Origin, bytes: Vec<u8>) -> Self {
        // A byte-order mark selects UTF-16.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned());
        Self {
            name,
            location: location.into(),
            origin,
            text,
            line_starts: OnceLock::new(),
            parts: OnceLock::new(),
        }
    }

    /// Reads the file at `on_disk`, which may be a copy of the one at `location`.
    pub fn read(on_disk: &Path, name: String, location: &Path) -> Result<Self, Problem> {
        let bytes = files::read(on_disk).map_err(|error| Problem::new(&name, error))?;
        Ok(Self::new(name, location, Origin::File, bytes))
    }

    /// A copy to read objects from, for a file that something else holds too.
    pub fn copy_of_file(&self) -> Self {
        Self::new(self.name.clone(), &self.location, Origin::File, self.text.clone().into())
    }

    /// The documents of one part of a later text, if this one has the same part in the same position.
    pub(super) fn documents_for(&self, index: usize, later: &str, part: Range<usize>) -> Option<Vec<Parsed>> {
        let (own, documents) = self.parts.get()?.get(index)?;
        let is_same = !documents.is_empty() && self.text[own.clone()] == later[part.clone()];
        is_same.then(|| documents.iter().map(|it| it.moved(own.start, part.start)).collect())?
    }

    pub fn rendering(&self) -> Option<&dyn Rendering> {
        if let Origin::Rendered(rendering) = &self.origin { Some(rendering.as_ref()) } else { None }
    }

    pub fn is_lfs_pointer(&self) -> bool {
        self.text.starts_with("version https://git-lfs.github.com/spec/")
    }

    /// Only a file's problem has a line, since a line of rendered text would mean nothing to the user.
    pub fn problem(&self, offset: Option<usize>, cause: impl ToString) -> Problem {
        let has_lines =
            matches!(self.origin, Origin::File) || self.rendering().is_some_and(Rendering::keeps_lines);
        let line = offset.filter(|_| has_lines).map(|offset| self.line_at(offset));
        Problem { line, ..Problem::new(&self.name, cause) }
    }

    /// Lines are counted from 1.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|start| *start <= offset).try_into().unwrap_or(u32::MAX)
    }

    /// The offsets of a line, with its line end.
    pub fn range_of_line(&self, number: u32) -> Range<usize> {
        let start_of = |line: u32| self.line_starts().get(line as usize).copied().unwrap_or(self.text.len());
        start_of(number.saturating_sub(1))..start_of(number)
    }

    pub fn line(&self, number: u32) -> &str {
        self.text[self.range_of_line(number)].trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r'])
    }

    fn line_starts(&self) -> &[usize] {
        let bytes = self.text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|at| !bytes[*at..].starts_with(b"\r\n"));
        self.line_starts.get_or_init(|| [0].into_iter().chain(ends.map(|at| at + 1)).collect())
    }
}
