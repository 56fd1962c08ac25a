//! A HelmRelease whose chart is in the repository.

use std::sync::Arc;

use anyhow::Result;
use ring::digest::{SHA256, digest};

use super::finish::Finished;
use super::post_render::PostRendered;
use super::source::{Artifact, destination_of};
use crate::manifest::{Document, Field};
use crate::render::delivery::{Context, Plan, below};
use crate::render::helm::{Assignment, Layer, Release, Settings};
use crate::render::part::Part;
use crate::system::memo::unless_the_machine_failed;
use crate::system::programs::complaint;
use crate::walk::Links;

const LONGEST_NAME: usize = 53;

pub fn plan(context: &Context, release: &Document) -> Result<Plan> {
    let spec = Field::new(release, "spec");
    let namespace = spec.text_at("targetNamespace").map(str::to_owned).or(release.namespace.clone());
    let mut plan = Plan { namespace, destination: destination_of(&spec), ..Plan::default() };
    let part = part(context, &spec, &mut plan);
    plan.add(part)?;
    Ok(plan)
}

fn part(context: &Context, spec: &Field, plan: &mut Plan) -> Result<Option<Arc<dyn Part>>> {
    let (workspace, chart_spec) = (context.workspace, chart_spec(context, spec)?);
    let artifact = Artifact::of(context, &chart_spec.at("sourceRef"))?;
    let folder = artifact.folder(&workspace.lister, chart_spec.text_at("chart").unwrap_or_default())?;
    if workspace.excludes_folder(&folder) {
        return Ok(None);
    }
    let chart = workspace.chart(&artifact.top, &folder, Links::Dropped)?;

    let mut settings =
        Settings { name: name_of(spec), namespace: plan.namespace.clone(), ..Settings::default() };
    let added = add_files(context, &artifact, &chart_spec, &mut settings)
        .and_then(|()| add_values(context, spec, &mut settings.layers, &mut plan.consulted));
    settings.fault = unless_the_machine_failed(added)?.err();

    let mut built: Arc<dyn Part> = Arc::new(Release::new(workspace.renderers.helm.clone(), chart, settings));
    for renderer in spec.entries_at("postRenderers") {
        let (kustomize, settings) = (workspace.renderers.kustomize.clone(), renderer.at("kustomize"));
        built = Arc::new(PostRendered { built, kustomize, settings });
    }
    Ok(Some(Arc::new(Finished { built, variables: None, common_metadata: spec.at("commonMetadata") })))
}

/// The release's own `chart.spec`, or the spec of the HelmChart that it refers to.
fn chart_spec(context: &Context, spec: &Field) -> Result<Field> {
    let Some(kind) = spec.text_at("chartRef.kind") else { return Ok(spec.at("chart.spec")) };
    let (namespace, name) =
        (spec.text_at("chartRef.namespace"), spec.text_at("chartRef.name").unwrap_or_default());
    match context.catalogue.find(kind, namespace, name, &spec.document) {
        Ok(Some(chart)) if kind == "HelmChart" => Ok(Field::new(&chart, "spec")),
        _ => Err(complaint(format!("its source is the {kind} {name}, and not this repository"))),
    }
}

fn name_of(spec: &Field) -> String {
    let own = &spec.document.name;
    let name = match (spec.text_at("releaseName"), spec.text_at("targetNamespace")) {
        (Some(name), _) => name.to_owned(),
        (_, Some(namespace)) => format!("{namespace}-{own}"),
        _ => own.clone(),
    };
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let hash: String =
        digest(&SHA256, name.as_bytes()).as_ref()[..6].iter().map(|it| format!("{it:02x}")).collect();
    format!("{}-{hash}", &name[..name.floor_char_boundary(40)])
}

