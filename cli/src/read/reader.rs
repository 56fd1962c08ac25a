//! Reads the paths of one tree: plain files, Kustomize roots, or the output of `--render`.

use std::path::Path;

use anyhow::Result;
use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use super::collection::Collection;
use super::kinds::mentions_our_groups;
use super::recognise::RENDER_IT;
use super::render;
use super::source::{Problem, Source, read_bytes};
use super::tree::Tree;
use super::walk::{File, walk};
use crate::git::checkout::Scope;
use crate::kustomize::Kustomize;
use crate::paths::{Given, STDIN, STDIN_NAME, name_of};

pub struct Reader {
    pub excluded: Gitignore,
    pub render: Option<String>,
    pub kustomize: Kustomize,
}

impl Reader {
    pub fn read(&self, tree: Tree, paths: &[Given]) -> Result<Collection> {
        let Some(command) = &self.render else { return self.read_files(tree, paths) };
        if let Tree::Earlier(checkout) = tree {
            checkout.provide_all()?;
        }
        let rendered: Vec<_> = paths.par_iter().map(|given| render::read(command, tree, given)).collect();
        Ok(rendered.into_iter().collect())
    }

    fn read_files(&self, tree: Tree, paths: &[Given]) -> Result<Collection> {
        let locations: Vec<_> = paths.iter().map(|given| given.location.clone()).collect();
        tree.provide(&locations, Scope::Manifests)?;
        let mut found = walk(tree, paths, &self.excluded);
        let mut rendered = self.kustomize.render_roots(tree, &locations, &mut found)?;

        let files: Vec<_> = found.files.par_iter().map(|file| read_file(tree, file)).collect();
        let mut collection =
            Collection { problems: found.problems, notes: found.notes, ..Collection::default() };
        files.into_iter().for_each(|file| collection.append(file));
        // Beside other objects, a Component that nothing uses is no gap in what was checked.
        match collection.manifests.is_empty() && rendered.roots.manifests.is_empty() {
            true => collection.not_checked.append(&mut rendered.idle_components),
            false => collection.notes.extend(rendered.idle_components.iter().map(Problem::to_string)),
        }
        collection.append(rendered.roots);

        let mentions_ours =
            |file: &File| read_bytes(&tree.on_disk(&file.real)).is_ok_and(mentions_our_groups);
        for (chart, _) in found.charts.iter().filter(|(_, templates)| templates.iter().any(mentions_ours)) {
            let folder = Path::new(&chart.name).with_file_name("");
            let cause = format!(
                "this is a Helm chart; check its values files with --render 'helm template {} --values {{}}'",
                name_of(&folder)
            );
            collection.not_checked.push(Problem::new(&chart.name, cause));
        }
        let templates = found.templates.iter().filter(|file| mentions_ours(file));
        collection.not_checked.extend(
            templates.map(|file| Problem::new(&file.name, format!("this is a template; {RENDER_IT}"))),
        );
        Ok(collection)
    }
}

fn read_file(tree: Tree, file: &File) -> Collection {
    let is_stdin = file.is_named && file.name == STDIN_NAME;
    let path = if is_stdin { STDIN.into() } else { tree.on_disk(&file.real) };
    let collection = match Source::read(&path, file.name.clone(), &file.location) {
        Ok(source) => Collection::read(source, file.is_named),
        Err(problem) => return Collection::failed(problem),
    };
    if !collection.has_documents
        && collection.problems.is_empty()
        && file.is_named
        && (is_stdin || !path.is_file())
    {
        return Collection::failed(Problem::new(
            &file.name,
            "it is empty; has the command that writes it failed?",
        ));
    }
    collection
}
