//! Which kinds and API groups are the checker's business.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use cluster_lifecycle_engine::judge::judges;
use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::capi::{KubernetesControlPlane, kind_by_contract};

use crate::yaml::{Node, unescaped};

/// The API groups of the tools that deliver our objects, by the part that each tool's groups share.
const DELIVERY_GROUPS: [&str; 3] = ["argoproj.io", "toolkit.fluxcd.io", "fluxcd.controlplane.io"];

static JUDGED: LazyLock<Vec<&'static Kind>> =
    LazyLock::new(|| KINDS.iter().copied().filter(|kind| judges(kind)).collect());

pub fn is_judged(kind: &Kind) -> bool {
    JUDGED.contains(&kind) || kind.is_read_as::<KubernetesControlPlane>()
}

pub fn is_judged_name(name: &str) -> bool {
    JUDGED.iter().any(|kind| kind.name == name)
}

/// The field that names its version, if it has one.
pub fn version_path(kind: &Kind) -> Option<&'static str> {
    static PATHS: LazyLock<HashMap<&Kind, &str>> = LazyLock::new(|| {
        let candidates = ["spec.release.image", "spec.version", "spec.template.spec.version"];
        let of =
            |kind: &Kind| candidates.into_iter().find(|path| kind.paths().iter().any(|read| read == path));
        JUDGED.iter().filter_map(|&kind| Some((kind, of(kind)?))).collect()
    });
    let by_contract =
        kind.is_read_as::<KubernetesControlPlane>().then_some(KubernetesControlPlane::VERSION_PATH);
    by_contract.or_else(|| PATHS.get(kind).copied())
}

/// The core group has an empty name, and is not ours although rules judge one of its kinds.
fn our_groups() -> impl Iterator<Item = &'static str> {
    JUDGED.iter().map(|kind| kind.group).filter(|group| !group.is_empty())
}

fn searcher<'w>(words: impl Iterator<Item = &'w str>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).build(words.collect::<BTreeSet<_>>()).expect("a few short words")
}

fn may_spell(text: &str, words: &AhoCorasick) -> bool {
    words.is_match(text)
        || unescaped(text).is_none_or(|plain| plain.len() != text.len() && words.is_match(&*plain))
}

/// Whether a text has one of our API groups, in any letter case and behind any escapes.
pub fn mentions_our_groups(text: &str) -> bool {
    static GROUPS: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(our_groups()));
    may_spell(text, &GROUPS)
}

/// Whether a text may hold an object that rules judge or look up.
pub fn may_be_looked_up(text: &str) -> bool {
    mentions_our_groups(text) || names_a_looked_up_object(text)
}

/// The few single objects that rules look up, such as the operator's ConfigMap, are in none of our groups.
pub fn names_a_looked_up_object(text: &str) -> bool {
    KINDS.iter().any(|kind| {
        kind.only_name.is_some_and(|name| {
            text.contains(kind.group) && has_word(text, name) && has_word(text, kind.name)
        })
    })
}

/// Whether a text is worth parsing: it may hold one of our objects, however misspelt, or one that bears on them.
pub fn may_matter(text: &str) -> bool {
    static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let kinds = KINDS.iter().map(|kind| kind.name).chain(["ConfigMap", "ConfigurationPolicy"]);
        searcher(our_groups().chain(DELIVERY_GROUPS).chain(kinds))
    });
    // Words such as "cluster" are common in data of all sorts, which is no Kubernetes object.
    static KEYS: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(["apiVersion", "metadata"].into_iter()));
    mentions_our_groups(text)
        || (may_spell(text, &WORDS) || has_word(text, "Namespace")) && may_spell(text, &KEYS)
}

