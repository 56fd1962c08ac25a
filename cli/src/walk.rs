//! From the paths on the command line to the files to read.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};

use crate::source::{Problem, STDIN, display_name};

pub const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

pub enum Found {
    File { path: PathBuf, name: String, may_be_other_json: bool },
    HelmTemplates(String),
    Unreadable(Problem),
}

pub struct Walker {
    excluded: Gitignore,
}

impl Walker {
    pub fn new(globs: &[String]) -> Result<Self> {
        let mut excluded = GitignoreBuilder::new("");
        for glob in globs {
            excluded.add_line(None, glob.trim_start_matches("./"))?;
        }
        Ok(Self { excluded: excluded.build()? })
    }

    pub fn walk_all(&self, paths: &[PathBuf]) -> Vec<Found> {
        paths.iter().flat_map(|path| self.walk(path, path)).collect()
    }

    /// `given` is how the user named `root`, which may be a copy of it from Git. A file that is
    /// named outright is read whatever it is called.
    pub fn walk(&self, root: &Path, given: &Path) -> Vec<Found> {
        if root == Path::new(STDIN) || !root.is_dir() {
            return vec![Found::File {
                path: root.into(),
                name: display_name(given),
                may_be_other_json: false,
            }];
        }
        let as_given = {
            let (root, given) = (root.to_owned(), given.to_owned());
            move |entry: &DirEntry| {
                let below = entry.path().strip_prefix(&root).unwrap_or(entry.path());
                (below.to_owned(), given.join(below))
            }
        };
        let (charts, charts_seen) = mpsc::channel();
        let (excluded, paths_of) = (self.excluded.clone(), as_given.clone());
        let keep = move |entry: &DirEntry| {
            let ((below, whole), is_dir) = (paths_of(entry), entry.path().is_dir());
            // A glob may start from the folder that is walked, or from the working directory.
            let is_excluded = [&below, &whole].iter().any(|path| excluded.matched(path, is_dir).is_ignore());
            if is_excluded || entry.file_name() == ".git" {
                return false;
            }
            let is_chart = is_dir
                && entry.file_name() == "templates"
                && entry.path().with_file_name("Chart.yaml").exists();
            !(is_chart && charts.send(Found::HelmTemplates(display_name(&whole))).is_ok())
        };

        // Inside a repository, .gitignore files above its top do not count.
        let in_repository =
            root.canonicalize().is_ok_and(|root| root.ancestors().any(|folder| folder.join(".git").exists()));
        let mut walk = WalkBuilder::new(root);
        walk.standard_filters(false).git_ignore(true).parents(true).require_git(in_repository);
        let entries = walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(keep).build();
        let mut found = Vec::new();
        for entry in entries {
            match entry {
                Ok(entry) if has_extension(entry.path(), &EXTENSIONS) && entry.path().is_file() => found
                    .push(Found::File {
                        name: display_name(&as_given(&entry).1),
                        may_be_other_json: has_extension(entry.path(), &["json"]),
                        path: entry.into_path(),
                    }),
                // A link that leads nowhere, or in a circle, hides no manifest.
                Err(error)
                    if error.io_error().is_some_and(|cause| cause.kind() != std::io::ErrorKind::NotFound) =>
                {
                    found.push(Found::Unreadable(Problem {
                        file: display_name(given),
                        line: None,
                        cause: error.to_string(),
                    }));
                }
                _ => {}
            }
        }
        found.extend(charts_seen.try_iter());
        found
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
