//! The annotations that set rules aside, and who may use them.

use std::time::SystemTime;

use chrono::DateTime;

use super::catalogue::rule_ids;
use super::marks::mark;
use crate::model::settings::Skip;
use crate::model::{Context, Finding, Object, Request, Resource, annotation_path};
use crate::platforms::hypershift::{
    FORCE_UPGRADE, HostedCluster, SKIP_RELEASE_VALIDATION, skips_release_validation,
};
use crate::read::Text;
use crate::rules::Rule;

/// This is far more than there are rules. The rest of a longer list is not read.
const MAX_SKIP_NAMES: usize = 1_000;

/// The value of the skip annotation.
#[derive(Debug, Default)]
pub struct SkipList<'a> {
    pub rules: Vec<&'static str>,
    pub unknown: Vec<&'a str>,
    pub is_past_limit: bool,
}

impl<'a> SkipList<'a> {
    pub fn parse(text: &'a str) -> Self {
        let is_separator = |character: char| character == ',' || character.is_whitespace();
        let mut names = text.split(is_separator).filter(|name| !name.is_empty());
        let mut list = Self::default();
        for name in names.by_ref().take(MAX_SKIP_NAMES) {
            let is_named = |id: &&str| name.eq_ignore_ascii_case(id) || name.eq_ignore_ascii_case("all");
            let before = list.rules.len();
            list.rules.extend(rule_ids().filter(is_named));
            if list.rules.len() == before {
                list.unknown.push(name);
            }
        }
        list.is_past_limit = names.next().is_some();
        list
    }
}

pub(super) struct Waivers<'a> {
    request: Request<'a>,
    settings: &'a Skip,
    may_waive: bool,
}

impl<'a> Waivers<'a> {
    pub fn new(request: Request<'a>, settings: &'a Skip) -> Self {
        let Skip { users, groups, .. } = settings;
        let may_waive = request.requester.is_none_or(|requester| {
            users.is_empty() && groups.is_empty()
                || users.iter().any(|user| user == requester.username)
                || groups.iter().any(|group| requester.groups.contains(&group.as_str()))
        });
        Self { request, settings, may_waive }
    }

    /// The waiver annotations that this request changes, although its requester may not waive rules.
    pub fn refused(&self) -> Vec<&'a str> {
        if self.may_waive {
            return Vec::new();
        }
        let Skip { annotation, until_annotation, honor_hypershift_annotation, .. } = self.settings;
        let is_read = *honor_hypershift_annotation && self.request.object.kind() == HostedCluster::KIND;
        let guarded = [&**annotation, &**until_annotation, FORCE_UPGRADE].into_iter();
        guarded.chain(is_read.then_some(SKIP_RELEASE_VALIDATION)).filter(|key| self.is_changed(key)).collect()
    }

    pub fn refusal(&self, key: &str) -> Finding {
        let username = self.request.requester.map_or("", |requester| requester.username);
        Finding::new(
            annotation_path(key),
            format!("{username} may not set or change a waiver"),
            "leave this annotation as it was, or ask someone listed in skip.users or skip.groups",
        )
    }

    /// The rules that the skip annotation names and still covers, and what is wrong with it.
    pub fn skip_list(&self, context: &Context, now: SystemTime) -> (Vec<&'static str>, Vec<Finding>) {
        let key = &*self.settings.annotation;
        let mistake = |problem: String, remedy| Finding::new(annotation_path(key), problem, remedy);
        let list = match context.waiver(key).text() {
            Ok(None) => return Default::default(),
            Ok(Some(text)) => SkipList::parse(text),
            Err(why) => {
                return (
                    Vec::new(),
                    vec![mistake(why.reason.clone(), "correct that, or nothing is skipped")],
                );
            }
        };
        let mut mistakes = Vec::new();
        if !list.unknown.is_empty() {
            let names = list.unknown.iter().map(|name| format!("\"{name}\"")).collect();
            let problem = "these names are not rules, and skip nothing".to_owned();
            mistakes.push(mistake(problem, "use the ID that starts the finding, or all").listing(names));
        }
        if list.is_past_limit {
            mistakes.push(mistake(
                format!("it is past the limit of {MAX_SKIP_NAMES} names"),
                "name each rule once",
            ));
        }
        let lapse = self.lapse(context, now);
        let rules = if lapse.is_some() { Vec::new() } else { list.rules };
        mistakes.extend(lapse);
        (rules, mistakes)
    }

    pub fn annotation_that_skips(&self, rule: &Rule, skipped: &[&str], context: &Context) -> Option<&'a str> {
        if skipped.contains(&rule.id) {
            return Some(&self.settings.annotation);
        }
        let is_honored = rule.skipped_by_hypershift_annotation && self.settings.honor_hypershift_annotation;
        (is_honored && skips_release_validation(context)).then_some(SKIP_RELEASE_VALIDATION)
    }

    /// The path of the mark that turns denials into warnings. The error says why a mark does not count.
    pub fn softening_mark(&self) -> Result<Option<String>, Box<Finding>> {
        let Some(requester) = self.request.requester else { return Ok(None) };
        match mark(self.request) {
            Some(path) if !self.may_waive => Err(Box::new(Finding::new(
                path,
                format!(
                    "this marks a restored, moved or generated object, but {} may not waive rules",
                    requester.username
                ),
                "if that account restores, moves or generates objects, list it in skip.users",
            ))),
            path => Ok(path),
        }
    }

    fn is_changed(&self, key: &str) -> bool {
        let Request { object, old, .. } = self.request;
        if has(object, key) {
            return old.is_none_or(|old| value(old, key) != value(object, key));
        }
        // Anyone may take a waiver away, but taking its expiry away extends it.
        key == self.settings.until_annotation
            && has(object, &self.settings.annotation)
            && old.is_some_and(|old| has(old, key))
    }

    /// Why the skip annotation is no longer honoured, if it is not.
    fn lapse(&self, context: &Context, now: SystemTime) -> Option<Finding> {
        let key = &*self.settings.until_annotation;
        let rewrite = "write a date such as 2030-01-31, or an RFC 3339 time";
        let (problem, remedy) = match context.waiver(key).get().transpose()? {
            Err(why) => (why.reason.clone(), rewrite),
            Ok(text) => match parse_expiry(text) {
                None => (format!("\"{text}\" is not a date or a time"), rewrite),
                Some(expiry) if DateTime::<chrono::Utc>::from(now) <= expiry => return None,
                Some(_) => (format!("{text} has passed"), "remove the waiver, or renew it with a later date"),
            },
        };
        Some(Finding::new(annotation_path(key), problem + ", so nothing is skipped", remedy))
    }
}

