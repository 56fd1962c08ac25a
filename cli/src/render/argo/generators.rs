//! The `list` and `git` generators of an ApplicationSet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value, json};

use super::go_template::normalize;
use super::helm::ensure_it_is_here;
use crate::git::Scope;
use crate::manifest::{Excerpt, Field, Position, Source};
use crate::render::delivery::{Context, below, top_of};
use crate::system::paths::name_of;
use crate::system::programs::complaint;
use crate::walk::{Links, Listed};
use crate::yaml::{self, Node, Value as Yaml};

/// What a generator gives for one Application.
pub struct ParameterSet {
    pub parameters: Map<String, Value>,
    /// The parameters that are written somewhere, as opposed to those that describe a path.
    pub written: Node,
    origin: Origin,
}

enum Origin {
    Nowhere,
    Element(Field),
    /// A list's `elementsYaml`.
    Text(Field),
    File(Arc<Source>),
}

impl ParameterSet {
    fn new(written: &Node, origin: Origin) -> Self {
        let parameters = if let Value::Object(members) = written.to_json() { members } else { Map::new() };
        Self { parameters, written: written.clone(), origin }
    }

    pub fn file(&self) -> Option<PathBuf> {
        if let Origin::File(file) = &self.origin { Some(file.location.to_path_buf()) } else { None }
    }

    pub fn position_of(&self, path: &str) -> Option<Position> {
        let reached = self.written.follow(path);
        let (start, value) = (reached.start, reached.node.span());
        match &self.origin {
            Origin::Nowhere => None,
            Origin::Element(field) => field.at(path).trace(),
            Origin::Text(field) => field.trace_excerpt(&Excerpt { start, value }),
            Origin::File(file) => Some(Position { source: file.clone(), start, value }),
        }
    }
}

/// The error is a complaint for any other generator.
pub fn entries(context: &Context, generator: &Field, is_go: bool) -> Result<Vec<ParameterSet>> {
    let keys = generator.node().map_or(&[][..], Node::members).iter().filter(|it| !it.value.is_null());
    match &Vec::from_iter(keys.map(|member| member.key.as_str()).filter(|key| *key != "selector"))[..] {
        ["list"] => list(&generator.at("list"), is_go),
        ["git"] => git(context, &generator.at("git"), is_go),
        other => Err(complaint(format!(
            "it has a {} generator, and only list and git are read",
            other.join(" and ")
        ))),
    }
}

fn list(list: &Field, is_go: bool) -> Result<Vec<ParameterSet>> {
    let elements = list.entries_at("elements").into_iter();
    let mut entries: Vec<_> =
        elements.filter_map(|it| Some(ParameterSet::new(&it.node()?.clone(), Origin::Element(it)))).collect();
    let is_plain = |(key, value): (&String, &Value)| match value.as_object() {
        Some(values) => key == "values" && values.values().all(Value::is_string),
        None => value.is_string(),
    };
    if !is_go && !entries.iter().all(|entry| entry.parameters.iter().all(is_plain)) {
        return Err(complaint("without goTemplate, each value of a list generator must be a string"));
    }
    let more = parsed("elementsYaml", list.text_at("elementsYaml").unwrap_or_default())?;
    entries
        .extend(more.entries().iter().map(|it| ParameterSet::new(it, Origin::Text(list.at("elementsYaml")))));
    Ok(entries)
}

