//! The report for the text of a pull request, or a job's summary.

use std::io::{self, Write};

use super::contents::{Report, name_on_code_host};
use crate::check::effects::PlacedEffect;
use crate::check::finding::{Finding, Severity};
use crate::console::markdown_text;
use crate::manifest::Problem;

/// The summary comes first and the rest is in order of importance, since a code host cuts a long text short.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", markdown_text(&report.summary()))?;
    let findings =
        |severity| report.placed_findings().filter(move |it| it.severity() == severity).map(finding);
    let missing = report.missing_supported_versions().map(|(sentence, _)| sentence);
    section("Input errors", report.caveats.errors.iter().map(problem), out)?;
    section("Denied", findings(Severity::Deny), out)?;
    if let Some(effects) = &report.effects {
        writeln!(out, "\n#### Effects: {}\n", effects.totals())?;
        effects.immediate.iter().try_for_each(|it| writeln!(out, "- {}", effect(it)))?;
        section("Effects that wait", effects.waiting.iter().map(effect), out)?;
    }
    section("Warnings", findings(Severity::Warn), out)?;
    section(
        "Not checked",
        report.caveats.not_checked.iter().map(problem).chain(findings(Severity::Unverified)),
        out,
    )?;
    section("Waived", findings(Severity::Skipped), out)?;
    section(
        "Notes",
        missing.iter().chain(&report.notes()).map(|note| format!("Note: {}", markdown_text(note))),
        out,
    )
}

/// Each item starts with words of our own, so that no name can begin a nested list or a heading.
fn section(title: &str, items: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    for (index, item) in items.enumerate() {
        if index == 0 {
            writeln!(out, "\n#### {title}\n")?;
        }
        writeln!(out, "- {item}")?;
    }
    Ok(())
}

fn finding(finding: &Finding) -> String {
    let (subject, said) =
        (markdown_text(&finding.subject()), markdown_text(&finding.decision.outcome.line()));
    let hint = finding.hint.as_ref().map(|hint| format!(" ({})", markdown_text(hint))).unwrap_or_default();
    format!(
        "`{}` **{subject}** in {}: {said}{hint}",
        finding.decision.rule,
        place(&finding.file, finding.line)
    )
}

fn effect(effect: &PlacedEffect) -> String {
    format!("**{}** {}", effect.label(), markdown_text(&effect.description()))
}

fn problem(Problem { file, line, cause }: &Problem) -> String {
    format!("In {}: {}", place(file, *line), markdown_text(cause))
}

fn place(file: &str, line: Option<u32>) -> String {
    let name = name_on_code_host(file).unwrap_or_else(|| file.to_owned());
    markdown_text(&name) + &line.map(|line| format!(":{line}")).unwrap_or_default()
}
