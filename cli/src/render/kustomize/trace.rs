//! Finds the line that set a value in what a root rendered.
//!
//! Kustomize does not say. So this follows each object through the overlays, with its changes of name, and
//! then looks for the last of its patches that gives the field the very value that it ended up with.

use std::sync::Arc;

use foldhash::HashMap;
use regex::Regex;

use super::edits::Edits;
use super::graph::Graph;
use super::kustomization::Kustomization;
use crate::manifest::{Excerpt, Field, Position, Source, objects_in};
use crate::system::paths::joined;
use crate::yaml::{self, Node, Value};

/// The objects of one root, by the name that each ends up with.
pub struct Lineages {
    by_name: HashMap<String, Vec<Lineage>>,
}

/// One object on its way through the overlays.
struct Lineage {
    kind: String,
    /// Each name that it has had, the current one last. A patch may use any of them.
    names: Vec<String>,
    namespaces: Vec<String>,
    /// Its resource, and then each patch that was applied to it.
    layers: Vec<Arc<Layer>>,
}

/// A resource, a strategic merge patch, or one operation of a JSON patch.
struct Layer {
    /// The field that `node` is the value of. It is empty for the whole object.
    path: String,
    node: Node,
    text: PatchText,
}

/// The text that a layer was parsed from.
#[derive(Clone)]
enum PatchText {
    File(Arc<Source>),
    /// A string in a kustomization's file.
    Inline(Arc<Source>, Node),
    /// A string in an object of Flux or Argo CD.
    Declared(Arc<Field>),
}

impl Lineages {
    /// Call this only for a root that Kustomize has rendered, which shows that it includes no circle.
    pub fn of(graph: &Graph, root: &Kustomization, edits: &Edits) -> Self {
        let (mut lineages, mut by_name) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        build(graph, root, edits, &mut lineages);
        lineages
            .into_iter()
            .for_each(|lineage| by_name.entry(last(&lineage.names).to_owned()).or_default().push(lineage));
        Self { by_name }
    }

    /// None if no file has the value, as when a transformer made it or the field is missing.
    pub fn trace(&self, object: &Node, path: &str) -> Option<Position> {
        let field = Some(object.follow(path)).filter(|field| field.rest.is_empty())?;
        let text = |path| object.text_at(path).unwrap_or_default();
        let is_of_kind = |lineage: &&Lineage| lineage.kind == text("kind");
        let mut candidates: Vec<_> = match self.by_name.get(text("metadata.name")) {
            Some(namesakes) => namesakes.iter().filter(is_of_kind).collect(),
            // A replacement gave it its name.
            None => self.by_name.values().flatten().filter(is_of_kind).take(2).collect(),
        };
        if candidates.len() > 1 && self.by_name.contains_key(text("metadata.name")) {
            candidates.retain(|lineage| last(&lineage.namespaces) == text("metadata.namespace"));
        }
        let [lineage] = candidates[..] else { return None };
        lineage.layers.iter().rev().find_map(|layer| layer.position_of(path, field.node))
    }
}

fn last(names: &[String]) -> &str {
    names.last().map_or("", String::as_str)
}

/// Adds a kustomization's objects to `lineages`, and applies its edits to all of them.
fn build(graph: &Graph, kustomization: &Kustomization, edits: &Edits, lineages: &mut Vec<Lineage>) {
    for file in kustomization.resources() {
        let text = PatchText::File(file.clone());
        for document in yaml::readable(&file.text) {
            lineages.extend(objects_in(&document).into_iter().map(|object| Lineage::new(object, &text)));
        }
    }
    for included in
        kustomization.folders.iter().filter(|it| !it.is_plugin).filter_map(|it| graph.get(&it.real))
    {
        // A Component edits the objects of the kustomization that uses it, and a base only its own.
        let mut own = if included.is_component() { std::mem::take(lineages) } else { Vec::new() };
        build(graph, included, &Edits::default(), &mut own);
        lineages.append(&mut own);
    }
    let keys = &kustomization.keys;
    for entry in ["patchesStrategicMerge", "patches"].iter().flat_map(|key| keys.entries_at(key)) {
        apply_patch(kustomization, entry, None, lineages);
    }
    for patch in &edits.patches {
        patch.node().inspect(|entry| apply_patch(kustomization, entry, Some(patch), lineages));
    }
    let setting = |key| edits.text(key).or(keys.text_at(key));
    let affix = |key| setting(key).unwrap_or_default();
    for lineage in lineages.iter_mut() {
        lineage.namespaces.extend(setting("namespace").map(str::to_owned));
        lineage.names.push([affix("namePrefix"), last(&lineage.names), affix("nameSuffix")].concat());
    }
    keys.entries_at("patchesJson6902")
        .iter()
        .for_each(|entry| apply_patch(kustomization, entry, None, lineages));
}

