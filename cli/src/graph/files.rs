//! The graphs that a command is given as files: with `--graph`, or among its paths.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;

use super::reply::{MAX_MIB, Reply, text_of};
use crate::git::{Resolved, Tree};
use crate::system::paths::{GivenPath, has_extension, name_of};

/// This much of a file is enough to tell that it is no graph.
const HEAD_BYTES: u64 = 4096;
const GRAPH_KEYS: [&str; 4] = ["version", "nodes", "edges", "conditionalEdges"];
/// Near the start of a file that cannot be read as a graph, either of these shows that it was meant as one.
const MARKS: [&str; 2] = ["\"io.openshift.upgrades.graph.", "\"conditionalEdges\""];
/// With one of these keys at its top, kubectl may apply a file, so it has to be checked as a manifest.
const MANIFEST_KEYS: [&str; 4] = ["apiVersion", "kind", "items", "<<"];
const LEADS_OUTSIDE: &str = "it leads out of the repository's files, so it is not read";

#[derive(clap::Args)]
pub struct GraphFiles {
    /// An update graph, as the update service gives it, or a folder of them. Repeat this for each channel
    #[arg(long = "graph", id = "graph", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl GraphFiles {
    /// The graphs that `--graph` names.
    pub fn read(&self) -> Result<Vec<Reply>> {
        let mut replies = Vec::new();
        for path in &self.paths {
            let named = |path: &Path| format!("--graph {}", name_of(path));
            for file in files_at(path).with_context(|| named(path))? {
                replies.push(read_file(&file).with_context(|| named(&file))?);
            }
        }
        Ok(replies)
    }

    /// The same, and the graphs among a command's other paths, which are taken out of `paths`.
    ///
    /// The shell expands `--graph graphs/*.json` to one value of the flag, and leaves the rest as paths.
    pub fn read_and_take_from(&self, paths: &mut Vec<PathBuf>) -> Result<Vec<Reply>> {
        let mut replies = self.read()?;
        for path in std::mem::take(paths) {
            match read_if_graph(&path).with_context(|| name_of(&path))? {
                Some(reply) => replies.push(reply),
                None => paths.push(path),
            }
        }
        Ok(replies)
    }
}

/// The path itself, or the JSON files that lie directly in a folder.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    ensure!(!leads_outside(path), LEADS_OUTSIDE);
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = fs::read_dir(path)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    let is_hidden =
        |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    files.retain(|file| has_extension(file, &["json"]) && !is_hidden(file));
    ensure!(!files.is_empty(), "the folder has no .json file");
    files.sort();
    Ok(files)
}

fn read_file(path: &Path) -> Result<Reply> {
    ensure!(!leads_outside(path), LEADS_OUTSIDE);
    Reply::read(File::open(path)?)
}

/// A pull request can add a link to any file of the machine, and an error could then quote that file.
fn leads_outside(path: &Path) -> bool {
    matches!(Tree::Working.resolve(&GivenPath::new(path).location), Resolved::Outside)
}

/// Nothing, if the file is no update graph. One that is, but was cut short or damaged, is an error.
fn read_if_graph(path: &Path) -> Result<Option<Reply>> {
    // A pipe can be read only once. A file that cannot or may not be read is for the reader of manifests to report.
    if !path.is_file() || leads_outside(path) {
        return Ok(None);
    }
    let text = |limit| Some(text_of(File::open(path).ok()?, limit).ok()?.0);
    let Some(head) = text(HEAD_BYTES).filter(|head| starts_like_a_graph(head)) else { return Ok(None) };
    if text(MAX_MIB << 20).is_none_or(|whole| may_be_a_manifest(&whole)) {
        return Ok(None);
    }
    match read_file(path) {
        Ok(reply) if !reply.nodes.is_empty() => Ok(Some(reply)),
        Err(error) if MARKS.iter().any(|mark| head.contains(mark)) => Err(error),
        _ => Ok(None),
    }
}

/// Whether this is a JSON object whose first key is one that a graph has.
fn starts_like_a_graph(head: &str) -> bool {
    let members = head.trim_start().strip_prefix('{').unwrap_or_default();
    members.split('"').nth(1).is_some_and(|key| GRAPH_KEYS.contains(&key))
}

fn may_be_a_manifest(json: &str) -> bool {
    let members: BTreeMap<String, IgnoredAny> = serde_json::from_str(json).unwrap_or_default();
    members.keys().any(|key| MANIFEST_KEYS.iter().any(|known| key.eq_ignore_ascii_case(known)))
}
