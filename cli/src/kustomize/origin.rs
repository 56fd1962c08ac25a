//! Which line of which file set a value in what a root rendered.
//!
//! Kustomize does not say. So this looks for the last patch or resource that gives the object's
//! field the very value that it ended up with.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::Root;
use super::kustomization::Kustomization;
use crate::paths::name_at;
use crate::read::documents;
use crate::read::manifest::Manifest;
use crate::read::node::Node;
use crate::read::source::{Source, offset_in};

/// The resources and patches of one kustomization.
#[derive(Default)]
pub struct Setters {
    name_prefix: String,
    name_suffix: String,
    /// By the name of the object that they are for. None is any name.
    patches: HashMap<Option<String>, Vec<Setter>>,
    resources: HashMap<Option<String>, Vec<Setter>>,
    /// The earlier name of each object that a patch renames.
    renamed: HashMap<String, String>,
    count: usize,
}

struct Setter {
    /// Of two in one kustomization, the higher is applied later.
    order: usize,
    kind: Option<String>,
    source: Arc<Source>,
    /// Each path, with its line and, unless it is a map or a list, its value.
    fields: Vec<(String, u32, Option<Value>)>,
}

impl Root {
    /// None if no file has this value, as when a transformer made it or the field is missing.
    pub fn origin(&self, manifest: &Manifest, path: &str) -> Option<(Arc<Source>, u32)> {
        let json = manifest.json();
        let value = value_at(&json, path)?;
        let search = Search { root: self, kind: manifest.kind.name, path, value };
        search.within(&self.folder, &manifest.name, &mut HashSet::new())
    }
}

struct Search<'a> {
    root: &'a Root,
    kind: &'a str,
    path: &'a str,
    value: &'a Value,
}

impl<'a> Search<'a> {
    fn within(
        &self,
        folder: &'a Path,
        name: &str,
        seen: &mut HashSet<&'a Path>,
    ) -> Option<(Arc<Source>, u32)> {
        let kustomization = self.root.graph.get(folder).filter(|_| seen.insert(folder))?;
        let setters = kustomization.setters.get_or_init(|| Setters::of(kustomization));
        let inner =
            name.strip_prefix(&setters.name_prefix).and_then(|name| name.strip_suffix(&setters.name_suffix));
        let patched = inner.unwrap_or(name);
        let inner = setters.renamed.get(patched).map_or(patched, String::as_str);
        let last_of = |setters: &HashMap<Option<String>, Vec<Setter>>| {
            let names = [Some(name), Some(patched), Some(inner), None].map(|name| name.map(str::to_owned));
            let candidates = names.iter().filter_map(|name| setters.get(name)).flatten();
            let setting = candidates.filter_map(|setter| Some((setter, self.line_in(setter)?)));
            setting.max_by_key(|(setter, _)| setter.order).map(|(setter, line)| (setter.source.clone(), line))
        };
        last_of(&setters.patches)
            .or_else(|| {
                kustomization.folders.iter().rev().find_map(|folder| self.within(folder, inner, seen))
            })
            .or_else(|| last_of(&setters.resources))
    }

    fn line_in(&self, setter: &Setter) -> Option<u32> {
        let is_path = |path: &str| match path.split_once("[-]") {
            // A JSON patch appends at whatever index comes next.
            Some((list, rest)) => {
                let index = self.path.strip_prefix(list).and_then(|index| index.strip_prefix('['));
                index.and_then(|index| index.split_once(']')).is_some_and(|(_, below)| below == rest)
            }
            None => path == self.path,
        };
        let sets = |(path, _, value): &&(String, u32, Option<Value>)| {
            is_path(path) && value.as_ref().is_none_or(|value| value == self.value)
        };
        let is_for_kind = setter.kind.as_ref().is_none_or(|kind| kind == self.kind);
        setter.fields.iter().rfind(sets).filter(|_| is_for_kind).map(|(_, line, _)| *line)
    }
}

impl Setters {
    fn of(kustomization: &Kustomization) -> Self {
        let mut setters = Self::default();
        for source in kustomization.resources.iter().filter_map(|file| read(file)) {
            for root in documents::readable(&source.text) {
                let items = root.entries_at("items").iter().chain([&root]);
                for object in items {
                    let (name, setter) =
                        setters.setter(object, None, &source, &|text| line_of(&source, text));
                    setters.resources.entry(name).or_default().push(setter);
                }
            }
        }
        let Some(source) = read(&kustomization.file) else { return setters };
        for root in documents::readable(&source.text) {
            setters.name_prefix = root.text_at("namePrefix").unwrap_or_default().to_owned();
            setters.name_suffix = root.text_at("nameSuffix").unwrap_or_default().to_owned();
            for entry in ["patchesStrategicMerge", "patches", "patchesJson6902"]
                .iter()
                .flat_map(|it| root.entries_at(it))
            {
                setters.add_patch(entry, &source);
            }
        }
        setters
    }

