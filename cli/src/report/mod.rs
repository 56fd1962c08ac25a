//! Writes the findings for people, for programs and for code hosts.

mod finding;
mod github;
mod json;
mod sarif;
mod text;

use std::io::{self, BufWriter, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

use self::finding::{Finding, Severity};
pub use self::json::write_json;
use crate::inputs::Gaps;
use crate::judge::check::Verdict;

pub(crate) const URL_SEGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

const NOTHING_FOUND: &str = "found no HyperShift, ROSA or Cluster API object to check";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

/// How many objects were judged.
#[derive(Default)]
pub(crate) struct Objects {
    new: usize,
    updated: usize,
    unchanged: usize,
}

impl Objects {
    pub fn total(&self) -> usize {
        self.new + self.updated + self.unchanged
    }
}

pub(crate) struct Report<'a> {
    pub objects: Objects,
    pub gaps: Gaps,
    findings: Vec<Finding<'a>>,
    compares: bool,
}

impl<'a> Report<'a> {
    pub fn new(verdicts: Vec<Verdict<'a>>, gaps: Gaps, compares: bool) -> Self {
        let mut objects = Objects::default();
        for Verdict { entry, .. } in &verdicts {
            *match entry.in_git.or(entry.in_dump) {
                None => &mut objects.new,
                Some(earlier) if earlier.is_same_as(entry.manifest) => &mut objects.unchanged,
                Some(_) => &mut objects.updated,
            } += 1;
        }
        let findings =
            |Verdict { entry, decisions }| decisions.into_iter().map(move |it| Finding::new(entry, it));
        Self { objects, gaps, findings: verdicts.into_iter().flat_map(findings).collect(), compares }
    }

    pub fn denies(&self) -> bool {
        self.findings.iter().any(|finding| finding.decision.denies)
    }

    pub fn print(&self, format: Format) -> io::Result<()> {
        to_stdout(|out| match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
            Format::Sarif => sarif::write(self, out),
        })?;
        let nothing_found =
            (self.objects.total() == 0 && format != Format::Text).then(|| NOTHING_FOUND.to_owned());
        let notes = self.gaps.notes.iter().cloned().chain(nothing_found);
        let nothing_checked = (self.objects.total() == 0 && !self.gaps.not_checked.is_empty())
            .then(|| format!("nothing could be checked; first, {}", self.gaps.not_checked[0]));
        let errors = self.gaps.problems.iter().map(ToString::to_string).chain(nothing_checked);
        let mut lines =
            notes.map(|note| format!("note: {note}")).chain(errors.map(|error| format!("error: {error}")));
        unless_closed(lines.try_for_each(|line| writeln!(io::stderr(), "{}", printable(&line))))
    }

    /// Those that are about a file.
    fn placed_findings(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(|finding| !finding.lacks_supported_versions())
    }

    /// One sentence for all the others, and whether it is a denial.
    fn missing_supported_versions(&self) -> Option<(String, bool)> {
        let first = self.findings.iter().find(|finding| finding.lacks_supported_versions())?;
        let sentence = format!(
            "[{}] was not checked against the operator's range; pass its ConfigMap supported-versions with --previous",
            first.decision.rule
        );
        Some((sentence, first.decision.denies))
    }

    fn summary(&self) -> String {
        let count = |severity| {
            let is_counted =
                |finding: &&Finding| finding.decision.denies || !finding.lacks_supported_versions();
            self.findings.iter().filter(is_counted).filter(|finding| finding.severity() == severity).count()
        };
        let some = |count, noun| (count > 0).then(|| counted(count, noun));
        let some_that_are = |count: usize, state| (count > 0).then(|| format!("{count} {state}"));
        let findings = [
            some(count(Severity::Deny), "denial"),
            some(count(Severity::Warn), "warning"),
            some_that_are(count(Severity::Unverified), "unverified"),
            some_that_are(count(Severity::Skipped), "skipped"),
        ];
        let mut parts: Vec<_> = findings.into_iter().flatten().collect();
        let (total, Objects { new, updated, unchanged }) = (self.objects.total(), &self.objects);
        if parts.is_empty() {
            parts.push(if total == 0 { NOTHING_FOUND } else { "no findings" }.into());
        }
        let Gaps { problems, not_checked, .. } = &self.gaps;
        parts.extend(some_that_are(not_checked.len(), "not checked"));
        parts.extend(some(problems.len(), "input error"));
        let checked = format!("Checked {}", counted(total, "object"));
        let checked = match (total, self.compares, unchanged) {
            (0, ..) => "Nothing checked".into(),
            (_, false, _) => checked,
            (_, true, 0) => format!("{checked} ({new} new, {updated} updated)"),
            (_, true, _) => format!("{checked} ({new} new, {updated} updated, {unchanged} unchanged)"),
        };
        format!("{checked}: {}.", parts.join(", "))
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Standard input and a cluster are no files to point at.
fn is_file(name: &str) -> bool {
    ![crate::paths::STDIN_NAME, crate::live::NAME].contains(&name)
}

/// Colour is stripped unless standard output is a terminal.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    unless_closed(write(&mut out).and_then(|()| out.flush()))
}

/// A reader such as `head` may stop listening, which changes no verdict.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A file's name or line, made safe for a terminal and for a CI log, and otherwise left as it is.
pub fn printable(text: &str) -> String {
    const LIMIT: usize = 1000;
    let mut shown = String::new();
    for character in text.chars().take(LIMIT) {
        match character {
            '\t' => shown.push(' '),
            '\\' | '"' | '\'' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if text.chars().nth(LIMIT).is_some() {
        shown.push_str("...");
    }
    // CI runners obey `::` at the start of a line, and `##[` or `##vso[` anywhere in it.
    let prefix = if shown.trim_start().starts_with("::") { "./" } else { "" };
    format!("{prefix}{}", shown.replace("##[", "## [").replace("##vso[", "## vso["))
}
