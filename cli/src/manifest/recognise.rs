//! Tells our objects from templates, from mistakes, and from what is not our business.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cluster_lifecycle_engine::model::Kind;
use rayon::prelude::*;

use super::collection::Collection;
use super::document::{Document, Manifest};
use super::kinds::{self, Named, mentions_our_groups};
use super::placeholders;
use super::source::{Origin, Source};
use super::unread::{Seriousness, Unread};
use super::wrappers::{Contents, Item};
use crate::yaml::{self, Fault, Node, Parsed, Value};

pub const RENDER_IT: &str = "check it with --render, or render it and pipe the result in";

/// How many times its own size a document may have parsed again, as the text inside its wrappers.
const MAX_REREADING: usize = 4;

/// In a text that the user named, a template is an error. In one that a walk met, it is only listed.
pub fn read(source: Source, is_named: bool) -> Collection {
    read_edited(source, is_named, None)
}

/// Like [`read`], but does not parse again the documents that an earlier text of the file has too.
pub fn read_edited(source: Source, is_named: bool, earlier: Option<&Source>) -> Collection {
    let source = &Arc::new(source);
    if let Some(unread) = Reading::new(source, is_named, 0..source.text.len()).not_the_real_text() {
        return unread;
    }
    let read = |(index, part): (usize, Range<usize>)| {
        if let Some(collection) = passed_over(&source.text[part.clone()]) {
            return (collection, (part, Vec::new()));
        }
        let known = earlier.and_then(|earlier| earlier.documents_for(index, &source.text, part.clone()));
        let mut documents = known.unwrap_or_else(|| yaml::parse(&source.text, part.clone()));
        let read_document =
            |it: &Parsed| Reading::new(source, is_named, it.range.clone()).document(it.clone());
        let collection: Collection = documents.iter().map(read_document).collect();
        // Manifests hold on to these trees anyway.
        documents.retain(|_| !collection.manifests.is_empty());
        (collection, (part, documents))
    };
    let (collections, parts): (Vec<_>, Vec<_>) =
        yaml::split(&source.text).into_par_iter().enumerate().map(read).unzip();
    source.parts.get_or_init(|| parts);
    collections.into_iter().collect()
}

/// A tree takes many times the memory of its text, so none is built for a part that cannot be ours.
fn passed_over(text: &str) -> Option<Collection> {
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    (!kinds::may_matter(text) && !text.contains("kind: Secret")).then(|| Collection {
        has_documents: text.lines().any(is_content),
        has_kubernetes_documents: ["apiVersion", "\"List\"", "kind: List"].iter().any(|it| text.contains(it))
            || text.trim() == "[]",
        ..Collection::default()
    })
}

/// The reading of one document.
struct Reading<'a> {
    source: &'a Arc<Source>,
    is_named: bool,
    range: Range<usize>,
    bytes_reread: AtomicUsize,
}

impl<'a> Reading<'a> {
    fn new(source: &'a Arc<Source>, is_named: bool, range: Range<usize>) -> Self {
        Self { source, is_named, range, bytes_reread: AtomicUsize::new(0) }
    }

