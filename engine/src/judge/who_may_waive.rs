//! Which of a request's waivers and marks count, given who sent it.

use std::time::SystemTime;

use super::marks::mark;
use super::waiver::Waiver;
use crate::model::settings::Skip;
use crate::model::{Context, Finding, Object, Request, Resource, annotation_path};
use crate::platforms::hypershift::{
    FORCE_UPGRADE, HostedCluster, SKIP_RELEASE_VALIDATION, skips_release_validation,
};
use crate::read::Text;
use crate::rules::Rule;

/// The waivers and marks on the object of one request, and whether its sender may set them.
pub(super) struct RequestWaivers<'a> {
    request: Request<'a>,
    settings: &'a Skip,
    may_waive: bool,
}

impl<'a> RequestWaivers<'a> {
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

    /// The skip annotation and its expiry. Where a change to one was refused, the stored value counts.
    pub fn waiver(&self, context: &Context<'a>, now: SystemTime) -> Waiver<'a> {
        let Skip { annotation, until_annotation, .. } = self.settings;
        Waiver::new(context.waiver(annotation), context.waiver(until_annotation), self.settings, now)
    }

    /// Whether the request sets or changes the skip annotation or its expiry.
    pub fn changes_waiver(&self) -> bool {
        self.is_changed(&self.settings.annotation) || self.is_changed(&self.settings.until_annotation)
    }

    pub fn annotation_that_skips(
        &self,
        rule: &Rule,
        waiver: &Waiver,
        context: &Context,
        now: SystemTime,
    ) -> Option<&'a str> {
        let settings = self.settings;
        // The waiver of a deletion must have been stored before the request that deletes.
        let was_stored =
            |old: &dyn Object| Waiver::on(&old.metadata().annotations, settings, now).covers(rule);
        if waiver.covers(rule) && (!rule.judges_deletions || self.request.old.is_some_and(was_stored)) {
            return Some(&settings.annotation);
        }
        let is_honored = rule.skipped_by_hypershift_annotation
            && settings.honor_hypershift_annotation
            && settings.may_waive(rule.id);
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
}

fn value<'a>(object: &'a dyn Object, key: &str) -> &'a Text {
    object.metadata().annotations.get(key)
}

fn has(object: &dyn Object, key: &str) -> bool {
    object.metadata().annotations.has(key)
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
    fn the_longest_term_is_counted_in_whole_days() {
        let is_denied = |until, now| {
            waived_until(until)
                .settings(&json!({"skip": {"maxDays": 30}}))
                .at(now)
                .response()
                .message
                .is_some()
        };
        assert!(!is_denied("2030-01-31", "2030-01-01T00:00:00Z"));
        assert!(is_denied("2030-01-31", "2029-12-31T23:59:59Z"));
        assert!(is_denied("2030-01-31T23:00:00-02:00", "2030-01-01T12:00:00Z"));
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
            waived_until("2999-01-01").settings(&json!({"skip": {"maxDays": 30}})),
            waived_until("2999-01-01").settings(&json!({"skip": {"forbiddenRules": ["dedicated-host"]}})),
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

            [skip] metadata.annotations.cluster-lifecycle-policy/skip-until: 2999-01-01 is later than the setting skip.maxDays allows, so nothing is skipped; write a date that is at most 30 days from today
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            To waive a rule, name it in the annotation cluster-lifecycle-policy/skip on this AWSMachine, with a date in cluster-lifecycle-policy/skip-until at most 30 days away

            [skip] metadata.annotations.cluster-lifecycle-policy/skip: the setting skip.forbiddenRules does not let these be waived: dedicated-host; take them out of the annotation
            [dedicated-host] spec.hostAffinity: host affinity needs tenancy: host; set tenancy: host, or set hostAffinity: default
            The setting skip.forbiddenRules does not let dedicated-host be waived
        "#]].assert_eq(&scenes.map(|scene| scene.transcript()).join("\n"));
    }
}
