//! The files that come from the rules' source: the reference pages, and the fixtures of `e2e.bats`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cluster_lifecycle_engine::rules::RULES;
use serde_json::json;

use crate::examples::Example;
use crate::files::{files_in, in_project};
use crate::wapc::policy;
use crate::world::{CAN_I, GET, HostCall, IMAGE, LIST, LIST_ALL};

/// These hold nothing else.
const FOLDERS: [&str; 2] = ["docs/rules", "test_data/rules"];
const TABLE_START: &str = "| Rule | Default | What it holds to |\n";

pub fn write() -> Result<()> {
    let files = files()?;
    for folder in FOLDERS {
        fs::create_dir_all(in_project(folder))?;
        files_in(&in_project(folder))?.iter().try_for_each(fs::remove_file)?;
    }
    Ok(files.into_iter().try_for_each(|(path, content)| fs::write(path, content))?)
}

/// The files that are missing, out of date or left over.
pub fn stale() -> Result<Vec<PathBuf>> {
    let files = files()?;
    let differs =
        |(path, content): &(&PathBuf, &String)| fs::read_to_string(path).ok().as_ref() != Some(content);
    let mut stale: Vec<_> = files.iter().filter(differs).map(|(path, _)| path.clone()).collect();
    for folder in FOLDERS {
        stale.extend(files_in(&in_project(folder))?.into_iter().filter(|path| !files.contains_key(path)));
    }
    Ok(stale)
}

fn files() -> Result<BTreeMap<PathBuf, String>> {
    let mut files = BTreeMap::from([(in_project("README.md"), readme()?)]);
    for rule in RULES {
        let source = format!("engine/src/rules/{}.rs", rule.id.replace('-', "_"));
        let page =
            format!("<!-- `make generate` writes this page from {source}. -->\n\n{}", rule.reference());
        files.insert(in_project(format!("docs/rules/{}.md", rule.id)), page);
        for (name, example) in ["bad", "fixed"].into_iter().zip(Example::of(rule)?) {
            let path = |ending| in_project(format!("test_data/rules/{}.{name}.{ending}", rule.id));
            let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": example.request()});
            files.insert(path("json"), format!("{review:#}\n"));
            let host_calls = policy().validate(&example.request(), &json!({}), &example.world())?.host_calls;
            if !host_calls.is_empty() {
                files.insert(path("replay.yml"), host_calls.iter().map(exchange).collect::<Result<_>>()?);
            }
        }
    }
    Ok(files)
}

/// The README, with its table of rules brought up to date.
fn readme() -> Result<String> {
    let readme = fs::read_to_string(in_project("README.md"))?;
    let (before, rest) = readme.split_once(TABLE_START).context("README.md has no table of rules")?;
    let (_, after) = rest.split_once("\n\n").context("the table of rules has no end")?;
    let mut table = format!("{TABLE_START}|---|---|---|\n");
    for rule in RULES {
        let summary = rule.description().split("\n\n").next().unwrap_or_default().replace('\n', " ");
        writeln!(
            table,
            "| [`{0}`](docs/rules/{0}.md) | {1} | {summary} |",
            rule.id,
            rule.default_action.name()
        )?;
    }
    Ok(format!("{before}{table}\n{after}"))
}

/// One entry of a file for kwctl's `--replay-host-capabilities-interactions`.
fn exchange(call: &HostCall) -> Result<String> {
    let (tag, fields) = match call.capability.as_str() {
        GET => ("KubernetesGetResource", call.request.clone()),
        LIST => ("KubernetesListResourceNamespace", call.request.clone()),
        LIST_ALL => ("KubernetesListResourceAll", call.request.clone()),
        CAN_I => {
            let [review, disable_cache] =
                ["subject_access_review", "disable_cache"].map(|key| &call.request[key]);
            ("KubernetesCanI", json!({"request": review, "disable_cache": disable_cache}))
        }
        IMAGE => ("OciManifestAndConfig", json!({"image": call.request})),
        other => bail!("kwctl cannot replay {other}"),
    };
    let mut yaml = format!("- type: Exchange\n  request: |\n    !{tag}\n");
    for (key, value) in fields.as_object().into_iter().flatten() {
        writeln!(yaml, "    {key}: {value}")?;
    }
    match &call.answer {
        Ok(json) => writeln!(yaml, "  response:\n    type: Success\n    payload: |\n      {json}")?,
        Err(error) => writeln!(yaml, "  response:\n    type: Error\n    message: {}", json!(error))?,
    }
    Ok(yaml)
}
