//! A Kustomization, a HelmRelease, an Application or an ApplicationSet, as a root.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use crate::manifest::kinds::{mentions_our_groups, named_in};
use crate::manifest::{
    self, Collection, Document, Excerpt, Origin, Owner, Position, Problem, Rendering, Seriousness, Source,
    Unread,
};
use crate::render::clues::{Clues, may_spell};
use crate::render::part::{Part, Printed, Tracer};
use crate::render::root::{Output, Root, Sought};
use crate::system::files::digest;
use crate::system::memo::unless_the_machine_failed;
use crate::yaml::Node;

/// What a declaration asks for.
#[derive(Default)]
pub struct Plan {
    pub parts: Vec<Arc<dyn Part>>,
    /// For each source that cannot be built from the repository, the reason.
    pub gaps: Vec<String>,
    /// The namespace of objects that name none.
    pub namespace: Option<String>,
    pub destination: Option<String>,
    /// The other objects that it took values from.
    pub consulted: Vec<Document>,
    /// Of two objects with one name, the later counts.
    pub later_wins: bool,
}

impl Plan {
    /// Takes in a part, or the complaint that there is instead of one.
    pub fn add(&mut self, part: Result<Option<Arc<dyn Part>>>) -> Result<()> {
        match unless_the_machine_failed(part)? {
            Ok(part) => self.parts.extend(part),
            Err(gap) => self.gaps.push(gap),
        }
        Ok(())
    }
}

pub struct Delivery {
    pub owner: Arc<Owner>,
    /// The real locations of the files that are judged only as it builds them.
    pub files: Vec<PathBuf>,
    declaration: Document,
    plan: Plan,
    title: String,
    digest: u64,
    clues: Vec<Arc<Clues>>,
    /// Those of the declaration itself, which only tell what names it may give.
    own_clues: Vec<Arc<Clues>>,
    /// The file and the line of the declaration.
    written_at: OnceLock<(String, Option<u32>)>,
}

impl Delivery {
    pub fn new(declaration: &Document, plan: Plan) -> Self {
        let Document { kind_name, namespace, name, tree, .. } = declaration.clone();
        let parent = declaration.owner().cloned();
        let destination = plan.destination.clone().or_else(|| parent.as_ref()?.destination.clone());
        // Those that apply to one cluster are nearer to each other than to the rest.
        let own_name = format!("{kind_name} {} {name}", namespace.as_deref().unwrap_or_default());
        let steps = [destination.as_deref().unwrap_or_default(), &own_name]
            .map(|it| format!("#{}", it.replace(['/', '\\'], "-")));
        let location = declaration.location.join(&steps[0]).join(&steps[1]).into();
        let owner = Arc::new(Owner { kind: kind_name, namespace, name, tree, parent, location, destination });
        let digests: Vec<_> = plan.parts.iter().map(|part| part.digest()).collect();
        let overrides = plan.consulted.iter().filter(|it| it.kind_name.is_empty()).map(|it| &it.tree);
        Self {
            files: plan.parts.iter().flat_map(|part| part.files()).collect(),
            title: owner.title(),
            digest: digest((declaration.tree.to_json(), digests, &plan.namespace)),
            clues: plan.parts.iter().flat_map(|part| part.clues()).collect(),
            own_clues: overrides
                .chain(declaration.tree.at("spec"))
                .map(|it| Arc::new(Clues::in_values(it)))
                .collect(),
            declaration: declaration.clone(),
            written_at: OnceLock::new(),
            owner,
            plan,
        }
    }

    pub fn mentions_ours(&self) -> bool {
        self.clues.iter().any(|clues| clues.mentions_ours)
    }

    pub fn declares(&self) -> bool {
        self.clues.iter().any(|clues| clues.declares)
    }

    pub fn may_provide(&self, names: &HashSet<String>) -> bool {
        self.clues.iter().any(|clues| clues.may_provide(names))
    }

    /// The namespace that Kustomize gives to all of its objects.
    pub fn forced_namespace(&self) -> Option<String> {
        if let [only] = &self.plan.parts[..] { only.namespace() } else { None }
    }

    /// Whether it is certain without rendering that it builds nothing.
    pub fn is_empty(&self) -> bool {
        self.plan.gaps.is_empty() && self.plan.parts.iter().all(|part| part.is_empty())
    }

    pub fn file_name(&self) -> &str {
        &self.written_at().0
    }

    /// What is known without rendering to go unchecked.
    pub fn gaps(&self) -> Vec<Unread> {
        let is_rendered = self.mentions_ours() || self.declares();
        let remotes = self.plan.parts.iter().filter(|_| !is_rendered).filter_map(|part| part.remote());
        let within_parts = self.plan.parts.iter().filter_map(|part| part.gap());
        let causes = self
            .plan
            .gaps
            .iter()
            .cloned()
            .chain(within_parts)
            .chain(remotes.map(|remote| format!("it would fetch {remote}")));
        let written = self.declaration.tree.to_json().to_string();
        // The values of an operator's chart name our groups too.
        let is_about_ours = || {
            mentions_our_groups(&written)
                && (!named_in(&written).is_empty() || written.contains("\"patches\""))
        };
        let gap = |cause: String| {
            let unread = self.unread(&cause).for_a_whole_root(is_about_ours());
            // Beside sources that are built, it hides only what is missing from those, and only if it is new.
            let is_all = self.plan.parts.is_empty();
            let mut unread = unread.with_content((is_all.then_some(&written), cause));
            unread.is_whole_root = is_all;
            if is_all { unread.with_kinds(named_in(&written)) } else { unread }
        };
        causes.map(gap).collect()
    }

