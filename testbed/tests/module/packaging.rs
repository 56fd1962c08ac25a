//! Holds the chart, the manifests and the package files to the code.

mod chart;
mod grants;
mod matching;
mod package;
mod schema;

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use cluster_lifecycle_engine::model::Settings;
use serde_json::Value;
use testbed::files::{files_in, in_project, parse_documents, read_document, read_documents, stem};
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

fn parsed(settings: &Value) -> Settings {
    cluster_lifecycle_engine::settings::parse(settings).unwrap()
}

struct Helm(PathBuf);

impl Helm {
    /// Says that the test is skipped if there is none.
    fn find() -> Option<Self> {
        let report = |missing: &anyhow::Error| {
            let line = format!("SKIPPED {}: {missing}\n", std::thread::current().name().unwrap_or_default());
            // Not eprintln, which the harness hides for a test that passes.
            std::io::stderr().write_all(line.as_bytes()).unwrap();
        };
        find(["helm"]).inspect_err(report).ok().map(|[helm]| Self(helm))
    }

    fn render(&self, values: &Value) -> Result<Vec<Value>> {
        self.render_with(values, &[&in_project(CHART).to_string_lossy()])
    }

    fn render_with(&self, values: &Value, arguments: &[&str]) -> Result<Vec<Value>> {
        let mut file = tempfile::NamedTempFile::new()?;
        write!(file, "{values}")?;
        parse_documents(&run(Command::new(&self.0)
            .arg("template")
            .args(arguments)
            .arg("--values")
            .arg(file.path()))?)
    }
}
