//! A source's settings, which files in its folder may override.

use std::path::Path;

use anyhow::Result;

use crate::manifest::{Document, Field};
use crate::system::programs::complaint;
use crate::walk::{Links, Lister};
use crate::yaml;

pub struct SourceSettings {
    /// The source in the Application, and then each file that overrides it.
    layers: Vec<Field>,
}

impl SourceSettings {
    pub fn read(lister: &Lister, top: &Path, folder: &Path, source: &Field) -> Result<Self> {
        let mut settings = Self { layers: vec![source.clone()] };
        let own = format!(".argocd-source-{}.yaml", source.document.name.replace('/', "_"));
        for name in [".argocd-source.yaml", &own] {
            let Some(file) = lister.find_file(top, &folder.join(name), Links::Followed)? else { continue };
            let first = yaml::split(&file.text).into_iter().flat_map(|it| yaml::parse(&file.text, it)).next();
            let tree = first.map(|it| it.root).transpose();
            let tree = tree.map_err(|fault| complaint(format!("{}: {}", file.name, fault.cause)))?;
            settings.layers.push(Field::new(&Document::without_a_kind(tree.unwrap_or_default(), &file), ""));
        }
        Ok(settings)
    }

    /// The files that override the source, as documents.
    pub fn overrides(&self) -> impl Iterator<Item = Document> {
        self.layers[1..].iter().map(|layer| layer.document.clone())
    }

    /// The field that counts for a list or a scalar, such as `helm.valueFiles`.
    pub fn get(&self, path: &str) -> Field {
        self.all(path).pop().unwrap_or_else(|| self.layers[0].at("\0"))
    }

    /// The maps that are merged at a path, the weakest first. A null removes those before it.
    pub fn all(&self, path: &str) -> Vec<Field> {
        let mut fields = Vec::new();
        for layer in &self.layers {
            match layer.node().map(|node| node.follow(path)) {
                Some(reached) if reached.node.is_null() => fields.clear(),
                Some(reached) if reached.rest.is_empty() => fields.push(layer.at(path)),
                _ => {}
            }
        }
        fields
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.get(path).node()?.scalar().filter(|text| !text.is_empty())
    }

    pub fn is_true(&self, path: &str) -> bool {
        self.text(path).is_some_and(|text| text == "true")
    }

    pub fn texts(&self, path: &str) -> Vec<String> {
        self.get(path).entries_at("").iter().filter_map(|entry| entry.node()?.scalar()).collect()
    }
}