    pub fn unread(&self, cause: &str) -> Unread {
        let (file, line) = self.written_at().clone();
        let problem = Problem { file, line, cause: format!("{} was not rendered: {cause}", self.title) };
        Unread::new(Seriousness::NotChecked, problem, self.location())
    }

    fn written_at(&self) -> &(String, Option<u32>) {
        self.written_at.get_or_init(|| match self.declaration.trace("kind") {
            Some(position) => (position.source.name.clone(), Some(position.line())),
            None => (self.declaration.source.name.clone(), None),
        })
    }

    fn read(self: &Arc<Self>, Printed { text, file, tracer }: Printed) -> Collection {
        let rendering = Delivered { delivery: self.clone(), tracer, keeps_lines: file.is_some() };
        let name = file.unwrap_or_else(|| self.file_name().to_owned());
        let source = Source::new(name, self.location(), Origin::Rendered(Arc::new(rendering)), text.into());
        manifest::read(source, false)
    }
}

impl Root for Delivery {
    fn location(&self) -> &Path {
        &self.owner.location
    }

    fn digest(&self) -> Option<u64> {
        Some(self.digest)
    }

    fn may_give(&self, Sought { kind, namespace, name }: Sought) -> bool {
        let clues: Vec<_> = self.clues.iter().chain(&self.own_clues).cloned().collect();
        let spells = |word: &str| may_spell(&clues, word);
        // An object that is left without a namespace may end up in any.
        let has_namespace = self.plan.namespace.is_some() || self.forced_namespace().is_some();
        let may_be_in = |namespace: &str| {
            !has_namespace || self.plan.namespace.as_deref() == Some(namespace) || spells(namespace)
        };
        kind.is_none_or(spells)
            && namespace.is_none_or(may_be_in)
            && name.is_none_or(|name| spells(name) || self.plan.parts.iter().any(|it| it.may_make(name)))
    }

    fn render(self: Arc<Self>) -> Result<Output> {
        let built = self.plan.parts.iter().map(|part| part.clone().build()).collect::<Result<Vec<_>>>();
        match unless_the_machine_failed(built)
            .map_err(|error| error.context(format!("cannot render {}", self.title)))?
        {
            Ok(built) => {
                let mut collection: Collection =
                    built.into_iter().flatten().map(|it| self.read(it)).collect();
                self.plan.namespace.as_deref().inspect(|namespace| collection.fill_in_namespace(namespace));
                if self.plan.later_wins {
                    keep_the_last_of_namesakes(&mut collection);
                }
                Ok(Output::Rendered(collection))
            }
            Err(cause) => {
                let (resources, unread) = (self.stand_ins(), self.unread(&cause).with_content(self.digest));
                let unread = unread.also_holding(resources.iter().map(|it| it.text.as_str()));
                Ok(Output::NotRendered(unread.for_a_whole_root(self.mentions_ours())))
            }
        }
    }

    fn stand_ins(&self) -> Vec<Arc<Source>> {
        self.plan.parts.iter().flat_map(|part| part.resources()).collect()
    }
}

/// Two in one text stay, since that is a mistake which is reported later.
fn keep_the_last_of_namesakes(collection: &mut Collection) {
    let id = |it: &manifest::Manifest| (it.kind, it.namespace.clone(), it.name.clone());
    let is_named = |it: &manifest::Manifest| !it.name.is_empty() && !it.is_wrapped;
    let last: HashMap<_, _> =
        collection.manifests.iter().filter(|it| is_named(it)).map(|it| (id(it), it.source.clone())).collect();
    collection.manifests.retain(|it| !is_named(it) || Arc::ptr_eq(&last[&id(it)], &it.source));
}

/// The origin of one text that a delivery has built.
struct Delivered {
    delivery: Arc<Delivery>,
    tracer: Arc<dyn Tracer>,
    keeps_lines: bool,
}

impl Rendering for Delivered {
    fn root(&self) -> Option<&str> {
        Some(&self.delivery.title)
    }

    fn inputs(&self) -> Option<Vec<PathBuf>> {
        let Delivery { files, declaration, plan, .. } = &*self.delivery;
        let mut inputs = files.clone();
        inputs.extend(plan.parts.iter().flat_map(|part| part.other_inputs()));
        for document in plan.consulted.iter().chain([declaration]) {
            match document.source.rendering() {
                Some(rendering) => inputs.extend(rendering.inputs()?),
                None => inputs.push(document.source.location.to_path_buf()),
            }
        }
        inputs.sort();
        inputs.dedup();
        Some(inputs)
    }

    fn trace(&self, object: &Node, path: &str) -> Option<Position> {
        self.tracer.trace(object, path, None)
    }

    fn trace_excerpt(&self, object: &Node, path: &str, excerpt: &Excerpt) -> Option<Position> {
        self.tracer.trace(object, path, Some(excerpt))
    }

    fn still_a_template(&self, placeholder: &str) -> String {
        let why = self.tracer.why_unfilled().unwrap_or("nothing in the repository fills that in");
        format!("what {} applies is still a template ({placeholder}); {why}", self.delivery.title)
    }

    fn owner(&self) -> Option<&Arc<Owner>> {
        Some(&self.delivery.owner)
    }

    fn keeps_lines(&self) -> bool {
        self.keeps_lines
    }
}