fn value<'a>(object: &'a dyn Object, key: &str) -> &'a Text {
    object.metadata().annotations.get(key)
}

fn has(object: &dyn Object, key: &str) -> bool {
    object.metadata().annotations.has(key)
}

/// A date lasts through the end of that day, UTC.
fn parse_expiry(text: &str) -> Option<DateTime<chrono::FixedOffset>> {
    let end_of_day = || DateTime::parse_from_rfc3339(&format!("{text}T23:59:59.999999999Z"));
    DateTime::parse_from_rfc3339(text).or_else(|_| end_of_day()).ok()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use crate::testing::*;

    fn waived_until(until: &str) -> Scene {
        let annotations = json!({"cluster-lifecycle-policy/skip": "dedicated-host", "cluster-lifecycle-policy/skip-until": until});
        Scene::create(AwsMachine::KIND)
            .set("spec.hostAffinity", "host")
            .set("metadata.annotations", annotations)
    }

    #[test]
    fn a_date_lasts_through_its_day_and_a_time_to_the_second() {
        let is_denied = |until, now| waived_until(until).at(now).response().message.is_some();
        assert!(!is_denied("2030-01-31", "2030-01-31T23:59:59.9Z"));
        assert!(is_denied("2030-01-31", "2030-02-01T00:00:00Z"));
        assert!(!is_denied("2030-01-31T12:00:00+02:00", "2030-01-31T10:00:00Z"));
        assert!(is_denied("2030-01-31T12:00:00+02:00", "2030-01-31T10:00:01Z"));
        assert!(is_denied("2030-02-30", "2030-01-01T00:00:00Z"));
    }

    #[test]
    fn the_audit_log_names_a_mark_that_softened_a_denial() {
        let bad = || Scene::create(AwsMachine::KIND).set("spec.hostAffinity", "host");
        let marks = [
            ("metadata.finalizers", json!(["a.cluster.x-k8s.io"]), "metadata.finalizers"),
            (
                "metadata.labels",
                json!({"velero.io/restore-name": "a"}),
                "metadata.labels.velero.io/restore-name",
            ),
        ];
        for (field, value, path) in marks {
            let response = bad().set(field, &value).response();
            assert!(response.accepted);
            assert_eq!(
                response.audit_annotations,
                [("skipped", "dedicated-host".into()), ("mark", path.into())]
            );
            assert_eq!(Scene::create(AwsMachine::KIND).set(field, value).response().audit_annotations, []);
        }
    }

    #[test]
    fn wording() {
        let unlisted = json!({"skip": {"users": ["release-bot"]}});
        let machine = || Scene::create(AwsMachine::KIND);
        let scenes = [
            waived_until("2999-01-01"),
            waived_until("2001-01-31"),
            waived_until("next Friday"),
            machine().set("metadata.annotations", json!({"cluster-lifecycle-policy/skip": "tenancy, hosts"})),
            machine()
                .set("metadata.annotations", json!({"cluster-lifecycle-policy/skip": "all"}))
                .settings(&unlisted),
            machine()
                .set("spec.hostAffinity", "host")
                .set("metadata.finalizers", ["a.cluster.x-k8s.io"])
                .settings(&unlisted),
        ];
        expect![[r#"
            [dedicated-host] not checked: skipped by the annotation cluster-lifecycle-policy/skip

            [skip] metadata.annotations.cluster-lifecycle-policy/skip-until: 2001-01-31 has passed, so nothing is skipped; remove the waiver, or renew it with a later date
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine

            [skip] metadata.annotations.cluster-lifecycle-policy/skip-until: "next Friday" is not a date or a time, so nothing is skipped; write a date such as 2030-01-31, or an RFC 3339 time
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine

            [skip] metadata.annotations.cluster-lifecycle-policy/skip: these names are not rules, and skip nothing: "tenancy", "hosts"; use the ID that starts the finding, or all

            [skip] metadata.annotations.cluster-lifecycle-policy/skip: admin may not set or change a waiver; leave this annotation as it was, or ask someone listed in skip.users or skip.groups
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine

            [skip] metadata.finalizers: this marks a restored, moved or generated object, but admin may not waive rules; if that account restores, moves or generates objects, list it in skip.users
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine
        "#]].assert_eq(&scenes.map(|scene| scene.transcript()).join("\n"));
    }
}