fn add_files(
    context: &Context,
    artifact: &Artifact,
    chart_spec: &Field,
    settings: &mut Settings,
) -> Result<()> {
    for path in chart_spec.text_at("valuesFile").into_iter().chain(chart_spec.texts_at("valuesFiles")) {
        match context.workspace.lister.find_file(
            &artifact.top,
            &below(&artifact.top, path),
            Links::Dropped,
        )? {
            Some(file) => settings.layers.push(Layer::File(file)),
            None if chart_spec.is_true_at("ignoreMissingValuesFiles") => {}
            None => return Err(complaint(format!("there is no values file {path}"))),
        }
    }
    settings.drops_default_values = !settings.layers.is_empty();
    Ok(())
}

fn add_values(
    context: &Context,
    spec: &Field,
    layers: &mut Vec<Layer>,
    consulted: &mut Vec<Document>,
) -> Result<()> {
    // The inline values come last, but they tell whether the release matters even if a source is not known.
    let first = layers.len();
    layers.push(Layer::Map(spec.at("values")));
    let references = spec.entries_at("valuesFrom");
    // All are looked for before one can fail, so that the roots which hold them are rendered together.
    let sources: Vec<_> = references.iter().map(|reference| source_of(context, reference)).collect();
    for (reference, source) in references.iter().zip(sources) {
        let (kind, name) =
            (reference.text_at("kind").unwrap_or_default(), reference.text_at("name").unwrap_or_default());
        let (key, source) = (reference.text_at("valuesKey").unwrap_or("values.yaml"), source?);
        let field = source.as_ref().map(|source| Field::new(source, "data").at(key));
        let text = field.as_ref().and_then(|it| it.node()?.text()).map(str::to_owned);
        let known = text.filter(|it| !it.starts_with("ENC[") && it != "${encrypted}").zip(field);
        let layer = match (known, reference.text_at("targetPath")) {
            (None, _) if kind == "ConfigMap" && source.is_none() && reference.is_true_at("optional") => {
                continue;
            }
            (Some((_, field)), None) => Layer::Text(field),
            (known, Some(path)) => Layer::Assignment(assignment(reference, path, known)),
            (None, None) if kind == "Secret" => {
                return Err(complaint(format!("it takes values from the Secret {name}")));
            }
            (None, None) => {
                return Err(complaint(format!("no {kind} {name} among the paths has a readable {key}")));
            }
        };
        layers.insert(layers.len() - 1, layer);
        consulted.extend(source);
    }
    refuse_contested_paths(&layers[first..])
}

/// No Secret's value is read.
fn source_of(context: &Context, reference: &Field) -> Result<Option<Document>> {
    let name = reference.text_at("name").filter(|_| reference.text_at("kind") == Some("ConfigMap"));
    name.map_or(Ok(None), |name| context.catalogue.find("ConfigMap", None, name, &reference.document))
}

fn assignment(reference: &Field, path: &str, known: Option<(String, Field)>) -> Assignment {
    let path = path.to_owned();
    // Where the placeholder reaches a field that a rule reads, that object is listed as not checked.
    let Some((value, field)) = known else {
        return Assignment { flag: "--set-literal", path, value: "${unknown}".into(), written_at: None };
    };
    let unquoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
    let (flag, value) = match unquoted {
        _ if reference.is_true_at("literal") => ("--set-literal", value.as_str()),
        Some(unquoted) => ("--set-string", unquoted),
        None => ("--set", value.as_str()),
    };
    Assignment { flag, path, value: value.to_owned(), written_at: Some(field) }
}

/// Where a `targetPath` and a later layer set one key, which of them wins in Flux depends on the nesting.
fn refuse_contested_paths(layers: &[Layer]) -> Result<()> {
    for (index, layer) in layers.iter().enumerate() {
        let Layer::Assignment(Assignment { path, .. }) = layer else { continue };
        let later = layers[index + 1..].iter().filter(|it| !matches!(it, Layer::Assignment(_)));
        if later.flat_map(Layer::trees).any(|tree| tree.follow(path).rest.is_empty()) {
            return Err(complaint(format!(
                "both a targetPath and its other values set {path}; keep one of them"
            )));
        }
    }
    Ok(())
}
