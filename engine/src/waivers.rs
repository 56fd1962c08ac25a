//! The annotations and marks that set rules aside, and who may use them.

use std::time::SystemTime;

use chrono::DateTime;

use crate::change::{Change, Request};
use crate::finding::Finding;
use crate::kinds::{Kind, NodePool, Object};
use crate::rules::{RULES, Rule};
use crate::settings::Skip;
use crate::view::Text;

pub const HYPERSHIFT_SKIP: &str = "hypershift.openshift.io/skip-release-image-validation";
pub const FORCE_UPGRADE: &str = "hypershift.openshift.io/force-upgrade-to";

/// Far more than there are rules. The rest of a longer list is not read.
const MAX_SKIP_NAMES: usize = 1_000;

pub fn annotation_path(key: &str) -> String {
    format!("metadata.annotations.{key}")
}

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
            list.rules.extend(RULES.iter().map(|rule| rule.id).filter(is_named));
            if list.rules.len() == before {
                list.unknown.push(name);
            }
        }
        list.is_past_limit = names.next().is_some();
        list
    }
}

pub(crate) struct Waivers<'a> {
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

    /// The changes to waivers that this requester may not make.
    pub fn refusals(&self) -> Vec<Finding> {
        let hypershift = self.reads_hypershift_annotation().then_some(HYPERSHIFT_SKIP);
        let guarded = [&*self.settings.annotation, &*self.settings.until_annotation, FORCE_UPGRADE];
        let refusal = |key| {
            let username = self.request.requester.map_or("", |requester| requester.username);
            Finding::new(
                annotation_path(key),
                format!("{username} may not set or change a waiver"),
                "leave this annotation as it was, or ask someone listed in skip.users or skip.groups",
            )
        };
        guarded.into_iter().chain(hypershift).filter(|key| self.is_refused(key)).map(refusal).collect()
    }

    /// The rules that the skip annotation names and still covers, and what is wrong with it.
    pub fn skip_list(&self, now: SystemTime) -> (Vec<&'static str>, Vec<Finding>) {
        let key = &*self.settings.annotation;
        let mistake = |problem: String, remedy| Finding::new(annotation_path(key), problem, remedy);
        let list = match self.annotation(key).text() {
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
            let problem = "these names are no rules, and skip nothing".to_owned();
            mistakes.push(mistake(problem, "use the ID that starts the finding, or all").listing(names));
        }
        if list.is_past_limit {
            mistakes.push(mistake(
                format!("it is past the limit of {MAX_SKIP_NAMES} names"),
                "name each rule once",
            ));
        }
        let lapse = self.lapse(now);
        let rules = if lapse.is_some() { Vec::new() } else { list.rules };
        mistakes.extend(lapse);
        (rules, mistakes)
    }

    pub fn annotation_that_skips(&self, rule: &Rule, skipped: &[&str], change: &Change) -> Option<&'a str> {
        if skipped.contains(&rule.id) {
            return Some(&self.settings.annotation);
        }
        if !rule.skipped_by_hypershift_annotation || !self.settings.honor_hypershift_annotation {
            return None;
        }
        let is_set = match change.object::<NodePool>() {
            Some(pool) => change
                .hosted_cluster(pool)
                .is_ok_and(|cluster| cluster.metadata.annotations.has(HYPERSHIFT_SKIP)),
            None => {
                self.reads_hypershift_annotation()
                    && self.holder(HYPERSHIFT_SKIP).is_some_and(|object| has(object, HYPERSHIFT_SKIP))
            }
        };
        is_set.then_some(HYPERSHIFT_SKIP)
    }

    pub fn forced_image(&self) -> Option<&'a str> {
        self.annotation(FORCE_UPGRADE).present().map(String::as_str)
    }

    /// Whether nobody just wrote this object: it is being restored, moved or generated.
    /// The error says why a mark that is there does not count.
    pub fn mark(&self) -> Result<bool, Finding> {
        let (Some(requester), None) = (self.request.requester, self.request.old) else { return Ok(false) };
        match mark_path(self.request.object) {
            Some(path) if !self.may_waive => Err(Finding::new(
                path,
                format!(
                    "this marks a restored, moved or generated object, but {} may not waive rules",
                    requester.username
                ),
                "if that account restores, moves or generates objects, list it in skip.users",
            )),
            path => Ok(path.is_some()),
        }
    }

    fn reads_hypershift_annotation(&self) -> bool {
        self.settings.honor_hypershift_annotation && self.request.object.kind() == Kind::HostedCluster
    }

    fn is_refused(&self, key: &str) -> bool {
        if self.may_waive {
            return false;
        }
        let Request { object, old, .. } = self.request;
        if has(object, key) {
            return old.is_none_or(|old| value(old, key) != value(object, key));
        }
        // Anyone may take a waiver away, but taking its expiry away extends it.
        key == self.settings.until_annotation
            && has(object, &self.settings.annotation)
            && old.is_some_and(|old| has(old, key))
    }

    /// The object whose annotation counts: a refused change leaves the stored one in force.
    fn holder(&self, key: &str) -> Option<&'a Object> {
        if self.is_refused(key) { self.request.old } else { Some(self.request.object) }
    }

    fn annotation(&self, key: &str) -> &'a Text {
        self.holder(key).map_or(&Text::Absent, |object| value(object, key))
    }

    /// Why the skip annotation is no longer honoured, if it is not.
    fn lapse(&self, now: SystemTime) -> Option<Finding> {
        let key = &*self.settings.until_annotation;
        let rewrite = "write a date such as 2030-01-31, or an RFC 3339 time";
        let (problem, remedy) = match self.annotation(key).get().transpose()? {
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

fn value<'a>(object: &'a Object, key: &str) -> &'a Text {
    object.metadata().annotations.get(key)
}

