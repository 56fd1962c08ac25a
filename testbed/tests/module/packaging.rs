//! Holds the chart, the manifests and the package files to the code.

mod audit;
mod chart;
mod deletions;
mod grants;
mod matching;
mod package;
mod providers;
mod releases;
mod schema;

use std::path::PathBuf;

use anyhow::Result;
use cluster_lifecycle_engine::model::Settings;
use serde_json::{Value, json};
use testbed::files::{files_in, in_project, parse_documents, read_document, read_documents, stem};
use testbed::folder::Folder;
use testbed::generated::{control_planes, infrastructure};
use testbed::programs::{find, run};

const CHART: &str = "charts/cluster-lifecycle-policy";

fn file(name: &str) -> Value {
    read_document(&in_project(name)).unwrap()
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Each platform, and the objects in its file.
fn manifests() -> Vec<(String, Vec<Value>)> {
    let paths = files_in(&in_project("deploy")).unwrap();
    paths.iter().map(|path| (stem(path), read_documents(path).unwrap())).collect()
}

fn platforms() -> Vec<String> {
    manifests().into_iter().map(|(platform, _)| platform).collect()
}

fn deployed() -> Vec<Value> {
    manifests().into_iter().flat_map(|(_, objects)| objects).collect()
}

fn policy_specs(objects: &[Value]) -> impl Iterator<Item = &Value> {
    objects.iter().filter(|object| object["kind"] == "ClusterAdmissionPolicy").map(|policy| &policy["spec"])
}

fn is_for_deletions(spec: &Value) -> bool {
    spec["rules"][0]["operations"] == json!(["DELETE"])
}

fn write_specs(objects: &[Value]) -> impl Iterator<Item = &Value> {
    policy_specs(objects).filter(|spec| !is_for_deletions(spec))
}

fn deletion_specs(objects: &[Value]) -> impl Iterator<Item = &Value> {
    policy_specs(objects).filter(|spec| is_for_deletions(spec))
}

/// The values that choose every platform and every provider.
fn everything() -> Value {
    json!({"platforms": platforms(), "controlPlanes": control_planes(), "infrastructure": infrastructure()})
}

fn parsed(settings: &Value) -> Settings {
    cluster_lifecycle_engine::settings::parse(settings).unwrap()
}

struct Helm(PathBuf);

impl Helm {
    fn find() -> Self {
        let [helm] = find(["helm"]).unwrap();
        Self(helm)
    }

    fn render(&self, values: &Value) -> Result<Vec<Value>> {
        self.render_with(values, &[&in_project(CHART).to_string_lossy()])
    }

    fn render_with(&self, values: &Value, arguments: &[&str]) -> Result<Vec<Value>> {
        let folder = Folder::with(&[("values.json", values.to_string())]);
        parse_documents(&run(folder
            .command(&self.0)
            .args(["template", "--values=values.json"])
            .args(arguments))?)
    }
}
