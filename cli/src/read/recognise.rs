//! Tells our objects from templates, mistakes and what is not our business.

use std::sync::Arc;

use cluster_lifecycle_engine::model::Kind;
use rayon::prelude::*;
use serde_json::Value;

use super::collection::Collection;
use super::documents::{self, Document};
use super::kinds::{self, Named, mentions_our_groups};
use super::lines::{Lines, placeholder_in};
use super::manifest::Manifest;
use super::node::{Member, Node};
use super::source::{Origin, Source};
use super::wrappers::{Contents, Item};

pub const RENDER_IT: &str = "check it with --render, or render it and pipe the result in";

impl Collection {
    /// In a text that the user `named`, a template is an error. A walk only lists it.
    pub fn read(source: Source, named: bool) -> Self {
        let source = Arc::new(source);
        let reading = Reading { source: &source, named };
        let mut collection = reading.stand_in().unwrap_or_else(|| {
            documents::each(&source.text, |document| reading.document(document)).into_iter().collect()
        });
        // Once is enough for one file.
        collection.not_checked.truncate(1);
        collection.notes.truncate(1);
        collection
    }
}

#[derive(Clone, Copy)]
struct Reading<'a> {
    source: &'a Arc<Source>,
    named: bool,
}

impl Reading<'_> {
    /// For a file that is not the text it stands for.
    fn stand_in(self) -> Option<Collection> {
        let text = &self.source.text;
        if self.source.is_lfs_pointer() {
            Some(self.unready(None, "it is a Git LFS pointer; fetch the file with git lfs pull".into()))
        } else if text.starts_with("\0GITCRYPT\0") {
            Some(self.unready(None, "it is encrypted; run git-crypt unlock".into()))
        } else if memchr::memchr(0, text.as_bytes()).is_none() {
            None
        } else if mentions_our_groups(text.replace('\0', "")) {
            Some(
                self.wrong(None, "it holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark"),
            )
        } else {
            Some(Collection::default())
        }
    }

    fn document(self, Document { text, root, is_json_item }: Document) -> Collection {
        let start = self.source.offset_of(text).unwrap_or_default();
        let broken = |offset: usize, cause: String| match placeholder_that_breaks(
            text,
            offset.saturating_sub(start),
        ) {
            _ if !kinds::may_be_looked_up(text) => Collection::default(),
            Some(sign) => self.template(offset, sign),
            _ => self.wrong(Some(offset), cause),
        };
        let collection = match &root {
            Err(error) => broken(start + error.offset, error.cause.clone()),
            Ok(root) => match root.duplicate_key().filter(|_| may_hold_ours(root)) {
                Some(key) => broken(
                    self.source.offset_of(key).unwrap_or(start),
                    format!("duplicate key \"{key}\"; keep one of them, or put --- between two objects"),
                ),
                None => {
                    let mut contents = Contents::of(root);
                    if let Some(item) =
                        contents.items.first_mut().filter(|item| std::ptr::eq(item.node, root))
                    {
                        item.json = is_json_item.then_some(text);
                    }
                    self.contents(contents, start, mentions_our_groups(text))
                }
            },
        };
        Collection { has_documents: true, ..collection }
    }

    fn contents(self, contents: Contents, start: usize, mentions_ours: bool) -> Collection {
        if contents.lacks_kind && mentions_ours {
            return self.wrong(Some(start), "this list has no kind; has it been cut short?");
        }
        let start_of =
            |item: &Item| item.node.start().and_then(|text| self.source.offset_of(text)).unwrap_or(start);
        let items = contents
            .items
            .par_iter()
            .with_min_len(64)
            .map(|item| self.item(item, start_of(item), mentions_ours));
        let raw = contents
            .raw_templates
            .iter()
            .map(|(policy, raw)| self.raw_templates(policy, raw, start_of(policy)));
        let collection = items.collect::<Vec<_>>().into_iter().chain(raw).collect();
        Collection { has_kubernetes_documents: contents.is_kubernetes, ..collection }
    }

    fn raw_templates(self, policy: &Item, raw: &str, start: usize) -> Collection {
        if !mentions_our_groups(raw) {
            return Collection::default();
        }
        match documents::readable(raw).as_slice() {
            [Node::List(templates)] => {
                let mut contents = Contents::default();
                contents.add_templates(templates, &policy.wrapper);
                self.contents(contents, start, true)
            }
            _ => self.template(start, "object-templates-raw"),
        }
    }

    fn item(self, item: &Item, start: usize, mentions_ours: bool) -> Collection {
        let Item { node, api_version, .. } = item;
        match kinds::named(api_version, item.kind) {
            Named::Ours { kind, version }
                if kind.only_name.is_none_or(|name| node.text_at("metadata.name") == Some(name)) =>
            {
                self.manifest(kind, version, item, start)
            }
            Named::WrongCase(key, written, right) => {
                let offset = node.member(key).and_then(|member| self.source.offset_of(member.key()));
                self.wrong(offset, format!("{written} is in the wrong letter case; write {right}"))
            }
            Named::NearMiss(Kind { name, group, .. }) => {
                let cause =
                    format!("passed over a {name} of {api_version}; the policy judges those of {group}");
                Collection::noting(self.source.problem(Some(start), cause).to_string())
            }
            Named::Misspelt(Kind { name, .. }) => {
                let cause = format!("passed over the kind \"{}\"; the policy judges {name}", item.kind);
                Collection::noting(self.source.problem(Some(start), cause).to_string())
            }
            _ if mentions_ours => self.foreign(item, start),
            _ => Collection::default(),
        }
    }

    fn manifest(self, kind: &'static Kind, version: &str, item: &Item, start: usize) -> Collection {
        let (lines, placeholder) = Lines::of(kind, item.node, self.source, start);
        // JSON's keys are all text, so it needs no search.
        if item.json.is_none()
            && let Some(action) = template_action(item.node)
        {
            return self
                .template(action.and_then(|text| self.source.offset_of(text)).unwrap_or(start), "{{ }}");
        }
        if let Some(found) = placeholder.filter(|_| !matches!(self.source.origin, Origin::Live)) {
            return self.template(found.offset, &found.sign);
        }
        // A name such as `2024` or `no` would otherwise be lost, and the object matched with the wrong one.
        let is_not_text =
            |path: &&str| !matches!(item.node.at(path), None | Some(Node::Null | Node::Text(_)));
        if let Some(path) = ["metadata.name", "metadata.namespace"].into_iter().find(is_not_text) {
            return self.wrong(Some(lines.find(path)), format!("{path} is not text; quote it"));
        }
        let is_set = |path| item.node.text_at(path).is_some_and(|name| !name.is_empty());
        if !is_set("metadata.name") && !is_set("metadata.generateName") {
            return self
                .unready(Some(start), format!("this {} has no metadata.name; give it one", kind.name));
        }
        // Fields were renamed on the way out of alpha, and no API server is here to convert them.
        let is_alpha = version.contains("alpha") && !kind.versions.contains(&version);
        let note = kind.versions.first().filter(|_| is_alpha).map(|newest| {
            let cause = format!(
                "read a {} of {version} as {newest}; fields that were renamed are not checked",
                kind.name
            );
            self.source.problem(Some(start), cause).to_string()
        });
        Collection {
            manifests: vec![Manifest::new(kind, version, item, self.source, lines)],
            notes: note.into_iter().collect(),
            ..Collection::default()
        }
    }

    /// Another tool's object may hold or patch ours, in ways that only that tool knows.
    fn foreign(self, item: &Item, start: usize) -> Collection {
        let judged = |node: &Node| match kinds::named(node.text_at("apiVersion")?, node.text_at("kind")?) {
            Named::Ours { kind, .. } if kinds::is_judged(kind) => Some(kind),
            _ => None,
        };
        let held = |node: &Node| node.at("metadata").and(node.at("spec")).and_then(|_| judged(node));
        let patches = |node: &Node| {
            let (patch, target) = (node.text_at("patch")?, node.at("target").map(Node::to_json));
            let is_ours = |target: &Value| mentions_our_groups(target["group"].as_str().unwrap_or_default());
            let names_ours = || documents::readable(patch).iter().any(|patch| judged(patch).is_some());
            (target.as_ref().is_some_and(is_ours) || names_ours()).then_some(())
        };
        let holder = if item.kind.is_empty() { "document" } else { item.kind };
        let cause = if let Some(kind) = item.node.find(&held) {
            format!("this {holder} holds a {}; {RENDER_IT}", kind.name)
        } else if item.node.find(&patches).is_some() {
            format!("this {holder} patches objects that the policy judges; {RENDER_IT}")
        } else if item.kind.is_empty()
            && item.node.member("kind").is_some()
            && template_action(item.node).is_some()
        {
            return self.template(start, "{{ }}");
        } else {
            return Collection::default();
        };
        Collection::unchecked(self.source.problem(Some(start), cause))
    }

    fn template(self, offset: usize, sign: &str) -> Collection {
        let cause = match self.source.origin {
            Origin::Kustomize(_) => format!(
                "what it renders is still a template ({sign}); check it with a command that fills that in, \
                 such as --render 'kustomize build {{}} | flux envsubst --strict'"
            ),
            Origin::Command => format!("what --render printed is still a template ({sign})"),
            _ => format!("this is a template that was not rendered ({sign}); {RENDER_IT}"),
        };
        self.unready(Some(offset), cause)
    }

    fn unready(self, offset: Option<usize>, cause: String) -> Collection {
        if self.named {
            self.wrong(offset, cause)
        } else {
            Collection::unchecked(self.source.problem(offset, cause))
        }
    }

    fn wrong(self, offset: Option<usize>, cause: impl ToString) -> Collection {
        Collection::failed(self.source.problem(offset, cause))
    }
}

