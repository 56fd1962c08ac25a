//! `--render`: what a shell command prints for a path.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::collection::Collection;
use super::source::{Origin, Problem, Source};
use super::tree::Tree;
use crate::paths::{Given, WORKING_DIRECTORY, name_of};
use crate::programs;

pub const FAILED: &str = "--render failed";

/// The shell's first argument, as one word whether or not it stands within double quotes.
const ARGUMENT: &str = r#"${1+"$1"}"#;

pub fn read(command: &str, tree: Tree, given: &Given) -> Collection {
    let name = name_of(&given.path);
    match (tree.real(&given.location), tree) {
        (Some(_), _) => {}
        (None, Tree::Earlier(_)) => return Collection::default(),
        (None, Tree::Working) => {
            return Collection::failed(Problem::new(&name, "there is no such file or folder"));
        }
    }
    let folder = tree.on_disk(&WORKING_DIRECTORY);
    let script = command.replace("'{}'", "{}").replace("{}", ARGUMENT);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "render"]).arg(argument(tree, given)).current_dir(&folder).env("PWD", &folder);
    let collection = match programs::output(&mut shell) {
        Ok(output) => {
            Collection::read(Source::new(name.clone(), &given.location, Origin::Command, output), true)
        }
        Err(error) => return Collection::failed(Problem::new(&name, format!("{FAILED}: {error:#}"))),
    };
    // A pipeline succeeds although its first command fails, but values may also turn a whole chart off.
    if !collection.has_kubernetes_documents && collection.problems.is_empty() && matches!(tree, Tree::Working)
    {
        return Collection::unchecked(Problem::new(&name, "--render printed no Kubernetes object"));
    }
    collection
}

/// Never one that a program would take for an option.
fn argument(tree: Tree, given: &Given) -> PathBuf {
    if given.path.is_absolute() || !given.location.starts_with(&*WORKING_DIRECTORY) {
        tree.on_disk(&given.location)
    } else if given.path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(&given.path)
    } else {
        given.path.clone()
    }
}