fn git(context: &Context, git: &Field, is_go: bool) -> Result<Vec<ParameterSet>> {
    let top = top_of(&git.document)?;
    ensure_it_is_here(context, top, git)?;
    let add_path = |mut entry: ParameterSet, folder: &Path, file: Option<&Path>| {
        let path = path_parameters(folder, file, is_go);
        match git.text_at("pathParamPrefix") {
            Some(prefix) if is_go => entry.parameters.extend([(prefix.to_owned(), path.into())]),
            Some(prefix) => {
                entry.parameters.extend(path.into_iter().map(|(key, it)| (format!("{prefix}.{key}"), it)))
            }
            None => entry.parameters.extend(path),
        }
        entry
    };
    if !git.entries_at("directories").is_empty() {
        let patterns = Patterns::of(context, top, &git.entries_at("directories"), true)?;
        let files = patterns.files.iter().filter_map(|file| file.location.strip_prefix(top).ok());
        let is_hidden = |folder: &Path| folder.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let folders: BTreeSet<_> = files.flat_map(|file| file.ancestors().skip(1)).collect();
        let chosen =
            folders.into_iter().filter(|it| *it != Path::new("") && !is_hidden(it) && patterns.choose(it));
        return Ok(chosen
            .map(|it| add_path(ParameterSet::new(&Node::default(), Origin::Nowhere), it, None))
            .collect());
    }
    let (patterns, mut entries) = (Patterns::of(context, top, &git.entries_at("files"), false)?, Vec::new());
    for listed in &patterns.files {
        let path = listed.location.strip_prefix(top)?;
        if patterns.choose(path) && !context.workspace.excludes(&listed.location) {
            let file = context.workspace.lister.read(listed.readable()?)?;
            let tree = parsed(&file.name, &file.text)?;
            let items = if let Yaml::List(items) = &tree.value { items } else { std::slice::from_ref(&tree) };
            let entry = |item| {
                add_path(
                    ParameterSet::new(item, Origin::File(file.clone())),
                    path.parent().unwrap_or(path),
                    Some(path),
                )
            };
            entries.extend(items.iter().map(entry));
        }
    }
    Ok(entries)
}

/// The `directories` or the `files` of a generator.
struct Patterns {
    /// Each with whether it excludes.
    globs: Vec<(GlobMatcher, bool)>,
    /// The files in the folders where the patterns start.
    files: Vec<Listed>,
}

impl Patterns {
    fn of(context: &Context, top: &Path, items: &[Field], stays_in_one_level: bool) -> Result<Self> {
        let (mut globs, mut files, lister) = (Vec::new(), Vec::new(), &context.workspace.lister);
        for item in items {
            let (pattern, excludes) = (item.text_at("path").unwrap_or_default(), item.is_true_at("exclude"));
            let pattern = if stays_in_one_level { pattern } else { pattern.trim_start_matches("./") };
            // Neither Go's path.Match nor Git gives ** a meaning of its own here.
            let glob =
                GlobBuilder::new(&pattern.replace("**", "*")).literal_separator(stays_in_one_level).build();
            globs.push((glob.map_err(complaint)?.compile_matcher(), excludes));
            let fixed = pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
            let start = below(top, fixed.rsplit_once('/').unwrap_or_default().0);
            if !excludes
                && lister
                    .find(top, &start, Links::Dropped)?
                    .is_some_and(|it| lister.tree.on_disk(&it).is_dir())
            {
                files.extend(lister.files_below(
                    &start,
                    Scope::Everything,
                    Links::FollowedToFiles,
                    &|_| true,
                )?);
            }
        }
        files.sort_by(|a, b| a.location.cmp(&b.location));
        files.dedup_by(|a, b| a.location == b.location);
        Ok(Self { globs, files })
    }

    /// An exclusion always wins.
    fn choose(&self, path: &Path) -> bool {
        let any =
            |wanted| self.globs.iter().any(|(glob, excludes)| *excludes == wanted && glob.is_match(path));
        any(false) && !any(true)
    }
}

fn path_parameters(folder: &Path, file: Option<&Path>, is_go: bool) -> Map<String, Value> {
    let (path, mut details) = (name_of(folder), Map::new());
    let last = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
    for (key, name) in [("basename", Some(last(&path))), ("filename", file.map(|it| last(&name_of(it))))] {
        let Some(name) = name else { continue };
        details
            .extend([(format!("{key}Normalized"), normalize(&name).into()), (key.to_owned(), name.into())]);
    }
    let segments: Vec<_> = path.split('/').collect();
    if is_go {
        details.extend([("path".to_owned(), json!(path)), ("segments".to_owned(), json!(segments))]);
        return Map::from_iter([("path".to_owned(), details.into())]);
    }
    let segments = segments.iter().enumerate().map(|(index, it)| (format!("path[{index}]"), json!(it)));
    let details = details.into_iter().map(|(key, value)| (format!("path.{key}"), value));
    details.chain(segments).chain([("path".to_owned(), json!(path))]).collect()
}

fn parsed(name: &str, text: &str) -> Result<Node> {
    let first = yaml::split(text).into_iter().flat_map(|part| yaml::parse(text, part)).next();
    first
        .map_or(Ok(Node::default()), |it| it.root)
        .map_err(|fault| complaint(format!("{name}: {}", fault.cause)))
}
