//! Finds the deliveries of one revision, from its files and from what other roots build.
//!
//! A declaration may need a source or a ConfigMap that only another one builds, and one that is built counts
//! only as built. So this goes in rounds, until a round learns nothing new.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::delivery::{Catalogue, Context, Delivery, Plan, Workspace, listed_namespaces};
use super::kustomize::KustomizeRoot;
use super::root::{Output, Root};
use super::{argo, flux};
use crate::manifest::{self, Collection, Document, Owner, Unread};
use crate::system::programs::PAST_THE_LIMIT;
use crate::yaml::Node;

const MAX_DEPTH: usize = 10;
const MAX_DELIVERIES: usize = 5_000;
/// One chart of Applications may be used at a few levels. At more, it makes itself without end.
const MAX_REPEATS: usize = 3;
const MAX_ROUNDS: usize = 4 * MAX_DEPTH;

/// The objects of a plain file or of a Kustomize root, from which the search starts.
pub struct Start {
    /// The real location of the file or of the kustomization.
    pub file: PathBuf,
    pub documents: Vec<Document>,
}

impl Start {
    pub fn new(file: &Path, collection: &Collection) -> Self {
        Self {
            file: file.to_owned(),
            documents: collection.others.iter().chain(&collection.secrets).cloned().collect(),
        }
    }
}

#[derive(Default)]
pub struct Discovered {
    /// The deliveries and the Kustomize roots that can reach our kinds.
    pub roots: Vec<Arc<dyn Root>>,
    /// The real locations of the files that are judged only as a delivery builds them.
    pub claimed: HashSet<PathBuf>,
    /// Those of them that are taken as manifests, and not as patches or values.
    pub resources: HashSet<PathBuf>,
    /// That of every delivery, whether or not it is a root.
    pub owners: Vec<Arc<Owner>>,
    /// The locations of the deliveries that are known without rendering to build nothing.
    pub empty: HashSet<Arc<Path>>,
    /// What is known to go unchecked, and the Namespaces of the roots that are not rendered.
    pub collection: Collection,
}

/// `retired` are the files that a delivery built in the base and that have not changed. If none builds them
/// now, nothing applies them.
pub fn discover(
    workspace: &Workspace,
    starts: Vec<Start>,
    kustomize_roots: &[Arc<KustomizeRoot>],
    retired: &HashSet<PathBuf>,
) -> Result<Discovered> {
    let (built, failures, outputs) = Default::default();
    let mut search = Search { workspace, kustomize_roots, retired, starts, built, failures, outputs };
    search.add_releases_as_written();
    search.build_kustomize_roots(|root| root.clues().any(|clues| clues.declares))?;
    let mut known = Known { starts: (0..search.starts.len()).collect(), outputs: Vec::new() };
    let mut rounds = 0;
    loop {
        let (found, asked) = search.plan_all(&known)?;
        let active = search.active(found);
        let needed: Vec<_> =
            active.iter().filter(|it| it.declares() || it.may_provide(&asked)).cloned().collect();
        let has_built = search.build(&needed)?;
        let claimed: HashSet<_> =
            needed.iter().filter(|it| search.has_output(it)).flat_map(|it| &it.files).collect();
        let provides = |root: &KustomizeRoot| root.clues().any(|clues| clues.may_provide(&asked));
        search.build_kustomize_roots(|root| {
            !claimed.contains(&root.real_file().to_owned()) && provides(root)
        })?;
        let next = Known {
            starts: (0..search.starts.len())
                .filter(|it| !claimed.contains(&search.starts[*it].file))
                .collect(),
            outputs: needed.iter().map(|it| key_of(it)).collect(),
        };
        if !has_built && next == known {
            return Ok(search.finish(&active));
        }
        rounds += 1;
        if rounds == MAX_ROUNDS {
            let mut discovered = search.finish(&active);
            let unsettled = needed.iter().filter(|it| !known.outputs.contains(&key_of(it)));
            let cause = "its variables depend on what it builds with them";
            discovered.collection.unread.extend(unsettled.map(|it| it.unread(cause).for_a_whole_root(true)));
            return Ok(discovered);
        }
        known = next;
    }
}

