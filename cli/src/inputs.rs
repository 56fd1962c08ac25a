//! The arguments that say which objects and settings to read, for both commands.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use cluster_lifecycle_engine::model::Settings;

use crate::git::base::{Base, Moves, without_status};
use crate::judge::world::World;
use crate::kustomize::Kustomize;
use crate::live::{self, Connection, Hidden};
use crate::paths::{Given, STDIN, name_of};
use crate::read::collection::Collection;
use crate::read::kinds::is_judged;
use crate::read::manifest::Manifest;
use crate::read::reader::Reader;
use crate::read::render;
pub use crate::read::source::Problem;
use crate::read::tree::Tree;
use crate::read::walk::exclusions;
use crate::settings;

const DEFAULT_NAMESPACE: &str = "default";

#[derive(clap::Args)]
pub struct Inputs {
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
    /// The policy's settings: bare, the Helm chart's values, or a ClusterAdmissionPolicy
    #[arg(long, value_name = "PATH")]
    pub settings: Option<PathBuf>,
}

/// What was not read, and why.
#[derive(Default)]
pub struct Gaps {
    /// Input that is wrong.
    pub problems: Vec<Problem>,
    /// Input that may be right, but needs rendering or fetching first.
    pub not_checked: Vec<Problem>,
    pub notes: Vec<String>,
}

impl Gaps {
    fn manifests_of(&mut self, collection: Collection) -> Vec<Manifest> {
        self.problems.extend(collection.problems);
        self.not_checked.extend(collection.not_checked);
        self.notes.extend(collection.notes);
        collection.manifests
    }

    pub(crate) fn add(&mut self, world: &World) {
        self.problems.extend_from_slice(&world.problems);
        self.not_checked.extend_from_slice(&world.not_checked);
    }
}

/// The manifests of each source, before they are matched.
pub(crate) struct Read {
    pub settings: Settings,
    pub reader: Reader,
    pub current: Vec<Manifest>,
    pub in_dumps: Vec<Manifest>,
    pub hidden: Vec<Hidden>,
    pub base: Option<Base>,
    pub in_git: Vec<Manifest>,
    pub moves: Moves,
    /// The run has a source of earlier versions.
    pub compares: bool,
    pub namespace: String,
    pub is_namespace_given: bool,
}

impl Inputs {
    pub fn read_settings(&self) -> Result<Settings> {
        Ok(self.settings.as_deref().map(settings::read).transpose()?.unwrap_or_default())
    }

    pub(crate) fn read(&self, base: Option<&str>) -> Result<(Read, Gaps)> {
        let is_stdin = |path: &&PathBuf| *path == Path::new(STDIN);
        let inputs = self.paths.iter().chain(&self.previous).chain(&self.settings);
        ensure!(inputs.filter(is_stdin).count() <= 1, "standard input can be read only once");
        ensure!(
            self.render.is_none() || !self.paths.iter().any(|it| is_stdin(&it)),
            "--render takes paths, not standard input"
        );

        let (settings, mut gaps) = (self.read_settings()?, Gaps::default());
        let paths = given(&self.paths);
        let reader = Reader {
            excluded: exclusions(&self.exclude).context("--exclude")?,
            render: self.render.clone(),
            kustomize: Kustomize::new(self.allow_remote),
        };
        let opened = base
            .map(|revision| Base::open(revision, &paths, &mut gaps.notes))
            .transpose()
            .context("--base")?;
        let namespace = self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE);
        let current = reader.read(Tree::Working, &paths)?.without_repeats(namespace);
        let mut read = Read {
            settings,
            reader,
            current: gaps.manifests_of(if base.is_some() { without_status(current) } else { current }),
            in_dumps: Vec::new(),
            hidden: Vec::new(),
            base: opened.flatten(),
            in_git: Vec::new(),
            moves: Moves::default(),
            compares: base.is_some()
                || !self.previous.is_empty()
                || self.connection.live && !paths.is_empty(),
            namespace: namespace.to_owned(),
            is_namespace_given: self.namespace.is_some(),
        };
        if self.connection.live {
            self.read_live(&mut read, &mut gaps).context("--live")?;
        }
        for dump in given(&self.previous) {
            read.in_dumps.extend(gaps.manifests_of(self.read_dump(dump)?));
        }
        read_base(base.unwrap_or_default(), &mut read, &mut gaps).context("--base")?;
        Ok((read, gaps))
    }

    /// With no paths, the live objects are themselves the input.
    fn read_live(&self, read: &mut Read, gaps: &mut Gaps) -> Result<()> {
        let live = self.connection.read(&read.current, self.namespace.as_deref(), &read.settings)?;
        (read.namespace, read.hidden) = (live.namespace, live.hidden);
        let manifests = gaps.manifests_of(live.collection);
        if self.paths.is_empty() {
            let hidden = read.hidden.iter().filter(|hidden| is_judged(hidden.kind));
            gaps.not_checked.extend(hidden.map(|hidden| Problem::new(live::NAME, &hidden.reason)));
            read.current = manifests;
        } else {
            read.in_dumps = manifests;
        }
        Ok(())
    }

    fn read_dump(&self, dump: Given) -> Result<Collection> {
        let reader =
            Reader { excluded: exclusions(&[])?, render: None, kustomize: Kustomize::new(self.allow_remote) };
        let name = name_of(&dump.path);
        let mut collection = reader.read(Tree::Working, &[dump])?;
        if !collection.has_kubernetes_documents && collection.problems.is_empty() {
            let cause = "--previous holds no Kubernetes document; has the dump failed? Write it with kubectl get -o yaml";
            collection.problems.push(Problem::new(&name, cause));
        }
        Ok(collection)
    }
}

fn given(paths: &[PathBuf]) -> Vec<Given> {
    let mut seen = HashSet::new();
    paths.iter().map(|path| Given::new(path)).filter(|given| seen.insert(given.location.clone())).collect()
}

fn read_base(revision: &str, read: &mut Read, gaps: &mut Gaps) -> Result<()> {
    let Some(base) = &read.base else { return Ok(()) };
    let then = base.read(&read.reader)?.without_repeats(&read.namespace);
    // What is wrong now has been said, and the change under review may be what mends the rest.
    let is_said: HashSet<_> =
        gaps.problems.iter().chain(&gaps.not_checked).map(|it| it.file.clone()).collect();
    let is_read: HashSet<_> = read.current.iter().map(|manifest| manifest.source.name.as_str()).collect();
    let unread = then.not_checked.into_iter().filter(|problem| is_read.contains(problem.file.as_str()));
    for problem in then.problems.into_iter().chain(unread).filter(|problem| !is_said.contains(&problem.file))
    {
        if problem.cause.starts_with(render::FAILED) {
            gaps.problems.push(Problem { cause: format!("at {revision}, {}", problem.cause), ..problem });
        } else {
            gaps.notes.push(format!("what could not be read at {revision} is judged as new: {problem}"));
        }
    }
    gaps.not_checked.extend(base.gaps(&read.current, &then.manifests));
    read.in_git = then.manifests;

    let places = |manifests: &'_ [Manifest]| -> HashSet<_> {
        manifests.iter().map(|it| (it.kind, it.name.clone(), it.location.clone())).collect()
    };
    if places(&read.current) != places(&read.in_git) {
        read.moves = base.moves(&read.reader)?;
    }
    Ok(())
}
