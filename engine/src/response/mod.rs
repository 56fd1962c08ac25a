//! Turns decisions into a message, warnings and audit annotations.
//!
//! This is the only place that escapes and shortens text. It treats all of a finding as untrusted,
//! so no rule can forget to.

mod text;

use crate::judge::{Decision, Outcome, SKIP, Softening};
use crate::model::settings::Skip;
use crate::model::{Finding, ItemStyle};
use crate::read::Weight;
use text::{clean, shorten, without_cues_to_delete};

/// Past this many characters of warnings, the API server cuts each one and drops the rest.
/// We count bytes, which is never less.
const LIMIT: usize = 4096;
const PART_LIMIT: usize = 800;
const LIST_LIMIT: usize = 600;
const ITEM_LIMIT: usize = 300;
const ITEMS_IN_A_SENTENCE: usize = 4;

#[derive(Debug, Default, PartialEq)]
pub struct Response {
    pub accepted: bool,
    pub message: Option<String>,
    pub warnings: Vec<String>,
    pub audit_annotations: Vec<(&'static str, String)>,
}

impl Response {
    pub fn accept() -> Self {
        Self { accepted: true, ..Self::default() }
    }

    /// `is_audit` repeats the warnings of an accept as its message, which is all the audit scanner reports.
    pub fn new(decisions: &[Decision], skip: &Skip, kind: &str, is_audit: bool) -> Self {
        if decisions.is_empty() {
            return Self::accept();
        }
        let accepted = !decisions.iter().any(|decision| decision.denies);
        let is_only_recorded = |decision: &Decision| matches!(&decision.outcome, Outcome::Unverified(why) if why.weight == Weight::Record);
        let warns = |decision: &&Decision| !decision.denies && (is_audit || !is_only_recorded(decision));
        let warnings = lines(decisions.iter().filter(warns), LIMIT);
        let message = if accepted {
            is_audit.then(|| warnings.join("\n"))
        } else {
            let closing = advice_on_waivers(decisions, skip, kind);
            let room = LIMIT.saturating_sub(closing.len());
            let mut denials = lines(decisions.iter().filter(|decision| decision.denies), room);
            denials.push(closing);
            Some(without_cues_to_delete(&denials.join("\n")))
        };
        Self { accepted, message, warnings, audit_annotations: audit_annotations(decisions) }
    }
}

/// The last line of a denial.
fn advice_on_waivers(decisions: &[Decision], skip: &Skip, kind: &str) -> String {
    let mut denials = decisions.iter().filter(|decision| decision.denies);
    match denials.clone().find(|denial| denial.rule != SKIP && !skip.may_waive(denial.rule)) {
        Some(Decision { rule, .. }) => {
            ["The setting skip.forbiddenRules does not let ", rule, " be waived"].concat()
        }
        None => {
            let advice = denials.find_map(|denial| skip.how_to_waive(denial.rule, kind));
            advice.map_or_else(
                || "No rule may be waived".to_owned(),
                |advice| ["To waive a rule, ", &advice].concat(),
            )
        }
    }
}

/// Any text as one line that is safe to show.
pub fn one_line(text: &str) -> String {
    clean(text, PART_LIMIT)
}

impl Outcome {
    /// What follows the rule ID and, for a finding, the path: one line that is safe to show.
    pub fn message(&self) -> String {
        match self {
            Outcome::Finding(finding) => {
                [&one_line(&finding.problem), &items(finding), "; ", &one_line(&finding.remedy)].concat()
            }
            Outcome::Unverified(why) => {
                ["not checked: ", &one_line(&why.reason), &list(&mut why.items.iter().map(String::as_str))]
                    .concat()
            }
            Outcome::Skipped { annotation } => format!("not checked: skipped by the annotation {annotation}"),
        }
    }