/// It tells one delivery with its inputs from any other.
type Key = (Arc<Path>, Option<u64>);

fn key_of(delivery: &Delivery) -> Key {
    (delivery.owner.location.clone(), delivery.digest())
}

/// The objects that declarations may refer to in one round.
#[derive(PartialEq)]
struct Known {
    starts: Vec<usize>,
    outputs: Vec<Key>,
}

/// A delivery, with the number of the declaration among the starts that led to it.
type Found = (usize, Arc<Delivery>);

struct Search<'a> {
    workspace: &'a Workspace<'a>,
    kustomize_roots: &'a [Arc<KustomizeRoot>],
    retired: &'a HashSet<PathBuf>,
    starts: Vec<Start>,
    /// The positions of the Kustomize roots that were built.
    built: HashSet<usize>,
    /// Each Kustomize root that failed, by its real file.
    failures: Vec<(PathBuf, Unread)>,
    outputs: HashMap<Key, Result<Vec<Document>, Unread>>,
}

impl Search<'_> {
    /// The declarations among the starts, each with its file.
    fn seeds(&self) -> impl Iterator<Item = (&PathBuf, &Document)> {
        let all = self.starts.iter().flat_map(|start| start.documents.iter().map(|it| (&start.file, it)));
        all.filter(|(_, document)| document.is_declaration())
    }

    /// A HelmRelease whose chart is elsewhere is only listed, which needs no rendering.
    fn add_releases_as_written(&mut self) {
        let roots = self.kustomize_roots.iter().filter(|root| !root.clues().any(|clues| clues.declares));
        let mut seen = HashSet::default();
        for file in roots.flat_map(|root| root.stand_ins()).filter(|it| it.text.contains("HelmRelease")) {
            if seen.insert(file.location.clone()) {
                let mut start = Start::new(&file.location, &manifest::read(file.copy_of_file(), false));
                start.documents.retain(Document::is_declaration);
                self.starts.push(start);
            }
        }
    }

    fn build_kustomize_roots(&mut self, is_needed: impl Fn(&KustomizeRoot) -> bool) -> Result<()> {
        let due = self
            .kustomize_roots
            .iter()
            .enumerate()
            .filter(|(at, it)| !self.built.contains(at) && is_needed(it));
        let due: Vec<_> = due.collect();
        let outputs =
            due.par_iter().map(|(_, root)| Arc::clone(root).render()).collect::<Result<Vec<_>>>()?;
        for ((index, root), output) in due.into_iter().zip(outputs) {
            self.built.insert(index);
            match output {
                Output::Rendered(collection) => self.starts.push(Start::new(root.real_file(), &collection)),
                Output::NotRendered(unread) => self.failures.push((root.real_file().to_owned(), unread)),
            }
        }
        Ok(())
    }

    /// Says whether any had not been built before.
    fn build(&mut self, deliveries: &[Arc<Delivery>]) -> Result<bool> {
        let due: Vec<_> = deliveries.iter().filter(|it| !self.outputs.contains_key(&key_of(it))).collect();
        let outputs = due.par_iter().map(|it| Arc::clone(it).render()).collect::<Result<Vec<_>>>()?;
        self.outputs.extend(due.iter().zip(outputs).map(|(delivery, output)| match output {
            Output::Rendered(Collection { others, secrets, .. }) => {
                (key_of(delivery), Ok([others, secrets].concat()))
            }
            Output::NotRendered(unread) => (key_of(delivery), Err(unread)),
        }));
        Ok(!due.is_empty())
    }

    fn output_of(&self, key: &Key) -> &[Document] {
        self.outputs.get(key).and_then(|output| output.as_deref().ok()).unwrap_or_default()
    }

    fn has_output(&self, delivery: &Delivery) -> bool {
        matches!(self.outputs.get(&key_of(delivery)), Some(Ok(_)))
    }

    fn failure_of(&self, delivery: &Delivery) -> Option<&Unread> {
        self.outputs.get(&key_of(delivery))?.as_ref().err()
    }

    /// Plans every declaration that has been seen, and gives the names of the ConfigMaps and Secrets they want.
    fn plan_all(&self, known: &Known) -> Result<(Vec<Found>, HashSet<String>)> {
        let in_starts = known.starts.iter().flat_map(|index| &self.starts[*index].documents);
        let catalogue =
            Catalogue::new(in_starts.chain(known.outputs.iter().flat_map(|key| self.output_of(key))));
        // These are told by where the declarations are written, so those that are also built count too.
        let as_written = Catalogue::new(self.starts.iter().flat_map(|start| &start.documents));
        let own_addresses =
            flux::own_addresses(&as_written).into_iter().chain(argo::own_addresses(&as_written)).collect();
        let context = Context { workspace: self.workspace, catalogue: &catalogue, own_addresses };

        let mut level: Vec<_> = self.seeds().map(|(_, document)| document).enumerate().collect();
        let mut found = Vec::new();
        for depth in 0.. {
            let limit = match found.len() + level.len() {
                _ if level.is_empty() => break,
                _ if depth == MAX_DEPTH => {
                    Some(format!("{PAST_THE_LIMIT} {MAX_DEPTH} levels of apps within apps"))
                }
                MAX_DELIVERIES.. => Some(format!("{PAST_THE_LIMIT} {MAX_DELIVERIES} apps")),
                _ => None,
            };
            let deliver = |(seed, declaration): &(usize, &Document)| {
                let repeats = || format!("{PAST_THE_LIMIT} {MAX_REPEATS} levels of apps from one folder");
                let plan = match limit.clone().or_else(|| repeats_itself(declaration).then(repeats)) {
                    Some(limit) => Plan { gaps: vec![limit], ..Plan::default() },
                    None => plan(&context, declaration)?,
                };
                Ok((*seed, Arc::new(Delivery::new(declaration, plan))))
            };
            let mut planned = level.par_iter().map(deliver).collect::<Result<Vec<Found>>>()?;
            planned.retain(|(_, it)| {
                !applies_itself(&it.owner) && !self.workspace.excludes_name(it.file_name())
            });
            let children = planned.iter().filter(|(_, it)| it.declares()).flat_map(|(seed, delivery)| {
                self.output_of(&key_of(delivery))
                    .iter()
                    .filter(|it| it.is_declaration())
                    .map(|it| (*seed, it))
            });
            level = children.collect();
            found.extend(planned);
        }
        Ok((found, catalogue.into_asked()))
    }

    /// Leaves out what follows from a declaration as it is written, where a delivery builds that declaration.
    fn active(&self, found: Vec<Found>) -> Vec<Arc<Delivery>> {
        let files: Vec<_> = self.seeds().map(|(file, _)| file).collect();
        let mut seeds_in = HashMap::<_, Vec<_>>::default();
        files.iter().enumerate().for_each(|(seed, file)| seeds_in.entry(*file).or_default().push(seed));
        // For each seed, the seeds whose deliveries build its file.
        let mut builders = vec![BTreeSet::new(); files.len()];
        let mut is_in_use = vec![false; files.len()];
        for (builder, delivery) in &found {
            let builds = delivery.declares() && self.failure_of(delivery).is_none();
            for seed in delivery.files.iter().filter_map(|file| seeds_in.get(file)).flatten() {
                builders[*seed].extend(builds.then_some(*builder));
                is_in_use[*seed] |= !builds;
            }
        }
        let above = |seed: usize| {
            let (mut reached, mut next) = (BTreeSet::new(), vec![seed]);
            while let Some(seed) = next.pop() {
                next.extend(builders[seed].iter().filter(|builder| reached.insert(**builder)));
            }
            reached
        };
        let above: Vec<_> = (0..files.len()).map(above).collect();
        // Of those that build each other, the first stands for all.
        let counts = |seed: usize| {
            above[seed].iter().all(|other| *other >= seed && above[*other].contains(&seed))
                && (!self.retired.contains(files[seed]) || !above[seed].is_empty() || is_in_use[seed])
        };
        let mut seen = HashSet::default();
        let active =
            found.into_iter().filter(|(seed, it)| counts(*seed) && seen.insert(it.owner.location.clone()));
        active.map(|(_, delivery)| delivery).collect()
    }

    fn finish(&self, active: &[Arc<Delivery>]) -> Discovered {
        let mut discovered = Discovered::default();
        let Discovered { roots, claimed, resources, owners, empty, collection } = &mut discovered;
        for delivery in active {
            owners.push(delivery.owner.clone());
            empty.extend(delivery.is_empty().then(|| delivery.owner.location.clone()));
            collection.unread.extend(delivery.gaps().into_iter().chain(self.failure_of(delivery).cloned()));
            if delivery.mentions_ours() || delivery.declares() {
                claimed.extend(delivery.files.iter().cloned());
                resources.extend(delivery.stand_ins().iter().map(|file| file.location.to_path_buf()));
                roots.push(delivery.clone());
                continue;
            }
            let (files, renamed) = (delivery.stand_ins(), delivery.forced_namespace());
            let namespaces =
                listed_namespaces(&files, renamed.as_deref(), delivery.location(), Some(&delivery.owner));
            for (file, namespaces) in namespaces {
                claimed.insert(file);
                collection.append(namespaces);
            }
        }
        let built_by_any: HashSet<_> = active.iter().flat_map(|it| &it.files).map(PathBuf::as_path).collect();
        let stands_alone = |file: &Path| !built_by_any.contains(file) && !self.retired.contains(file);
        collection
            .unread
            .extend(self.failures.iter().filter(|(file, _)| stands_alone(file)).map(|(_, it)| it.clone()));
        for root in self.kustomize_roots.iter().filter(|root| stands_alone(root.real_file())) {
            if root.reaches_ours() || root.clues().any(|clues| clues.declares) {
                roots.push(root.clone());
            } else {
                let namespaces =
                    listed_namespaces(&root.stand_ins(), root.namespace(), root.location(), None);
                namespaces.into_iter().for_each(|(_, namespaces)| collection.append(namespaces));
            }
        }
        discovered
    }
}

