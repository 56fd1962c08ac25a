//! A temporary folder for a test, and the commands that run in it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::programs::run;

/// The folder is removed when this is dropped. Its methods panic on an error, which fails the test.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self::new()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("cannot create a temporary folder"))
    }

    /// A folder with these files, each given as its name and its content.
    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = Self::new();
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Writes a file and any folders above it, and gives its path. A script that starts with `#!`
    /// is made executable.
    #[track_caller]
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.create_parents(name);
        fs::write(&path, &content).expect(name);
        #[cfg(unix)]
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).expect(name);
        }
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).expect(name);
    }

    #[cfg(unix)]
    #[track_caller]
    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.create_parents(name)).expect(name);
    }

    /// A command that has this folder as its working folder and its home. Of the caller's environment
    /// it gets only PATH, so it finds no real cluster, proxy or Git configuration. The folder's own
    /// `bin` comes first on that PATH, for stand-ins of other programs.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let callers_path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([self.path("bin")].into_iter().chain(env::split_paths(&callers_path)));
        let mut command = Command::new(program);
        command.env_clear().env("PATH", path.expect("PATH can be joined")).env("HOME", self.root());
        command.current_dir(self.root());
        command
    }

    /// Runs Git with these arguments, which are split at spaces, and gives its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let settings = "-c user.name=test -c user.email=test@example.com -c protocol.file.allow=always";
        let mut git = self.command("git");
        run(git.args(settings.split(' ')).args(arguments.split_whitespace())).unwrap().trim().to_owned()
    }

    /// Commits all that is in `repository`, a folder such as `.`, and gives the commit's ID. The
    /// first commit creates the repository, on the branch `main`.
    #[track_caller]
    pub fn commit(&self, repository: &str) -> String {
        self.git(&format!("init --initial-branch=main {repository}"));
        self.git(&format!("-C {repository} add --all --force"));
        self.git(&format!("-C {repository} commit --allow-empty --message=change"));
        self.git(&format!("-C {repository} rev-parse HEAD"))
    }

    #[track_caller]
    fn create_parents(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect(name)).expect(name);
        path
    }
}