/// Whether to keep an object that the engine does not know. It may be another kind in one of our groups,
/// or tell how ours are delivered.
pub fn bears_on_ours(api_version: &str, kind: &str) -> bool {
    matches!(
        (api_version, kind),
        ("v1", "ConfigMap" | "Namespace") | ("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    ) || our_groups().chain(DELIVERY_GROUPS).any(|group| api_version.contains(group))
}

/// Whether a text has this name, and not as a part of a longer one.
pub fn has_word(text: &str, word: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        !text[..at].ends_with(is_part_of_a_name) && !text[at + word.len()..].starts_with(is_part_of_a_name)
    };
    !word.is_empty() && text.match_indices(word).any(is_whole)
}

pub fn is_part_of_a_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '.')
}

/// The judged kinds that a text names.
pub fn named_in(text: &str) -> Vec<&'static Kind> {
    JUDGED.iter().copied().filter(|kind| has_word(text, kind.name)).collect()
}

/// The judged kinds that an object may have been meant to be, if its `apiVersion` or `kind` is mistyped.
pub fn resembled_by(object: &Node, mentions_ours: bool) -> Vec<&'static Kind> {
    let is_near = |text: &str, kind: &Kind| {
        text.len().abs_diff(kind.name.len()) <= 2
            && keystrokes(&text.to_lowercase(), &kind.name.to_lowercase()) <= 2
    };
    // The key may be mistyped too, so every text at the top counts.
    let texts = || object.members().iter().filter_map(|member| member.value.text());
    let lacks_kind = mentions_ours && object.text_at("kind").is_none() && object.member("metadata").is_some();
    JUDGED.iter().copied().filter(|kind| lacks_kind || texts().any(|text| is_near(text, kind))).collect()
}

/// What an `apiVersion` and a `kind` stand for.
pub enum Named<'a> {
    Ours {
        kind: &'static Kind,
        version: &'a str,
    },
    WrongCase {
        kind: &'static Kind,
        key: &'static str,
        written: &'a str,
        right: &'static str,
    },
    /// It is one of our kinds, under a group that is nearly its own.
    InAnotherGroup(&'static Kind),
    /// It is in the group of one of our kinds, and one keystroke from its name.
    Misspelt(&'static Kind),
    Other,
}

pub fn named<'a>(api_version: &'a str, name: &'a str) -> Named<'a> {
    let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
    // vSphere has one name in two groups.
    let namesakes = KINDS.iter().filter(|kind| kind.name.eq_ignore_ascii_case(name));
    let Some(&kind) = namesakes.min_by_key(|kind| kind.group != group) else {
        let is_meant = |kind: &&Kind| kind.group == group && keystrokes(name, kind.name) == 1;
        let by_contract =
            || Some(Named::Ours { kind: kind_by_contract(group, Some(version), name)?, version });
        let misspelt = JUDGED.iter().copied().find(is_meant).map(Named::Misspelt);
        return misspelt.or_else(by_contract).unwrap_or(Named::Other);
    };
    if kind.group == group && kind.name == name {
        Named::Ours { kind, version }
    } else if !is_judged(kind) || kind.group.is_empty() {
        Named::Other
    } else if kind.group == group {
        Named::WrongCase { kind, key: "kind", written: name, right: kind.name }
    } else if kind.group.eq_ignore_ascii_case(group) {
        Named::WrongCase { kind, key: "apiVersion", written: group, right: kind.group }
    } else if is_near(if group.is_empty() { api_version } else { group }, kind) {
        Named::InAnotherGroup(kind)
    } else {
        Named::Other
    }
}

/// Other projects have a `NodePool` or a `Cluster` of their own, under groups that are nothing like ours.
fn is_near(group: &str, kind: &Kind) -> bool {
    let first_label = kind.group.split('.').next().filter(|label| !label.eq_ignore_ascii_case(kind.name));
    keystrokes(group, kind.group) <= 3
        || mentions_our_groups(group)
        || first_label.is_some_and(|label| group.split('.').next() == Some(label))
}

fn keystrokes(written: &str, right: &str) -> usize {
    strsim::damerau_levenshtein(&written[..written.floor_char_boundary(100)], right)
}
