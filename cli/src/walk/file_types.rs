//! What a file's name says about it.

use std::path::Path;

use crate::system::paths::has_extension;

pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn is_manifest(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

pub fn is_template(path: &Path) -> bool {
    let jinja = ["j2", "jinja", "jinja2"];
    let go = ["gotmpl", "tmpl", "tpl"];
    let others = ["cue", "envsubst", "erb", "in", "jsonnet", "libsonnet", "template", "tftpl"];
    has_extension(path, &jinja) || has_extension(path, &go) || has_extension(path, &others)
}

pub fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| KUSTOMIZATION_NAMES.iter().any(|known| name == *known))
}

/// Whether a walk finds objects through this file.
pub fn may_give_objects(path: &Path) -> bool {
    is_manifest(path) || is_kustomization(path)
}

/// Whether a walk looks into this file.
pub fn is_walked(path: &Path) -> bool {
    may_give_objects(path) || is_template(path) || path.iter().any(|folder| folder == "templates")
}
