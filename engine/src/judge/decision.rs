//! What comes of a rule's findings: a denial, a warning, or a note that the rule was waived.

use std::time::SystemTime;

use super::waiver::Waiver;
use crate::model::{Action, Finding, Report, Settings};
use crate::read::{TextMap, Unverified, Weight};
use crate::rules::Rule;

/// Stands in for a rule ID in what is said about waivers.
pub const SKIP: &str = "skip";

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// A rule ID, or [`SKIP`].
    pub rule: &'static str,
    pub denies: bool,
    pub outcome: Outcome,
    /// Why this only warns, if it would otherwise deny.
    pub softened_by: Option<Softening>,
}

/// What turned a denial into a warning.
#[derive(Clone, Debug, PartialEq)]
pub enum Softening {
    /// The field at this path marks the object as restored, moved or generated.
    Mark(String),
    /// The denial would have kept a tool from writing the object that cures it.
    WriteOrder,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Finding(Finding),
    Unverified(Unverified),
    Skipped { annotation: String },
}

impl Decision {
    pub fn new(rule: &'static str, denies: bool, outcome: Outcome) -> Self {
        Self { rule, denies, outcome, softened_by: None }
    }

    pub(super) fn about_waiver(denies: bool, finding: Finding) -> Self {
        Self::new(SKIP, denies, Outcome::Finding(finding))
    }

    pub(super) fn skipped(rule: &Rule, annotation: &str) -> Self {
        Self::new(rule.id, false, Outcome::Skipped { annotation: annotation.to_owned() })
    }

    pub(super) fn unverified(rule: &Rule, why: Unverified, dry_run: bool, settings: &Settings) -> Self {
        let may_deny = why.weight == Weight::Full && rule.action(settings) == Action::Deny && !dry_run;
        Self::new(rule.id, settings.deny_unverified && may_deny, Outcome::Unverified(why))
    }

    pub(super) fn soften(&mut self, softening: Softening) {
        self.denies = false;
        self.softened_by = Some(softening);
    }
}

/// The decisions on what one rule has already reported about an object with these annotations.
///
/// The object may be of any kind. A rule with nothing to report says nothing, even if it is waived.
pub fn decide_report(
    rule: &Rule,
    report: Report,
    annotations: &TextMap,
    settings: &Settings,
    now: SystemTime,
) -> Vec<Decision> {
    let action = rule.action(settings);
    if action == Action::Ignore || report.findings.is_empty() && report.unverified.is_empty() {
        return Vec::new();
    }
    let waiver = Waiver::on(annotations, &settings.skip, now);
    let is_waived = waiver.covers(rule);
    let mut decisions: Vec<_> =
        waiver.mistakes.into_iter().map(|mistake| Decision::about_waiver(false, mistake)).collect();
    if is_waived {
        decisions.push(Decision::skipped(rule, &settings.skip.annotation));
        return decisions;
    }
    for finding in report.findings {
        let denies = action == Action::Deny && !finding.warns_only;
        decisions.push(Decision::new(rule.id, denies, Outcome::Finding(finding)));
    }
    for why in report.unverified {
        decisions.push(Decision::unverified(rule, why, false, settings));
    }
    decisions
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::judge::checker_rules::{CRD_SCHEMA, TEMPLATE_EDIT};
    use crate::read::{Cause, read_parsed};

    /// What comes of one finding and one reason for not checking.
    fn verdicts(rule: &Rule, settings: &Value, waiver: Option<&str>) -> Vec<&'static str> {
        let mut report = Report::default();
        report.finding(Finding::new("spec", "it is wrong", "correct it"));
        report.unverified(Unverified::new(Cause::Other, "there is no schema"));
        let mut annotations = TextMap::default();
        read_parsed(&mut annotations, json!({"cluster-lifecycle-policy/skip": waiver}));
        let settings = crate::settings::parse(settings).unwrap();
        let verdict = |decision: &Decision| match decision.outcome {
            Outcome::Skipped { .. } => "skipped",
            _ if decision.denies => "deny",
            _ => "warn",
        };
        decide_report(rule, report, &annotations, &settings, SystemTime::now()).iter().map(verdict).collect()
    }

    #[test]
    fn a_rule_of_the_checker_follows_its_action_and_waivers() {
        let strict = json!({"onUnverified": "deny"});
        assert_eq!(verdicts(&CRD_SCHEMA, &json!({}), None), ["deny", "warn"]);
        assert_eq!(verdicts(&CRD_SCHEMA, &strict, None), ["deny", "deny"]);
        assert_eq!(verdicts(&TEMPLATE_EDIT, &strict, None), ["warn", "warn"]);
        assert!(verdicts(&CRD_SCHEMA, &json!({"rules": {"crd-schema": "ignore"}}), None).is_empty());
        assert_eq!(verdicts(&CRD_SCHEMA, &strict, Some("crd-schema")), ["skipped"]);
        assert_eq!(verdicts(&CRD_SCHEMA, &strict, Some("all")), ["skipped"]);
        assert_eq!(verdicts(&CRD_SCHEMA, &json!({}), Some("template-edit")), ["deny", "warn"]);
    }
}
