//! Puts a kustomization and all that it includes on a stage, and has Kustomize build it there.

use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;
use serde_json::Value;

use super::edits::Edits;
use super::kustomization::Kustomization;
use super::program::Program;
use super::references::{self, Reference};
use crate::render::stage::Stage;
use crate::system::paths::joined;
use crate::system::programs::complaint;

/// Whether a kustomization may name files outside its own folder.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Reach {
    OwnFolder,
    Repository,
}

/// `parts` are the root and then all that it includes. The error is a `Complaint` if their files are at fault.
pub fn build(
    program: &Program,
    parts: &[&Kustomization],
    edits: Option<&Edits>,
    reach: Reach,
) -> Result<Vec<u8>> {
    for part in parts {
        if let Some(fault) = &part.fault {
            return Err(complaint(fault));
        }
        program.refuse_to_fetch(part.remote.as_deref())?;
    }
    let stage = Stage::new()?;
    for file in parts.iter().flat_map(|part| part.all_files()) {
        stage.write(&file.written, file.source.text.as_bytes())?;
    }
    for (index, part) in parts.iter().enumerate() {
        rewrite(&stage, part, edits.filter(|_| index == 0), reach)?;
    }
    let folders = || parts.iter().rev().flat_map(|part| &part.folders);
    for link in folders().filter(|folder| folder.written != folder.real) {
        stage.link_folder(&link.written, &link.real)?;
    }
    // Settings that are themselves rendered may name any URL. The innermost come first.
    for settings in folders().filter(|folder| folder.is_plugin && !program.allows_remote) {
        let settings = program.build(&stage, &settings.real)?;
        let references = references::in_plugin_settings(&String::from_utf8_lossy(&settings));
        program.refuse_to_fetch(references.iter().find(|it| Reference::is_remote(it)).map(|it| &*it.text))?;
    }
    program.build(&stage, &parts[0].folder)
}

/// Kustomize's load restriction is never lifted, since any reference that we had missed could then read any
/// file of the machine. Instead, each file from elsewhere in the repository is copied into the folder.
fn rewrite(stage: &Stage, part: &Kustomization, edits: Option<&Edits>, reach: Reach) -> Result<()> {
    let mut copies = HashMap::default();
    for file in
        part.files.iter().filter(|it| reach == Reach::Repository && !it.written.starts_with(&part.folder))
    {
        // A generator takes its key from the file's name.
        let name = file.written.file_name().unwrap_or_default().to_string_lossy();
        let copy = format!(".from-elsewhere/{}/{name}", copies.len());
        stage.write(&part.folder.join(&copy), file.source.text.as_bytes())?;
        copies.entry(file.written.as_path()).or_insert(copy);
    }
    if copies.is_empty() && edits.is_none_or(|edits| edits.keys.is_empty()) {
        return Ok(());
    }
    let mut keys = if let Value::Object(keys) = part.keys.to_json() { keys } else { Default::default() };
    edits.inspect(|edits| edits.apply_to(&mut keys));
    let mut keys = Value::Object(keys);
    point_at_copies(&mut keys, &part.folder, &copies);
    stage.write(&part.file.written, keys.to_string().as_bytes())
}

fn point_at_copies(value: &mut Value, folder: &Path, copies: &HashMap<&Path, String>) {
    match value {
        Value::String(text) => {
            // A generator's file may be written as `key=path`.
            let mut starts = [0].into_iter().chain(text.find('=').map(|at| at + 1));
            let found = starts.find_map(|at| Some((at, copies.get(joined(folder, &text[at..]).as_path())?)));
            if let Some((at, copy)) = found {
                text.replace_range(at.., copy);
            }
        }
        Value::Array(entries) => entries.iter_mut().for_each(|it| point_at_copies(it, folder, copies)),
        Value::Object(members) => members.values_mut().for_each(|it| point_at_copies(it, folder, copies)),
        _ => {}
    }
}