    fn text(&self) -> &'a str {
        &self.source.text[self.range.clone()]
    }

    /// Some for a file that only stands for its text, or that is no text at all.
    fn not_the_real_text(&self) -> Option<Collection> {
        let text = self.text();
        let (seriousness, cause) = if self.source.is_lfs_pointer() {
            (self.unready(), "it is a Git LFS pointer; fetch the file with git lfs pull")
        } else if text.starts_with("\0GITCRYPT\0") {
            (self.unready(), "it is encrypted; run git-crypt unlock")
        } else if memchr::memchr(0, text.as_bytes()).is_none() {
            return None;
        } else if mentions_our_groups(&text.replace('\0', "")) {
            (Seriousness::Wrong, "it holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark")
        } else {
            (Seriousness::Silent, "it is no text")
        };
        Some(self.unread(seriousness, None, cause).into())
    }

    fn document(&self, Parsed { root, ambiguity, .. }: Parsed) -> Collection {
        let collection = match (root, ambiguity) {
            (Err(fault), _) => self.broken(fault, kinds::may_be_looked_up(self.text())),
            (Ok(root), Some(fault)) if self.may_hold_ours(&root) => self.broken(fault, true),
            (Ok(root), _) => self.contents(Contents::of(&root)),
        };
        Collection { has_documents: true, ..collection }
    }

    fn broken(&self, Fault { offset, cause }: Fault, may_be_ours: bool) -> Collection {
        match placeholders::that_breaks(self.text(), offset.saturating_sub(self.range.start)) {
            _ if !may_be_ours => self.unread(Seriousness::Silent, Some(offset), cause),
            Some(sign) => self.template(offset, sign),
            None => self.unread(Seriousness::Wrong, Some(offset), cause),
        }
        .into()
    }

    /// Each of a map's duplicate keys counts, as where two objects lack the `---` between them.
    fn may_hold_ours(&self, root: &Node) -> bool {
        let names_ours = |member: &yaml::Member| match (member.key.as_str(), member.value.text()) {
            ("apiVersion" | "object-templates-raw", Some(text)) => mentions_our_groups(text),
            _ => false,
        };
        root.find(&|node| node.members().iter().any(names_ours).then_some(())).is_some()
            || kinds::names_a_looked_up_object(self.text())
            // A merge key may bring in another API version than the one that the tree has.
            || self.text().contains("<<") && mentions_our_groups(self.text())
    }

    fn contents(&self, contents: Contents) -> Collection {
        let mentions_ours = std::sync::LazyLock::new(|| mentions_our_groups(self.text()));
        if contents.lacks_kind && *mentions_ours {
            return self
                .unread(
                    Seriousness::Wrong,
                    Some(self.range.start),
                    "this list has no kind; has it been cut short?",
                )
                .into();
        }
        let items =
            contents.items.par_iter().with_min_len(64).map(|item| self.item(item, &|| *mentions_ours));
        let mut collection: Collection = items.collect::<Vec<_>>().into_iter().collect();
        for (policy, raw) in &contents.raw_templates {
            if self.bytes_reread.fetch_add(raw.len(), Ordering::Relaxed) > MAX_REREADING * self.range.len() {
                let cause = "it is past the limit on wrappers within wrappers; write object-templates, not object-templates-raw";
                return self.unread(Seriousness::Wrong, Some(self.range.start), cause).into();
            }
            collection.append(self.raw_templates(policy, raw));
        }
        Collection { has_kubernetes_documents: contents.is_kubernetes, ..collection }
    }

    fn raw_templates(&self, policy: &Item, raw: &str) -> Collection {
        if !mentions_our_groups(raw) {
            return Collection::default();
        }
        let start = policy.node.span().start;
        match &yaml::parse(raw, 0..raw.len())[..] {
            [Parsed { root: Ok(list @ Node { value: Value::List(_), .. }), ambiguity: None, .. }] => {
                // Offsets within the text would point at the wrong lines of the file.
                let (templates, mut contents) = (list.placed_at(start), Contents::default());
                contents.add_templates(templates.entries(), &policy.wrapper);
                self.contents(contents)
            }
            [Parsed { root: Err(fault), .. } | Parsed { ambiguity: Some(fault), .. }]
                if !raw.contains("{{") =>
            {
                self.unread(
                    Seriousness::Wrong,
                    Some(start),
                    format!("in object-templates-raw, {}", fault.cause),
                )
                .into()
            }
            _ => self.template(start, "object-templates-raw").into(),
        }
    }

    fn item(&self, item: &Item, document_mentions_ours: &dyn Fn() -> bool) -> Collection {
        let Item { node, api_version, .. } = item;
        let resembling = |kind, seriousness, offset, cause: String| -> Collection {
            let unread = self.unread_item(item, seriousness, offset, cause);
            unread.with_kinds(vec![kind]).with_names(node.text_at("metadata.name")).into()
        };
        let start = node.span().start;
        match kinds::named(api_version, item.kind) {
            Named::Ours { kind, version }
                if kind.only_name.is_none_or(|name| node.text_at("metadata.name") == Some(name)) =>
            {
                self.manifest(kind, version, item)
            }
            Named::WrongCase { kind, key, written, right } => {
                let cause = format!("{written} is in the wrong letter case; write {right}");
                resembling(kind, Seriousness::Wrong, node.follow(key).start, cause)
            }
            Named::InAnotherGroup(kind @ Kind { name, group, .. }) => {
                let cause =
                    format!("passed over a {name} of {api_version}; the policy judges those of {group}");
                resembling(kind, Seriousness::Note, start, cause)
            }
            Named::Misspelt(kind) => {
                let cause =
                    format!("passed over the kind \"{}\"; the policy judges {}", item.kind, kind.name);
                resembling(kind, Seriousness::Note, start, cause)
            }
            _ => {
                let is_kept = kinds::bears_on_ours(api_version, item.kind);
                let document = || Document::new(item, self.source);
                let kept = is_kept.then(document);
                let is_about_a_declaration = kept.as_ref().is_some_and(Document::is_declaration);
                let unread = self.foreign(item, document_mentions_ours());
                Collection {
                    others: Vec::from_iter(kept),
                    secrets: Vec::from_iter(((*api_version, item.kind) == ("v1", "Secret")).then(document)),
                    unread: Vec::from_iter(unread.map(|it| it.about_a_declaration(is_about_a_declaration))),
                    ..Collection::default()
                }
            }
        }
    }

    fn manifest(&self, kind: &'static Kind, version: &str, item: &Item) -> Collection {
        let node = item.node;
        let refuse = |seriousness, path, cause: String| -> Collection {
            self.unread_item(item, seriousness, node.follow(path).start, cause).with_kinds(vec![kind]).into()
        };
        if node.member("items").is_some() {
            let cause = format!(
                "kubectl takes a {} with items for a list, and other tools do not; remove items",
                kind.name
            );
            return refuse(Seriousness::Wrong, "items", cause);
        }
        if !matches!(self.source.origin, Origin::Live)
            && let Some(found) = placeholders::in_object(kind, node)
        {
            return refuse(
                self.unready(),
                &found.path,
                self.not_rendered(&format!("{} in {}", found.sign, found.path)),
            );
        }
        // A name such as `2024` or `no` would otherwise be lost, and the object matched with the wrong one.
        let is_not_text = |path: &&str| node.at(path).is_some_and(|it| !it.is_null() && it.text().is_none());
        if let Some(path) = ["metadata.name", "metadata.namespace"].into_iter().find(is_not_text) {
            return refuse(Seriousness::Wrong, path, format!("{path} is not text; quote it"));
        }
        let is_set = |path| node.text_at(path).is_some_and(|name| !name.is_empty());
        if !is_set("metadata.name") && !is_set("metadata.generateName") {
            return refuse(
                self.unready(),
                "",
                format!("this {} has no metadata.name; give it one", kind.name),
            );
        }
        // Fields were renamed on the way out of alpha, and no API server is here to convert them.
        let is_alpha = version.contains("alpha") && !kind.versions.contains(&version);
        let note = kind.versions.first().filter(|_| is_alpha).map(|newest| {
            let cause = format!(
                "read a {} of {version} as {newest}; fields that were renamed are not checked",
                kind.name
            );
            self.unread_item(item, Seriousness::Note, node.span().start, cause).holding_nothing()
        });
        Collection {
            manifests: vec![Manifest::new(kind, Document::new(item, self.source))],
            unread: Vec::from_iter(note),
            ..Collection::default()
        }
    }

    /// Another tool's object may hold or patch ours, in ways that only that tool knows. Or it may be one
    /// of ours that is spelt beyond recognition.
    fn foreign(&self, item: &Item, may_mention_ours: bool) -> Option<Unread> {
        let (node, start) = (item.node, item.node.span().start);
        let judged = |node: &Node| match kinds::named(node.text_at("apiVersion")?, node.text_at("kind")?) {
            Named::Ours { kind, .. } if kinds::is_judged(kind) && !kind.group.is_empty() => Some(kind),
            _ => None,
        };
        let held = |node: &Node| node.at("metadata").and(node.at("spec")).and_then(|_| judged(node));
        let patches = |node: &Node| {
            let patch = node.text_at("patch")?;
            let names_ours = || yaml::readable(patch).iter().any(|patch| judged(patch).is_some());
            (node.text_at("target.group").is_some_and(mentions_our_groups) || names_ours()).then_some(())
        };
        let holder = if item.kind.is_empty() { "document" } else { item.kind };
        let unread = |seriousness, cause: String| self.unread_item(item, seriousness, start, cause);

        if may_mention_ours {
            if let Some(kind) = node.find(&held) {
                let cause = format!("this {holder} holds a {}; {RENDER_IT}", kind.name);
                return Some(
                    unread(Seriousness::NotChecked, cause)
                        .with_kinds(kinds::named_in(&node.to_json().to_string())),
                );
            }
            if node.find(&patches).is_some() {
                let cause = format!("this {holder} patches objects that the policy judges; {RENDER_IT}");
                return Some(unread(Seriousness::NotChecked, cause).holding_nothing());
            }
            let holds_text =
                |node: &Node| node.text().is_some_and(|it| it.contains("kind") && mentions_our_groups(it));
            if node.find(&|node| holds_text(node).then_some(())).is_some() {
                let text = node.to_json().to_string().replace("\\n", " ");
                let unread = unread(Seriousness::Silent, format!("this {holder} holds it as text"));
                return Some(unread.with_kinds(kinds::named_in(&text)).with_names(Some(&text)));
            }
        }
        let resembled = kinds::resembled_by(node, may_mention_ours);
        let cause = "its apiVersion or its kind is missing or misspelt".to_owned();
        (!resembled.is_empty()).then(|| {
            unread(Seriousness::Silent, cause).with_kinds(resembled).with_names(node.text_at("metadata.name"))
        })
    }

    fn template(&self, offset: usize, sign: &str) -> Unread {
        self.unread(self.unready(), Some(offset), self.not_rendered(sign))
    }

    fn not_rendered(&self, sign: &str) -> String {
        match self.source.rendering() {
            Some(rendering) => rendering.still_a_template(sign),
            None => format!("this is a template that was not rendered ({sign}); {RENDER_IT}"),
        }
    }

    /// The seriousness of input that needs rendering or fetching first.
    fn unready(&self) -> Seriousness {
        if self.is_named { Seriousness::Wrong } else { Seriousness::NotChecked }
    }

    fn unread(&self, seriousness: Seriousness, offset: Option<usize>, cause: impl ToString) -> Unread {
        let unread = Unread::new(seriousness, self.source.problem(offset, cause), &self.source.location);
        // What is passed over in silence must not be blamed for an object that vanished elsewhere.
        let kinds =
            if seriousness == Seriousness::Silent { Vec::new() } else { kinds::named_in(self.text()) };
        unread.with_content(self.text()).with_kinds(kinds)
    }

    fn unread_item(&self, item: &Item, seriousness: Seriousness, offset: usize, cause: String) -> Unread {
        Unread::new(seriousness, self.source.problem(Some(offset), cause), &self.source.location)
            .with_content(item.node.to_json())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn file(names: &[&str]) -> Source {
        let pool = |name: &&str| {
            format!(
                "apiVersion: hypershift.openshift.io/v1beta1\nkind: NodePool\nmetadata: {{name: {name}}}\n"
            )
        };
        let text = names.iter().map(pool).collect::<Vec<_>>().join("---\n");
        Source::new("pools.yaml".into(), Path::new("pools.yaml"), Origin::File, text.into())
    }

    #[test]
    fn an_edited_file_gives_the_trees_and_offsets_of_a_first_reading() {
        let earlier = read(file(&["one", "two", "three"]), false).manifests.remove(0).source.clone();
        let trees =
            |read: Collection| Vec::from_iter(read.manifests.iter().map(|it| format!("{:?}", it.tree)));
        let edits: [&[&str]; 5] = [
            &["six", "two", "three"],
            &["longer", "two", "three"],
            &["a", "two", "three"],
            &["one", "new", "two", "three"],
            &["three"],
        ];
        for names in edits {
            let again = trees(read_edited(file(names), false, Some(&earlier)));
            assert_eq!((again.len(), again), (names.len(), trees(read(file(names), false))));
        }
    }
}
