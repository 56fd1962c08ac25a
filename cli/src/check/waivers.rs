//! What the checker says about waivers, beyond what the engine does.

use cluster_lifecycle_engine::judge::{Decision, Outcome, SKIP};
use cluster_lifecycle_engine::model::settings::Skip;
use cluster_lifecycle_engine::model::{self, annotation_path};
use cluster_lifecycle_engine::platforms::hypershift::{FORCE_UPGRADE, SKIP_RELEASE_VALIDATION};

use crate::changes::ObjectChange;

/// A warning for each waiver that the change sets or extends. Nothing tells who wrote a file, so it is the
/// reviewer who allows a waiver.
pub fn added(change: &ObjectChange, settings: &Skip) -> Vec<Decision> {
    let now = &change.manifest.object.metadata().annotations;
    let before = change.in_git.or(change.in_dump).map(|earlier| &earlier.object.metadata().annotations);
    let differs = |key: &str| {
        before.is_none_or(|before| before.has(key) != now.has(key) || before.get(key) != now.get(key))
    };

    let Skip { annotation, until_annotation, honor_hypershift_annotation, .. } = settings;
    let keys = [&**annotation, FORCE_UPGRADE]
        .into_iter()
        .chain(honor_hypershift_annotation.then_some(SKIP_RELEASE_VALIDATION));
    let is_added =
        |key: &&str| now.has(key) && (differs(key) || *key == &**annotation && differs(until_annotation));
    let warning = |key: &str| {
        let value = now.get(key).present().map_or("", String::as_str);
        let problem = format!("this change adds or alters the waiver \"{value}\"");
        let finding = model::Finding::new(annotation_path(key), problem, "merge it only if that is agreed");
        Decision::new(SKIP, false, Outcome::Finding(finding))
    };
    keys.filter(is_added).map(warning).collect()
}

/// How to get past a denial.
pub fn hint(change: &ObjectChange, decision: &Decision, settings: &Skip) -> Option<String> {
    let Decision { rule, denies: true, outcome: Outcome::Finding(_), .. } = decision else { return None };
    let how = settings.how_to_waive(rule, change.manifest.kind.name).filter(|_| *rule != SKIP)?;
    Some(format!("to waive the rule, {how}"))
}
