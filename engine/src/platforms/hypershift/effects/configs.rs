//! The manifests that a NodePool takes from ConfigMaps.

use serde_json::Value;

use crate::model::effect::{Fate, Json, Link, PoolChange, Side, Subject};
use crate::platforms::hypershift::{Named, NodePool};

const CONFIG_MAP: &str = "ConfigMap";
/// HyperShift decodes these kinds and writes them anew, so their comments and spacing do not count.
const REWRITTEN: [&str; 3] = ["MachineConfig", "KubeletConfig", "ContainerRuntimeConfig"];

/// A ConfigMap's key, and the field in which a pool names the ConfigMaps whose key it reads.
const USES: [(&str, Link); 2] = [
    ("data.config", Link::new("NodePool", &["spec", "config", "name"])),
    ("data.tuning", Link::new("NodePool", &["spec", "tuningConfig", "name"])),
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Content<'a> {
    Manifest(String),
    /// The files lack the ConfigMap of this name.
    Unseen(&'a str),
}

pub(super) fn pools_that_use(changed: Subject<'_>) -> Vec<Subject<'_>> {
    if changed.kind != CONFIG_MAP || changed.fate != Fate::Updated {
        return Vec::new();
    }
    let [before, after] = changed.sides();
    let edited = USES.into_iter().filter(|(key, _)| before.at(key) != after.at(key));
    edited.flat_map(|(_, link)| changed.named_by(link)).collect()
}

pub(super) fn add_causes(subject: Subject, pools: [&NodePool; 2], change: &mut PoolChange) {
    let configs = pools.map(|pool| pool.spec.config.readable());
    if let Some((cause, is_certain)) = difference(subject, "spec.config", "data.config", configs) {
        change.add_cause(is_certain, cause);
    }
    let tunings = pools.map(|pool| pool.spec.tuning_config.readable());
    if let Some((cause, _)) = difference(subject, "spec.tuningConfig", "data.tuning", tunings) {
        change.may_roll(format!("{cause}, if the tuning needs a MachineConfig"));
    }
}

/// The cause to give if the manifests differ, and whether they surely do. Names and order do not count.
fn difference(pool: Subject, field: &str, key: &str, [old, new]: [&[Named]; 2]) -> Option<(String, bool)> {
    let is_edited = |name: &&str| pool.find(CONFIG_MAP, name).is_some_and(|it| it.fate == Fate::Updated);
    let edited: Vec<_> = names(new).filter(is_edited).collect();
    if old == new && edited.is_empty() {
        return None;
    }
    let (before, after) = (contents(pool, key, old, Side::Before), contents(pool, key, new, Side::After));
    if before == after {
        return None;
    }
    // A ConfigMap that we cannot see may hold just what the other side has.
    let may_make_up = |own: &[Content], other: &[Content]| {
        own.iter().any(|content| matches!(content, Content::Unseen(_)) && !other.contains(content))
            && other.iter().any(|content| !own.contains(content))
    };
    let is_certain = !may_make_up(&before, &after) && !may_make_up(&after, &before);
    let cause = if old == new { format!("the ConfigMap {}", edited.join(" or ")) } else { field.to_owned() };
    Some((cause, is_certain))
}

fn names(references: &[Named]) -> impl Iterator<Item = &str> {
    references.iter().filter_map(|reference| reference.name.present().map(String::as_str))
}

fn contents<'a>(pool: Subject, key: &str, references: &'a [Named], side: Side) -> Vec<Content<'a>> {
    let of_config_map = |name| {
        let Some(config_map) = pool.find(CONFIG_MAP, name) else { return vec![Content::Unseen(name)] };
        let text = config_map.json(side).text(key).unwrap_or_default();
        let manifests = pool.fleet.parse_yaml(text);
        let is_rewritten =
            |manifest: &Value| manifest.text("kind").is_some_and(|kind| REWRITTEN.contains(&kind));
        if manifests.is_empty() || !manifests.iter().all(is_rewritten) {
            return vec![Content::Manifest(text.to_owned())];
        }
        let sorted = |mut manifest: Value| {
            manifest.sort_all_objects();
            Content::Manifest(manifest.to_string())
        };
        manifests.into_iter().map(sorted).collect()
    };
    let mut contents: Vec<_> = names(references).flat_map(of_config_map).collect();
    contents.sort();
    contents
}
