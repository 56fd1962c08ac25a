//! Finds the value that a field of a chart's output came from.
//!
//! Helm does not say. So this looks among the values that count for one that is part of the field. Where
//! several are equal, the chart is rendered once more with a mark on each.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::chart::Chart;
use super::program::{Call, Helm};
use super::values::Layer;
use crate::manifest::{Excerpt, Position, Source};
use crate::render::part::{Tracer, likelihood, text_to_trace};
use crate::yaml::{self, Node};

pub struct ValueTracer {
    helm: Arc<Helm>,
    chart: Arc<Chart>,
    layers: Arc<[Layer]>,
    defaults: Option<Layer>,
    call: Call,
    output: Arc<str>,
    values: OnceLock<Vec<Given>>,
    /// The documents that the chart gives with its equal values marked.
    marked: OnceLock<Vec<Node>>,
}

/// A scalar among the values that no stronger layer overrides.
struct Given {
    path: String,
    text: String,
    is_text: bool,
    /// The position of its layer among [`ValueTracer::strongest_first`].
    layer: usize,
    tree: Node,
}

impl Given {
    /// More digits leave a version a version, and a number a number.
    fn marked(&self, index: usize) -> String {
        format!("{}{}", self.text, 100 + index % 900)
    }
}

impl ValueTracer {
    pub(super) fn new(
        helm: Arc<Helm>,
        chart: Arc<Chart>,
        layers: Arc<[Layer]>,
        call: Call,
        output: Arc<str>,
    ) -> Self {
        let defaults = chart.defaults.clone().filter(|_| !call.drops_default_values).map(Layer::File);
        Self { helm, chart, layers, defaults, call, output, values: OnceLock::new(), marked: OnceLock::new() }
    }

    fn strongest_first(&self) -> impl Iterator<Item = &Layer> {
        let sort =
            |wanted| self.layers.iter().rev().filter(move |it| matches!(it, Layer::Assignment(_)) == wanted);
        sort(true).chain(sort(false)).chain(&self.defaults)
    }

    fn values(&self) -> &[Given] {
        self.values.get_or_init(|| {
            let (mut values, mut taken) = (Vec::new(), HashSet::default());
            // A list replaces that of a weaker layer as a whole.
            let list_of = |path: &str| path.split('[').next().unwrap_or(path).to_owned();
            for (index, layer) in self.strongest_first().enumerate() {
                for tree in layer.trees() {
                    let mut leaves = tree.leaves();
                    leaves.retain(|(path, _)| !taken.contains(path) && !taken.contains(&list_of(path)));
                    for (path, leaf) in leaves {
                        taken.insert(if let Layer::Assignment(_) = layer {
                            path.clone()
                        } else {
                            list_of(&path)
                        });
                        let (is_text, tree) = (leaf.text().is_some(), tree.clone());
                        values.extend(leaf.scalar().map(|text| Given {
                            path,
                            text,
                            is_text,
                            layer: index,
                            tree,
                        }));
                    }
                }
            }
            values
        })
    }

    /// Which of several equal values reaches the field.
    fn tell_apart(&self, tied: &[usize], object: &Node, path: &str) -> Option<usize> {
        let marked = self.marked.get_or_init(|| {
            let (mut call, mut counts) = (self.call.clone(), HashMap::<_, usize>::default());
            self.values().iter().for_each(|it| *counts.entry(&it.text).or_default() += 1);
            for (index, given) in self.values().iter().enumerate() {
                // A marked count might be looped over.
                let is_fit = given.is_text && given.text.ends_with(|last: char| last.is_ascii_digit());
                if counts[&given.text] > 1 && is_fit {
                    call.flags.push(format!("--set-literal={}={}", given.path, given.marked(index)));
                }
            }
            let has_marks = call.flags.len() > self.call.flags.len();
            let output = has_marks.then(|| self.helm.template(&self.chart, &call).ok()).flatten();
            yaml::readable(&output.unwrap_or_default())
        });
        let is_it =
            |it: &Node| ["kind", "metadata.name"].iter().all(|key| it.text_at(key) == object.text_at(key));
        let twin = marked.iter().find(|it| is_it(it));
        let twin = twin.or_else(|| marked.get(yaml::readable(&self.output).iter().position(is_it)?))?;
        let field = twin.follow(path).node.scalar()?;
        tied.iter().copied().find(|index| field.contains(&self.values()[*index].marked(*index)))
    }

    /// For a field that a template has written out.
    fn literal(&self, object: &Node, path: &str, text: &str) -> Option<Position> {
        let (_, after) = self.output.get(..object.span().start)?.rsplit_once("# Source: ")?;
        let (_chart_name, template) = after.lines().next()?.split_once('/')?;
        let file = self.chart.files.iter().find(|file| file.path.as_os_str() == template)?;
        // The template may hold several kinds.
        let from = file.source.text.find(&format!("kind: {}", object.text_at("kind")?)).unwrap_or(0);
        find_line(&file.source, from, path.rsplit('.').next()?, text)
    }
}

/// The first line from an offset on that is `key: value`.
fn find_line(file: &Arc<Source>, from: usize, key: &str, value: &str) -> Option<Position> {
    file.text[from..].match_indices(&format!("{key}: ")).find_map(|(at, written_key)| {
        let (start, value_start) = (from + at, from + at + written_key.len());
        let written = file.text[value_start..].lines().next()?.trim_end();
        let is_it = written.trim_matches(['"', '\'']) == value
            && !file.text[..start].ends_with(char::is_alphanumeric);
        is_it.then(|| Position {
            source: file.clone(),
            start,
            value: value_start..value_start + written.len(),
        })
    })
}

/// How many keys of a value's path are also in the field's path or in the object's kind or name.
fn affinity(given: &Given, object: &Node, path: &str) -> usize {
    let about = [
        path,
        object.text_at("kind").unwrap_or_default(),
        object.text_at("metadata.name").unwrap_or_default(),
    ];
    let about = about.join(" ").to_lowercase();
    let keys = given.path.split(['.', '[', ']']).map(|key| key.trim_end_matches('s').to_lowercase());
    // An entry of a list goes by its name.
    let (parent, _) = given.path.rsplit_once('.').unwrap_or_default();
    let name = given.tree.follow(parent).node.text_at("name").map(str::to_lowercase);
    keys.chain(name).filter(|key| key.len() > 1 && about.contains(key)).count()
}

impl Tracer for ValueTracer {
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position> {
        let text = text_to_trace(object, path, excerpt)?;
        if let Some(position) = self.literal(object, path, &text) {
            return Some(position);
        }
        let values = self.values();
        let best = values.iter().filter_map(|it| likelihood(&it.text, &text)).max()?;
        let tied: Vec<_> =
            (0..values.len()).filter(|it| likelihood(&values[*it].text, &text) == Some(best)).collect();
        let certain = (tied.len() > 1).then(|| self.tell_apart(&tied, object, path)).flatten();
        let likeliest = || tied.iter().rev().copied().max_by_key(|it| affinity(&values[*it], object, path));
        let given = &values[certain.or_else(likeliest)?];
        self.strongest_first().nth(given.layer)?.position_of(&given.tree, &given.path)
    }

    fn why_unfilled(&self) -> Option<&str> {
        Some("its value is not in the repository")
    }
}
