//! An ApplicationSet, which makes an Application of each entry that its generators give.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::generators::{ParameterSet, entries};
use super::go_template;
use crate::manifest::{Document, Excerpt, Field, Position};
use crate::render::clues::Clues;
use crate::render::delivery::{Context, Plan};
use crate::render::part::{Part, Printed, Tracer, has_version, likelihood, template_of, text_to_trace};
use crate::system::files::digest;
use crate::system::programs::{PAST_THE_LIMIT, complaint};
use crate::yaml::Node;

const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
const MAX_MIB: usize = 64;

pub fn plan(context: &Context, set: &Document) -> Result<Plan> {
    let (spec, mut plan) = (Field::new(set, "spec"), Plan::default());
    if spec.text_at("templatePatch").is_some() {
        plan.gaps.push("its templatePatch is not applied".into());
        return Ok(plan);
    }
    let mut names = HashSet::default();
    for generator in spec.entries_at("generators") {
        plan.add(generate(context, &spec, &generator, &mut names).map(|part| Some(Arc::new(part) as _)))?;
    }
    Ok(plan)
}

/// The Applications of one generator.
struct Generated(Vec<(String, Arc<Filling>)>);

/// How one Application was made.
struct Filling {
    /// The generator's own template, and then that of the set.
    templates: [Field; 2],
    entry: ParameterSet,
}

fn generate(
    context: &Context,
    spec: &Field,
    generator: &Field,
    names: &mut HashSet<String>,
) -> Result<Generated> {
    let is_go = spec.is_true_at("goTemplate");
    let entries = entries(context, generator, is_go)?;
    let settings = generator.at(if generator.at("list").node().is_some() { "list" } else { "git" });
    let templates = [settings.at("template"), spec.at("template")];
    let mut template = json!({});
    templates
        .iter()
        .rev()
        .filter_map(Field::node)
        .for_each(|it| merge(&mut template, it.to_json_with_nulls()));
    let fails_on_missing_keys = spec.texts_at("goTemplateOptions").contains(&"missingkey=error");
    let mut filler = Filler { is_go, fails_on_missing_keys, compiled: HashMap::default(), bytes: 0 };

    let mut generated = Vec::new();
    for mut entry in entries {
        if let Some(values) = settings.at("values").node() {
            let values = filler.fill(&values.to_json(), &Parameters::of(&entry.parameters))?;
            entry.parameters.insert("values".into(), values);
        }
        let parameters = Parameters::of(&entry.parameters);
        if !is_selected(&generator.at("selector"), &parameters.flat) {
            continue;
        }
        let application = application(filler.fill(&template, &parameters)?, spec)?;
        let name = application["metadata"]["name"].as_str().unwrap_or_default();
        if !names.insert(name.to_owned()) {
            return Err(complaint(format!("two of its Applications are called {name}")));
        }
        generated.push((application.to_string(), Arc::new(Filling { templates: templates.clone(), entry })));
    }
    Ok(Generated(generated))
}

fn application(filled: Value, spec: &Field) -> Result<Value> {
    let mut metadata = filled["metadata"].as_object().cloned().unwrap_or_default();
    if metadata.get("name").and_then(Value::as_str).is_none_or(str::is_empty) {
        return Err(complaint("its template gives an Application no name"));
    }
    metadata.insert("namespace".into(), json!(spec.document.namespace));
    let has_finalizers =
        metadata.get("finalizers").and_then(Value::as_array).is_some_and(|it| !it.is_empty());
    if !has_finalizers && !spec.is_true_at("syncPolicy.preserveResourcesOnDeletion") {
        metadata.insert("finalizers".into(), json!([FINALIZER]));
    }
    Ok(
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": filled["spec"]}),
    )
}

/// An empty value does not override, since the CRD makes a generator's template spell out some.
fn merge(weaker: &mut Value, stronger: Value) {
    match (weaker, stronger) {
        (Value::Object(own), Value::Object(members)) => {
            for (key, value) in members {
                match own.get_mut(&key) {
                    Some(own) => merge(own, value),
                    None => _ = own.insert(key, value),
                }
            }
        }
        (weaker, stronger) if stronger != "" && !stronger.is_null() => *weaker = stronger,
        _ => {}
    }
}

fn is_selected(selector: &Field, parameters: &HashMap<String, String>) -> bool {
    let labels = selector.node().and_then(|it| it.at("matchLabels")).map_or(&[][..], Node::members);
    let holds = |expression: &Field| {
        let value = expression.text_at("key").and_then(|key| parameters.get(key));
        let is_listed = value.is_some_and(|value| expression.texts_at("values").contains(&value.as_str()));
        match expression.text_at("operator") {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("DoesNotExist") => value.is_none(),
            _ => value.is_some(),
        }
    };
    labels.iter().all(|it| parameters.get(it.key.as_str()) == it.value.scalar().as_ref())
        && selector.entries_at("matchExpressions").iter().all(holds)
}

/// An entry's parameters, in the form that each style of template takes.
struct Parameters {
    flat: HashMap<String, String>,
    nested: gotmpl::Value,
}

