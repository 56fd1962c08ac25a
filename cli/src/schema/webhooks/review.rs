//! One object before a webhook, and the checks that several webhooks share.

use cluster_lifecycle_engine::model::{Finding, Report};
use semver::Version;

use crate::schema::fields::Fields;
use crate::schema::objects::Object;
use crate::yaml::Node;

pub struct Review<'r, 'a> {
    pub object: &'r Object<'a>,
    pub report: &'r mut Report,
}

impl Review<'_, '_> {
    pub fn refuse(&mut self, path: &str, problem: impl Into<String>, remedy: impl Into<String>) {
        self.report.finding(Finding::new(path, problem, remedy));
    }

    /// Refuses a move of the version, which `upgrade-path` may have refused already.
    pub fn refuse_move(&mut self, path: &str, problem: String, remedy: String) {
        self.report.finding(Finding::new(path, problem, remedy).blaming_the_version());
    }

    /// Reports what is wrong with the object as it stands, but for mistakes that its earlier version had too.
    pub fn refuse_new(&mut self, mistakes: impl Fn(&Node) -> Vec<Finding>) {
        let mut found = mistakes(self.object.now());
        if let Some(earlier) = self.object.earlier().filter(|_| !found.is_empty()) {
            let old = mistakes(earlier);
            found.retain(|mistake| !old.contains(mistake));
        }
        found.into_iter().for_each(|it| self.report.finding(it.warn_only_if(self.object.may_be_partial)));
    }

    /// The version at a path before and after the change, if both are known and they differ.
    pub fn version_move(&self, path: &str) -> Option<(Version, Version)> {
        let [from, to] = [self.object.earlier()?, self.object.now()].map(|it| version(it.final_text(path)?));
        from.zip(to).filter(|(from, to)| from != to)
    }
}

/// The webhooks add a `v` that is missing before they check for it.
pub fn version(text: &str) -> Option<Version> {
    Version::parse(text.strip_prefix('v').unwrap_or(text)).ok()
}

pub fn bad_version(object: &Node, path: &str) -> Option<Finding> {
    let text = object.final_text(path).filter(|text| version(text).is_none())?;
    Some(Finding::new(
        path,
        format!("\"{text}\" is not a full version"),
        "write all three numbers, as in v1.33.1",
    ))
}

/// The refusal of a rise by two minors or more.
pub fn skipped_minor(from: &Version, to: &Version) -> Option<(String, String)> {
    let next = from.minor.saturating_add(1);
    ((to.major, to.minor) > (from.major, next)).then(|| {
        (
            format!("the move from v{from} to v{to} skips a minor"),
            format!("go to v{}.{next} first", from.major),
        )
    })
}
