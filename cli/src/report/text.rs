//! The report for people.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use cluster_lifecycle_engine::review::Outcome;

use super::{Finding, NOTHING_FOUND, Report, Severity, printable};

/// A file of JSON on one line is no use to quote.
const LONGEST_QUOTED_LINE: usize = 400;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for group in grouped(&report.findings) {
        write_group(&group, out)?;
    }
    if report.objects == 0 {
        return writeln!(out, "Nothing checked: {NOTHING_FOUND}.");
    }
    let count = |severity| report.findings.iter().filter(|finding| finding.severity() == severity).count();
    let counts = [
        (Severity::Deny, "denial", "s"),
        (Severity::Warn, "warning", "s"),
        (Severity::Unverified, "unverified", ""),
        (Severity::Skipped, "skipped", ""),
    ];
    let mut parts: Vec<_> = counts
        .into_iter()
        .filter(|(severity, ..)| count(*severity) > 0)
        .map(|(severity, noun, plural)| counted(count(severity), noun, plural))
        .collect();
    if parts.is_empty() {
        parts.push("no findings".into());
    }
    if !report.problems.is_empty() {
        parts.push(counted(report.problems.len(), "input error", "s"));
    }
    writeln!(out, "Checked {}: {}.", counted(report.objects, "object", "s"), parts.join(", "))
}

fn counted(count: usize, noun: &str, plural: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}

/// A reason for not checking is given once, unless each object has its own field to mend.
fn grouped<'a>(findings: &'a [Finding]) -> Vec<Vec<&'a Finding<'a>>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for finding in findings {
        let only_within = match &finding.decision.outcome {
            Outcome::Finding(_) => {
                groups.push(vec![finding]);
                continue;
            }
            Outcome::Unverified(why) if !why.is_unreadable() => None,
            _ => Some(std::ptr::from_ref(finding.placed)),
        };
        let key = (finding.severity(), finding.decision.outcome.message(), only_within);
        let position = *positions.entry(key).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn write_group(group: &[&Finding], out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = group.first() else { return Ok(()) };
    let colour = match first.severity() {
        Severity::Deny => AnsiColor::Red,
        Severity::Warn => AnsiColor::Yellow,
        Severity::Unverified | Severity::Skipped => AnsiColor::Cyan,
    };
    let (loud, bold, dim) = (colour.on_default().bold(), Style::new().bold(), Style::new().dimmed());
    let mut tags = Vec::new();
    for tag in group.iter().map(|finding| format!("[{}]", finding.decision.rule)) {
        if !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    let others = match group.chunk_by(|a, b| std::ptr::eq(a.placed, b.placed)).count() - 1 {
        0 => String::new(),
        others => format!(", and {}", counted(others, "more object", "s")),
    };
    let (source, line, severity) = (&first.placed.source, first.line, first.severity().name());
    writeln!(
        out,
        "{bold}{}:{line}{bold:#}: {loud}{severity} {}{loud:#} {}{others}",
        printable(&source.name),
        tags.join(" "),
        first.object()
    )?;
    if source.line(line).len() <= LONGEST_QUOTED_LINE {
        writeln!(out, "  {dim}{line} |{dim:#} {}", printable(source.line(line)))?;
    }
    writeln!(out, "  {}", first.decision.outcome.line())?;
    if let Some(hint) = first.hint() {
        writeln!(out, "  {dim}hint:{dim:#} {hint}")?;
    }
    writeln!(out)
}
