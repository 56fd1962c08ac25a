//! The edits that change the shape of a document: a new key, a removed key, and a copy of the whole.
//!
//! yamlpatch and yamlpath know YAML's layout. They read one document at a time, and read it again for each
//! edit, so they are given only the few lines that an edit concerns.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::IgnoredAny;
use yamlpatch::{Op, Patch, apply_yaml_patches};
use yamlpath::{Document, Route};

use super::splice::{Splice, spliced};
use crate::manifest::{Position, Source};
use crate::yaml::{self, Member, Node};

/// Parses each file once, however many edits it gets.
#[derive(Default)]
pub struct Structures(HashMap<Arc<Path>, Vec<(Range<usize>, Node)>>);

/// A member, and the map that has it.
struct Level {
    map: Node,
    member: Member,
}

impl Structures {
    /// Adds a key after the scalar at `sibling`, if that is written under these keys.
    pub fn add(&mut self, sibling: &Position, keys: &[&str], key: &str, value: &str) -> Option<Splice> {
        let (file, text) = (&sibling.source, &sibling.source.text);
        let Level { map, member } = self.levels(sibling, keys)?.pop()?;
        let (start, end) = (member.start(), written_value(sibling).end);
        if text[extent(text, &map)].starts_with('{') {
            // yamlpatch would write a flow map anew, and a JSON file would be JSON no more.
            let space = Some(&text[text[..start].trim_end().len()..start]).filter(|it| !it.is_empty());
            let quoted = |text| serde_json::Value::from(text).to_string();
            let key = if text[start..].starts_with('"') { quoted(key) } else { key.to_owned() };
            return Some(Splice::new(
                file,
                end..end,
                format!(",{}{key}: {}", space.unwrap_or(" "), quoted(value)),
            ));
        }
        let (_, lines) = lines_of(file, start..end);
        let add =
            Patch { route: Route::default(), operation: Op::Add { key: key.into(), value: value.into() } };
        let patched = apply_yaml_patches(&Document::new(lines.as_str()).ok()?, &[add]).ok()?;
        let added = patched.source().strip_prefix(&lines)?.trim_end().replace('\n', line_end(file, start));
        let at = text[end..].find(['\r', '\n']).map_or(text.len(), |rest| end + rest);
        Some(Splice::new(file, at..at, added))
    }

    /// Removes the field at this position, and its map too if nothing else is in it.
    pub fn remove(&mut self, field: &Position, keys: &[&str]) -> Option<Splice> {
        let levels = self.levels(field, &keys[keys.len().saturating_sub(2)..])?;
        let (offset, lines) = lines_of(&field.source, extent(&field.source.text, &levels.first()?.map));
        let route = Route::from(Vec::from_iter(levels.iter().map(|level| level.member.key.as_str().into())));
        let Range { start, end } = Document::new(lines).ok()?.removal_span(&route).ok()?;
        Some(Splice::new(&field.source, offset + start..offset + end, ""))
    }

    /// Puts a copy of the document that these splices lie in after it, with them made and with a new name.
    pub fn copy(&mut self, splices: &[Splice], [name, new_name]: [&str; 2]) -> Option<Splice> {
        let (file, text) = (&splices.first()?.file, &splices.first()?.file.text);
        let (range, root) = self.document_at(file, splices[0].range.start)?;
        let named = root.at("metadata.name").filter(|node| node.text() == Some(name))?.span();
        let at = named.start + text[named].rfind(name)?;
        let renaming = Splice::new(file, at..at + name.len(), new_name);
        let is_block = !text[extent(text, &root)].starts_with('{');
        let all = splices.iter().chain([&renaming]).collect::<Vec<_>>();
        let is_one_file = all.iter().all(|splice| splice.file.location == file.location);
        let copy =
            spliced(text, root.span().start..range.end, all).ok().filter(|_| is_block && is_one_file)?;
        let (line_end, indent) = (line_end(file, at), lines_of(file, root.span().start..root.span().start).1);
        let missing = if text[..range.end].ends_with('\n') { "" } else { line_end };
        Some(Splice::new(file, range.end..range.end, format!("{missing}---{line_end}{indent}{copy}")))
    }

