//! Reports what the API server or a provider's webhook would refuse.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use cluster_lifecycle_engine::judge::checker_rules::PROVIDER_WEBHOOK;
use cluster_lifecycle_engine::judge::{Decision, Outcome, SKIP, decide_report};
use cluster_lifecycle_engine::model::{self, Settings, annotation_path};
use cluster_lifecycle_engine::read::{Cause, TextMap, read_parsed};

use super::finding::Finding;
use crate::changes::Changes;
use crate::schema::{Refusal, Rules};
use crate::sources::{Inputs, crds};

const UPGRADE_PATH: &str = "upgrade-path";

/// Renders the unchanged roots that may name a removed object or an edited template, or hold a Cluster's class.
pub fn render_what_is_named(inputs: &mut Inputs) -> Result<()> {
    if inputs.revisions.postponed() > 0 {
        let names = Rules::new(&Changes::new(inputs), &inputs.settings).names_to_find();
        inputs.render_mentioning(&names)?;
    }
    Ok(())
}

/// Adds the findings of the checker's own rules to those of the engine, and gives the notes on schemas.
pub fn add_to<'a>(
    findings: &mut Vec<Finding<'a>>,
    inputs: &'a Inputs,
    changes: &Changes<'a>,
    crd_paths: &[PathBuf],
) -> Result<Vec<String>> {
    let (rules, now) = (Rules::new(changes, &inputs.settings), SystemTime::now());
    let (refusals, notes) = rules.refusals(&crds::read(inputs, crd_paths, &rules.kinds())?);
    if refusals.is_empty() {
        return Ok(notes);
    }
    let mut said = HashMap::<_, Vec<_>>::new();
    for finding in findings.iter() {
        said.entry(std::ptr::from_ref(finding.object)).or_default().push(finding.decision.clone());
    }
    for Refusal { rule, document, namespace, mut report } in refusals {
        let said = said.entry(document).or_default();
        if rule.id == PROVIDER_WEBHOOK.id {
            report.findings.retain(|finding| !said.iter().any(|earlier| denies_the_same(earlier, finding)));
        }
        let mut annotations = TextMap::default();
        if let Some(written) = document.tree.at("metadata.annotations") {
            read_parsed(&mut annotations, written.to_json());
        }
        for decision in decide_report(rule, report, &annotations, &inputs.settings, now) {
            // Each rule would repeat a warning about the waiver.
            if decision.rule != SKIP || !said.contains(&decision) {
                said.push(decision.clone());
                let hint = how_to_waive(&decision, &document.kind_name, &inputs.settings);
                findings
                    .push(Finding { hint, ..Finding::at(document, namespace, path_of(&decision), decision) });
            }
        }
    }
    Ok(notes)
}

fn denies_the_same(earlier: &Decision, finding: &model::Finding) -> bool {
    let Decision { rule, denies: true, outcome: Outcome::Finding(denial), .. } = earlier else {
        return false;
    };
    if finding.blames_the_version { *rule == UPGRADE_PATH } else { denial.path == finding.path }
}

fn path_of(decision: &Decision) -> String {
    match &decision.outcome {
        Outcome::Finding(finding) => finding.path.clone(),
        Outcome::Skipped { annotation } => annotation_path(annotation),
        Outcome::Unverified(why) => match &why.cause {
            Cause::Unreadable(path) => path.clone(),
            _ => "spec".to_owned(),
        },
    }
}

fn how_to_waive(decision: &Decision, kind: &str, settings: &Settings) -> Option<String> {
    let Decision { rule, denies: true, outcome: Outcome::Finding(_), .. } = decision else { return None };
    Some(format!("to waive the rule, {}", settings.skip.how_to_waive(rule, kind)?))
}