impl Parameters {
    fn of(parameters: &Map<String, Value>) -> Self {
        let (json, mut flat) = (Value::Object(parameters.clone()), HashMap::default());
        for (key, value) in parameters {
            for (path, leaf) in Node::from(value).leaves() {
                let path = path.replace('[', ".").replace(']', "");
                let dot = if path.is_empty() || path.starts_with('.') { "" } else { "." };
                flat.extend(leaf.scalar().map(|text| (format!("{key}{dot}{path}"), text)));
            }
        }
        Self { flat, nested: go_template::from_json(&json) }
    }
}

struct Filler {
    is_go: bool,
    fails_on_missing_keys: bool,
    compiled: HashMap<String, gotmpl::Template>,
    bytes: usize,
}

impl Filler {
    /// Both styles work on one string at a time.
    fn fill(&mut self, template: &Value, parameters: &Parameters) -> Result<Value> {
        Ok(match template {
            Value::String(text) => self.fill_text(text, parameters)?.into(),
            Value::Array(entries) => {
                entries.iter().map(|it| self.fill(it, parameters)).collect::<Result<_>>()?
            }
            Value::Object(members) => {
                let member = |(key, it): (&String, &Value)| {
                    Ok((self.fill_text(key, parameters)?, self.fill(it, parameters)?))
                };
                Value::Object(members.iter().map(member).collect::<Result<_>>()?)
            }
            other => other.clone(),
        })
    }

    fn fill_text(&mut self, text: &str, parameters: &Parameters) -> Result<String> {
        static TAG: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?s)\{\{(.*?)\}\}").expect("a valid pattern"));
        self.bytes += text.len();
        let filled = if self.is_go && text.contains("{{") {
            if !self.compiled.contains_key(text) {
                self.compiled
                    .insert(text.to_owned(), go_template::compile(text, self.fails_on_missing_keys)?);
            }
            go_template::execute(&self.compiled[text], &parameters.nested)
                .inspect(|it| self.bytes += it.len())?
        } else {
            // An unknown key stays as it is written.
            let value = |tag: &Captures| {
                let value = parameters.flat.get(tag[1].trim()).map_or(&tag[0], String::as_str);
                self.bytes += value.len();
                if self.bytes > MAX_MIB << 20 { String::new() } else { value.to_owned() }
            };
            TAG.replace_all(text, value).into_owned()
        };
        if self.bytes > MAX_MIB << 20 {
            return Err(complaint(format!("{PAST_THE_LIMIT} {MAX_MIB} MiB of Applications")));
        }
        Ok(filled)
    }
}

impl Part for Generated {
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn other_inputs(&self) -> Vec<PathBuf> {
        self.0.iter().filter_map(|(_, filling)| filling.entry.file()).collect()
    }

    fn digest(&self) -> u64 {
        digest(Vec::from_iter(self.0.iter().map(|(text, _)| text)))
    }

    fn clues(&self) -> Vec<Arc<Clues>> {
        vec![Arc::new(Clues::only_declarations())]
    }

    fn build(self: Arc<Self>) -> Result<Vec<Printed>> {
        Ok(self.0.iter().flat_map(|(text, filling)| Printed::one(text, filling.clone())).collect())
    }
}

impl Filling {
    /// The parameter that a piece of the template has put into this text.
    fn parameter_in(&self, template: &str, text: &str) -> Option<Position> {
        let is_used = |path: &str| {
            path.split(['.', '[']).rfind(|key| !key.ends_with(']')).is_some_and(|it| template.contains(it))
        };
        let mut leaves = self.entry.written.leaves();
        // A function may print a whole map, without naming its keys.
        if leaves.iter().any(|(path, _)| is_used(path)) {
            leaves.retain(|(path, _)| is_used(path));
        }
        let rank = |path: &str, leaf: &Node| {
            Some((likelihood(&leaf.scalar()?, text)?, template.contains(path), path.len()))
        };
        let ranked = leaves.iter().filter_map(|(path, leaf)| Some((rank(path, leaf)?, path)));
        let (((is_all, is_version, _), ..), path) = ranked.max()?;
        self.entry.position_of(path).filter(|_| is_all || is_version || !has_version(template))
    }
}

impl Tracer for Filling {
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position> {
        let Some(field) = self.templates.iter().map(|it| it.at(path)).find(|it| it.node().is_some()) else {
            return self.templates[1].document.trace(path);
        };
        let (Some(whole), Some(filled)) = (field.node()?.text(), text_to_trace(object, path, None)) else {
            return field.trace();
        };
        let template = template_of(whole, &filled, excerpt);
        let keeps_lines = whole.lines().count() == filled.lines().count();
        let text = text_to_trace(object, path, excerpt)?;
        let template = if keeps_lines { template } else { whole };
        let parameter = template.contains("{{").then(|| self.parameter_in(template, &text)).flatten();
        parameter.or_else(|| match excerpt {
            Some(excerpt) if keeps_lines => Some(field.trace()?.narrowed(&filled, excerpt)),
            _ => field.trace(),
        })
    }
}
