//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};

use super::contents::{Report, name_on_code_host};
use super::json::JsonEffects;
use crate::check::finding::{Finding, Severity};
use crate::check::pages::{PAGES, Page};
use crate::console::{URL_SEGMENT, write_json};
use crate::manifest::Problem;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut findings: Vec<_> = report.placed_findings().collect();
    findings.sort_by_key(|finding| finding.severity());
    let rule = |page: &Page| json!({"id": page.id, "shortDescription": {"text": page.summary()}, "help": {"text": page.text, "markdown": page.text}});
    let mut run = json!({
        "tool": {"driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": PAGES.iter().map(rule).collect::<Vec<_>>(),
        }},
        // GitHub refuses a log that says false here, so an input error shows only as a notification.
        "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications(report)}],
        "results": findings.into_iter().map(result).collect::<Vec<_>>(),
    });
    // An effect is no fault, so it is no result. Code scanning would keep it open as an alert.
    if let Some(effects) = &report.effects {
        run["properties"] = json!(JsonEffects::of(effects));
    }
    write_json(
        &json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}),
        out,
    )
}

fn notifications(report: &Report) -> Vec<Value> {
    let of_a_file = |level, Problem { file, line, cause }: &Problem| json!({"level": level, "message": message(cause), "locations": [location(file, *line)]});
    let of_the_run = |level, text: &str| json!({"level": level, "message": message(text)});
    let missing = report.missing_supported_versions();
    (report.caveats.errors.iter().map(|problem| of_a_file("error", problem)))
        .chain(report.caveats.not_checked.iter().map(|problem| of_a_file("warning", problem)))
        .chain(missing.map(|(text, denies)| of_the_run(if denies { "error" } else { "note" }, &text)))
        .chain(report.notes().iter().chain([&report.summary()]).map(|note| of_the_run("note", note)))
        .chain(report.effects.as_ref().map(|_| of_the_run("note", &report.lines_of_effects().join("\n"))))
        .collect()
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
        "locations": [location(&finding.file, finding.line)],
    })
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

/// GitHub refuses a result with no location, so `<stdin>` and `<live>` are given as if they were files.
fn location(file: &str, line: Option<u32>) -> Value {
    let file = name_on_code_host(file).unwrap_or_else(|| file.to_owned());
    let segments: Vec<_> =
        file.split('/').map(|segment| utf8_percent_encode(segment, URL_SEGMENT).to_string()).collect();
    let uri = [if file.starts_with('/') { "file://" } else { "" }, &segments.join("/")].concat();
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line.unwrap_or(1)}}})
}
