//! GitHub Actions' workflow commands, one annotation a line.

use std::io::{self, Write};

use super::{Report, Severity, printable};
use crate::source::STDIN_NAME;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.findings {
        let level = match finding.severity() {
            Severity::Deny => "error",
            Severity::Warn | Severity::Unverified => "warning",
            Severity::Skipped => "notice",
        };
        let rule = finding.decision.rule;
        let mut message = format!("[{rule}] {}: {}", finding.object(), finding.decision.outcome.line());
        message.extend(finding.hint().map(|hint| format!(" ({hint})")));
        annotate(out, level, &finding.placed.source.name, Some(finding.line), rule, &message)?;
    }
    for problem in &report.problems {
        annotate(out, "error", &problem.file, problem.line, "cannot be checked", &printable(&problem.cause))?;
    }
    Ok(())
}

fn annotate(
    out: &mut dyn Write,
    level: &str,
    file: &str,
    line: Option<u32>,
    title: &str,
    message: &str,
) -> io::Result<()> {
    let mut place = String::new();
    if file != STDIN_NAME {
        place = format!("file={},", escape(file).replace(':', "%3A").replace(',', "%2C"));
        place.extend(line.map(|line| format!("line={line},")));
    }
    writeln!(out, "::{level} {place}title={title}::{}", escape(message))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(char::is_control, " ")
}
