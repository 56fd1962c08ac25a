//! Writes the findings for people, for programs and for GitHub.

mod github;
mod json;
mod text;

use std::io::{self, BufWriter, Write};

use cluster_lifecycle_engine::finding::Cause;
use cluster_lifecycle_engine::kinds::Kind;
use cluster_lifecycle_engine::response::one_line;
use cluster_lifecycle_engine::review::{Decision, Outcome};
use cluster_lifecycle_engine::waivers::annotation_path;

use crate::collection::Placed;
use crate::manifest::Id;
use crate::source::Problem;

const NOTHING_FOUND: &str = "found no HyperShift, ROSA or Cluster API object to check";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Github,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Severity {
    Deny,
    Warn,
    Unverified,
    Skipped,
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Severity::Deny => "deny",
            Severity::Warn => "warn",
            Severity::Unverified => "unverified",
            Severity::Skipped => "skipped",
        }
    }
}

pub struct Finding<'a> {
    pub decision: Decision,
    placed: &'a Placed,
    path: String,
    line: u32,
}

impl<'a> Finding<'a> {
    pub fn new(placed: &'a Placed, kind: Kind, decision: Decision) -> Self {
        let path = match &decision.outcome {
            Outcome::Finding(finding) => finding.path.clone(),
            Outcome::Skipped { annotation } => annotation_path(annotation),
            Outcome::Unverified(why) => match &why.cause {
                Cause::Unreadable(path) if !path.is_empty() => path.clone(),
                _ => kind.version_path().unwrap_or("spec").to_owned(),
            },
        };
        Self { line: placed.manifest.lines.find(&path), placed, path, decision }
    }

    fn severity(&self) -> Severity {
        match self.decision.outcome {
            _ if self.decision.denies => Severity::Deny,
            Outcome::Finding(_) => Severity::Warn,
            Outcome::Unverified(_) => Severity::Unverified,
            Outcome::Skipped { .. } => Severity::Skipped,
        }
    }

    fn object(&self) -> String {
        let Id { kind, namespace, name } = self.placed.id();
        one_line(&format!("{kind} {namespace}/{name}"))
    }

    /// What to pass, so that the checker learns what the cluster would know.
    fn hint(&self) -> Option<&'static str> {
        let Outcome::Unverified(why) = &self.decision.outcome else { return None };
        match why.cause {
            Cause::MissingSupportedVersions => Some(
                "pass the output of `kubectl get configmap supported-versions -n hypershift -o yaml` with --previous, \
                 or set releases.operatorNamespace to \"\" with --settings",
            ),
            Cause::MissingCluster => Some("check the cluster's file too, or pass it with --previous"),
            Cause::UnknownVersion => {
                Some("pass releases.images with --settings, or the live cluster with --previous")
            }
            Cause::MayNeverHaveRun => Some("pass the live objects with --previous"),
            _ => None,
        }
    }
}

pub struct Report<'a> {
    /// How many objects were judged.
    pub objects: usize,
    pub findings: Vec<Finding<'a>>,
    pub notes: Vec<&'a String>,
    pub problems: Vec<&'a Problem>,
}

impl Report<'_> {
    pub fn print(&self, format: Format) -> io::Result<()> {
        to_stdout(|out| match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
        })?;
        let nothing_found = (self.objects == 0 && format != Format::Text).then_some(NOTHING_FOUND);
        let notes = self
            .notes
            .iter()
            .map(|note| note.as_str())
            .chain(nothing_found)
            .map(|note| format!("note: {note}"));
        let mut lines = notes.chain(self.problems.iter().map(|problem| format!("error: {problem}")));
        unless_closed(lines.try_for_each(|line| writeln!(io::stderr(), "{}", printable(&line))))
    }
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
