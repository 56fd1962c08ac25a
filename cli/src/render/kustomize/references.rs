//! The files, folders and URLs that a kustomization names.

use crate::yaml::{self, Node, Value};

/// What a reference is for, in the order in which Kustomize applies them.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Role {
    Resource,
    Component,
    /// The settings of a generator, a transformer or a validator.
    Plugin,
    /// A patch, or any other file that holds no objects.
    File,
}

pub struct Reference {
    pub role: Role,
    pub text: String,
}

impl Reference {
    /// Whether it is a URL, or one of Kustomize's short forms for a Git repository. Kustomize tries those
    /// before a folder of that name.
    pub fn is_remote(&self) -> bool {
        let text = self.text.to_ascii_lowercase();
        if self.role == Role::File {
            return text.starts_with("http:") || text.starts_with("https:");
        }
        let rest = text.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "+-".contains(next));
        let has_scheme_or_user =
            rest.len() < text.len() && [":/", "::", "@"].iter().any(|sign| rest.starts_with(sign));
        has_scheme_or_user || text.starts_with("github.com/") || text.starts_with("github.com:")
    }
}

pub fn in_kustomization(kustomization: &Node) -> Vec<Reference> {
    let mut references = Vec::new();
    collect(kustomization, None, &mut references);
    references
}

/// Any file that a broken kustomization names may be a patch, and so must not be judged as an object.
pub fn in_broken_kustomization(text: &str) -> Vec<Reference> {
    let words = text.split(|next: char| next.is_whitespace() || "[]{},\"'".contains(next));
    words
        .filter(|word| word.contains(['.', '/']))
        .map(|word| Reference { role: Role::File, text: word.into() })
        .collect()
}

/// The files that Kustomize's own generators and transformers would read, given these settings.
pub fn in_plugin_settings(settings: &str) -> Vec<Reference> {
    let is_built_in = |node: &Node| (node.text_at("apiVersion") == Some("builtin")).then_some(());
    let built_in =
        yaml::readable(settings).into_iter().filter(|settings| settings.find(&is_built_in).is_some());
    let references = built_in.flat_map(|settings| in_kustomization(&settings));
    references.map(|reference| Reference { role: Role::File, ..reference }).collect()
}

fn collect(node: &Node, role: Option<Role>, references: &mut Vec<Reference>) {
    match (&node.value, role) {
        (Value::Text(text), Some(role)) => {
            // A generator's file may be written as `key=path`.
            let after_key = text.split_once('=').filter(|_| role == Role::File).map(|(_, path)| path);
            let paths = [text.as_str()].into_iter().chain(after_key).filter(|path| !path.is_empty());
            references.extend(paths.map(|path| Reference { role, text: path.to_owned() }));
        }
        // A folder may be called 2024.
        (Value::Number(number), Some(role)) => references.push(Reference { role, text: number.to_string() }),
        (Value::List(entries), _) => entries.iter().for_each(|entry| collect(entry, role, references)),
        (Value::Map(members), _) => {
            for member in members.iter() {
                // Kustomize takes its keys in any letter case, by Unicode's rules.
                let key = member.key.to_uppercase().to_lowercase();
                if !key.ends_with("annotations") && !key.ends_with("labels") && key != "valuesinline" {
                    collect(&member.value, role_under(&key), references);
                }
            }
        }
        _ => {}
    }
}

fn role_under(key: &str) -> Option<Role> {
    match key {
        "resources" | "bases" => Some(Role::Resource),
        "components" => Some(Role::Component),
        "generators" | "transformers" | "validators" => Some(Role::Plugin),
        "configurations" | "crds" | "env" | "envs" | "files" => Some(Role::File),
        "patches" | "patchesstrategicmerge" | "path" | "paths" | "targetfilepath" => Some(Role::File),
        _ => None,
    }
}
