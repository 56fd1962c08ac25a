//! A kustomization that is rendered as a whole.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use foldhash::HashMap;

use super::graph::Graph;
use super::kustomization::Kustomization;
use super::outline::{self, Outline};
use super::program::Program;
use super::references::{self, Reference};
use super::trace::Lineages;
use crate::manifest::{self, Origin, Position, Rendering, Source, Weight};
use crate::render::root::{Output, Root, Sought};
use crate::render::stage::Stage;
use crate::system::files::digest;
use crate::system::paths::name_of;
use crate::system::programs::Complaint;
use crate::walk::File;
use crate::yaml::Node;

/// What the roots of one tree share.
pub struct Shared {
    pub graph: Graph,
    pub program: Arc<Program>,
    /// For each kustomization that a root reaches, its digest and, once it is asked for, its outline.
    pub summaries: HashMap<PathBuf, (u64, OnceLock<Outline>)>,
}

pub struct KustomizeRoot {
    shared: Arc<Shared>,
    /// The real location of its folder.
    folder: PathBuf,
    /// The name of its folder.
    name: String,
    file: File,
    lineages: OnceLock<Lineages>,
}

impl KustomizeRoot {
    pub fn new(shared: Arc<Shared>, folder: &Path, file: File) -> Self {
        let name = name_of(&Path::new(&file.name).with_file_name(""));
        Self { shared, folder: folder.to_owned(), name, file, lineages: OnceLock::new() }
    }

    /// Its own kustomization, and then all that it includes.
    fn parts(&self) -> Vec<&Kustomization> {
        self.shared.graph.reach(&self.folder)
    }

    /// The error is a [`Complaint`] if the root's own files are at fault.
    fn build(&self) -> Result<Vec<u8>> {
        let (parts, program) = (self.parts(), &self.shared.program);
        for part in &parts {
            if let Some(fault) = &part.fault {
                return Err(Complaint(fault.clone()).into());
            }
            program.refuse_to_fetch(part.remote.as_deref())?;
        }
        let stage = Stage::new()?;
        for file in parts.iter().flat_map(|part| part.all_files()) {
            stage.write(&file.written, file.source.text.as_bytes())?;
        }
        let folders = || parts.iter().rev().flat_map(|part| &part.folders);
        for link in folders().filter(|folder| folder.written != folder.real) {
            stage.link_folder(&link.written, &link.real)?;
        }
        // Settings that are themselves rendered may name any URL. The innermost come first.
        for settings in folders().filter(|folder| folder.is_plugin && !program.allows_remote) {
            let settings = program.build(&stage, &settings.real)?;
            let references = references::in_plugin_settings(&String::from_utf8_lossy(&settings));
            program
                .refuse_to_fetch(references.iter().find(|it| Reference::is_remote(it)).map(|it| &*it.text))?;
        }
        program.build(&stage, &self.folder)
    }
}

impl Root for KustomizeRoot {
    fn location(&self) -> &Path {
        &self.file.location
    }

    fn digest(&self) -> Option<u64> {
        Some(digest(
            self.parts().iter().map(|part| self.shared.summaries[&part.folder].0).collect::<Vec<_>>(),
        ))
    }

    fn may_give(&self, sought: Sought) -> bool {
        let outline =
            |part: &Kustomization| self.shared.summaries[&part.folder].1.get_or_init(|| Outline::of(part));
        outline::may_give(&self.parts().into_iter().map(outline).collect::<Vec<_>>(), sought)
    }

    fn render(self: Arc<Self>) -> Result<Output> {
        match self.build() {
            Ok(output) => {
                let (name, origin) = (self.file.name.clone(), Origin::Rendered(self.clone()));
                Ok(Output::Rendered(manifest::read(
                    Source::new(name, self.location(), origin, output),
                    false,
                )))
            }
            Err(error) if error.is::<Complaint>() => {
                let unread =
                    self.file.unread(Weight::NotChecked, format!("this root was not rendered: {error}"));
                let texts =
                    self.parts().into_iter().flat_map(Kustomization::resources).map(|it| it.text.as_str());
                Ok(Output::NotRendered(unread.with_content(self.digest()).also_holding(texts)))
            }
            Err(error) => Err(error.context(format!("cannot render {}", self.name))),
        }
    }

    fn stand_ins(&self) -> Vec<Arc<Source>> {
        self.parts().into_iter().flat_map(Kustomization::resources).cloned().collect()
    }
}

impl Rendering for KustomizeRoot {
    fn root(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn inputs(&self) -> Option<Vec<PathBuf>> {
        let files = self.parts().into_iter().flat_map(Kustomization::all_files);
        Some(files.map(|file| file.source.location.to_path_buf()).collect())
    }

    fn trace(&self, object: &Node, path: &str) -> Option<Position> {
        let (graph, root) = (&self.shared.graph, self.shared.graph.get(&self.folder)?);
        self.lineages.get_or_init(|| Lineages::of(graph, root)).trace(object, path)
    }

    fn still_a_template(&self, placeholder: &str) -> String {
        format!(
            "what it renders is still a template ({placeholder}); check it with a command that fills that in, \
             such as --render 'kustomize build {{}} | flux envsubst --strict'"
        )
    }
}
