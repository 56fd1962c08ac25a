//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use cluster_lifecycle_engine::judge::{RULES, SKIP};
use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};

use super::{Finding, Report, Severity, URL_SEGMENT, is_file, write_json};
use crate::inputs::Problem;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut findings: Vec<_> = report.placed_findings().collect();
    findings.sort_by_key(|finding| finding.severity());
    let rules = RULES.iter().map(|rule| {
        let help = json!({"text": rule.reference(), "markdown": rule.reference()});
        let summary = rule.description().split("\n\n").next().map(|summary| summary.replace('\n', " "));
        json!({"id": rule.id, "shortDescription": {"text": summary}, "help": help})
    });
    let waivers =
        json!({"id": SKIP, "shortDescription": {"text": "A waiver names rules, and has not expired"}});

    let gap = |level, Problem { file, line, cause }: &Problem| json!({"level": level, "message": message(cause), "locations": locations(file, *line)});
    let missing = report.missing_supported_versions();
    let notifications = (report.gaps.problems.iter().map(|problem| gap("error", problem)))
        .chain(report.gaps.not_checked.iter().map(|problem| gap("warning", problem)))
        .chain(missing.map(|(text, denies)| json!({"level": if denies { "error" } else { "note" }, "message": message(&text)})));

    let run = json!({
        "tool": {"driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.chain([waivers]).collect::<Vec<_>>(),
        }},
        "invocations": [{
            "executionSuccessful": report.gaps.problems.is_empty(),
            "toolExecutionNotifications": notifications.collect::<Vec<_>>(),
        }],
        "results": findings.into_iter().map(result).collect::<Vec<_>>(),
    });
    write_json(
        &json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}),
        out,
    )
}

fn result(finding: &Finding) -> Value {
    let level = match finding.severity() {
        Severity::Deny => "error",
        Severity::Warn | Severity::Unverified => "warning",
        Severity::Skipped => "note",
    };
    json!({
        "ruleId": finding.decision.rule,
        "level": level,
        "message": message(&finding.sentence()),
        "locations": locations(&finding.source.name, finding.line),
    })
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

fn locations(file: &str, line: Option<u32>) -> Value {
    let segments: Vec<_> =
        file.split('/').map(|segment| utf8_percent_encode(segment, URL_SEGMENT).to_string()).collect();
    let uri = [if file.starts_with('/') { "file://" } else { "" }, &segments.join("/")].concat();
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line.unwrap_or(1)}}});
    is_file(file).then_some(location).into_iter().collect()
}
