//! Reads the paths of one tree: its plain files, and the roots that are there to render.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use crate::console::progress;
use crate::git::{Scope, Tree};
use crate::manifest::kinds::mentions_our_groups;
use crate::manifest::{self, Collection, RENDER_IT, Source, Unread, Weight};
use crate::render::{CommandRoot, Kustomize, Output, Root};
use crate::system::paths::{GivenPath, STDIN, STDIN_NAME, name_of};
use crate::walk::{Chart, Exclusions, File, walk};

pub struct Reader {
    pub excluded: Exclusions,
    /// The command of `--render`.
    pub command: Option<String>,
    pub kustomize: Kustomize,
    /// The namespace of objects that name none.
    pub namespace: String,
    pub keeps_statuses: bool,
}

/// What the paths of one tree hold, before anything is rendered.
#[derive(Default)]
pub struct Survey {
    pub files: Collection,
    pub roots: Vec<Arc<dyn Root>>,
}

impl Reader {
    /// Reads the files and renders every root.
    pub fn read(&self, tree: &Tree, paths: &[GivenPath]) -> Result<Collection> {
        let Survey { files, roots } = self.survey(tree, paths)?;
        let rendered = self.render(&roots)?.into_iter().map(|output| match output {
            Output::Rendered(collection) => collection,
            Output::NotRendered(unread) => unread.into(),
        });
        Ok([files].into_iter().chain(rendered).collect())
    }

    pub fn survey(&self, tree: &Tree, paths: &[GivenPath]) -> Result<Survey> {
        let Some(command) = &self.command else { return self.survey_files(tree, paths) };
        if let Tree::Earlier(checkout) = tree {
            checkout.provide_all()?;
        }
        let paths = paths.iter().filter(|given| tree.is_working() || tree.on_disk(&given.location).exists());
        let root = |given: &GivenPath| CommandRoot {
            command: command.clone(),
            tree: tree.clone(),
            given: given.clone(),
        };
        Ok(Survey {
            files: Collection::default(),
            roots: paths.map(|given| Arc::new(root(given)) as _).collect(),
        })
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
        if !self.keeps_statuses {
            collection.clear_statuses();
        }
        collection
    }

    fn survey_files(&self, tree: &Tree, paths: &[GivenPath]) -> Result<Survey> {
        let locations: Vec<_> = paths.iter().map(|given| given.location.clone()).collect();
        tree.provide(&locations, Scope::Walked)?;
        let mut found = walk(tree, paths, &self.excluded);
        let kustomizations = self.kustomize.take_roots(tree, &locations, &mut found)?;

        let read: Vec<_> = found.files.par_iter().map(|file| self.tidy(read_file(tree, file))).collect();
        let mut files: Collection =
            [Collection { unread: found.unread, ..Collection::default() }].into_iter().chain(read).collect();
        // Beside other objects, a Component that nothing uses is no gap in what was checked.
        let is_alone = files.manifests.is_empty() && kustomizations.roots.is_empty();
        let weight = if is_alone { Weight::NotChecked } else { Weight::Note };
        files
            .unread
            .extend(kustomizations.unused_components.into_iter().map(|unread| unread.with_weight(weight)));

        for Chart { file, templates } in &found.charts {
            let folder = name_of(&Path::new(&file.name).with_file_name(""));
            let cause = format!(
                "this is a Helm chart; check its values files with --render 'helm template {folder} --values {{}}'"
            );
            files.unread.extend(unread_templates(tree, file, templates, cause)?);
        }
        for file in &found.templates {
            let cause = format!("this is a template; {RENDER_IT}");
            files.unread.extend(unread_templates(tree, file, std::slice::from_ref(file), cause)?);
        }
        Ok(Survey { files, roots: kustomizations.roots })
    }
}

fn read_file(tree: &Tree, file: &File) -> Collection {
    let is_stdin = file.is_named && file.name == STDIN_NAME;
    let path = if is_stdin { STDIN.into() } else { tree.on_disk(&file.real) };
    let collection = match Source::read(&path, file.name.clone(), &file.location) {
        Ok(source) => manifest::read(source, file.is_named),
        Err(problem) => return Unread::new(Weight::Failure, problem, &file.location).into(),
    };
    let is_a_pipe = file.is_named && (is_stdin || !path.is_file());
    if is_a_pipe && !collection.has_documents && !collection.has_errors() {
        return file.unread(Weight::Failure, "it is empty; has the command that writes it failed?").into();
    }
    collection
}

/// None if the templates mention none of our API groups.
fn unread_templates(tree: &Tree, owner: &File, templates: &[File], cause: String) -> Result<Option<Unread>> {
    let read =
        |file: &File| Ok(Source::read(&tree.on_disk(&file.real), file.name.clone(), &file.location)?.text);
    let mut texts = templates.iter().map(read).collect::<Result<Vec<_>>>()?;
    texts.retain(|text| mentions_our_groups(text));
    let unread = || owner.unread(Weight::NotChecked, cause).with_content(&texts);
    Ok((!texts.is_empty()).then(|| unread().also_holding(texts.iter().map(String::as_str))))
}
