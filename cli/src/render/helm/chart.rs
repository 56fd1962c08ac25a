//! The files of a chart, with those of the charts in the repository that it depends on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::git::Scope;
use crate::manifest::{Origin, Source};
use crate::render::clues::Clues;
use crate::system::files::{self, digest};
use crate::system::paths::{has_extension, joined, name_at};
use crate::system::programs::{PAST_THE_LIMIT, complaint};
use crate::walk::{Links, Lister};
use crate::yaml;

const MAX_MIB: u64 = 100;
const MAX_LOCAL_DEPENDENCIES: usize = 100;

pub struct Chart {
    pub folder: PathBuf,
    pub(super) files: Vec<ChartFile>,
    pub(super) digest: u64,
    pub(super) clues: Vec<Arc<Clues>>,
    /// The first dependency that would have to be downloaded.
    pub(super) remote: Option<String>,
    /// Why it must not be given to Helm.
    pub(super) fault: Option<String>,
    /// Its `values.yaml`.
    pub(super) defaults: Option<Arc<Source>>,
}

pub(super) struct ChartFile {
    /// Its path within the chart.
    pub path: PathBuf,
    pub source: Arc<Source>,
    /// Only a file that is no UTF-8 has these, since its text is not the same.
    bytes: Option<Vec<u8>>,
}

impl ChartFile {
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.source.text.as_bytes())
    }

    pub fn is_template(&self) -> bool {
        self.path.iter().any(|folder| folder == "templates")
    }

    fn is_called(&self, name: &str) -> bool {
        self.path.ends_with(name)
    }
}

impl Chart {
    /// `folder` is a real location in the repository at `top`.
    pub fn read(lister: &Lister, top: &Path, folder: &Path, links: Links) -> Result<Self> {
        let (files, clues, remote, fault, defaults) = Default::default();
        let mut chart = Self { folder: folder.to_owned(), files, digest: 0, clues, remote, fault, defaults };
        let (mut next, mut size) = (vec![(folder.to_owned(), PathBuf::new())], 0);
        for _ in 0..MAX_LOCAL_DEPENDENCIES {
            let Some((folder, path)) = next.pop() else { break };
            let first = chart.files.len();
            chart.add_files(lister, &folder, &path, links, &mut size)?;
            for (name, written) in chart.missing_dependencies(&folder, &path, first)? {
                match written.strip_prefix("file://") {
                    Some(local) => {
                        let real = lister.find_folder(top, &joined(&folder, local), links)?;
                        next.push((real, path.join("charts").join(name.replace(['/', '\\', '.'], "-"))));
                    }
                    None => _ = chart.remote.get_or_insert(format!("the chart {name}")),
                }
            }
        }
        if !next.is_empty() {
            chart.fault = Some(format!("{PAST_THE_LIMIT} {MAX_LOCAL_DEPENDENCIES} dependencies"));
        }
        chart.summarise();
        Ok(chart)
    }

    /// Whether any of its templates has one of these words.
    pub(super) fn uses(&self, words: &[&str]) -> bool {
        self.files
            .iter()
            .any(|file| file.is_template() && words.iter().any(|it| file.source.text.contains(it)))
    }

    /// The files that are no manifests of their own. Any other file in its folder may be one.
    pub(super) fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let reads_files = self.uses(&[".Files"]);
        let own = self.files.iter().filter(move |file| {
            reads_files
                || file.is_template()
                || file.path.iter().any(|folder| folder == "crds")
                || file.is_called("Chart.yaml")
                || file.is_called("values.yaml")
        });
        own.map(|file| file.source.location.to_path_buf())
    }

    fn add_files(
        &mut self,
        lister: &Lister,
        folder: &Path,
        path: &Path,
        links: Links,
        size: &mut u64,
    ) -> Result<()> {
        for listed in lister.files_below(folder, Scope::Everything, links, &|_| true)? {
            let real = match listed.readable() {
                Ok(real) => real,
                Err(outside) => {
                    self.fault = Some(outside.to_string());
                    continue;
                }
            };
            let on_disk = lister.tree.on_disk(real);
            *size += on_disk.metadata()?.len();
            if *size > MAX_MIB << 20 {
                return Err(complaint(format!("{PAST_THE_LIMIT} {MAX_MIB} MiB for a chart")));
            }
            let (text, bytes) = match String::from_utf8(files::read(&on_disk)?) {
                Ok(text) => (text.into_bytes(), None),
                Err(other) => (other.as_bytes().to_vec(), Some(other.into_bytes())),
            };
            let source = Arc::new(Source::new(name_at(real), real, Origin::File, text));
            self.files.push(ChartFile {
                path: path.join(listed.location.strip_prefix(folder)?),
                source,
                bytes,
            });
        }
        Ok(())
    }

    /// The name and the repository of each dependency of one chart that is not in its `charts` folder.
    /// That chart's files start at `first`.
    fn missing_dependencies(
        &self,
        folder: &Path,
        path: &Path,
        first: usize,
    ) -> Result<Vec<(String, String)>> {
        let (files, vendored) = (&self.files[first..], path.join("charts"));
        let read = |name| {
            let file = files.iter().find(|file| file.path == path.join(name))?;
            Some(yaml::readable(&file.source.text).into_iter().next().unwrap_or_default())
        };
        let own =
            read("Chart.yaml").ok_or_else(|| complaint(format!("{} has no Chart.yaml", name_at(folder))))?;
        let is_vendored = |name: &str| {
            let mut below =
                files.iter().filter_map(|it| it.path.strip_prefix(&vendored).ok()?.iter().next()?.to_str());
            below.any(|it| it == name || it.starts_with(&format!("{name}-")) && it.ends_with(".tgz"))
        };
        let lists = [own, read("requirements.yaml").unwrap_or_default()];
        let all = lists.iter().flat_map(|it| it.entries_at("dependencies"));
        let named = all.filter_map(|it| Some((it.text_at("name")?, it.text_at("repository")?)));
        let missing = named.filter(|(name, repository)| !repository.is_empty() && !is_vendored(name));
        // One chart may be listed under several aliases.
        let unique: std::collections::BTreeMap<_, _> =
            missing.map(|(a, b)| (a.to_owned(), b.to_owned())).collect();
        Ok(unique.into_iter().collect())
    }

    fn summarise(&mut self) {
        let contents: Vec<_> = self.files.iter().map(|file| (&file.path, file.bytes())).collect();
        self.digest = digest((&self.folder, contents, &self.fault));
        let reads_files = self.uses(&[".Files"]);
        let printed =
            self.files.iter().filter(|it| reads_files || it.is_template() || it.path.starts_with("crds"));
        self.clues.push(Arc::new(Clues::in_templates(printed.map(|it| it.source.clone()).collect())));
        for file in &self.files {
            if file.is_called("values.yaml") || file.is_called("Chart.yaml") {
                let values = yaml::readable(&file.source.text).into_iter().next().unwrap_or_default();
                self.clues.push(Arc::new(Clues::in_values(&values)));
                if file.path == Path::new("values.yaml") {
                    self.defaults = Some(file.source.clone());
                }
            } else if has_extension(&file.path, &["tgz"]) {
                self.clues.push(Arc::new(Clues::hidden()));
            }
        }
    }
}
