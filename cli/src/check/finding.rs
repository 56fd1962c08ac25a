//! One decision about an object, with the place to mend it.

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model::annotation_path;
use cluster_lifecycle_engine::read::Cause;
use cluster_lifecycle_engine::response::one_line;

use crate::changes::ObjectChange;
use crate::manifest::Document;
use crate::manifest::kinds::version_path;

/// A file of JSON on one line is no use to quote.
const LONGEST_QUOTED_LINE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Deny,
    Warn,
    Unverified,
    Skipped,
}

impl Severity {
    pub fn name(self) -> &'static str {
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
    pub object: &'a Document,
    pub namespace: &'a str,
    /// The field that it is about.
    pub path: String,
    pub file: String,
    /// None where only the file as a whole is known.
    pub line: Option<u32>,
    /// The text of that line, if it is short enough to show.
    pub quote: Option<String>,
    /// What else the user can do, such as which flag to pass.
    pub hint: Option<String>,
}

impl<'a> Finding<'a> {
    pub fn new(change: &ObjectChange<'a>, decision: Decision) -> Self {
        let path = match &decision.outcome {
            Outcome::Finding(finding) => finding.path.clone(),
            Outcome::Skipped { annotation } => annotation_path(annotation),
            Outcome::Unverified(why) => match &why.cause {
                Cause::Unreadable(path) if !path.is_empty() => path.clone(),
                _ => version_path(change.manifest.kind).unwrap_or("spec").to_owned(),
            },
        };
        Self::at(change.manifest, change.namespace, path, decision)
    }

    /// A finding about a field of an object of any kind.
    pub fn at(object: &'a Document, namespace: &'a str, path: String, decision: Decision) -> Self {
        let position = object.trace(&path);
        let file = position.as_ref().map_or(&object.source, |position| &position.source).name.clone();
        let line = position.as_ref().map(|position| position.line());
        let quote = position.as_ref().map(|position| position.source.line(position.line()));
        let quote = quote.filter(|quote| quote.len() <= LONGEST_QUOTED_LINE).map(str::to_owned);
        let hint = what_to_pass(&decision.outcome).map(str::to_owned);
        Self { decision, object, namespace, path, file, line, quote, hint }
    }

    pub fn severity(&self) -> Severity {
        match self.decision.outcome {
            _ if self.decision.denies => Severity::Deny,
            Outcome::Finding(_) => Severity::Warn,
            Outcome::Unverified(_) => Severity::Unverified,
            Outcome::Skipped { .. } => Severity::Skipped,
        }
    }

    /// The root that rendered the object, if one did.
    pub fn root(&self) -> Option<&'a str> {
        self.object.source.rendering()?.root()
    }

    /// For example `HostedCluster clusters/prod (rendered from overlays/prod)`.
    pub fn subject(&self) -> String {
        let root = self.root().map(|root| format!(" (rendered from {root})")).unwrap_or_default();
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        one_line(&format!("{} {}{slash}{}{root}", self.object.kind_name, self.namespace, self.object.name))
    }

    /// The whole finding on one line, for a place that shows nothing else.
    pub fn sentence(&self) -> String {
        let hint = self.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("[{}] {}: {}{hint}", self.decision.rule, self.subject(), self.decision.outcome.line())
    }

    /// That the operator's ConfigMap is missing is true of the whole run, and of no file in it.
    pub fn lacks_supported_versions(&self) -> bool {
        matches!(&self.decision.outcome, Outcome::Unverified(why) if why.cause == Cause::MissingSupportedVersions)
    }
}

/// How to let the checker learn what the cluster would know.
fn what_to_pass(outcome: &Outcome) -> Option<&'static str> {
    let Outcome::Unverified(why) = outcome else { return None };
    match why.cause {
        Cause::MissingCluster => Some("check the cluster's file too, or pass it with --previous or --live"),
        Cause::UnknownVersion => {
            Some("pass releases.images with --settings, or the cluster with --previous or --live")
        }
        Cause::MayNeverHaveRun => Some("pass the live objects with --previous or --live"),
        _ => None,
    }
}
