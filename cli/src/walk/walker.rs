//! The walk itself.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file_types::{is_kustomization, is_manifest, is_template};
use super::ignores::{Exclusions, Ignores};
use super::tracked::Tracked;
use crate::git::{Resolved, Tree};
use crate::manifest::{Problem, Seriousness, Unread};
use crate::system::paths::{GivenPath, name_at, name_of, repository_around};

pub const LEADS_OUTSIDE: &str = "it leads out of the repository's files, so it is not read";

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub location: PathBuf,
    /// Its location once links are followed.
    pub real: PathBuf,
    /// It is on the command line, so it is read whatever it is called.
    pub is_named: bool,
}

impl File {
    /// A file that another refers to, and that the walk may not have met.
    pub fn at(real: &Path) -> Self {
        Self { name: name_at(real), location: real.to_owned(), real: real.to_owned(), is_named: false }
    }

    pub fn unread(&self, seriousness: Seriousness, cause: impl ToString) -> Unread {
        Unread::new(seriousness, Problem::new(&self.name, cause), &self.location)
    }
}

pub struct Chart {
    /// Its `Chart.yaml`.
    pub file: File,
    pub templates: Vec<File>,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    pub kustomizations: Vec<File>,
    /// The files in a template language.
    pub templates: Vec<File>,
    pub charts: Vec<Chart>,
    pub unread: Vec<Unread>,
}

pub fn walk(tree: &Tree, paths: &[GivenPath], excluded: &Exclusions) -> Found {
    let (found, seen, links, tracked) = Default::default();
    let mut walker = Walker { tree, excluded, found, seen, links, tracked };
    // Files come first, so that one which a folder holds too still counts as named.
    let (folders, files): (Vec<_>, Vec<_>) =
        paths.iter().partition(|given| walker.is_folder(given, &given.location));
    files.into_iter().chain(folders).for_each(|given| walker.start_at(given));
    // Links come last, so that a file goes by its own name where it has one.
    while let Some(link) = walker.links.pop_front() {
        let is_folder = walker.is_folder(link.given, &link.real);
        walker.visit(link, is_folder);
    }
    walker.found
}

struct Walker<'a> {
    tree: &'a Tree,
    excluded: &'a Exclusions,
    found: Found,
    seen: HashSet<PathBuf>,
    links: VecDeque<Visit<'a>>,
    tracked: Tracked,
}

/// A file or folder that the walk has reached.
#[derive(Clone)]
struct Visit<'a> {
    given: &'a GivenPath,
    /// The way to it from the given path.
    below: PathBuf,
    real: PathBuf,
    ignores: Ignores,
    /// It is ignored, and walked only for what Git tracks in it.
    is_ignored: bool,
    /// The position of the chart whose templates it is among.
    chart: Option<usize>,
}

impl Visit<'_> {
    fn location(&self) -> PathBuf {
        self.given.location.components().chain(self.below.components()).collect()
    }

    fn file(&self) -> File {
        let is_named = self.below.as_os_str().is_empty();
        let name =
            if is_named { name_of(&self.given.path) } else { name_of(&self.given.path.join(&self.below)) };
        File { name, location: self.location(), real: self.real.clone(), is_named }
    }
}

impl<'a> Walker<'a> {
    fn is_folder(&self, given: &GivenPath, location: &Path) -> bool {
        !given.is_stdin() && self.tree.on_disk(location).is_dir()
    }

    fn start_at(&mut self, given: &'a GivenPath) {
        let (below, real, ignores) = (PathBuf::new(), given.location.clone(), Ignores::default());
        let mut start = Visit { given, below, real, ignores, is_ignored: false, chart: None };
        match (self.tree.resolve(&given.location), self.tree) {
            (Resolved::At(real), _) => start.real = real,
            (Resolved::Outside, _) => {
                return self.found.unread.push(start.file().unread(Seriousness::Wrong, LEADS_OUTSIDE));
            }
            (Resolved::Missing, Tree::Earlier(_)) => return,
            // A pipe has no real path, and reading a path that is not there says so.
            (Resolved::Missing, Tree::Working) => {}
        }
        let is_folder = self.is_folder(given, &start.real);
        if is_folder && self.tree.is_working() {
            // Inside a repository, the files above its top do not count.
            let top = repository_around(&given.location).unwrap_or(Path::new(""));
            let above: Vec<_> =
                given.location.ancestors().skip(1).take_while(|it| it.starts_with(top)).collect();
            start.ignores = above.iter().rfold(start.ignores, |ignores, folder| ignores.entering(folder));
        }
        self.visit(start, is_folder);
    }

