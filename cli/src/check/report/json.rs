//! The report for programs.

use std::io::{self, Write};

use serde::Serialize;

use super::contents::Report;
use crate::check::effects::{Effects, PlacedEffect};
use crate::check::finding::Finding;
use crate::console::write_json;
use crate::manifest::Problem;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonReport<'a> {
    objects: usize,
    unchanged_roots: usize,
    findings: Vec<JsonFinding<'a>>,
    not_checked: Vec<JsonProblem<'a>>,
    errors: Vec<JsonProblem<'a>>,
    notes: Vec<String>,
    waivers_in_force: usize,
    #[serde(flatten)]
    effects: Option<JsonEffects<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct JsonEffects<'a> {
    effects: Vec<JsonEffect<'a>>,
    waiting_effects: Vec<JsonEffect<'a>>,
    objects_with_unknown_effects: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonEffect<'a> {
    action: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    nodes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_nodes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes_before: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'a str>,
    may: bool,
    in_place: bool,
    reasons: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    waits: Option<&'a str>,
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<&'a str>,
}

impl<'a> JsonEffects<'a> {
    pub(super) fn of(effects: &'a Effects) -> Self {
        Self {
            effects: effects.immediate.iter().map(effect).collect(),
            waiting_effects: effects.waiting.iter().map(effect).collect(),
            objects_with_unknown_effects: effects.unknown,
        }
    }
}

#[derive(Serialize)]
struct JsonProblem<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    reason: &'a str,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    path: &'a str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    file: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<&'a str>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let json = JsonReport {
        objects: report.objects,
        unchanged_roots: report.unchanged_roots,
        findings: report.findings.iter().map(finding).collect(),
        not_checked: report.caveats.not_checked.iter().map(problem).collect(),
        errors: report.caveats.errors.iter().map(problem).collect(),
        notes: report.notes(),
        waivers_in_force: report.waivers,
        effects: report.effects.as_ref().map(JsonEffects::of),
    };
    write_json(&json, out)
}

fn finding<'a>(finding: &'a Finding) -> JsonFinding<'a> {
    JsonFinding {
        rule: finding.decision.rule,
        severity: finding.severity().name(),
        kind: &finding.object.kind_name,
        namespace: finding.namespace,
        name: &finding.object.name,
        path: &finding.path,
        message: finding.decision.outcome.message(),
        hint: finding.hint.as_deref(),
        file: &finding.file,
        line: finding.line.unwrap_or(1),
        root: finding.root(),
    }
}

fn effect<'a>(PlacedEffect { effect, document }: &'a PlacedEffect) -> JsonEffect<'a> {
    JsonEffect {
        action: effect.action.name(),
        kind: &effect.kind,
        namespace: &effect.namespace,
        name: &effect.name,
        nodes: effect.nodes.map(|size| size.least),
        max_nodes: effect.nodes.filter(|size| size.most > size.least).map(|size| size.most),
        nodes_before: effect.nodes_before.map(|size| size.least),
        cluster: effect.cluster.as_deref(),
        from: effect.versions.as_ref().map(|[from, _]| from.as_str()),
        to: effect.versions.as_ref().map(|[_, to]| to.as_str()),
        may: effect.may,
        in_place: effect.in_place,
        reasons: &effect.reasons,
        waits: effect.waits,
        file: &document.source.name,
        root: document.source.rendering().and_then(|rendering| rendering.root()),
    }
}

fn problem(Problem { file, line, cause }: &Problem) -> JsonProblem<'_> {
    JsonProblem { file, line: *line, reason: cause }
}
