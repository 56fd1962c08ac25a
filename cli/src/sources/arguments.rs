//! The arguments that say which objects and settings to read, for both commands.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use cluster_lifecycle_engine::model::Settings;

use super::base::Base;
use super::inputs::Inputs;
use super::live::{Connection, LIVE_NAME};
use super::moves::Moves;
use super::reader::{Reader, Survey};
use super::revisions::{Revisions, Side};
use super::settings;
use crate::git::Tree;
use crate::manifest::kinds::is_judged;
use crate::manifest::{Collection, Problem, Seriousness, Unread};
use crate::render::Renderers;
use crate::system::paths::{GivenPath, STDIN, name_of};
use crate::walk::Exclusions;

const DEFAULT_NAMESPACE: &str = "default";

#[derive(clap::Args)]
#[group(id = "sources")]
pub struct Arguments {
    /// Files and folders, or - for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Earlier versions and other objects, such as the output of kubectl get -o yaml
    #[arg(long, value_name = "PATH")]
    pub previous: Vec<PathBuf>,
    #[command(flatten)]
    pub connection: Connection,
    /// Run this shell command for each PATH, which {} stands for, and read what it prints
    #[arg(long, value_name = "COMMAND", requires = "paths", value_parser = NonEmptyStringValueParser::new())]
    render: Option<String>,
    /// Let Kustomize fetch remote bases and files
    #[arg(long)]
    allow_remote: bool,
    /// Pass over what matches in folders, written as in .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The namespace of objects that name none
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// The policy's settings: bare, the Helm chart's values, or a ClusterAdmissionPolicy. Of several, the later wins
    #[arg(long, value_name = "PATH")]
    pub settings: Vec<PathBuf>,
}

impl Arguments {
    pub fn read_settings(&self) -> Result<Settings> {
        settings::read(&self.settings, None, &mut Vec::new())
    }

    /// Reads everything, but leaves unrendered the roots that are the same at the base and that no dump calls for.
    pub fn read(&self, base: Option<&str>) -> Result<Inputs> {
        self.check_standard_input()?;
        let (mut paths, mut notes) = (given(&self.paths), Vec::new());
        let compares =
            base.is_some() || !self.previous.is_empty() || self.connection.live && !paths.is_empty();
        let renderers = Renderers::new(self.allow_remote, base);
        let reader = Reader { keeps_statuses: base.is_none(), renderers, ..self.reader()? };
        let base = base
            .map(|revision| Base::open(revision, &paths, &mut notes))
            .transpose()
            .context("--base")?
            .flatten();
        let settings = settings::read(&self.settings, base.as_ref(), &mut notes)?;
        let revisions = match &base {
            Some(base) => survey_both(base, &reader, &mut paths)?,
            None => Revisions::new(reader.survey(&Tree::Working, &paths)?, Survey::default()),
        };
        let mut inputs = Inputs {
            settings,
            revisions,
            dumps: Collection::default(),
            hidden: Vec::new(),
            moves: Moves::default(),
            compares,
            namespace: reader.namespace.clone(),
            is_namespace_given: self.namespace.is_some(),
            base,
            reader,
            notes,
        };
        // An object that Git leaves alone may still differ from the live one.
        let has_dumps = self.connection.live || !self.previous.is_empty();
        inputs.revisions.render(&inputs.reader, |_| has_dumps)?;
        inputs.find_moves(&given(&self.previous))?;
        if self.connection.live {
            self.read_live(&mut inputs).context("--live")?;
        }
        for dump in given(&self.previous) {
            inputs.dumps.append(self.read_dump(dump)?);
        }
        Ok(inputs)
    }

    fn check_standard_input(&self) -> Result<()> {
        let is_stdin = |path: &&PathBuf| *path == Path::new(STDIN);
        let all = self.paths.iter().chain(&self.previous).chain(&self.settings);
        ensure!(all.filter(is_stdin).count() <= 1, "standard input can be read only once");
        ensure!(
            self.render.is_none() || !self.paths.iter().any(|path| is_stdin(&path)),
            "--render takes paths, not standard input"
        );
        Ok(())
    }