fn has(object: &Object, key: &str) -> bool {
    object.metadata().annotations.has(key)
}

/// A date lasts through the end of that day, UTC.
fn parse_expiry(text: &str) -> Option<DateTime<chrono::FixedOffset>> {
    let end_of_day = || DateTime::parse_from_rfc3339(&format!("{text}T23:59:59.999999999Z"));
    DateTime::parse_from_rfc3339(text).or_else(|_| end_of_day()).ok()
}

fn mark_path(object: &Object) -> Option<String> {
    let metadata = object.metadata();
    let is_cluster_api = |text: &Text| text.present().is_some_and(|text| text.contains("cluster.x-k8s.io"));
    let generated_by: &[&str] = match object.kind() {
        Kind::AwsMachine | Kind::AwsMachineTemplate | Kind::NutanixCluster => {
            &["cluster.x-k8s.io/cloned-from-name", "hypershift.openshift.io/nodePool"]
        }
        _ => &[],
    };
    if metadata.labels.restore_name.present().is_some() {
        Some("metadata.labels.velero.io/restore-name".to_owned())
    } else if metadata.finalizers.readable().iter().any(is_cluster_api) {
        Some("metadata.finalizers".to_owned())
    } else if metadata.owner_references.readable().iter().any(|owner| is_cluster_api(&owner.api_version)) {
        Some("metadata.ownerReferences".to_owned())
    } else {
        generated_by.iter().find(|key| has(object, key)).map(|key| annotation_path(key))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::Scene;

    fn waived_until(until: &str) -> Scene {
        let annotations = json!({"cluster-lifecycle-policy/skip": "dedicated-host", "cluster-lifecycle-policy/skip-until": until});
        Scene::create(Kind::AwsMachine)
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
    fn wording() {
        let unlisted = json!({"skip": {"users": ["release-bot"]}});
        let machine = || Scene::create(Kind::AwsMachine);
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
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip

            [skip] metadata.annotations.cluster-lifecycle-policy/skip-until: "next Friday" is not a date or a time, so nothing is skipped; write a date such as 2030-01-31, or an RFC 3339 time
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip

            [skip] metadata.annotations.cluster-lifecycle-policy/skip: these names are no rules, and skip nothing: "tenancy", "hosts"; use the ID that starts the finding, or all

            [skip] metadata.annotations.cluster-lifecycle-policy/skip: admin may not set or change a waiver; leave this annotation as it was, or ask someone listed in skip.users or skip.groups
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip

            [skip] metadata.finalizers: this marks a restored, moved or generated object, but admin may not waive rules; if that account restores, moves or generates objects, list it in skip.users
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip
        "#]].assert_eq(&scenes.map(|scene| scene.transcript()).join("\n"));
    }
}
