use std::io::{self, Write};

use serde::Serialize;

use super::{Finding, Report};

#[derive(Serialize)]
struct Output<'a> {
    objects: usize,
    findings: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    path: &'a str,
    message: String,
    file: &'a str,
    line: u32,
}

fn entry<'a>(finding: &'a Finding) -> Entry<'a> {
    let id = finding.placed.id();
    Entry {
        rule: finding.decision.rule,
        severity: finding.severity().name(),
        kind: id.kind,
        namespace: &id.namespace,
        name: &id.name,
        path: &finding.path,
        message: finding.decision.outcome.message(),
        file: &finding.placed.source.name,
        line: finding.line,
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let output = Output { objects: report.objects, findings: report.findings.iter().map(entry).collect() };
    // JSON need not escape DEL, C1 controls or `##[`, but terminals and CI runners act on them.
    let json = serde_json::to_string_pretty(&output)?.replace('#', "\\u0023");
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => write!(out, "\\u{:04x}", u32::from(character))?,
            _ => write!(out, "{character}")?,
        }
    }
    writeln!(out)
}
