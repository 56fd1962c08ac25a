//! From the paths on the command line to the files, charts and kustomizations in them.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::source::Problem;
use super::tracked::Tracked;
use super::tree::Tree;
use crate::kustomize;
use crate::paths::{Given, has_extension, name_of, repository_around};

const MANIFESTS: [&str; 3] = ["yaml", "yml", "json"];
const TEMPLATES: [&str; 14] = [
    "cue",
    "envsubst",
    "erb",
    "gotmpl",
    "in",
    "j2",
    "jinja",
    "jinja2",
    "jsonnet",
    "libsonnet",
    "template",
    "tftpl",
    "tmpl",
    "tpl",
];

/// Whether a walk finds objects through this file.
pub fn may_give_objects(path: &Path) -> bool {
    has_extension(path, &MANIFESTS) || kustomize::is_kustomization(path)
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub location: PathBuf,
    /// Its location once links are followed.
    pub real: PathBuf,
    /// It is on the command line, so it is read whatever it is called.
    pub is_named: bool,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    pub kustomizations: Vec<File>,
    /// Files in a template language.
    pub templates: Vec<File>,
    /// Each `Chart.yaml`, with the files in its chart's `templates`.
    pub charts: Vec<(File, Vec<File>)>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

pub fn exclusions(globs: &[String]) -> Result<Gitignore> {
    let mut excluded = GitignoreBuilder::new("");
    for glob in globs {
        excluded.add_line(None, glob.trim_start_matches("./"))?;
    }
    Ok(excluded.build()?)
}

pub fn walk(tree: Tree, paths: &[Given], excluded: &Gitignore) -> Found {
    let (found, seen, links, tracked) = Default::default();
    let mut walk = Walk { tree, excluded, found, seen, links, tracked };
    // Files first, so that one which a folder holds too still counts as named.
    let (folders, files): (Vec<_>, Vec<_>) =
        paths.iter().partition(|given| !given.is_stdin() && tree.on_disk(&given.location).is_dir());
    for given in files.into_iter().chain(folders) {
        let real = match (tree.real(&given.location), tree) {
            (Some(real), _) => real,
            (None, Tree::Earlier(_)) => continue,
            // A pipe has no real path, and reading a path that is not there says so.
            (None, Tree::Working) => given.location.clone(),
        };
        let ignores = given.location.parent().filter(|_| !given.location.join(".git").exists());
        let ignores = ignores.and_then(|parent| walk.ignores_from_the_top(parent));
        walk.visit(Entry { given, below: PathBuf::new(), real, ignores, is_ignored: false, chart: None });
    }
    // Links last, so that a file goes by its own name where it has one.
    while let Some(link) = walk.links.pop_front() {
        walk.visit(link);
    }
    walk.found.notes.extend(walk.tracked.failures);
    walk.found
}

struct Walk<'a> {
    tree: Tree<'a>,
    excluded: &'a Gitignore,
    found: Found,
    seen: HashSet<PathBuf>,
    links: VecDeque<Entry<'a>>,
    tracked: Tracked,
}

#[derive(Clone)]
struct Entry<'a> {
    given: &'a Given,
    below: PathBuf,
    real: PathBuf,
    ignores: Option<Rc<Ignores>>,
    /// It is ignored, and walked only for what Git tracks in it.
    is_ignored: bool,
    /// The chart whose templates it is among.
    chart: Option<usize>,
}

impl Entry<'_> {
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

/// A folder's `.gitignore`, and those above it.
struct Ignores(Gitignore, Option<Rc<Ignores>>);

impl Ignores {
    fn hide(&self, location: &Path, is_dir: bool) -> bool {
        let found = self.0.matched(location, is_dir);
        found.is_ignore()
            || found.is_none() && self.1.as_ref().is_some_and(|above| above.hide(location, is_dir))
    }
}

impl<'a> Walk<'a> {
    fn visit(&mut self, entry: Entry<'a>) {
        let is_dir = !entry.given.is_stdin() && self.tree.on_disk(&entry.real).is_dir();
        self.visit_as(entry, is_dir);
    }

