//! A file has a *location*, its absolute path in the working tree, and a *name*, which users see.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

pub const STDIN: &str = "-";
pub const STDIN_NAME: &str = "<stdin>";

pub static WORKING_DIRECTORY: LazyLock<PathBuf> =
    LazyLock::new(|| Path::new(".").canonicalize().unwrap_or_default());

/// A path from the command line.
#[derive(Clone)]
pub struct Given {
    pub path: PathBuf,
    pub location: PathBuf,
}

impl Given {
    /// A link within the repository is kept as written, since it may lead elsewhere in another revision.
    pub fn new(path: &Path) -> Self {
        let written = joined(&WORKING_DIRECTORY, path);
        let keeps = |real: &PathBuf| {
            repository_around(&WORKING_DIRECTORY)
                .is_some_and(|top| real.starts_with(top) && written.starts_with(top))
                && written.canonicalize().is_ok_and(|same| same == *real)
        };
        let real = path.canonicalize().ok().filter(|real| !keeps(real));
        Self { path: path.to_owned(), location: real.unwrap_or(written) }
    }

    pub fn at(location: &Path) -> Self {
        Self { path: from_working_directory(location), location: location.to_owned() }
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new(STDIN)
    }
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new(STDIN) {
        return STDIN_NAME.into();
    }
    let parts: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let name = parts.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if name.is_empty() { ".".into() } else { name }
}

pub fn name_at(location: &Path) -> String {
    name_of(&from_working_directory(location))
}

/// Relative within the working directory or its repository, and absolute elsewhere.
fn from_working_directory(location: &Path) -> PathBuf {
    let top = repository_around(&WORKING_DIRECTORY).unwrap_or(&WORKING_DIRECTORY);
    let mut up = PathBuf::from(".");
    for folder in WORKING_DIRECTORY.ancestors().take_while(|folder| folder.starts_with(top)) {
        if let Ok(below) = location.strip_prefix(folder) {
            return up.join(below);
        }
        up.push("..");
    }
    location.to_owned()
}

/// Takes out `.` and `..` without asking the file system, as Kustomize does.
pub fn joined(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut joined = folder.to_owned();
    for part in path.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(joined.pop()),
            _ => joined.push(part),
        }
    }
    joined
}

pub fn repository_around(location: &Path) -> Option<&Path> {
    location.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