fn apply_patch(
    kustomization: &Kustomization,
    entry: &Node,
    declared: Option<&Field>,
    lineages: &mut Vec<Lineage>,
) {
    let written = [Some(entry), entry.at("path"), entry.at("patch")]
        .into_iter()
        .flatten()
        .find(|it| it.text().is_some());
    let Some(written) = written else { return };
    let location = joined(&kustomization.folder, written.text().unwrap_or_default());
    let text = match (kustomization.files.iter().find(|file| file.written == location), declared) {
        (Some(file), _) => PatchText::File(file.source.clone()),
        (None, Some(entry)) => PatchText::Declared(Arc::new(entry.at("patch"))),
        (None, None) => PatchText::Inline(kustomization.file.source.clone(), written.clone()),
    };
    let may_rename =
        matches!(entry.at("options.allowNameChange").map(|it| &it.value), Some(Value::Bool(true)));
    for patch in yaml::readable(text.text()) {
        let (target, layers) = (Target::of(entry, &patch), layers_of(&patch, &text));
        if patch.text_at("$patch") == Some("delete") {
            lineages.retain(|lineage| !target.matches(lineage));
        }
        for lineage in lineages.iter_mut().filter(|lineage| target.matches(lineage)) {
            layers.iter().for_each(|layer| lineage.add(layer, may_rename));
        }
    }
}

fn layers_of(patch: &Node, text: &PatchText) -> Vec<Arc<Layer>> {
    let layer = |path, node: &Node| Arc::new(Layer { path, node: node.clone(), text: text.clone() });
    let Value::List(operations) = &patch.value else { return vec![layer(String::new(), patch)] };
    let step = |token: jsonptr::Token| match token.to_index() {
        Ok(index) => format!("[{index}]"),
        Err(_) => format!(".{}", token.decoded()),
    };
    let setting = operations.iter().filter(|operation| operation.text_at("op") != Some("test"));
    let layers = setting.filter_map(|operation| {
        let path: String =
            jsonptr::Pointer::parse(operation.text_at("path")?).ok()?.tokens().map(step).collect();
        Some(layer(path.trim_start_matches('.').to_owned(), operation.at("value")?))
    });
    layers.collect()
}

/// The objects that a patch is for. A selector of labels is taken to match.
struct Target {
    kind: Pattern,
    name: Pattern,
    namespace: Pattern,
}

enum Pattern {
    Any,
    Exactly(String),
    Like(Regex),
}

impl Target {
    fn of(entry: &Node, patch: &Node) -> Self {
        let pattern = |of_target: &str, of_patch| match entry
            .at("target")
            .map_or(patch.text_at(of_patch), |target| target.text_at(of_target))
        {
            None | Some("") => Pattern::Any,
            Some(text) if text.contains(['*', '|', '[', '^', '$', '+', '?', '(']) => {
                Regex::new(&format!("^(?:{text})$")).map_or(Pattern::Any, Pattern::Like)
            }
            Some(text) => Pattern::Exactly(text.to_owned()),
        };
        let (name, namespace) =
            (pattern("name", "metadata.name"), pattern("namespace", "metadata.namespace"));
        Self { kind: pattern("kind", "kind"), name, namespace }
    }

    fn matches(&self, lineage: &Lineage) -> bool {
        self.kind.matches(&lineage.kind)
            && lineage.names.iter().any(|name| self.name.matches(name))
            && (lineage.namespaces.is_empty()
                || lineage.namespaces.iter().any(|it| self.namespace.matches(it)))
    }
}

impl Pattern {
    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exactly(wanted) => wanted == text,
            Self::Like(pattern) => pattern.is_match(text),
        }
    }
}

impl Lineage {
    fn new(object: &Node, text: &PatchText) -> Self {
        let written = |path| object.text_at(path).map(str::to_owned);
        Self {
            kind: written("kind").unwrap_or_default(),
            names: vec![written("metadata.name").unwrap_or_default()],
            namespaces: Vec::from_iter(written("metadata.namespace")),
            layers: layers_of(object, text),
        }
    }

    fn add(&mut self, layer: &Arc<Layer>, may_rename: bool) {
        let owned = |text: Option<&str>| text.map(str::to_owned);
        match layer.path.as_str() {
            "" if may_rename => self.names.extend(owned(layer.node.text_at("metadata.name"))),
            "metadata.name" => self.names.extend(owned(layer.node.text())),
            "metadata.namespace" => self.namespaces.extend(owned(layer.node.text())),
            _ => {}
        }
        self.layers.push(layer.clone());
    }
}

impl Layer {
    /// Where this layer gives the field this value. For a list or a map, any value will do.
    fn position_of(&self, path: &str, value: &Node) -> Option<Position> {
        let below = match self.path.strip_suffix("[-]") {
            // A JSON patch appends at whatever index comes next.
            Some(list) => path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?.1,
            None => path.strip_prefix(&self.path)?,
        };
        let is_whole_key = self.path.is_empty() || below.is_empty() || below.starts_with(['.', '[']);
        let field = Some(self.node.follow(below)).filter(|field| is_whole_key && field.rest.is_empty())?;
        let is_set = matches!(field.node.value, Value::List(_) | Value::Map(_))
            || field.node.to_json() == value.to_json();
        is_set.then(|| self.text.position(field.start, field.node))?
    }
}

impl PatchText {
    fn text(&self) -> &str {
        match self {
            Self::File(file) => &file.text,
            Self::Inline(_, string) => string.text().unwrap_or_default(),
            Self::Declared(field) => field.node().and_then(Node::text).unwrap_or_default(),
        }
    }

    /// `start` and `value` are within this text, and the result is within the file.
    fn position(&self, start: usize, value: &Node) -> Option<Position> {
        match self {
            Self::File(file) => Some(Position { source: file.clone(), start, value: value.span() }),
            Self::Inline(file, string) => Some(Position::inside_string(file, string, start, value.span())),
            Self::Declared(field) => field.trace_excerpt(&Excerpt { start, value: value.span() }),
        }
    }
}
