//! Which kinds and API groups are the checker's business.

use std::collections::HashMap;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use cluster_lifecycle_engine::judge::judges;
use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;

static JUDGED: LazyLock<Vec<&'static Kind>> =
    LazyLock::new(|| KINDS.iter().copied().filter(|kind| judges(kind)).collect());

pub fn is_judged(kind: &Kind) -> bool {
    JUDGED.contains(&kind)
}

pub fn is_judged_name(name: &str) -> bool {
    JUDGED.iter().any(|kind| kind.name == name)
}

pub fn is_only_name(name: &str) -> bool {
    KINDS.iter().any(|kind| kind.only_name == Some(name))
}

/// The one ConfigMap that rules read is in none of our groups.
pub fn may_be_looked_up(text: &str) -> bool {
    let mentions =
        |kind: &&Kind| kind.only_name.is_some_and(|name| text.contains(name) && text.contains(kind.name));
    mentions_our_groups(text) || KINDS.iter().any(mentions)
}

/// The field that names its version, if it has one.
pub fn version_path(kind: &Kind) -> Option<&'static str> {
    static PATHS: LazyLock<HashMap<&Kind, &str>> = LazyLock::new(|| {
        let candidates = ["spec.release.image", "spec.version", "spec.template.spec.version"];
        let of =
            |kind: &Kind| candidates.into_iter().find(|path| kind.paths().iter().any(|read| read == path));
        JUDGED.iter().filter_map(|&kind| Some((kind, of(kind)?))).collect()
    });
    PATHS.get(kind).copied()
}

pub fn mentions_our_groups(text: impl AsRef<[u8]>) -> bool {
    static GROUPS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let groups = JUDGED.iter().map(|kind| kind.group);
        AhoCorasick::builder().ascii_case_insensitive(true).build(groups).expect("a few short names")
    });
    GROUPS.is_match(text.as_ref())
}

/// What an `apiVersion` and a `kind` stand for.
pub enum Named<'a> {
    Ours {
        kind: &'static Kind,
        version: &'a str,
    },
    /// The key, what is written there, and what should be.
    WrongCase(&'static str, &'a str, &'static str),
    NearMiss(&'static Kind),
    /// In its own group, and one keystroke off.
    Misspelt(&'static Kind),
    Other,
}

pub fn named<'a>(api_version: &'a str, name: &'a str) -> Named<'a> {
    let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
    let Some(&kind) = KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)) else {
        let is_meant = |kind: &&Kind| kind.group == group && keystrokes(name, kind.name) == 1;
        return JUDGED.iter().copied().find(is_meant).map_or(Named::Other, Named::Misspelt);
    };
    if kind.group == group && kind.name == name {
        Named::Ours { kind, version }
    } else if !is_judged(kind) {
        Named::Other
    } else if kind.group == group {
        Named::WrongCase("kind", name, kind.name)
    } else if kind.group.eq_ignore_ascii_case(group) {
        Named::WrongCase("apiVersion", group, kind.group)
    } else if is_near(if group.is_empty() { api_version } else { group }, kind) {
        Named::NearMiss(kind)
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
