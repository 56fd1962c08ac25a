//! Reads the paths of one tree: its plain files, and the roots that are there to render.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::console::progress;
use crate::git::{Scope, Tree};
use crate::manifest::kinds::mentions_our_groups;
use crate::manifest::{self, Collection, Owner, RENDER_IT, Seriousness, Source, Unread};
use crate::render::{
    CommandRoot, Discovered, Output, Renderers, Root, Start, Workspace, discover, without_deliveries,
};
use crate::system::paths::{GivenPath, STDIN, STDIN_NAME, name_of};
use crate::walk::{Chart, Exclusions, File, walk};

pub struct Reader {
    pub excluded: Exclusions,
    /// The command of `--render`.
    pub command: Option<String>,
    pub renderers: Renderers,
    /// It is false for a dump, whose objects of Flux and Argo CD say nothing of the files around it.
    pub builds_as_declared: bool,
    /// The namespace of objects that name none.
    pub namespace: String,
    pub keeps_statuses: bool,
    /// For a second reading, the files as they were at the first, by location.
    pub earlier: HashMap<Arc<Path>, Arc<Source>>,
}

/// What the paths of one tree hold, before anything is rendered.
#[derive(Default)]
pub struct Survey {
    pub files: Collection,
    pub roots: Vec<Arc<dyn Root>>,
    pub deliveries: Deliveries,
}

/// What the objects of Flux and Argo CD in one tree lay claim to.
#[derive(Default)]
pub struct Deliveries {
    pub owners: Vec<Arc<Owner>>,
    /// The files that are judged only as they are built.
    pub files: HashSet<PathBuf>,
    /// The locations of the owners that are known without rendering to apply nothing.
    pub empty: HashSet<Arc<Path>>,
}

impl Reader {
    /// Reads the files and renders every root.
    pub fn read(&self, tree: &Tree, paths: &[GivenPath]) -> Result<Collection> {
        self.read_some(tree, paths, |_| true)
    }

    /// Reads the files and renders the roots that are wanted.
    pub fn read_some(
        &self,
        tree: &Tree,
        paths: &[GivenPath],
        is_wanted: impl Fn(&dyn Root) -> bool,
    ) -> Result<Collection> {
        let Survey { files, mut roots, .. } = self.survey(tree, paths)?;
        roots.retain(|root| is_wanted(root.as_ref()));
        let rendered = self.render(&roots)?.into_iter().map(|output| match output {
            Output::Rendered(collection) => collection,
            Output::NotRendered(unread) => unread.into(),
        });
        Ok([files].into_iter().chain(rendered).collect())
    }

    pub fn survey(&self, tree: &Tree, paths: &[GivenPath]) -> Result<Survey> {
        self.survey_without(tree, paths, &HashSet::default())
    }

    /// `retired` are files that count only if Flux or Argo CD builds them.
    pub fn survey_without(
        &self,
        tree: &Tree,
        paths: &[GivenPath],
        retired: &HashSet<PathBuf>,
    ) -> Result<Survey> {
        let Some(command) = &self.command else { return self.survey_files(tree, paths, retired) };
        if let Tree::Earlier(checkout) = tree {
            checkout.provide_all()?;
        }
        let paths = paths.iter().filter(|given| tree.is_working() || tree.on_disk(&given.location).exists());
        let root = |given: &GivenPath| CommandRoot {
            command: command.clone(),
            tree: tree.clone(),
            given: given.clone(),
        };
        Ok(Survey { roots: paths.map(|given| Arc::new(root(given)) as _).collect(), ..Survey::default() })
    }

    /// Renders on every core, and gives one output for each root.
    pub fn render(&self, roots: &[Arc<dyn Root>]) -> Result<Vec<Output>> {
        let progress = progress("Rendering", roots.len());
        let render = |root: &Arc<dyn Root>| {
            let output = root.clone().render()?;
            progress.inc(1);
            Ok(if let Output::Rendered(collection) = output {
                Output::Rendered(self.tidy(collection))
            } else {
                output
            })
        };
        roots.par_iter().with_max_len(1).map(render).collect()
    }

    pub fn tidy(&self, mut collection: Collection) -> Collection {
        collection.drop_repeats(&self.namespace);
        if self.builds_as_declared && self.command.is_none() {
            collection.unread.retain(|unread| !unread.is_about_a_declaration);
        }
        if !self.keeps_statuses {
            collection.clear_statuses();
        }
        collection
    }