    pub(super) fn reader(&self) -> Result<Reader> {
        let excluded = Exclusions::new(&self.exclude).context("--exclude")?;
        Ok(Reader { excluded, command: self.render.clone(), ..self.repository_reader()? })
    }

    /// Builds all that a repository declares, whatever `--exclude` and `--render` say.
    pub(super) fn repository_reader(&self) -> Result<Reader> {
        Ok(Reader { builds_as_declared: true, ..self.plain_reader()? })
    }

    /// Whether nothing in this folder is left out by the paths or by `--exclude`.
    pub(super) fn cover(&self, folder: &Path) -> bool {
        self.exclude.is_empty() && given(&self.paths).iter().any(|given| given.location == folder)
    }

    fn plain_reader(&self) -> Result<Reader> {
        Ok(Reader {
            excluded: Exclusions::new(&[])?,
            command: None,
            renderers: Renderers::new(self.allow_remote, None),
            builds_as_declared: false,
            namespace: self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE).to_owned(),
            keeps_statuses: true,
            earlier: Default::default(),
        })
    }

    /// With no paths, the live objects are themselves what is judged.
    fn read_live(&self, inputs: &mut Inputs) -> Result<()> {
        let manifests: Vec<_> = inputs.current().collect();
        let live = self.connection.read(&manifests, self.namespace.as_deref(), &inputs.settings)?;
        (inputs.namespace, inputs.hidden) = (live.namespace, live.hidden);
        inputs.notes.extend(live.notes);
        if self.paths.is_empty() {
            let hidden = inputs.hidden.iter().filter(|hidden| is_judged(hidden.kind));
            let unread = hidden.map(|it| {
                Unread::new(Seriousness::NotChecked, Problem::new(LIVE_NAME, &it.reason), Path::new(""))
            });
            inputs.revisions.add_unread(Side::Now, unread);
            inputs.revisions.add_now(live.collection);
        } else {
            inputs.dumps = live.collection;
        }
        Ok(())
    }

    fn read_dump(&self, dump: GivenPath) -> Result<Collection> {
        let mut collection = self.plain_reader()?.read(&Tree::Working, std::slice::from_ref(&dump))?;
        if !collection.has_kubernetes_documents && !collection.has_errors() {
            let cause = "--previous holds no Kubernetes document; has the dump failed? Write it with kubectl get -o yaml";
            collection.unread.push(Unread::new(
                Seriousness::Failure,
                Problem::new(&name_of(&dump.path), cause),
                &dump.location,
            ));
        }
        // A dump is no part of the change, so a fault in it is never excused by the base.
        let errors = collection.unread.iter_mut().filter(|unread| unread.seriousness == Seriousness::Wrong);
        errors.for_each(|unread| unread.seriousness = Seriousness::Failure);
        Ok(collection)
    }
}

pub(super) fn given(paths: &[PathBuf]) -> Vec<GivenPath> {
    let mut seen = HashSet::new();
    paths
        .iter()
        .map(|path| GivenPath::new(path))
        .filter(|given| seen.insert(given.location.clone()))
        .collect()
}

fn survey_both(base: &Base, reader: &Reader, paths: &mut Vec<GivenPath>) -> Result<Revisions> {
    if reader.command.is_some() {
        base.refuse_new_links_to_the_outside()?;
    }
    // A path that only the base has was deleted. One that neither has is a mistake, which reading it reports.
    let mut deleted = HashSet::new();
    for given in paths.iter().filter(|given| !given.is_stdin() && given.location.symlink_metadata().is_err())
    {
        deleted.extend(base.has(&given.location)?.then(|| given.location.clone()));
    }
    paths.retain(|given| !deleted.contains(&given.location));

    let then = reader.survey(&base.tree(), &base.paths).context("--base")?;
    // What only Flux or Argo CD built does not become a manifest of its own when they let it go.
    let retired = then.deliveries.files.iter().filter(|file| !base.has_changed(file)).cloned().collect();
    let mut revisions = Revisions::new(reader.survey_without(&Tree::Working, paths, &retired)?, then);
    revisions.add_unread(Side::Now, base.changes_off_disk(reader).context("--base")?);
    revisions.add_unread(Side::Base, base.submodules_without_history());
    Ok(revisions)
}
