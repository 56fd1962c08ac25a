use std::io::{self, Write};

use serde::Serialize;

use super::{Finding, Report};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    objects: usize,
    findings: Vec<Entry<'a>>,
    not_checked: Vec<NotChecked<'a>>,
}

#[derive(Serialize)]
struct NotChecked<'a> {
    file: &'a str,
    reason: &'a str,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<&'a str>,
}

fn entry<'a>(finding: &'a Finding) -> Entry<'a> {
    Entry {
        rule: finding.decision.rule,
        severity: finding.severity().name(),
        kind: finding.entry.manifest.kind.name,
        namespace: finding.entry.namespace,
        name: &finding.entry.manifest.name,
        path: &finding.path,
        message: finding.decision.outcome.message(),
        file: &finding.source.name,
        line: finding.line.unwrap_or(1),
        root: finding.root(),
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let not_checked =
        report.gaps.not_checked.iter().map(|gap| NotChecked { file: &gap.file, reason: &gap.cause });
    let findings = report.findings.iter().map(entry).collect();
    write_json(&Output { objects: report.objects.total(), findings, not_checked: not_checked.collect() }, out)
}

/// JSON need not escape DEL, C1 controls or `##[`, but terminals and CI runners act on them.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let mut written = 0;
    // In UTF-8, each C1 control starts with 0xC2.
    for at in memchr::memchr3_iter(b'#', 0x7f, 0xc2, json.as_bytes()) {
        if let Some(found) = json[at..].chars().next().filter(|found| *found <= '\u{9f}') {
            write!(out, "{}\\u{:04x}", &json[written..at], u32::from(found))?;
            written = at + found.len_utf8();
        }
    }
    writeln!(out, "{}", &json[written..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_a_terminal_or_a_runner_acts_on_is_escaped() {
        let mut out = Vec::new();
        super::write_json(&"##[a\u{7f}\u{80}\u{9f}\u{a0}£é#", &mut out).unwrap();
        assert_eq!(out, "\"\\u0023\\u0023[a\\u007f\\u0080\\u009f\u{a0}£é\\u0023\"\n".as_bytes());
    }
}
