//! The report for programs.

use std::io::{self, Write};

use serde::Serialize;

use super::contents::Report;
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

fn problem(Problem { file, line, cause }: &Problem) -> JsonProblem<'_> {
    JsonProblem { file, line: *line, reason: cause }
}