    /// The innermost members around a position, if they have these keys.
    fn levels(&mut self, position: &Position, keys: &[&str]) -> Option<Vec<Level>> {
        let (offset, mut levels) = (position.value.start, Vec::new());
        descend(&position.source.text, &self.document_at(&position.source, offset)?.1, offset, &mut levels);
        let levels = levels.split_off(levels.len().checked_sub(keys.len())?);
        levels.iter().map(|level| level.member.key.as_str()).eq(keys.iter().copied()).then_some(levels)
    }

    fn document_at(&mut self, file: &Source, offset: usize) -> Option<(Range<usize>, Node)> {
        let documents = self.0.entry(file.location.clone()).or_insert_with(|| {
            let parsed = yaml::split(&file.text).into_iter().flat_map(|part| yaml::parse(&file.text, part));
            parsed.filter_map(|parsed| Some((parsed.range, parsed.root.ok()?))).collect()
        });
        documents.get(documents.partition_point(|(range, _)| range.end <= offset)).cloned()
    }
}

/// Lists the members on the way to an offset. It goes into a block of text too, such as an inline patch.
/// It goes by where things start, since a JSON map does not know where it ends.
fn descend(text: &str, node: &Node, offset: usize, levels: &mut Vec<Level>) {
    let (span, starts_before) = (node.span(), |node: &Node| node.span().start <= offset);
    let member = node.members().iter().filter(|it| it.start() <= offset).max_by_key(|it| it.start());
    if let Some(member) = member {
        levels.push(Level { map: node.clone(), member: member.clone() });
        descend(text, &member.value, offset, levels);
    } else if let Some(entry) =
        node.entries().iter().filter(|it| starts_before(it)).max_by_key(|it| it.span().start)
    {
        descend(text, entry, offset, levels);
    } else if let Some(header) = text[span.clone()].strip_prefix('|').and_then(|rest| rest.find('\n')) {
        levels.clear();
        let roots = yaml::parse(text, span.start + header + 2..span.end).into_iter().flat_map(|it| it.root);
        roots.filter(starts_before).last().iter().for_each(|root| descend(text, root, offset, levels));
    }
}

/// The text of a map, with its braces if it has any. The reader of JSON gives only where its first key starts.
fn extent(text: &str, map: &Node) -> Range<usize> {
    let brace = text[..map.span().start].trim_end().strip_suffix('{');
    brace.and_then(|before| json_value_at(text, before.len())).unwrap_or(map.span())
}

/// The text of a field's value. The reader of JSON puts a number, a null or a text with escapes at its key.
pub fn written_value(Position { source, start, value }: &Position) -> Range<usize> {
    let after_key = || {
        let key = json_value_at(&source.text, *start)?;
        let rest = source.text[key.end..].trim_start().strip_prefix(':')?.trim_start();
        json_value_at(&source.text, source.text.len() - rest.len())
    };
    (*value == (*start..*start)).then(after_key).flatten().unwrap_or(value.clone())
}

fn json_value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
    values.next()?.ok().map(|_| start..start + values.byte_offset())
}

/// A part of a file as a document of its own, and the offset in the file at which that starts. Whatever comes
/// before the part on its first line becomes spaces.
fn lines_of(file: &Source, part: Range<usize>) -> (usize, String) {
    let line = file.range_of_line(file.line_at(part.start)).start;
    let indent = file.text[line..part.start].trim_start_matches('\u{feff}').len();
    (part.start - indent, " ".repeat(indent) + &file.text[part])
}

/// How the line at an offset ends, or the one before it if it has no end.
fn line_end(file: &Source, offset: usize) -> &'static str {
    let end = file.text[offset..].find('\n').map(|at| offset + at).or_else(|| file.text.rfind('\n'));
    if end.is_some_and(|end| file.text[..end].ends_with('\r')) { "\r\n" } else { "\n" }
}
