//! The report for people.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use cluster_lifecycle_engine::judge::Outcome;
use indexmap::IndexMap;

use super::contents::Report;
use crate::check::finding::{Finding, Severity};
use crate::console::{counted, printable};
use crate::manifest::Problem;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for group in grouped(report.placed_findings()) {
        write_group(&group, out)?;
    }
    let (loud, bold) = (AnsiColor::Cyan.on_default().bold(), Style::new().bold());
    for Problem { file, line, cause } in &report.caveats.not_checked {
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
    writeln!(out, "{}", report.summary())?;
    report.lines_of_effects().iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn place(file: &str, line: Option<u32>) -> String {
    printable(file) + &line.map(|line| format!(":{line}")).unwrap_or_default()
}

/// A reason for not checking is given once, unless each object has its own field to mend.
fn grouped<'a>(findings: impl Iterator<Item = &'a Finding<'a>>) -> Vec<Vec<&'a Finding<'a>>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (position, finding) in findings.enumerate() {
        let (alone_at, only_within) = match &finding.decision.outcome {
            Outcome::Finding(_) => (Some(position), None),
            Outcome::Unverified(why) if !why.is_unreadable() => (None, None),
            _ => (None, Some(std::ptr::from_ref(finding.object))),
        };
        let message = alone_at.is_none().then(|| finding.decision.outcome.message());
        groups.entry((finding.severity(), message, alone_at, only_within)).or_default().push(finding);
    }
    groups.into_values().collect()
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
    let others = match group.chunk_by(|a, b| std::ptr::eq(a.object, b.object)).count() - 1 {
        0 => String::new(),
        others => format!(", and {}", counted(others, "more object")),
    };
    let (file, line, severity) = (&first.file, first.line, first.severity().name());
    writeln!(
        out,
        "{bold}{}{bold:#}: {loud}{severity} {}{loud:#} {}{others}",
        place(file, line),
        tags.join(" "),
        first.subject()
    )?;
    if let Some((line, quote)) = line.zip(first.quote.as_ref()) {
        writeln!(out, "  {dim}{line} |{dim:#} {}", printable(quote))?;
    }
    writeln!(out, "  {}", first.decision.outcome.line())?;
    if let Some(hint) = &first.hint {
        writeln!(out, "  {dim}hint:{dim:#} {hint}")?;
    }
    writeln!(out)
}
