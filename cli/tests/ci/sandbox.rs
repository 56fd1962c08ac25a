//! A temporary folder that is also the home of every command run in it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use testbed::programs::run;

/// A program that is the checker, and is quick to copy and to hash.
pub const CHECKER: &str =
    concat!("#!/bin/sh\nexec '", env!("CARGO_BIN_EXE_cluster-lifecycle-check"), "' \"$@\"\n");

/// Its image is on line 6.
pub fn cluster(name: &str, version: &str) -> String {
    format!(
        "apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata: {{name: {name}}}\n\
         spec:\n  release:\n    image: example.com/ocp:{version}\n"
    )
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        if content.starts_with("#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// The sandbox's `bin` comes first on its PATH.
    pub fn command(&self, folder: &str, program: &str) -> Command {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command.env_clear().env("PATH", path).env("HOME", self.path("")).current_dir(self.path(folder));
        command
    }

    #[track_caller]
    pub fn git(&self, folder: &str, arguments: &str) -> String {
        let mut git = self.command(folder, "git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
        run(&mut git).unwrap().trim().to_owned()
    }

    /// Commits these files, to a new repository if the folder is none yet, and gives the commit.
    pub fn commit(&self, folder: &str, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(name, content)| self.write(&format!("{folder}/{name}"), content));
        for arguments in ["init --initial-branch=main", "add --all", "commit --allow-empty --message=change"]
        {
            self.git(folder, arguments);
        }
        self.git(folder, "rev-parse HEAD")
    }
}
