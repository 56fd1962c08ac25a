//! Decides on deletions: one DELETE request at admission, or all that a change removes in the checker.

use std::collections::HashSet;
use std::time::SystemTime;

use super::decision::{Decision, decide_report};
use crate::model::{Action, Context, Finding, Kind, Lookup, Lookups, Object, Report, Request, Settings};
use crate::platforms::deletion::{Role, cluster_of};
use crate::read::Known;
use crate::rules::deletion_guard::{self, RULE};

/// Whether `deletion-guard` judges the deletion of this kind. Its writes may not be judged, as for a Namespace.
pub fn guards(kind: &Kind) -> bool {
    Role::of(kind).is_some()
}

/// The decisions on a DELETE. The request's object is the stored one, so its waiver was set beforehand.
pub fn review_deletion(
    request: Request,
    settings: &Settings,
    lookup: &dyn Lookup,
    now: SystemTime,
) -> Vec<Decision> {
    if RULE.action(settings) == Action::Ignore {
        return Vec::new();
    }
    let lookups = Lookups::new(lookup);
    let verdict = deletion_guard::check_request(&Context::new(request, settings, &lookups, &[]));
    decide(verdict, request.object, settings, now)
}

/// The decisions on each of the objects that one change removes, in their order.
///
/// Each is given as the base had it, with its `metadata.namespace`.
pub fn review_removals(removed: &[&dyn Object], settings: &Settings, now: SystemTime) -> Vec<Vec<Decision>> {
    fn in_namespace_of<'a>(object: &'a dyn Object, kind: &'a str, name: &'a str) -> [&'a str; 3] {
        [object.metadata().namespace(), kind, name]
    }
    let identity = |object| in_namespace_of(object, object.kind().name, object.metadata().name());
    let gone: HashSet<_> = removed.iter().copied().map(identity).collect();
    // A Cluster takes its control plane with it, and a MachinePool its provider's pool.
    let claimed: HashSet<_> = removed
        .iter()
        .filter_map(|&owner| owner.claim().map(|claim| in_namespace_of(owner, claim.kind, claim.name)))
        .collect();
    let mut decisions = Vec::new();
    for &object in removed {
        let cluster = cluster_of(object).ok().flatten();
        let goes_with_its_owner = claimed.contains(&identity(object))
            || cluster.is_some_and(|(kind, name)| gone.contains(&in_namespace_of(object, kind.name, name)));
        let verdict = deletion_guard::check_removal(object, goes_with_its_owner, &settings.skip);
        decisions.push(decide(verdict, object, settings, now));
    }
    decisions
}

