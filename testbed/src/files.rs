//! Reads YAML and JSON files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

/// A path below the top of the repository.
pub fn in_project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the testbed is in a workspace").join(path)
}

pub fn parse_documents(text: &str) -> Result<Vec<Value>> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! { enforce_alias_anchor_ratio: false, max_documents: usize::MAX },
    };
    serde_saphyr::from_multiple_with_options(text, options)
        .map_err(|error| anyhow!(error.render_with_formatter(&serde_saphyr::UserMessageFormatter)))
}

pub fn read_documents(path: &Path) -> Result<Vec<Value>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse_documents(&encoding_rs::UTF_8.decode(&bytes).0)
        .with_context(|| format!("{} is not valid YAML or JSON", path.display()))
}

/// Reads a file that holds one document. An empty file gives null.
pub fn read_document(path: &Path) -> Result<Value> {
    let mut documents = read_documents(path)?;
    if documents.len() > 1 {
        bail!("{} holds {} documents, where one is expected", path.display(), documents.len());
    }
    Ok(documents.pop().unwrap_or_default())
}

/// Lists what is directly in a folder, sorted by name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
