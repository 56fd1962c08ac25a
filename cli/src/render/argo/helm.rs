//! A source that is a chart in the repository.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use globset::GlobBuilder;

use super::overrides::SourceSettings;
use crate::git::Scope;
use crate::manifest::{Field, Source};
use crate::render::delivery::{Context, below};
use crate::render::helm::{Assignment, Layer, Release, Settings};
use crate::render::part::Part;
use crate::system::memo::unless_the_machine_failed;
use crate::system::programs::complaint;
use crate::walk::Links;

/// Fails with a complaint unless a source is this repository.
pub fn ensure_it_is_here(context: &Context, top: &Path, source: &Field) -> Result<()> {
    let revision = ["targetRevision", "revision"].iter().find_map(|key| source.at(key).node()?.scalar());
    context.ensure_it_follows(
        top,
        source.text_at("repoURL").unwrap_or_default(),
        &revision.unwrap_or_default(),
    )
}

/// `sources` are all those of the Application.
pub fn part(
    context: &Context,
    top: &Path,
    folder: &Path,
    settings: &SourceSettings,
    sources: &[Field],
) -> Result<Arc<dyn Part>> {
    let application = &sources[0].document;
    let destination = application.tree.text_at("spec.destination.namespace").filter(|it| !it.is_empty());
    let mut release = Settings {
        name: settings.text("helm.releaseName").unwrap_or_else(|| application.name.clone()),
        namespace: settings.text("helm.namespace").or(destination.map(str::to_owned)),
        ..Settings::default()
    };
    release.flags.extend(settings.text("helm.kubeVersion").map(|it| format!("--kube-version={it}")));
    release.flags.extend(settings.texts("helm.apiVersions").iter().map(|it| format!("--api-versions={it}")));
    release.flags.extend((!settings.is_true("helm.skipCrds")).then(|| "--include-crds".into()));
    let values = Values { context, top, folder, settings, sources };
    release.fault = unless_the_machine_failed(values.add_to(&mut release.layers))?.err();
    let (helm, chart) =
        (context.workspace.renderers.helm.clone(), context.workspace.chart(top, folder, Links::Followed)?);
    Ok(Arc::new(Release::new(helm, chart, release)))
}

struct Values<'a> {
    context: &'a Context<'a>,
    top: &'a Path,
    folder: &'a Path,
    settings: &'a SourceSettings,
    sources: &'a [Field],
}

impl Values<'_> {
    fn add_to(&self, layers: &mut Vec<Layer>) -> Result<()> {
        for path in self.settings.texts("helm.valueFiles") {
            let files = self.files_at(&path)?;
            if files.is_empty() && !self.settings.is_true("helm.ignoreMissingValueFiles") {
                return Err(complaint(format!("there is no values file {path}")));
            }
            layers.extend(files.into_iter().map(Layer::File));
        }
        match &self.settings.all("helm.valuesObject")[..] {
            [] => layers.push(Layer::Text(self.settings.get("helm.values"))),
            maps => layers.extend(maps.iter().cloned().map(Layer::Map)),
        }
        for parameter in self.settings.get("helm.parameters").entries_at("") {
            let flag = if parameter.is_true_at("forceString") { "--set-string" } else { "--set" };
            let value =
                self.expanded(&parameter.at("value").node().and_then(|it| it.scalar()).unwrap_or_default());
            // A comma would start another assignment, but within braces it is meant to part a list.
            let is_list = value.starts_with('{') && value.ends_with('}');
            let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
            let path = parameter.text_at("name").unwrap_or_default().to_owned();
            layers.push(Layer::Assignment(Assignment {
                flag,
                path,
                value,
                written_at: Some(parameter.at("value")),
            }));
        }
        for parameter in self.settings.get("helm.fileParameters").entries_at("") {
            let written = parameter.text_at("path").unwrap_or_default();
            let file = self
                .files_at(written)?
                .pop()
                .ok_or_else(|| complaint(format!("there is no file {written}")))?;
            // Helm is given the text, since --set-file could be led to read any file of the machine.
            let (path, value) = (parameter.text_at("name").unwrap_or_default().to_owned(), file.text.clone());
            let written_at = Some(Field::whole_file(&file));
            layers.push(Layer::Assignment(Assignment { flag: "--set-literal", path, value, written_at }));
        }
        Ok(())
    }

    /// Fills in Argo CD's build environment. What depends on the commit is left as a placeholder.
    fn expanded(&self, text: &str) -> String {
        static VARIABLE: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(r"\$\$|\$\{((?:ARGOCD|KUBE)_\w+)\}|\$((?:ARGOCD|KUBE)_\w+)")
                .expect("a valid pattern")
        });
        let application = &self.sources[0].document;
        let value = |found: &regex::Captures| {
            let Some(name) = found.get(1).or(found.get(2)) else { return "$".to_owned() };
            let known = match name.as_str() {
                "ARGOCD_APP_NAME" => Some(application.name.clone()),
                "ARGOCD_APP_NAMESPACE" => {
                    application.tree.text_at("spec.destination.namespace").map(str::to_owned)
                }
                "ARGOCD_APP_PROJECT_NAME" => application.tree.text_at("spec.project").map(str::to_owned),
                "ARGOCD_APP_SOURCE_PATH" => self.settings.text("path"),
                _ => None,
            };
            known.unwrap_or_else(|| format!("${{{}}}", name.as_str()))
        };
        VARIABLE.replace_all(text, value).into_owned()
    }

    fn files_at(&self, written: &str) -> Result<Vec<Arc<Source>>> {
        let (path, lister) = (self.expanded(written), &self.context.workspace.lister);
        let location = match path.strip_prefix('$').and_then(|rest| rest.split_once('/')) {
            _ if path.contains("://") || path.contains("${") => {
                return Err(complaint("one of its values files is not in the repository"));
            }
            Some((name, rest)) => {
                let lender = self.sources.iter().find(|source| source.text_at("ref") == Some(name));
                let lender =
                    lender.ok_or_else(|| complaint(format!("none of its sources has the ref {name}")))?;
                ensure_it_is_here(self.context, self.top, lender)?;
                below(self.top, rest)
            }
            None => below(if path.starts_with('/') { self.top } else { self.folder }, &path),
        };
        let is_plain =
            |it: &&Path| !it.strip_prefix(self.top).unwrap_or(it).to_string_lossy().contains(['*', '?', '[']);
        let fixed = location.ancestors().find(is_plain).unwrap_or(self.top);
        if fixed == location {
            return Ok(Vec::from_iter(lister.find_file(self.top, &location, Links::Followed)?));
        }
        let pattern = location.strip_prefix(fixed)?.to_string_lossy();
        let glob =
            GlobBuilder::new(&pattern).literal_separator(true).build().map_err(complaint)?.compile_matcher();
        let folder =
            lister.find(self.top, fixed, Links::Followed)?.filter(|it| lister.tree.on_disk(it).is_dir());
        let Some(folder) = folder else { return Ok(Vec::new()) };
        let files = lister.files_below(&folder, Scope::Everything, Links::FollowedToFiles, &|_| true)?;
        let matching =
            files.iter().filter(|it| it.location.strip_prefix(&folder).is_ok_and(|it| glob.is_match(it)));
        matching.map(|file| lister.read(file.readable()?)).collect()
    }
}