fn decide(
    verdict: Known<Option<Finding>>,
    object: &dyn Object,
    settings: &Settings,
    now: SystemTime,
) -> Vec<Decision> {
    let mut report = Report::default();
    if let Some(finding) = report.part(verdict).flatten() {
        report.finding(finding);
    }
    decide_report(&RULE, report, &object.metadata().annotations, settings, now)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::{Value, json};

    use super::*;
    use crate::platforms::kubernetes::Namespace;
    use crate::testing::*;

    fn labelled(kind: &'static Kind, protect: impl Into<Value>) -> Draft {
        Draft::new(kind).set("metadata.labels.cluster-lifecycle-policy/protect", protect.into())
    }

    fn waived(draft: Draft, rules: &str) -> Draft {
        draft.set("metadata.annotations.cluster-lifecycle-policy/skip", rules)
    }

    fn decisions(removed: &[Draft]) -> Vec<Vec<Decision>> {
        let objects: Vec<_> = removed.iter().map(Draft::object).collect();
        let objects: Vec<_> = objects.iter().map(Box::as_ref).collect();
        review_removals(&objects, &Settings::default(), SystemTime::now())
    }

    fn verdicts(removed: &[Draft]) -> Vec<&'static str> {
        let verdict = |decisions: Vec<Decision>| match &decisions[..] {
            [] => "pass",
            [Decision { denies: true, .. }] => "deny",
            [Decision { outcome: crate::judge::Outcome::Skipped { .. }, .. }] => "waived",
            [_] => "warn",
            several => panic!("{several:?}"),
        };
        decisions(removed).into_iter().map(verdict).collect()
    }

    #[test]
    fn a_cluster_goes_only_if_the_base_let_it() {
        for kind in [HostedCluster::KIND, Cluster::KIND] {
            assert_eq!(verdicts(&[Draft::new(kind)]), ["deny"]);
            assert_eq!(verdicts(&[labelled(kind, "false")]), ["pass"]);
            assert_eq!(verdicts(&[labelled(kind, false)]), ["deny"]);
            assert_eq!(verdicts(&[waived(labelled(kind, "true"), "deletion-guard")]), ["waived"]);
            assert_eq!(verdicts(&[waived(Draft::new(kind), "all")]), ["deny"]);
        }
    }

    #[test]
    fn a_pool_warns_unless_it_is_protected_or_goes_with_its_cluster() {
        let (cluster, pool) = (labelled(HostedCluster::KIND, "false"), Draft::new(NodePool::KIND));
        assert_eq!(verdicts(std::slice::from_ref(&pool)), ["warn"]);
        assert_eq!(verdicts(&[labelled(NodePool::KIND, "false")]), ["pass"]);
        assert_eq!(verdicts(&[cluster.clone(), pool.clone()]), ["pass", "pass"]);
        assert_eq!(verdicts(&[cluster.clone(), pool.set("metadata.namespace", "other")]), ["pass", "warn"]);
        assert_eq!(verdicts(&[cluster, labelled(NodePool::KIND, "true")]), ["pass", "deny"]);
    }

    #[test]
    fn a_control_plane_counts_as_its_cluster_unless_that_goes_too() {
        for kind in CONTROL_PLANE_PROVIDERS.iter().map(|row| &row.kind).chain([RosaControlPlane::KIND]) {
            let unlabelled = Draft::new(kind).set("metadata.labels", json!({}));
            let cluster = Draft::new(Cluster::KIND)
                .set("spec.controlPlaneRef", json!({"kind": kind.name, "name": "prod"}));
            assert_eq!(verdicts(std::slice::from_ref(&unlabelled)), ["deny"], "{kind:?}");
            assert_eq!(verdicts(&[unlabelled, cluster]), ["pass", "deny"], "{kind:?}");
        }
    }

    #[test]
    fn a_namespace_is_refused_only_if_it_is_protected() {
        let removed = [
            Draft::new(Namespace::KIND),
            labelled(Namespace::KIND, "true"),
            labelled(AwsMachine::KIND, "true"),
        ];
        assert_eq!(verdicts(&removed), ["pass", "deny", "pass"]);
    }

    #[test]
    fn wording() {
        let removed = [
            Draft::new(HostedCluster::KIND).set("metadata.name", "old"),
            Draft::new(RosaControlPlane::KIND),
            Draft::new(NodePool::KIND),
            labelled(Namespace::KIND, "true"),
        ];
        let lines: String = decisions(&removed).concat().iter().map(|it| it.outcome.line() + "\n").collect();
        expect![[r#"
            metadata.name: this change deletes the HostedCluster old, which destroys all its nodes and its control plane; put it back or, if it is meant to go, first merge an earlier commit in which you label it cluster-lifecycle-policy/protect: "false", or waive deletion-guard by name (all does not cover it)
            metadata.name: this change deletes the ROSAControlPlane prod, which destroys the cluster that it runs; put it back or, if it is meant to go, first merge an earlier commit in which you label it cluster-lifecycle-policy/protect: "false", or waive deletion-guard by name (all does not cover it)
            metadata.name: this change deletes the NodePool workers, which destroys its nodes; put it back, unless it is meant to go
            metadata.name: this change deletes the protected Namespace prod, which destroys everything in it; put it back or, if it is meant to go, first merge an earlier commit in which you label it cluster-lifecycle-policy/protect: "false", or waive deletion-guard by name (all does not cover it)
        "#]].assert_eq(&lines);
    }
}