    fn add_patch(&mut self, entry: &Node, kustomization: &Arc<Source>) {
        let Some(written) = entry.text().or(entry.text_at("path")).or(entry.text_at("patch")) else { return };
        let file = read(&kustomization.location.with_file_name(written));
        let (source, text) = file.as_ref().map_or((kustomization, written), |file| (file, &file.text));
        // The lines of a block follow its key, one for one.
        let key = entry.member("patch").and_then(|member| line_of(kustomization, member.key()));
        let line = |slice: &str| {
            let is_block = key.filter(|key| kustomization.line(*key).contains(": |"));
            let in_block =
                || Some(is_block? + 1 + text[..offset_in(text, slice)?].matches('\n').count() as u32);
            line_of(source, slice).or_else(in_block).or(key)
        };
        for patch in documents::readable(text) {
            let (name, setter) = self.setter(&patch, entry.at("target"), source, &line);
            let new_name =
                setter.fields.iter().find(|(path, ..)| path == "metadata.name" && patch.members().is_empty());
            if let (Some((_, _, Some(Value::String(new)))), Some(old)) = (new_name, &name) {
                self.renamed.insert(new.clone(), old.clone());
            }
            self.patches.entry(name).or_default().push(setter);
        }
    }

    fn setter(
        &mut self,
        node: &Node,
        target: Option<&Node>,
        source: &Arc<Source>,
        line: &Line,
    ) -> (Option<String>, Setter) {
        let mut fields = Vec::new();
        for operation in node.entries().iter().filter(|operation| operation.text_at("op") != Some("test")) {
            if let (Some(pointer), Some(value)) = (operation.text_at("path"), operation.member("value")) {
                flatten(&value.value, path_of(pointer), line(value.key()).unwrap_or(1), line, &mut fields);
            }
        }
        for member in node.members() {
            flatten(
                &member.value,
                member.key().to_owned(),
                line(member.key()).unwrap_or(1),
                line,
                &mut fields,
            );
        }
        let (kind, name) = match target {
            Some(target) => (target.text_at("kind"), target.text_at("name")),
            None => (node.text_at("kind"), node.text_at("metadata.name")),
        };
        // A target may be a regular expression, which is taken to match.
        let literal = |text: Option<&str>| {
            text.filter(|text| !text.contains(['*', '|', '[', '^', '$', '+'])).map(str::to_owned)
        };
        self.count += 1;
        (literal(name), Setter { order: self.count, kind: literal(kind), source: source.clone(), fields })
    }
}

/// The line of a slice of the text that is being read.
type Line<'a> = dyn Fn(&str) -> Option<u32> + 'a;

fn line_of(source: &Source, slice: &str) -> Option<u32> {
    source.offset_of(slice).map(|offset| source.line_at(offset))
}

fn read(file: &Path) -> Option<Arc<Source>> {
    file.is_file().then(|| Source::read(file, name_at(file), file).ok().map(Arc::new)).flatten()
}

fn flatten(node: &Node, path: String, at: u32, line: &Line, fields: &mut Vec<(String, u32, Option<Value>)>) {
    for (index, entry) in node.entries().iter().enumerate() {
        flatten(entry, format!("{path}[{index}]"), entry.start().and_then(line).unwrap_or(at), line, fields);
    }
    for member in node.members() {
        flatten(
            &member.value,
            format!("{path}.{}", member.key()),
            line(member.key()).unwrap_or(at),
            line,
            fields,
        );
    }
    fields.push((path, at, (!matches!(node, Node::List(_) | Node::Map(_))).then(|| node.to_json())));
}

/// `/a/0/b` as `a[0].b`.
fn path_of(pointer: &str) -> String {
    let step = |key: &str| match key == "-" || key.parse::<usize>().is_ok() {
        true => format!("[{key}]"),
        false => format!(".{}", key.replace("~1", "/").replace("~0", "~")),
    };
    pointer.split('/').skip(1).map(step).collect::<String>().trim_start_matches('.').to_owned()
}

/// Keys may hold dots, so the path is matched with the keys that are there.
fn value_at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    match value {
        _ if path.is_empty() => Some(value),
        Value::Array(entries) => {
            let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
            value_at(entries.get(index.parse::<usize>().ok()?)?, rest)
        }
        Value::Object(members) => members.iter().find_map(|(key, value)| {
            let rest = path.trim_start_matches('.').strip_prefix(key)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then(|| value_at(value, rest))?
        }),
        _ => None,
    }
}
