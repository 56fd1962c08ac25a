//! One decision of the engine, with the place to mend it.

use std::sync::Arc;

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model::annotation_path;
use cluster_lifecycle_engine::read::Cause;
use cluster_lifecycle_engine::response::one_line;

use crate::judge::world::Entry;
use crate::read::kinds::version_path;
use crate::read::manifest::Manifest;
use crate::read::source::{Origin, Source};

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
    pub entry: &'a Entry<'a>,
    pub path: String,
    pub source: Arc<Source>,
    /// None where only the file as a whole is known.
    pub line: Option<u32>,
}

impl<'a> Finding<'a> {
    pub fn new(entry: &'a Entry<'a>, decision: Decision) -> Self {
        let Manifest { kind, source, lines, .. } = entry.manifest;
        let path = match &decision.outcome {
            Outcome::Finding(finding) => finding.path.clone(),
            Outcome::Skipped { annotation } => annotation_path(annotation),
            Outcome::Unverified(why) => match &why.cause {
                Cause::Unreadable(path) if !path.is_empty() => path.clone(),
                _ => version_path(kind).unwrap_or("spec").to_owned(),
            },
        };
        let place = match &source.origin {
            Origin::File => Some((source.clone(), source.line_at(lines.find(&path)))),
            Origin::Kustomize(root) => root.origin(entry.manifest, &path),
            Origin::Command | Origin::Live => None,
        };
        let (source, line) =
            place.map_or_else(|| (source.clone(), None), |(source, line)| (source, Some(line)));
        Self { decision, entry, path, source, line }
    }

    pub fn severity(&self) -> Severity {
        match self.decision.outcome {
            _ if self.decision.denies => Severity::Deny,
            Outcome::Finding(_) => Severity::Warn,
            Outcome::Unverified(_) => Severity::Unverified,
            Outcome::Skipped { .. } => Severity::Skipped,
        }
    }

    pub fn root(&self) -> Option<&'a str> {
        if let Origin::Kustomize(root) = &self.entry.manifest.source.origin { Some(&root.name) } else { None }
    }

    pub fn object(&self) -> String {
        let (Entry { manifest, namespace, .. }, root) = (self.entry, self.root());
        let root = root.map(|root| format!(" (rendered from {root})")).unwrap_or_default();
        one_line(&format!("{} {namespace}/{}{root}", manifest.kind.name, manifest.name))
    }

    /// With its rule, object and hint, for a place that shows nothing else.
    pub fn sentence(&self) -> String {
        let hint = self.hint().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("[{}] {}: {}{hint}", self.decision.rule, self.object(), self.decision.outcome.line())
    }

    /// This is true of the whole run, and of no file in it.
    pub fn lacks_supported_versions(&self) -> bool {
        matches!(&self.decision.outcome, Outcome::Unverified(why) if why.cause == Cause::MissingSupportedVersions)
    }

    /// What to pass, so that the checker learns what the cluster would know.
    pub fn hint(&self) -> Option<&'static str> {
        let Outcome::Unverified(why) = &self.decision.outcome else { return None };
        match why.cause {
            Cause::MissingCluster => {
                Some("check the cluster's file too, or pass it with --previous or --live")
            }
            Cause::UnknownVersion => {
                Some("pass releases.images with --settings, or the cluster with --previous or --live")
            }
            Cause::MayNeverHaveRun => Some("pass the live objects with --previous or --live"),
            _ => None,
        }
    }
}