    fn visit_as(&mut self, entry: Entry<'a>, is_dir: bool) {
        if is_dir {
            if self.seen.insert(entry.real.clone())
                && let Err(error) = self.visit_folder(&entry)
            {
                self.found.problems.push(Problem::new(&entry.file().name, error));
            }
            return;
        }
        let file = entry.file();
        let list = match entry.chart {
            Some(chart) => &mut self.found.charts[chart].1,
            // Several folders may link to one kustomization, and each is its own.
            None if kustomize::is_kustomization(&file.location) => {
                return self.found.kustomizations.push(file);
            }
            None if file.is_named || has_extension(&file.location, &MANIFESTS) => &mut self.found.files,
            None if has_extension(&file.location, &TEMPLATES) => &mut self.found.templates,
            None => return,
        };
        if self.seen.insert(entry.real) {
            list.push(file);
        }
    }

    fn visit_folder(&mut self, folder: &Entry<'a>) -> io::Result<()> {
        let children = fs::read_dir(self.tree.on_disk(&folder.real))?;
        let children =
            children.map(|child| child.and_then(|child| Ok((child.file_name(), child.file_type()?))));
        let mut children = children.collect::<io::Result<Vec<_>>>()?;
        children.sort_by(|a, b| a.0.cmp(&b.0));
        let has = |name: &str| children.iter().any(|(child, _)| child == name);
        if children.is_empty() && matches!(self.tree, Tree::Working) && self.tracked.holds(&folder.real) {
            self.found.notes.push(format!("{} is a submodule that is not checked out", folder.file().name));
        }
        let above = folder.ignores.clone().filter(|_| !has(".git"));
        let ignores = if has(".gitignore") { self.ignores_in(&folder.location(), above) } else { above };

        for (name, kind) in children.iter().filter(|(name, _)| name != ".git") {
            let (below, real) = (folder.below.join(name), folder.real.join(name));
            let mut entry = Entry { below, real, ignores: ignores.clone(), ..*folder };
            let on_disk = || self.tree.on_disk(&entry.real);
            let (is_dir, is_file) = match kind.is_symlink() {
                true => (on_disk().is_dir(), on_disk().is_file()),
                false => (kind.is_dir(), kind.is_file()),
            };
            // A glob may start from the folder that is walked, or from the working directory.
            let is_excluded = |path: &Path| self.excluded.matched(path, is_dir).is_ignore();
            entry.is_ignored |=
                ignores.as_ref().is_some_and(|ignores| ignores.hide(&entry.location(), is_dir));
            if !is_dir && !is_file
                || is_excluded(&entry.below)
                || is_excluded(&folder.given.path.join(&entry.below))
                || entry.is_ignored && !self.tracked.holds(&entry.real)
            {
                continue;
            }
            if is_dir && name == "templates" && has("Chart.yaml") && entry.chart.is_none() {
                entry.chart = Some(self.found.charts.len());
                let chart = Entry { below: folder.below.join("Chart.yaml"), ..folder.clone() };
                self.found.charts.push((chart.file(), Vec::new()));
            }
            if !kind.is_symlink() {
                self.visit_as(entry, is_dir);
            } else if let Some(real) = self.tree.real(&entry.real) {
                self.links.push_back(Entry { real, ..entry });
            }
        }
        Ok(())
    }

    /// Inside a repository, those above its top do not count.
    fn ignores_from_the_top(&self, folder: &Path) -> Option<Rc<Ignores>> {
        let top = repository_around(folder).unwrap_or(Path::new(""));
        let folders: Vec<_> = folder.ancestors().take_while(|folder| folder.starts_with(top)).collect();
        folders.into_iter().rev().fold(None, |above, folder| self.ignores_in(folder, above))
    }

    /// An earlier revision has only tracked files.
    fn ignores_in(&self, folder: &Path, above: Option<Rc<Ignores>>) -> Option<Rc<Ignores>> {
        let file = folder.join(".gitignore");
        match self.tree {
            Tree::Working if file.is_file() => Some(Rc::new(Ignores(Gitignore::new(file).0, above))),
            _ => above,
        }
    }
}