    /// The [`message`](Self::message), after the path of a finding.
    pub fn line(&self) -> String {
        match self {
            Outcome::Finding(finding) => [&one_line(&finding.path), ": ", &self.message()].concat(),
            _ => self.message(),
        }
    }
}

fn items(finding: &Finding) -> String {
    let mut items = finding.items.iter().map(|item| &*item.text);
    if finding.item_style == ItemStyle::List {
        return list(&mut items);
    }
    let mut named: Vec<_> =
        items.by_ref().take(ITEMS_IN_A_SENTENCE).map(|item| clean(item, ITEM_LIMIT)).collect();
    named.extend((items.len() > 0).then(|| format!("{} more", items.len())));
    [" ", &named.join(" and ")].concat()
}

fn list(items: &mut dyn ExactSizeIterator<Item = &str>) -> String {
    let mut text = String::new();
    while text.len() <= LIST_LIMIT
        && let Some(item) = items.next()
    {
        text.push_str(if text.is_empty() { ": " } else { ", " });
        text.push_str(&clean(item, ITEM_LIMIT));
    }
    if items.len() == 0 { text } else { format!("{text} and {} more", items.len()) }
}

/// The lines that start with the same rule IDs. A group is cut down, but never left out.
struct Group {
    tags: String,
    lines: Vec<String>,
    left_out: usize,
}

impl Group {
    fn ending(&self) -> String {
        match self.left_out {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        }
    }

    /// What each line takes besides its own text, with the separator after it.
    fn overhead(&self) -> usize {
        self.tags.len().saturating_add(1).saturating_mul(self.lines.len()).saturating_add(self.ending().len())
    }

    fn size(&self) -> usize {
        self.lines.iter().map(String::len).fold(self.overhead(), usize::saturating_add)
    }
}

fn lines<'a>(decisions: impl Iterator<Item = &'a Decision>, limit: usize) -> Vec<String> {
    let mut groups = groups(decisions);
    let total =
        |groups: &[Group], size: fn(&Group) -> usize| groups.iter().map(size).fold(0, usize::saturating_add);
    let mut line_limit = usize::MAX;
    while total(&groups, Group::size) > limit {
        let Some(largest) =
            groups.iter_mut().filter(|group| group.lines.len() > 1).max_by_key(|group| group.size())
        else {
            let room = limit.saturating_sub(total(&groups, Group::overhead));
            line_limit = room.checked_div(groups.len()).unwrap_or(room);
            break;
        };
        largest.lines.pop();
        largest.left_out = largest.left_out.saturating_add(1);
    }
    let mut lines = Vec::new();
    for group in groups {
        lines.extend(group.lines.iter().map(|line| [&*group.tags, &shorten(line, line_limit)].concat()));
        if let Some(last) = lines.last_mut() {
            last.push_str(&group.ending());
        }
    }
    lines
}

fn groups<'a>(decisions: impl Iterator<Item = &'a Decision>) -> Vec<Group> {
    // Rules that were not checked for the same reason share a line.
    let mut tagged: Vec<(String, &Outcome)> = Vec::new();
    for Decision { rule, outcome, .. } in decisions {
        let tag = ["[", rule, "] "].concat();
        let may_share = !matches!(outcome, Outcome::Finding(_));
        match may_share.then(|| tagged.iter_mut().find(|(_, known)| *known == outcome)).flatten() {
            Some((tags, _)) => tags.push_str(&tag),
            None => tagged.push((tag, outcome)),
        }
    }
    // A rule's findings and its reasons for not checking are kept apart, so that neither hides the other.
    let same_group = |a: &(String, &Outcome), b: &(String, &Outcome)| {
        a.0 == b.0 && std::mem::discriminant(a.1) == std::mem::discriminant(b.1)
    };
    let group = |members: &[(String, &Outcome)]| {
        let mut group =
            Group { tags: members.first()?.0.clone(), lines: Vec::new(), left_out: members.len() };
        for (_, outcome) in members {
            if group.lines.iter().map(String::len).fold(0, usize::saturating_add) > LIMIT {
                break;
            }
            group.lines.push(outcome.line());
            group.left_out = group.left_out.saturating_sub(1);
        }
        Some(group)
    };
    tagged.chunk_by(same_group).filter_map(group).collect()
}

