//! Runs the rules that a request calls for, and decides what each finding comes to.

use std::time::SystemTime;

use super::catalogue::{RULES, judges};
use super::decision::{Decision, Outcome, Softening};
use super::ratchet;
use super::waiver::Waiver;
use super::who_may_waive::RequestWaivers;
use crate::model::{
    Action, Context, Finding, Kind, Lookup, Lookups, Object, Report, Request, Settings, Tool,
};
use crate::read::{Unverified, Weight};
use crate::rules::{AnyCheck, Rule};

/// The decisions on one request, in the order of the catalogue. None at all is a clean pass.
pub fn review(request: Request, settings: &Settings, lookup: &dyn Lookup, now: SystemTime) -> Vec<Decision> {
    review_write(request, None, settings, lookup, now)
}

/// Like [`review`], for one write among those that a tool makes for a commit.
pub fn review_write(
    request: Request,
    tool: Option<Tool>,
    settings: &Settings,
    lookup: &dyn Lookup,
    now: SystemTime,
) -> Vec<Decision> {
    if request.object.metadata().is_being_deleted() {
        return Vec::new();
    }
    let called_for = checks_called_for(request, settings);
    if called_for.is_empty() && !judges(request.object.kind()) {
        return Vec::new();
    }
    let waivers = RequestWaivers::new(request, &settings.skip);
    let refused = waivers.refused();
    let mut decisions: Vec<_> =
        refused.iter().map(|key| Decision::about_waiver(true, waivers.refusal(key))).collect();
    // Whoever sets a waiver ahead of its use should learn now that the settings will not honour it.
    let sets_a_limited_waiver = || settings.skip.limits_waivers() && waivers.changes_waiver();
    if called_for.is_empty() && request.old.is_some() && !sets_a_limited_waiver() {
        return decisions;
    }

    let lookups = Lookups::new(lookup);
    let mut context = Context::new(request, settings, &lookups, &refused);
    context.tool = tool;
    let mut waiver = waivers.waiver(&context, now);
    context.accepts_a_risk = !waiver.in_force.risks.is_empty();
    decisions.extend(waiver.mistakes.drain(..).map(|mistake| Decision::about_waiver(false, mistake)));
    let first_of_a_rule = decisions.len();
    for (rule, checks) in &called_for {
        match waivers.annotation_that_skips(rule, &waiver, &context, now) {
            Some(annotation) => decisions.push(Decision::skipped(rule, annotation)),
            None => judge(rule, checks, &waiver, &context, &mut decisions),
        }
    }

    let of_rules = decisions.get_mut(first_of_a_rule..).unwrap_or_default();
    if of_rules.iter().any(|decision| decision.denies) {
        match waivers.softening_mark() {
            Ok(Some(path)) => {
                let denials = of_rules.iter_mut().filter(|decision| decision.denies);
                denials.for_each(|decision| decision.soften(Softening::Mark(path.clone())));
            }
            Ok(None) => {}
            Err(refused) => decisions.push(Decision::about_waiver(false, *refused)),
        }
    }
    without_repeats(decisions)
}

/// Whether an update touches nothing that a rule judges. It then passes, and the settings need not be read.
pub fn needs_no_review(old: &dyn Object, new: &dyn Object) -> bool {
    let kind = new.kind();
    let is_called_for = |check: &&dyn AnyCheck| check.judges(kind) && check.is_called_for(Some(old), new);
    // Any annotation may be the one that waives.
    old.metadata().annotations == new.metadata().annotations
        && !RULES.iter().any(|rule| rule.checks.iter().any(is_called_for))
}

/// The decisions on a request that cannot be read: every rule that might apply is unverified.
pub fn unreadable(
    kind: Option<&Kind>,
    is_deletion: bool,
    dry_run: bool,
    settings: &Settings,
    why: &Unverified,
) -> Vec<Decision> {
    let applies = |rule: &&&Rule| {
        let is_concerned =
            if is_deletion { rule.judges_deletions } else { kind.is_none_or(|kind| rule.judges(kind)) };
        is_concerned && rule.action(settings) != Action::Ignore
    };
    RULES
        .iter()
        .filter(applies)
        .map(|rule| Decision::unverified(rule, why.clone(), dry_run, settings))
        .collect()
}

fn checks_called_for(
    request: Request,
    settings: &Settings,
) -> Vec<(&'static Rule, Vec<&'static dyn AnyCheck>)> {
    let kind = request.object.kind();
    let mut called_for = Vec::new();
    for &rule in RULES {
        let mut checks = Vec::new();
        for &check in rule.checks {
            if check.judges(kind) && check.is_called_for(request.old, request.object) {
                checks.push(check);
            }
        }
        if !checks.is_empty() && rule.action(settings) != Action::Ignore {
            called_for.push((rule, checks));
        }
    }
    called_for
}

fn judge(
    rule: &Rule,
    checks: &[&dyn AnyCheck],
    waiver: &Waiver,
    context: &Context,
    decisions: &mut Vec<Decision>,
) {
    let mut report = Report::default();
    for &check in checks {
        ratchet::run(check, context, &mut report);
    }
    let Context { request: Request { dry_run, .. }, settings, .. } = *context;
    // Flux dry-runs a whole commit before it writes any of it, so the other object may be about to change.
    let denies = rule.action(settings) == Action::Deny && !(dry_run && rule.compares_pool_with_cluster);
    for mut finding in std::mem::take(&mut report.findings) {
        if waiver.drop_accepted_risks(&mut finding) {
            decisions.push(Decision::skipped(rule, &settings.skip.annotation));
            continue;
        }
        let blamed_move =
            context.judged_move().filter(|judged| finding.blames_the_version || finding.path == judged.path);
        match blamed_move.and_then(|judged| judged.doubt.clone()) {
            Some(doubt) if finding.warns_only => report.unverified(doubt.at_most(Weight::Warning)),
            Some(doubt) => report.unverified(doubt),
            None => decisions.push(decide(rule, denies && !finding.warns_only, finding, context)),
        }
    }
    decisions
        .extend(report.unverified.into_iter().map(|why| Decision::unverified(rule, why, dry_run, settings)));
}

/// A finding does not deny if that would keep a tool from writing the object that cures it.
fn decide(rule: &Rule, denies: bool, mut finding: Finding, context: &Context) -> Decision {
    let blocked_cure = finding.cure.filter(|cure| denies && context.denial_would_block(cure));
    let Some((tool, cure)) = context.tool.zip(blocked_cure) else {
        return Decision::new(rule.id, denies, Outcome::Finding(finding));
    };
    finding.remedy.extend([
        " (this only warns, since a denial would stop ",
        tool.name(),
        " before it writes any ",
        cure.name,
        ")",
    ]);
    let mut decision = Decision::new(rule.id, denies, Outcome::Finding(finding));
    decision.soften(Softening::WriteOrder);
    decision
}

/// Drops the warnings that only repeat another rule's finding.
fn without_repeats(mut decisions: Vec<Decision>) -> Vec<Decision> {
    for rule in RULES {
        let Some(original) = rule.repeats else { continue };
        let is_finding_of =
            |id, decision: &Decision| decision.rule == id && matches!(decision.outcome, Outcome::Finding(_));
        if decisions.iter().any(|decision| is_finding_of(original.id, decision)) {
            // A softened denial stays, so that the audit log names its rule.
            decisions.retain(|decision| {
                decision.denies || decision.softened_by.is_some() || !is_finding_of(rule.id, decision)
            });
        }
    }
    decisions
}
