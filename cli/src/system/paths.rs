//! A file has a *location*, which is its absolute path in the working tree, and a *name*, which users see.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

pub const STDIN: &str = "-";
pub const STDIN_NAME: &str = "<stdin>";

pub static WORKING_DIRECTORY: LazyLock<PathBuf> =
    LazyLock::new(|| Path::new(".").canonicalize().unwrap_or_default());

/// The top of the repository that the command is run in.
static OWN_REPOSITORY: LazyLock<Option<&Path>> = LazyLock::new(|| repository_around(&WORKING_DIRECTORY));

/// A path from the command line.
#[derive(Clone)]
pub struct GivenPath {
    pub path: PathBuf,
    pub location: PathBuf,
}

impl GivenPath {
    /// Links are resolved only on the way to a repository. One inside it is kept as written, since it
    /// may lead elsewhere in another revision.
    pub fn new(path: &Path) -> Self {
        let written = joined(&WORKING_DIRECTORY, path);
        let in_repository =
            |top: &Path| Some(joined(&top.canonicalize().ok()?, written.strip_prefix(top).ok()?));
        let location = match repository_that_bounds(&written) {
            Some(top) => in_repository(top),
            None => path.canonicalize().ok(),
        };
        Self { path: path.to_owned(), location: location.unwrap_or(written) }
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

/// A file's name as a code host knows it, which is from the top of its repository.
pub fn name_in_repository(name: &str) -> String {
    let location = GivenPath::new(Path::new(name)).location;
    let below = repository_that_bounds(&location).and_then(|top| location.strip_prefix(top).ok());
    below.map_or_else(|| name.to_owned(), name_of)
}

/// The result is relative within the working directory or its repository, and absolute elsewhere.
fn from_working_directory(location: &Path) -> PathBuf {
    let top = OWN_REPOSITORY.unwrap_or(&WORKING_DIRECTORY);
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

/// The top of the innermost repository or submodule that holds a location.
pub fn repository_around(location: &Path) -> Option<&Path> {
    location.ancestors().find(|folder| folder.join(".git").exists())
}

/// The top of the repository whose files may refer to each other, and to nothing else.
pub fn repository_that_bounds(location: &Path) -> Option<&Path> {
    let own = location.ancestors().find(|folder| Some(*folder) == *OWN_REPOSITORY);
    // A link in a repository may lead into another, so a repository that is reached through one does not count.
    let outermost_link = || location.ancestors().filter(|above| above.is_symlink()).last();
    own.or_else(|| outermost_link().and_then(|link| repository_around(link.parent()?)))
        .or_else(|| repository_around(location))
}

/// Whether a file at `from` may make us read `real`, which has its links resolved. A pull request is
/// untrusted, and `.git` or the rest of the machine may hold a token.
pub fn may_lead_to(from: &Path, real: &Path) -> bool {
    let is_in_git = |below: &Path| below.iter().any(|part| part.eq_ignore_ascii_case(".git"));
    repository_that_bounds(from).is_none_or(|top| real.strip_prefix(top).is_ok_and(|below| !is_in_git(below)))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