fn audit_annotations(decisions: &[Decision]) -> Vec<(&'static str, String)> {
    let annotation = |key, counts: fn(&Decision) -> bool| {
        let mut rules: Vec<_> =
            decisions.iter().filter(|decision| counts(decision)).map(|decision| decision.rule).collect();
        rules.dedup();
        (!rules.is_empty()).then(|| (key, rules.join(",")))
    };
    let annotations = [
        annotation("denied", |decision| decision.denies),
        annotation("unverified", |decision| matches!(decision.outcome, Outcome::Unverified(_))),
        annotation("skipped", |decision| {
            matches!(decision.outcome, Outcome::Skipped { .. })
                || matches!(decision.softened_by, Some(Softening::Mark(_)))
        }),
        decisions.iter().find_map(|decision| match &decision.softened_by {
            Some(Softening::Mark(path)) => Some(("mark", path.clone())),
            _ => None,
        }),
        annotation("write-order", |decision| decision.softened_by == Some(Softening::WriteOrder)),
    ];
    annotations.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::RULES;
    use crate::model::{Item, Settings};
    use crate::read::{Cause, Unverified};

    fn skip(annotation: &str) -> Skip {
        Skip { annotation: annotation.to_owned().into(), ..Settings::default().skip }
    }

    fn finding(rule: &'static str, denies: bool, problem: &str) -> Decision {
        Decision::new(rule, denies, Outcome::Finding(Finding::new("spec", problem, "fix it")))
    }

    fn unverified(rule: &'static str, denies: bool, reason: &str) -> Decision {
        Decision::new(rule, denies, Outcome::Unverified(Unverified::new(Cause::Other, reason)))
    }

    #[test]
    fn audit_annotations_list_each_rule_once() {
        let skipped = Decision::new("d", false, Outcome::Skipped { annotation: "key".into() });
        let decisions = [
            finding("a", true, "1"),
            finding("a", true, "2"),
            unverified("b", true, "x"),
            unverified("c", false, "x"),
            skipped,
        ];
        let annotations = Response::new(&decisions, &skip("key"), "NodePool", false).audit_annotations;
        assert_eq!(
            annotations,
            [("denied", "a,b".into()), ("unverified", "b,c".into()), ("skipped", "d".into())]
        );
    }

    #[test]
    fn no_denial_matches_the_patterns_on_which_flux_deletes() {
        let mut decisions = Vec::new();
        for space in [" ", "  ", "\t", "\n", "\r\n", "\x0c"] {
            let text = format!("this{space}immutable{space}fields is{space}immutable");
            decisions.extend([finding("a", true, &text), unverified("b", true, &text)]);
        }
        // Here the words meet only when the parts of a line are joined.
        let item = Item { text: "immutable".into(), key: None };
        let joined = Finding::new("spec", "it is", "fix it").of_items(ItemStyle::Sentence, vec![item]);
        decisions.push(Decision::new("c", true, Outcome::Finding(joined)));

        let message = Response::new(&decisions, &skip("key"), "NodePool", false).message.unwrap();
        let spaced = message.replace(char::is_whitespace, " ");
        assert!(!spaced.contains("is immutable") && !spaced.contains("immutable field"), "{message}");
        assert!(message.contains("[a] spec: this-immutable-fields is-immutable; fix it"), "{message}");
        assert!(message.contains("[c] spec: it is-immutable; fix it"), "{message}");
    }

    #[test]
    fn findings_that_do_not_fit_are_counted() {
        let decisions: Vec<_> =
            (0..500).map(|index| finding("a", true, &format!("problem {index}"))).collect();
        let message = Response::new(&decisions, &skip("key"), "NodePool", false).message.unwrap();
        let shown = message.matches("[a] ").count();
        assert!(message.len() <= LIMIT && shown > 100, "{message}");
        assert!(message.contains(&format!("(and {} more)\n", 500 - shown)), "{message}");
    }

    #[test]
    fn no_rule_is_crowded_out_when_every_rule_says_too_much() {
        let long = "many € words ".repeat(500);
        for denies in [true, false] {
            let too_much = |id| {
                [
                    finding(id, denies, &long),
                    finding(id, denies, &long),
                    unverified(id, denies, &format!("{id} {long}")),
                ]
            };
            let decisions: Vec<_> = RULES.iter().flat_map(|rule| too_much(rule.id)).collect();
            let message = Response::new(&decisions, &skip(&"k".repeat(311)), "AWSManagedControlPlane", true)
                .message
                .unwrap();
            assert!(message.len() <= LIMIT, "{}", message.len());
            for rule in RULES {
                assert!(message.contains(&format!("[{}] spec: many", rule.id)), "{message}");
                assert!(message.contains(&format!("[{}] not checked: ", rule.id)), "{message}");
            }
        }
    }
}
