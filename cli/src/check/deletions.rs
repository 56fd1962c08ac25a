//! Puts what a change deletes to `deletion-guard`.

use std::time::SystemTime;

use cluster_lifecycle_engine::judge::{Outcome, guards, review_removals};
use cluster_lifecycle_engine::model::{Object, Resource, Settings};
use cluster_lifecycle_engine::platforms::KINDS;
use cluster_lifecycle_engine::platforms::kubernetes::Namespace;

use super::finding::Finding;
use crate::changes::{Action, Changes, Handover, ObjectChange, OtherChange};
use crate::manifest::{AsStored, Document};
use crate::render::Wanted;

const NAME: &str = "metadata.name";

pub fn findings<'a>(changes: &Changes<'a>, settings: &Settings, now: SystemTime) -> Vec<Finding<'a>> {
    let namespaces = changes.others.iter().filter_map(OtherChange::deleted_namespace);
    let namespaces: Vec<_> =
        namespaces.map(|it| (it, Namespace::KIND.read(AsStored::new(&it.tree)))).collect();
    let deleted = changes.removed.iter().filter(|change| change.action == Action::Delete);
    let deleted: Vec<(&Document, &str, &dyn Object)> =
        (namespaces.iter().map(|(it, object)| (*it, "", object.as_ref())))
            .chain(deleted.map(|it| (&it.manifest.document, it.namespace, it.object.as_ref())))
            .collect();

    let objects: Vec<_> = deleted.iter().map(|(.., object)| *object).collect();
    let mut findings = Vec::new();
    for ((document, namespace, _), decisions) in deleted.iter().zip(review_removals(&objects, settings, now))
    {
        let finding = |decision| Finding::at(document, namespace, NAME.into(), decision);
        findings.extend(decisions.into_iter().map(finding));
    }
    findings.extend(races(changes, settings, now));
    findings
}

/// A removed Namespace deletes the clusters in it, so the roots that may hold one must be rendered.
pub fn wanted(changes: &Changes) -> Vec<Wanted> {
    let namespaces = changes.others.iter().filter_map(OtherChange::deleted_namespace);
    let guarded = || KINDS.iter().copied().filter(|kind| guards(kind));
    namespaces
        .flat_map(|it| guarded().map(|kind| Wanted { kind, namespace: Some(it.name.clone()), name: None }))
        .collect()
}

/// An object that passes from one owner to another is judged as if the first owner had deleted it, since it may.
fn races<'a>(changes: &Changes<'a>, settings: &Settings, now: SystemTime) -> Vec<Finding<'a>> {
    let as_in_the_base = |change: &ObjectChange| {
        let (mut object, earlier) = (change.object.copy(), change.earlier()?.object.metadata());
        let metadata = object.metadata_mut();
        metadata.annotations.clone_from(&earlier.annotations);
        metadata.labels.protect.clone_from(&earlier.labels.protect);
        Some(object)
    };
    let moving =
        changes.remaining.iter().filter_map(|it| Some((it, it.handover.as_ref()?, as_in_the_base(it)?)));
    let moving: Vec<_> = moving.collect();

    let objects: Vec<_> = moving.iter().map(|(.., object)| object.as_ref()).collect();
    let mut findings = Vec::new();
    for ((change, handover, _), decisions) in moving.iter().zip(review_removals(&objects, settings, now)) {
        let Handover { from, to, first_step } = handover;
        for mut decision in decisions {
            if let Outcome::Finding(finding) = &mut decision.outcome {
                finding.problem = format!(
                    "this moves from {from} to {to}, and is deleted if the first prunes before the second applies"
                );
                finding.remedy = format!("first {first_step}, and move it in a later change");
            }
            findings.push(Finding::at(change.manifest, change.namespace, NAME.into(), decision));
        }
    }
    findings
}
