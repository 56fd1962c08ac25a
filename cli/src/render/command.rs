//! `--render`: what a shell command prints for a path.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;

use super::root::{Output, Root, Sought};
use crate::git::{Resolved, Tree};
use crate::manifest::{self, Origin, Position, Problem, Rendering, Seriousness, Source, Unread};
use crate::system::paths::{GivenPath, WORKING_DIRECTORY, name_of};
use crate::system::programs::{self, Complaint};
use crate::walk::LEADS_OUTSIDE;
use crate::yaml::Node;

/// The shell's first argument, as one word whether or not it stands within double quotes.
const ARGUMENT: &str = r#"${1+"$1"}"#;

pub struct CommandRoot {
    pub command: String,
    pub tree: Tree,
    pub given: GivenPath,
}

impl CommandRoot {
    fn not_rendered(&self, seriousness: Seriousness, cause: impl ToString) -> Output {
        Output::NotRendered(Unread::new(
            seriousness,
            Problem::new(&name_of(&self.given.path), cause),
            self.location(),
        ))
    }

    /// The path as the command gets it, which is never one that a program would take for an option.
    fn argument(&self) -> PathBuf {
        let GivenPath { path, location } = &self.given;
        if path.is_absolute() || !location.starts_with(&*WORKING_DIRECTORY) {
            self.tree.on_disk(location)
        } else if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
            Path::new(".").join(path)
        } else {
            path.clone()
        }
    }
}

impl Root for CommandRoot {
    fn location(&self) -> &Path {
        &self.given.location
    }

    fn digest(&self) -> Option<u64> {
        None
    }

    fn may_give(&self, _: Sought) -> bool {
        true
    }

    fn render(self: Arc<Self>) -> Result<Output> {
        match self.tree.resolve(self.location()) {
            Resolved::At(_) => {}
            Resolved::Missing => {
                return Ok(self.not_rendered(Seriousness::Failure, "there is no such file or folder"));
            }
            Resolved::Outside => return Ok(self.not_rendered(Seriousness::Wrong, LEADS_OUTSIDE)),
        }
        let folder = self.tree.on_disk(&WORKING_DIRECTORY);
        let script = self.command.replace("'{}'", "{}").replace("{}", ARGUMENT);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "render"]).arg(self.argument()).current_dir(&folder).env("PWD", &folder);
        let printed = match programs::render(&mut shell) {
            Err(error) if error.is::<Complaint>() => {
                return Ok(self.not_rendered(Seriousness::Failure, format!("--render failed: {error}")));
            }
            printed => printed?,
        };
        let origin = Origin::Rendered(Arc::new(Printed));
        let collection =
            manifest::read(Source::new(name_of(&self.given.path), self.location(), origin, printed), true);
        // A pipeline succeeds although its first command fails, but values may also turn a whole chart off.
        if !collection.has_kubernetes_documents && !collection.has_errors() && self.tree.is_working() {
            return Ok(self.not_rendered(Seriousness::NotChecked, "--render printed no Kubernetes object"));
        }
        Ok(Output::Rendered(collection))
    }

    fn stand_ins(&self) -> Vec<Arc<Source>> {
        Vec::new()
    }
}

/// Nothing tells what the user's command read, or where a value came from.
struct Printed;

impl Rendering for Printed {
    fn root(&self) -> Option<&str> {
        None
    }

    fn inputs(&self) -> Option<Vec<PathBuf>> {
        None
    }

    fn trace(&self, _: &Node, _: &str) -> Option<Position> {
        None
    }

    fn still_a_template(&self, placeholder: &str) -> String {
        format!("what --render printed is still a template ({placeholder})")
    }
}