/// For paths that hold the objects of a cluster, and no repository that Flux or Argo CD would build.
pub fn without_deliveries(kustomize_roots: &[Arc<KustomizeRoot>]) -> Discovered {
    let roots = kustomize_roots.iter().filter(|root| root.reaches_ours()).map(|root| root.clone() as _);
    Discovered { roots: roots.collect(), ..Discovered::default() }
}

fn plan(context: &Context, declaration: &Document) -> Result<Plan> {
    match declaration.kind_name.as_str() {
        "Kustomization" => flux::plan_kustomization(context, declaration),
        "HelmRelease" => flux::plan_release(context, declaration),
        "Application" => argo::plan_application(context, declaration),
        _ => argo::plan_set(context, declaration),
    }
}

fn repeats_itself(declaration: &Document) -> bool {
    fn folder(tree: &Node) -> Option<&str> {
        let paths = ["spec.path", "spec.chart.spec.chart", "spec.source.path", "spec.sources[0].path"];
        paths.iter().find_map(|path| tree.follow(path).node.text())
    }
    let above = declaration.owner().into_iter().flat_map(|owner| owner.lineage());
    let own = folder(&declaration.tree);
    own.is_some() && above.filter(|owner| folder(&owner.tree) == own).count() >= MAX_REPEATS
}

/// A bootstrap Kustomization, or the root of an app of apps, is among the objects that it applies.
fn applies_itself(owner: &Owner) -> bool {
    owner.lineage().skip(1).any(|above| {
        (&above.kind, &above.name, &above.destination) == (&owner.kind, &owner.name, &owner.destination)
            && above.namespace.as_ref().zip(owner.namespace.as_ref()).is_none_or(|(a, b)| a == b)
    })
}
