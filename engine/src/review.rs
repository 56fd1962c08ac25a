//! Runs the rules that a request calls for, and decides what each finding comes to.

use std::time::SystemTime;

use crate::change::{Change, Request};
use crate::finding::{Finding, Report, Unverified};
use crate::kinds::Kind;
use crate::lookup::Lookup;
use crate::rules::{RULES, Rule};
use crate::settings::{Action, Settings};
use crate::waivers::Waivers;

/// Stands in for a rule ID in what is said about waivers.
pub const SKIP: &str = "skip";

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// A rule ID, or [`SKIP`].
    pub rule: &'static str,
    pub denies: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Finding(Finding),
    Unverified(Unverified),
    Skipped { annotation: String },
}

/// The decisions on one request, in the order of the catalogue. None at all is a clean pass.
pub fn review(request: Request, settings: &Settings, lookup: &dyn Lookup, now: SystemTime) -> Vec<Decision> {
    if request.object.metadata().is_being_deleted() {
        return Vec::new();
    }
    let is_called_for =
        |rule: &&Rule| request.old.is_none_or(|old| (rule.fields_changed)(old, request.object));
    let rules: Vec<_> = active_rules(Some(request.object.kind()), settings).filter(is_called_for).collect();
    let waivers = Waivers::new(request, &settings.skip);
    let about_waivers =
        |denies| move |finding| Decision { rule: SKIP, denies, outcome: Outcome::Finding(finding) };
    let mut decisions: Vec<_> = waivers.refusals().into_iter().map(about_waivers(true)).collect();
    if rules.is_empty() && request.old.is_some() {
        return decisions;
    }

    let (skipped, mistakes) = waivers.skip_list(now);
    decisions.extend(mistakes.into_iter().map(about_waivers(false)));
    let change = Change::new(request, settings, lookup, waivers.forced_image());
    let first_of_a_rule = decisions.len();
    for rule in rules {
        match waivers.annotation_that_skips(rule, &skipped, &change) {
            Some(annotation) => {
                let outcome = Outcome::Skipped { annotation: annotation.to_owned() };
                decisions.push(Decision { rule: rule.id, denies: false, outcome });
            }
            None => judge(rule, &change, &mut decisions),
        }
    }

    let of_rules = decisions.get_mut(first_of_a_rule..).unwrap_or_default();
    if of_rules.iter().any(|decision| decision.denies) {
        match waivers.mark() {
            Ok(true) => of_rules.iter_mut().for_each(|decision| decision.denies = false),
            Ok(false) => {}
            Err(refused) => decisions.push(about_waivers(false)(refused)),
        }
    }
    without_echoes(decisions)
}

/// The decisions on a request that cannot be read: every rule that might apply is unverified.
pub fn unreadable(kind: Option<Kind>, dry_run: bool, settings: &Settings, why: &Unverified) -> Vec<Decision> {
    let decision = |rule| unverified(rule, why.clone(), dry_run, settings);
    active_rules(kind, settings).map(decision).collect()
}

fn active_rules(kind: Option<Kind>, settings: &Settings) -> impl Iterator<Item = &'static Rule> {
    let applies = move |rule: &Rule| kind.is_none_or(|kind| rule.kinds.contains(&kind));
    RULES.iter().copied().filter(move |rule| applies(rule) && settings.action(rule) != Action::Ignore)
}

fn judge(rule: &Rule, change: &Change, decisions: &mut Vec<Decision>) {
    let mut report = Report::default();
    if let Err(why) = (rule.check)(change, &mut report) {
        report.unverified(why);
    }
    let Change { request: Request { dry_run, .. }, settings, .. } = *change;
    // Flux dry-runs a whole commit before it writes any of it, so the other object may be about to change.
    let denies = settings.action(rule) == Action::Deny && !(dry_run && rule.compares_pool_with_cluster);
    for finding in std::mem::take(&mut report.findings) {
        let is_about_the_version = Some(finding.path.as_str()) == change.kind().version_path();
        match is_about_the_version.then(|| change.doubt_about_a_revert()).flatten() {
            Some(doubt) => report.unverified(doubt),
            None => decisions.push(Decision { rule: rule.id, denies, outcome: Outcome::Finding(finding) }),
        }
    }
    decisions.extend(report.unverified.into_iter().map(|why| unverified(rule, why, dry_run, settings)));
}

fn unverified(rule: &Rule, why: Unverified, dry_run: bool, settings: &Settings) -> Decision {
    let denies = settings.deny_unverified && settings.action(rule) == Action::Deny && !dry_run;
    Decision { rule: rule.id, denies, outcome: Outcome::Unverified(why) }
}

/// Drops the warnings that only repeat another rule's finding.
fn without_echoes(mut decisions: Vec<Decision>) -> Vec<Decision> {
    for rule in RULES {
        let Some(original) = rule.echoes else { continue };
        let is_finding_of =
            |id, decision: &Decision| decision.rule == id && matches!(decision.outcome, Outcome::Finding(_));
        if decisions.iter().any(|decision| is_finding_of(original.id, decision)) {
            decisions.retain(|decision| decision.denies || !is_finding_of(rule.id, decision));
        }
    }
    decisions
}
