//! Finds the CRDs that objects are judged by.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::inputs::Inputs;
use super::live::Connection;
use super::revisions::Side;
use crate::git::{Scope, Tree};
use crate::manifest::{Collection, Problem, Source, objects_in};
use crate::system::paths::{GivenPath, STDIN, name_of};
use crate::walk::{Exclusions, File, walk};
use crate::yaml::{self, Fault, Node};

const CRD: &str = "CustomResourceDefinition";

/// An API group, and the name of a kind in it.
pub type GroupKind<'a> = (&'a str, &'a str);

/// The CRDs from one source.
#[derive(Default)]
pub struct Crds {
    pub now: Vec<Node>,
    /// What the same source held at the base, if it is in Git.
    pub in_base: Vec<Node>,
}

/// None for an object that is no CRD.
pub fn kind_defined_by(object: &Node) -> Option<GroupKind<'_>> {
    object
        .text_at("spec.group")
        .zip(object.text_at("spec.names.kind"))
        .filter(|_| object.text_at("spec.names.plural").is_some())
}

/// The sources in the order in which they count: `--crds`, the cluster or its dumps, and the paths. Documents
/// that cannot define any of `kinds` are not parsed.
pub fn read(inputs: &Inputs, given: &[PathBuf], kinds: &BTreeSet<GroupKind>) -> Result<[Crds; 3]> {
    let mut flagged = Crds::default();
    for path in given {
        add_given(&mut flagged, inputs, &GivenPath::new(path), kinds).context("--crds")?;
    }
    let of_cluster = Crds { now: among([&inputs.dumps].into_iter()), in_base: Vec::new() };

    let mut seen = HashSet::new();
    let unrendered = inputs.revisions.files_of_postponed_roots();
    let unrendered: Vec<_> = unrendered
        .filter(|file| !kinds.is_empty() && seen.insert(file.location.clone()))
        .flat_map(|file| in_text(&file, kinds).unwrap_or_default())
        .collect();
    let [now, in_base] = [Side::Now, Side::Base]
        .map(|side| [among(inputs.revisions.collections(side)), unrendered.clone()].concat());
    Ok([flagged, of_cluster, Crds { now, in_base }])
}

/// Adds what `--live` needs for these rules alone: the CRDs, and the objects of kinds that the engine does not know.
pub fn add_live(inputs: &mut Inputs, connection: &Connection) -> Result<()> {
    let collections = || inputs.revisions.collections(Side::Now);
    let written = inputs.current().map(|it| &it.document).chain(collections().flat_map(|it| &it.others));
    let (mut live, notes) = connection.read_other_kinds(written, &inputs.namespace).context("--live")?;
    // Of several dumps the later wins, and the cluster comes first.
    live.append(std::mem::take(&mut inputs.dumps));
    inputs.dumps = live;
    inputs.notes.extend(notes);
    Ok(())
}

fn among<'c>(collections: impl Iterator<Item = &'c Collection>) -> Vec<Node> {
    // One in a wrapper goes to another cluster than the objects beside it.
    let crds = collections.flat_map(|it| &it.others).filter(|it| it.kind_name == CRD && !it.is_wrapped);
    crds.map(|it| it.tree.clone()).collect()
}

fn add_given(crds: &mut Crds, inputs: &Inputs, given: &GivenPath, kinds: &BTreeSet<GroupKind>) -> Result<()> {
    if let Some(base) = inputs.base.as_ref().filter(|_| !given.is_stdin())
        && base.has(&given.location)?
    {
        base.tree().provide(std::slice::from_ref(&given.location), Scope::Everything)?;
        // A change must be able to mend a file that is broken in the base.
        crds.in_base.extend(at_path(&base.tree(), given, kinds).unwrap_or_default());
    }
    crds.now.extend(at_path(&Tree::Working, given, kinds)?);
    Ok(())
}

fn at_path(tree: &Tree, given: &GivenPath, kinds: &BTreeSet<GroupKind>) -> Result<Vec<Node>> {
    let found = walk(tree, std::slice::from_ref(given), &Exclusions::new(&[])?);
    if let Some(unread) = found.unread.first() {
        return Err(unread.problem.clone().into());
    }
    let read = |file: &File| {
        let on_disk = if given.is_stdin() { Path::new(STDIN).into() } else { tree.on_disk(&file.real) };
        let source = Source::read(&on_disk, file.name.clone(), &file.location)?;
        Ok((source.text.contains(CRD), in_text(&source, kinds)?))
    };
    let read = found.files.par_iter().map(read).collect::<Result<Vec<_>, Problem>>()?;
    ensure!(
        read.iter().any(|(has_crd, _)| *has_crd),
        "{}: it holds no {CRD}; has the command that saves them failed?",
        name_of(&given.path)
    );
    Ok(read.into_iter().flat_map(|(_, crds)| crds).collect())
}

fn in_text(source: &Source, kinds: &BTreeSet<GroupKind>) -> Result<Vec<Node>, Problem> {
    let text = &source.text;
    let may_define_one = |part: &str| {
        part.contains(CRD) && kinds.iter().any(|(group, kind)| part.contains(group) && part.contains(kind))
    };
    let parts = yaml::split(text).into_par_iter().filter(|part| may_define_one(&text[part.clone()]));
    let mut crds = Vec::new();
    for parsed in parts.flat_map_iter(|part| yaml::parse(text, part)).collect::<Vec<_>>() {
        let root = parsed.root.map_err(|Fault { offset, cause }| source.problem(Some(offset), cause))?;
        let is_wanted = |object: &&Node| kind_defined_by(object).is_some_and(|kind| kinds.contains(&kind));
        crds.extend(objects_in(&root).into_iter().filter(is_wanted).cloned());
    }
    Ok(crds)
}
