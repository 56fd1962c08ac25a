//! The report for people.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use cluster_lifecycle_engine::judge::Outcome;

use super::{Finding, Report, Severity, counted, printable};
use crate::inputs::Problem;

/// A file of JSON on one line is no use to quote.
const LONGEST_QUOTED_LINE: usize = 400;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for group in grouped(report.placed_findings()) {
        write_group(&group, out)?;
    }
    let (loud, bold) = (AnsiColor::Cyan.on_default().bold(), Style::new().bold());
    for Problem { file, line, cause } in &report.gaps.not_checked {
        writeln!(
            out,
            "{bold}{}{bold:#}: {loud}not checked{loud:#}\n  {}\n",
            place(file, *line),
            printable(cause)
        )?;
    }
    if let Some((sentence, denies)) = report.missing_supported_versions() {
        writeln!(out, "{}: {sentence}", if denies { "deny" } else { "note" })?;
    }
    writeln!(out, "{}", report.summary())
}

fn place(file: &str, line: Option<u32>) -> String {
    printable(file) + &line.map(|line| format!(":{line}")).unwrap_or_default()
}

/// A reason for not checking is given once, unless each object has its own field to mend.
fn grouped<'a>(findings: impl Iterator<Item = &'a Finding<'a>>) -> Vec<Vec<&'a Finding<'a>>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for finding in findings {
        let only_within = match &finding.decision.outcome {
            Outcome::Finding(_) => {
                groups.push(vec![finding]);
                continue;
            }
            Outcome::Unverified(why) if !why.is_unreadable() => None,
            _ => Some(std::ptr::from_ref(finding.entry)),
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
    let others = match group.chunk_by(|a, b| std::ptr::eq(a.entry, b.entry)).count() - 1 {
        0 => String::new(),
        others => format!(", and {}", counted(others, "more object")),
    };
    let (source, line, severity) = (&first.source, first.line, first.severity().name());
    writeln!(
        out,
        "{bold}{}{bold:#}: {loud}{severity} {}{loud:#} {}{others}",
        place(&source.name, line),
        tags.join(" "),
        first.object()
    )?;
    if let Some(line) = line.filter(|line| source.line(*line).len() <= LONGEST_QUOTED_LINE) {
        writeln!(out, "  {dim}{line} |{dim:#} {}", printable(source.line(line)))?;
    }
    writeln!(out, "  {}", first.decision.outcome.line())?;
    if let Some(hint) = first.hint() {
        writeln!(out, "  {dim}hint:{dim:#} {hint}")?;
    }
    writeln!(out)
}
