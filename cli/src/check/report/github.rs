//! GitHub Actions' workflow commands, one annotation a line.

use std::io::{self, Write};

use super::contents::{Report, name_on_code_host};
use crate::check::finding::{Finding, Severity};
use crate::console::printable;
use crate::manifest::Problem;

/// How many annotations of each level GitHub shows for a step.
const SHOWN: usize = 10;
/// The effects share one annotation, and GitHub cuts a long one short.
const LINES_OF_EFFECTS: usize = 20;

/// Within each level, what matters most comes first.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let findings = |severity, level, out: &mut dyn Write| {
        report.placed_findings().filter(|finding| finding.severity() == severity).try_for_each(|finding| {
            let Finding { file, line, decision, .. } = finding;
            annotate(out, level, Some(file), *line, decision.rule, &finding.sentence())
        })
    };
    let gaps = |gaps: &[Problem], level, title, out: &mut dyn Write| {
        gaps.iter().try_for_each(|gap| {
            annotate(out, level, Some(&gap.file), gap.line, title, &printable(&gap.cause))
        })
    };
    let missing = report.missing_supported_versions();

    findings(Severity::Deny, "error", out)?;
    if let Some((sentence, true)) = &missing {
        annotate(out, "error", None, None, "not checked", sentence)?;
    }
    gaps(&report.caveats.errors, "error", "cannot be checked", out)?;
    findings(Severity::Warn, "warning", out)?;
    gaps(&report.caveats.not_checked, "warning", "not checked", out)?;
    findings(Severity::Unverified, "warning", out)?;
    if report.placed_findings().count() + report.caveats.errors.len() + report.caveats.not_checked.len()
        > SHOWN
    {
        annotate(
            out,
            "notice",
            None,
            None,
            "totals",
            &format!("{} The log has them all.", report.summary()),
        )?;
    }
    for note in &report.caveats.notes {
        annotate(out, "notice", None, None, "note", &printable(note))?;
    }
    findings(Severity::Skipped, "notice", out)?;
    if let Some((sentence, false)) = &missing {
        writeln!(out, "note: {sentence}")?;
    }
    let effects = report.lines_of_effects();
    if effects.len() > 1 {
        let more = (effects.len() > LINES_OF_EFFECTS).then(|| "The log has them all.".to_owned());
        let shown: Vec<_> = effects.iter().take(LINES_OF_EFFECTS).cloned().chain(more).collect();
        annotate(out, "notice", None, None, "effects", &shown.join("\n"))?;
    }
    writeln!(out, "{}", report.summary())?;
    effects.iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn annotate(
    out: &mut dyn Write,
    level: &str,
    file: Option<&str>,
    line: Option<u32>,
    title: &str,
    message: &str,
) -> io::Result<()> {
    let mut place = String::new();
    if let Some(file) = file.and_then(name_on_code_host) {
        place = format!("file={},", escape(&file).replace(':', "%3A").replace(',', "%2C"));
        place.extend(line.map(|line| format!("line={line},")));
    }
    writeln!(out, "::{level} {place}title={title}::{}", escape(message))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(char::is_control, " ")
}
