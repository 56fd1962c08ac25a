//! The files for Artifact Hub and Rancher, and the version in each file.

use std::fs;

use cluster_lifecycle_engine::model::Settings;
use serde_json::json;
use testbed::files::{in_project, parse_documents};
use testbed::folder::Folder;
use testbed::objects::text;
use testbed::programs::{make, run};

use super::grants::kinds_granted;
use super::matching::targets;
use super::{CHART, deployed, each, file, parsed, platforms, policy_specs};
use crate::strategies::put;

#[test]
fn the_form_has_every_setting_with_its_default() {
    let form = file("questions-ui.yml");
    let variables: Vec<_> = each(&form["questions"]).map(|question| text(&question["variable"])).collect();
    assert_eq!(variables, Settings::paths());
    let mut defaults = json!({});
    for question in each(&form["questions"]) {
        let path: Vec<_> = text(&question["variable"]).split('.').map(str::to_owned).collect();
        put(&mut defaults, &path, question["default"].clone());
    }
    assert_eq!(parsed(&defaults), parsed(&json!({})));
}

#[test]
fn the_versions_agree() {
    let (version, annotations) = (env!("CARGO_PKG_VERSION"), &file("metadata.yml")["annotations"]);
    let (package, chart) = (file("artifacthub-pkg.yml"), file(&format!("{CHART}/Chart.yaml")));
    for named in [&annotations["io.kubewarden.policy.version"], &package["version"], &chart["version"]] {
        assert_eq!(named, version);
    }
    assert_eq!(chart["appVersion"], format!("v{version}"));
    let image = format!("{}:v{version}", text(&annotations["io.kubewarden.policy.ociUrl"]));
    assert_eq!(package["containersImages"][0]["image"], image);
    for spec in policy_specs(&deployed()).chain([&file(&format!("{CHART}/values.yaml"))]) {
        assert_eq!(spec["module"], format!("registry://{image}"));
    }
}

#[test]
fn the_artifact_hub_package_is_current() {
    let (package, metadata) = (file("artifacthub-pkg.yml"), file("metadata.yml"));
    let embedded = |key: &str| parse_documents(text(&package["annotations"][key])).unwrap().remove(0);
    let advice = "run `make artifacthub-pkg.yml`";
    assert_eq!(embedded("kubewarden/questions-ui"), file("questions-ui.yml"), "{advice}");
    let rules = json!({"rules": embedded("kubewarden/rules"), "backgroundAudit": true});
    assert_eq!(targets(&rules), targets(&metadata), "{advice}");
    let grants = json!({"contextAwareResources": embedded("kubewarden/contextAwareResources")});
    assert_eq!(kinds_granted(&grants), kinds_granted(&metadata), "{advice}");
    for key in ["install", "provider"] {
        assert_eq!(package[key], file("artifacthub-overrides.yml")[key], "{advice}");
    }
}

#[test]
fn make_manifests_changes_only_the_module() {
    let folder = Folder::new();
    let write = |reference: &str| run(make("manifests").env("DIST", folder.root()).env("OCI_REF", reference));
    write("registry://mirror.example.com:5000/policy@sha256:0a1b").unwrap();
    let module = format!("registry.example.com/cluster-lifecycle-policy:v{}", env!("CARGO_PKG_VERSION"));
    for platform in platforms() {
        let [shipped, written] = [in_project("deploy"), folder.root().into()]
            .map(|folder| fs::read_to_string(folder.join(format!("{platform}.yaml"))).unwrap());
        assert_eq!(written, shipped.replace(&module, "mirror.example.com:5000/policy@sha256:0a1b"));
    }
    for bad in ["", "no-registry", "a/b|c", "a/b\nc: d"] {
        assert!(write(bad).unwrap_err().to_string().contains("Set OCI_REF"), "{bad:?}");
    }
}
