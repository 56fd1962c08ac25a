//! The skip annotation and its expiry: what they waive at a given time, under the limits in the settings.

use std::time::SystemTime;

use chrono::{DateTime, FixedOffset, Utc};

use super::catalogue::all_rules;
use crate::model::settings::{ALL_RULES, Skip};
use crate::model::{FaultKey, Finding, Update, annotation_path};
use crate::read::{Text, TextMap};
use crate::rules::{Rule, upgrade_risk};

/// This is far more than there are rules. The rest of a longer list is not read.
const MAX_SKIP_NAMES: usize = 1_000;

/// The value of the skip annotation, as it is written.
#[derive(Debug, Default)]
pub struct SkipList<'a> {
    pub names_all: bool,
    /// The rules that it names by their IDs.
    pub rules: Vec<&'static str>,
    /// The risks of the update graph that it accepts, each written as `upgrade-risk/NAME`.
    pub risks: Vec<&'a str>,
    pub unknown: Vec<&'a str>,
    pub is_past_limit: bool,
}

impl<'a> SkipList<'a> {
    pub fn parse(text: &'a str) -> Self {
        let is_separator = |character: char| character == ',' || character.is_whitespace();
        let mut names = text.split(is_separator).filter(|name| !name.is_empty());
        let mut list = Self::default();
        for name in names.by_ref().take(MAX_SKIP_NAMES) {
            if name.eq_ignore_ascii_case(ALL_RULES) {
                list.names_all = true;
            } else if let Some(rule) = all_rules().find(|rule| name.eq_ignore_ascii_case(rule.id)) {
                if !list.rules.contains(&rule.id) {
                    list.rules.push(rule.id);
                }
            } else if let Some((rule, risk)) = name.split_once('/')
                && rule.eq_ignore_ascii_case(upgrade_risk::RULE.id)
                && !risk.is_empty()
            {
                list.risks.push(risk);
            } else {
                list.unknown.push(name);
            }
        }
        list.is_past_limit = names.next().is_some();
        list
    }
}

/// What an object's skip annotation waives now, and what is wrong with it.
pub struct Waiver<'a> {
    /// This is empty if the waiver has lapsed, and lacks the rules that the settings forbid.
    pub(super) in_force: SkipList<'a>,
    pub(super) mistakes: Vec<Finding>,
    settings: &'a Skip,
}

impl<'a> Waiver<'a> {
    pub fn on(annotations: &'a TextMap, settings: &'a Skip, now: SystemTime) -> Self {
        let [names, until] =
            [&settings.annotation, &settings.until_annotation].map(|key| annotations.get(key));
        Self::new(names, until, settings, now)
    }

    /// Reads the values of the two annotations.
    pub(super) fn new(names: &'a Text, until: &Text, settings: &'a Skip, now: SystemTime) -> Self {
        let mut waiver = Self { in_force: SkipList::default(), mistakes: Vec::new(), settings };
        match names.text() {
            Ok(None) => {}
            Ok(Some(text)) => {
                waiver.take_names(SkipList::parse(text));
                if let Some(lapse) = lapse(until, settings, now) {
                    waiver.in_force = SkipList::default();
                    waiver.mistakes.push(lapse);
                }
            }
            Err(why) => waiver.note_mistake(&why.reason, Vec::new(), "correct that, or nothing is skipped"),
        }
        waiver
    }

    pub fn covers(&self, rule: &Rule) -> bool {
        self.in_force.rules.contains(&rule.id)
            || self.in_force.names_all && !rule.judges_deletions && self.settings.may_waive(rule.id)
    }

    pub fn accepts_risk(&self, name: &str) -> bool {
        self.in_force.risks.iter().any(|accepted| accepted.eq_ignore_ascii_case(name))
    }

    /// Takes the accepted risks out of a finding. Returns whether they were all that it had against the update.
    pub(super) fn drop_accepted_risks(&self, finding: &mut Finding) -> bool {
        let lists_risks =
            || !finding.items.is_empty() && finding.key() == FaultKey::of(Update::NOT_RECOMMENDED);
        if self.in_force.risks.is_empty() || !lists_risks() {
            return false;
        }
        // Each item is the name of a risk, followed by its link.
        finding
            .items
            .retain(|item| !item.text.split(" (").next().is_some_and(|name| self.accepts_risk(name)));
        finding.items.is_empty()
    }

    fn take_names(&mut self, mut list: SkipList<'a>) {
        if !list.unknown.is_empty() {
            let names = list.unknown.iter().map(|name| ["\"", name, "\""].concat()).collect();
            let problem = "these names are not rules, and skip nothing";
            self.note_mistake(problem, names, "use the ID that starts the finding, or all");
        }
        if list.is_past_limit {
            let problem = format!("it is past the limit of {MAX_SKIP_NAMES} names");
            self.note_mistake(&problem, Vec::new(), "name each rule once");
        }
        let mut forbidden = Vec::new();
        list.rules.retain(|id| {
            let may_waive = self.settings.may_waive(id);
            forbidden.extend((!may_waive).then(|| (*id).to_owned()));
            may_waive
        });
        if !self.settings.may_waive(upgrade_risk::RULE.id) {
            forbidden.extend(list.risks.drain(..).map(name_of_risk));
        }
        if !forbidden.is_empty() {
            let problem = "the setting skip.forbiddenRules does not let these be waived";
            self.note_mistake(problem, forbidden, "take them out of the annotation");
        }
        self.in_force = list;
    }

    fn note_mistake(&mut self, problem: &str, names: Vec<String>, remedy: &str) {
        let path = annotation_path(&self.settings.annotation);
        self.mistakes.push(Finding::new(path, problem, remedy).listing(names));
    }
}

/// A risk as the skip annotation names it.
pub(super) fn name_of_risk(risk: &str) -> String {
    [upgrade_risk::RULE.id, "/", risk].concat()
}

/// Why a waiver with this expiry is not honoured, if it is not.
fn lapse(until: &Text, settings: &Skip, now: SystemTime) -> Option<Finding> {
    let now = DateTime::<Utc>::from(now);
    let rewrite = || "write a date such as 2030-01-31, or an RFC 3339 time".to_owned();
    let within = |days| format!("write a date that is at most {days} days from today");
    let (problem, remedy) = match until.get() {
        Ok(None) => ("the setting skip.maxDays demands an expiry".to_owned(), within(settings.max_days?)),
        Err(why) => (why.reason.clone(), rewrite()),
        Ok(Some(text)) => match parse_expiry(text) {
            None => (format!("\"{text}\" is not a date or a time"), rewrite()),
            Some(expiry) if expiry < now => {
                (format!("{text} has passed"), "remove the waiver, or renew it with a later date".to_owned())
            }
            Some(expiry) => {
                let term = expiry.to_utc().date_naive().signed_duration_since(now.date_naive()).num_days();
                let days = settings.max_days.filter(|days| term > i64::from(*days))?;
                (format!("{text} is later than the setting skip.maxDays allows"), within(days))
            }
        },
    };
    Some(Finding::new(
        annotation_path(&settings.until_annotation),
        problem + ", so nothing is skipped",
        remedy,
    ))
}

/// A date lasts through the end of that day, UTC.
fn parse_expiry(text: &str) -> Option<DateTime<FixedOffset>> {
    let end_of_day = || DateTime::parse_from_rfc3339(&format!("{text}T23:59:59.999999999Z"));
    DateTime::parse_from_rfc3339(text).or_else(|_| end_of_day()).ok()
}