    fn survey_files(&self, tree: &Tree, paths: &[GivenPath], retired: &HashSet<PathBuf>) -> Result<Survey> {
        let locations: Vec<_> = paths.iter().map(|given| given.location.clone()).collect();
        tree.provide(&locations, Scope::Walked)?;
        let mut found = walk(tree, paths, &self.excluded);
        let kustomizations = self.renderers.kustomize.take_roots(tree, &locations, &mut found)?;

        let earlier = |file: &File| self.earlier.get(file.location.as_path()).map(Arc::as_ref);
        let read: Vec<_> =
            found.files.par_iter().map(|file| self.tidy(read_file(tree, file, earlier(file)))).collect();
        let Discovered { roots, claimed, resources, owners, empty, mut collection } =
            if self.builds_as_declared {
                let starts =
                    found.files.iter().zip(&read).map(|(file, read)| Start::new(&file.real, read)).collect();
                discover(
                    &Workspace::new(&self.renderers, tree, &self.excluded),
                    starts,
                    &kustomizations.roots,
                    retired,
                )?
            } else {
                without_deliveries(&kustomizations.roots)
            };
        for (file, read) in found.files.iter().zip(&read) {
            if !read.manifests.is_empty() && claimed.contains(&file.real) && !resources.contains(&file.real) {
                let cause = "Flux or Argo CD reads this file, but not as a manifest";
                collection.unread.push(file.unread(Seriousness::Silent, cause));
            }
        }
        let stands_alone = |file: &Path| !claimed.contains(file) && !retired.contains(file);
        let alone =
            found.files.iter().zip(read).filter(|(file, _)| stands_alone(&file.real)).map(|(_, read)| read);
        let walked = Collection { unread: found.unread, ..Collection::default() };
        let mut files: Collection = [walked].into_iter().chain(alone).chain([collection]).collect();
        // Beside other objects, a Component that nothing uses is no gap in what was checked.
        let is_alone = files.manifests.is_empty() && roots.is_empty();
        let seriousness = if is_alone { Seriousness::NotChecked } else { Seriousness::Note };
        let unused = kustomizations.unused_components.into_iter().filter(|it| stands_alone(it.location()));
        files.unread.extend(unused.map(|unread| unread.with_seriousness(seriousness)));

        for Chart { file, templates } in found.charts.iter().filter(|chart| stands_alone(&chart.file.real)) {
            let folder = name_of(&Path::new(&file.name).with_file_name(""));
            let cause = format!(
                "this is a Helm chart; check its values files with --render 'helm template {folder} --values {{}}', \
                 or check it together with the HelmRelease or the Application that uses it"
            );
            files.unread.extend(unread_templates(tree, file, templates, cause)?);
        }
        for file in found.templates.iter().filter(|file| stands_alone(&file.real)) {
            let cause = format!("this is a template; {RENDER_IT}");
            files.unread.extend(unread_templates(tree, file, std::slice::from_ref(file), cause)?);
        }
        Ok(Survey { files, roots, deliveries: Deliveries { owners, files: claimed, empty } })
    }
}

fn read_file(tree: &Tree, file: &File, earlier: Option<&Source>) -> Collection {
    let is_stdin = file.is_named && file.name == STDIN_NAME;
    let path = if is_stdin { STDIN.into() } else { tree.on_disk(&file.real) };
    let collection = match Source::read(&path, file.name.clone(), &file.location) {
        Ok(source) => manifest::read_edited(source, file.is_named, earlier),
        Err(problem) => return Unread::new(Seriousness::Failure, problem, &file.location).into(),
    };
    let is_a_pipe = file.is_named && (is_stdin || !path.is_file());
    if is_a_pipe && !collection.has_documents && !collection.has_errors() {
        return file
            .unread(Seriousness::Failure, "it is empty; has the command that writes it failed?")
            .into();
    }
    collection
}

/// None if the templates mention none of our API groups.
fn unread_templates(tree: &Tree, owner: &File, templates: &[File], cause: String) -> Result<Option<Unread>> {
    let read =
        |file: &File| Ok(Source::read(&tree.on_disk(&file.real), file.name.clone(), &file.location)?.text);
    let mut texts = templates.iter().map(read).collect::<Result<Vec<_>>>()?;
    texts.retain(|text| mentions_our_groups(text));
    let unread = || owner.unread(Seriousness::NotChecked, cause).with_content(&texts);
    Ok((!texts.is_empty()).then(|| unread().also_holding(texts.iter().map(String::as_str))))
}
