//! `make demo`: runs the module, and prints each answer as kubectl would.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cluster_lifecycle_engine::judge::RULES;
use cluster_lifecycle_engine::response::one_line;
use serde_json::{Value, json};

use crate::examples::Example;
use crate::files::{read_document, read_documents};
use crate::objects::{drop_null_fields, merge};
use crate::wapc::policy;
use crate::world::{World, text};

pub fn examples(out: &mut dyn Write) -> Result<()> {
    for rule in RULES {
        let [bad, fix] = Example::of(rule)?;
        for (title, example) in [("a bad change", bad), ("the fix", fix)] {
            writeln!(out, "# {}: {title}", rule.id)?;
            show(out, &example.request(), &json!({}), &example.world())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn own_request(
    out: &mut dyn Write,
    request: &Path,
    settings: Option<&Path>,
    objects: Option<&Path>,
) -> Result<()> {
    let request = read_request(request)?;
    let settings = settings.map_or(Ok(json!({})), read_settings)?;
    let objects = objects.map_or(Ok(Vec::new()), |path| read_objects(path, &request["namespace"]))?;
    show(out, &request, &settings, &World::of(objects))
}

fn read_request(path: &Path) -> Result<Value> {
    let document = read_document(path)?;
    let mut request = document.get("request").unwrap_or(&document).clone();
    for field in ["/kind/kind", "/operation"] {
        let name = field[1..].replace('/', ".");
        ensure!(
            request.pointer(field).is_some_and(Value::is_string),
            "{} is not an AdmissionReview: it has no request.{name}",
            path.display()
        );
    }
    drop_null_fields(&mut request);
    Ok(request)
}

fn read_settings(path: &Path) -> Result<Value> {
    let settings = Some(read_document(path)?).filter(|settings| !settings.is_null()).unwrap_or(json!({}));
    match policy().validate_settings(&settings)?.message {
        Some(message) => bail!("{}: {message}", path.display()),
        None => Ok(settings),
    }
}

fn read_objects(path: &Path, namespace: &Value) -> Result<Vec<Value>> {
    let items = |document: Value| document["items"].as_array().cloned().unwrap_or_else(|| vec![document]);
    let placed = |(index, object): (usize, Value)| {
        for field in ["/apiVersion", "/kind", "/metadata/name"] {
            let name = field[1..].replace('/', ".");
            ensure!(
                object.pointer(field).is_some_and(Value::is_string),
                "{}: object {} has no {name}",
                path.display(),
                index + 1
            );
        }
        Ok(merge(json!({"metadata": {"namespace": namespace}}), &object))
    };
    read_documents(path)?.into_iter().flat_map(items).enumerate().map(placed).collect()
}

fn show(out: &mut dyn Write, request: &Value, settings: &Value, world: &World) -> Result<()> {
    let answer = policy().validate(request, settings, world)?.answer;
    for warning in answer.warnings() {
        writeln!(out, "Warning: {warning}")?;
    }
    if !answer.accepted {
        let webhook = "clusterwide-cluster-lifecycle.kubewarden.admission";
        writeln!(
            out,
            "Error from server: admission webhook \"{webhook}\" denied the request: {}",
            answer.message()
        )?;
        return Ok(());
    }
    let resource =
        format!("{}.{}", text(&request["kind"]["kind"]).to_lowercase(), text(&request["kind"]["group"]));
    let object = request.get("object").unwrap_or(&request["oldObject"]);
    let name = request["name"].as_str().unwrap_or(text(&object["metadata"]["name"]));
    let outcome = match text(&request["operation"]) {
        "CREATE" => "created",
        "DELETE" => "deleted",
        _ => "configured",
    };
    Ok(writeln!(out, "{} {outcome}", one_line(&format!("{}/{name}", resource.trim_end_matches('.'))))?)
}
