//! A kustomization that is rendered as a whole.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use foldhash::HashMap;

use super::build::{Reach, build};
use super::edits::Edits;
use super::generated;
use super::graph::Graph;
use super::kustomization::Kustomization;
use super::outline::{self, Outline};
use super::program::Program;
use super::trace::Lineages;
use crate::manifest::{self, Origin, Position, Rendering, Seriousness, Source};
use crate::render::clues::Clues;
use crate::render::root::{Output, Root, Sought};
use crate::system::files::digest;
use crate::system::paths::name_of;
use crate::system::programs::Complaint;
use crate::walk::File;
use crate::yaml::Node;

/// What the roots of one tree share.
pub struct Shared {
    pub graph: Graph,
    pub program: Arc<Program>,
    /// There is one for each kustomization that a root reaches.
    pub summaries: HashMap<PathBuf, Summary>,
}

pub struct Summary {
    digest: u64,
    outline: OnceLock<Outline>,
    clues: OnceLock<Clues>,
}

impl Summary {
    pub fn of(kustomization: &Kustomization) -> Self {
        Self { digest: kustomization.digest(), outline: OnceLock::new(), clues: OnceLock::new() }
    }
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

    /// The real location of its kustomization.
    pub fn real_file(&self) -> &Path {
        &self.file.real
    }

    pub fn reaches_ours(&self) -> bool {
        let allows_remote = self.shared.program.allows_remote;
        self.parts().iter().any(|part| part.mentions_ours || part.remote.is_some() && allows_remote)
    }

    /// Those of each kustomization that it reaches.
    pub fn clues(&self) -> impl Iterator<Item = &Clues> {
        self.parts().into_iter().map(|part| {
            let files = || part.all_files().map(|file| file.source.clone()).collect();
            self.shared.summaries[&part.folder].clues.get_or_init(|| Clues::in_manifests(files()))
        })
    }

    /// The namespace that it gives to every object.
    pub fn namespace(&self) -> Option<&str> {
        self.shared.graph.get(&self.folder)?.keys.text_at("namespace").filter(|it| !it.is_empty())
    }

    /// The error is a [`Complaint`] if the root's own files are at fault.
    fn build(&self) -> Result<Arc<str>> {
        let program = &self.shared.program;
        program.remember(digest(self.digest()), || build(program, &self.parts(), None, Reach::OwnFolder))
    }
}

impl Root for KustomizeRoot {
    fn location(&self) -> &Path {
        &self.file.location
    }

    fn digest(&self) -> Option<u64> {
        Some(digest(
            self.parts().iter().map(|part| self.shared.summaries[&part.folder].digest).collect::<Vec<_>>(),
        ))
    }

    fn may_give(&self, sought: Sought) -> bool {
        let outline = |part: &Kustomization| {
            self.shared.summaries[&part.folder].outline.get_or_init(|| Outline::of(part))
        };
        outline::may_give(&self.parts().into_iter().map(outline).collect::<Vec<_>>(), sought)
    }

    fn render(self: Arc<Self>) -> Result<Output> {
        match self.build() {
            Ok(output) => {
                let (name, origin) = (self.file.name.clone(), Origin::Rendered(self.clone()));
                Ok(Output::Rendered(manifest::read(
                    Source::new(name, self.location(), origin, output.as_bytes().to_vec()),
                    false,
                )))
            }
            Err(error) if error.is::<Complaint>() => {
                let unread =
                    self.file.unread(Seriousness::NotChecked, format!("this root was not rendered: {error}"));
                let texts =
                    self.parts().into_iter().flat_map(Kustomization::resources).map(|it| it.text.as_str());
                Ok(Output::NotRendered(
                    unread
                        .with_content(self.digest())
                        .also_holding(texts)
                        .for_a_whole_root(self.reaches_ours()),
                ))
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
        self.lineages
            .get_or_init(|| Lineages::of(graph, root, &Edits::default()))
            .trace(object, path)
            .or_else(|| generated::trace(&self.parts(), object, path))
    }

    fn still_a_template(&self, placeholder: &str) -> String {
        format!(
            "what it renders is still a template ({placeholder}); check it together with the Flux Kustomization \
             that fills that in, or with --render"
        )
    }
}
