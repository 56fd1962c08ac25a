//! Finds the line that gave a generated ConfigMap one of its values.

use std::path::Path;

use super::kustomization::Kustomization;
use crate::manifest::Position;
use crate::system::paths::joined;
use crate::yaml::Node;

/// `parts` are a root and then all that it includes.
pub fn trace(parts: &[&Kustomization], object: &Node, path: &str) -> Option<Position> {
    let key = path.strip_prefix("data.").filter(|_| object.text_at("kind") == Some("ConfigMap"))?;
    let (name, value) = (object.text_at("metadata.name")?, object.follow(path).node.text()?);
    parts.iter().find_map(|part| {
        let generators = part.keys.entries_at("configMapGenerator").iter();
        let mut namesakes = generators.filter(|it| it.text_at("name").is_some_and(|it| name.contains(it)));
        namesakes.find_map(|generator| position_of(part, generator, key, value))
    })
}

fn position_of(kustomization: &Kustomization, generator: &Node, key: &str, value: &str) -> Option<Position> {
    let file_at = |path: &str| {
        let location = joined(&kustomization.folder, path);
        kustomization.files.iter().find(|file| file.written == location).map(|file| file.source.clone())
    };
    let sets_it =
        |line: &str| line.trim().split_once('=').is_some_and(|(it, rest)| it == key && rest.contains(value));
    let within = |source, start, written: &str| {
        let at = start + written.rfind(value)?;
        Some(Position { source, start, value: at..at + value.len() })
    };
    let from_literal = generator.entries_at("literals").iter().find_map(|literal| {
        let source = &kustomization.file.source;
        literal.text().filter(|it| sets_it(it))?;
        within(source.clone(), literal.span().start, source.text.get(literal.span())?)
    });
    let from_lines = || {
        generator.entries_at("envs").iter().chain(generator.at("env")).find_map(|path| {
            let source = file_at(path.text()?)?;
            let line = source.text.lines().position(sets_it)?;
            let range = source.range_of_line(line as u32 + 1);
            within(source.clone(), range.start, &source.text[range])
        })
    };
    let from_file = || {
        generator.entries_at("files").iter().filter_map(Node::text).find_map(|entry| {
            let (name, path) = entry.split_once('=').unwrap_or((entry, entry));
            let source = file_at(path).filter(|it| Path::new(name).ends_with(key) && it.text == value)?;
            Some(Position { source, start: 0, value: 0..value.len() })
        })
    };
    from_literal.or_else(from_lines).or_else(from_file)
}