/// Each of a map's duplicate keys counts, as where two objects lack the `---` between them.
fn may_hold_ours(root: &Node) -> bool {
    let is_ours = |member: &Member| match (member.key(), member.value.text()) {
        ("apiVersion", Some(api_version)) => mentions_our_groups(api_version),
        ("name", Some(name)) => kinds::is_only_name(name),
        _ => false,
    };
    root.find(&|node| node.members().iter().any(is_ours).then_some(())).is_some()
}

/// The placeholder that keeps a text from parsing. A manifest may also hold some for a later tool, in quotes.
fn placeholder_that_breaks(text: &str, offset: usize) -> Option<&'static str> {
    let start = text.as_bytes()[..offset.min(text.len())]
        .iter()
        .rposition(|byte| *byte == b'\n')
        .map_or(0, |end| end + 1);
    let is_bare = |line: &str| {
        let sign = placeholder_in(line)?;
        let before = line.split(sign).next()?;
        (before.trim().is_empty() || sign != "${" && !before.contains(['"', '\'', '#'])).then_some(sign)
    };
    text[start..].lines().next().and_then(placeholder_in).or_else(|| text.lines().find_map(is_bare))
}

/// The map that `{{ … }}` was read as, by some text near it.
fn template_action<'n>(object: &'n Node) -> Option<Option<&'n str>> {
    let is_action = |node: &Node| node.members().iter().any(|member| member.key.is_none());
    object.find(&|node| {
        let member = node.members().iter().find(|member| is_action(&member.value));
        member.map(|member| member.key.as_deref()).or_else(|| is_action(node).then_some(None))
    })
}