    fn visit(&mut self, visit: Visit<'a>, is_folder: bool) {
        if is_folder {
            if self.seen.insert(visit.real.clone())
                && let Err(error) = self.visit_folder(&visit)
            {
                self.found.unread.push(visit.file().unread(Seriousness::Failure, format!("{error:#}")));
            }
            return;
        }
        let file = visit.file();
        let list = match visit.chart {
            Some(chart) => &mut self.found.charts[chart].templates,
            // Several folders may link to one kustomization, and each is its own.
            None if is_kustomization(&file.location) => return self.found.kustomizations.push(file),
            None if file.is_named || is_manifest(&file.location) => &mut self.found.files,
            None if is_template(&file.location) => &mut self.found.templates,
            None => return,
        };
        if self.seen.insert(visit.real) {
            list.push(file);
        }
    }

    fn visit_folder(&mut self, folder: &Visit<'a>) -> Result<()> {
        let children = fs::read_dir(self.tree.on_disk(&folder.real))?;
        let children =
            children.map(|child| child.and_then(|child| Ok((child.file_name(), child.file_type()?))));
        let mut children = children.collect::<std::io::Result<Vec<_>>>()?;
        children.sort_by(|a, b| a.0.cmp(&b.0));
        let has = |name: &str| children.iter().any(|(child, _)| child == name);
        if children.is_empty() && self.tree.is_working() && self.tracked.is_submodule(&folder.real)? {
            self.found
                .unread
                .push(folder.file().unread(Seriousness::Note, "this submodule is not checked out"));
        }
        let mut ignores = if has(".git") { Ignores::default() } else { folder.ignores.clone() };
        // An earlier revision has only tracked files.
        if has(".gitignore") && self.tree.is_working() {
            ignores = ignores.entering(&folder.location());
        }

        for (name, file_type) in children.iter().filter(|(name, _)| name != ".git") {
            let (below, real) = (folder.below.join(name), folder.real.join(name));
            let mut child = Visit { below, real, ignores: ignores.clone(), ..*folder };
            let is_link = file_type.is_symlink();
            let is_folder =
                if is_link { self.is_folder(child.given, &child.real) } else { file_type.is_dir() };
            if self.passes_over(&mut child, is_folder)? {
                continue;
            }
            if is_folder && name == "templates" && has("Chart.yaml") && child.chart.is_none() {
                child.chart = Some(self.found.charts.len());
                let (below, real) = (folder.below.join("Chart.yaml"), folder.real.join("Chart.yaml"));
                self.found.charts.push(Chart {
                    file: Visit { below, real, ..folder.clone() }.file(),
                    templates: Vec::new(),
                });
            }
            if is_link {
                self.follow(child, is_folder);
            } else if is_folder || file_type.is_file() {
                self.visit(child, is_folder);
            }
        }
        Ok(())
    }

    fn passes_over(&mut self, visit: &mut Visit, is_folder: bool) -> Result<bool> {
        visit.is_ignored |= visit.ignores.hide(&visit.location(), is_folder);
        // A glob may start from the folder that is walked, or from the working directory.
        Ok(self.excluded.matches(&visit.below, is_folder)
            || self.excluded.matches(&visit.given.path.join(&visit.below), is_folder)
            || visit.is_ignored && !self.tracked.holds(&visit.real)?)
    }

    fn follow(&mut self, link: Visit<'a>, is_folder: bool) {
        let unread = match self.tree.resolve(&link.real) {
            Resolved::At(real) if is_folder || self.tree.on_disk(&real).is_file() => {
                return self.links.push_back(Visit { real, ..link });
            }
            Resolved::Outside if is_folder || is_manifest(&link.real) => {
                link.file().unread(Seriousness::NotChecked, LEADS_OUTSIDE)
            }
            _ => link.file().unread(Seriousness::Silent, "this link leads to no file"),
        };
        self.found.unread.push(unread);
    }
}
