//! What rules report. Text in here is raw: only `response` escapes and shortens it.

use std::ops::Deref;
use std::rc::Rc;

use crate::view::Fault;

/// Something a rule needs, or the reason why it cannot have it.
pub type Known<T> = Result<T, Unverified>;

/// Something that is wrong with an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub path: String,
    pub problem: String,
    /// A list that ends the problem, such as the pools at fault. It may be cut short.
    pub items: Vec<String>,
    pub remedy: String,
}

impl Finding {
    pub fn new(path: impl Into<String>, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { path: path.into(), problem: problem.into(), items: Vec::new(), remedy: remedy.into() }
    }

    pub fn listing(self, items: Vec<String>) -> Self {
        Self { items, ..self }
    }
}

/// Why a rule, or a part of one, could not be checked. It is shared, since many rules pass it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unverified(Rc<Why>);

impl Deref for Unverified {
    type Target = Why;

    fn deref(&self) -> &Why {
        &self.0
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Why {
    pub cause: Cause,
    pub reason: String,
    /// A list that ends the reason. It may be cut short.
    pub items: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The field at this path has the wrong type, or is past a limit.
    Unreadable(String),
    UnknownVersion,
    MissingCluster,
    MissingSupportedVersions,
    FailedLookup,
    /// A downgrade from a version that only a spec names.
    MayNeverHaveRun,
    Other,
}

impl Unverified {
    #[cold]
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self(Rc::new(Why { cause, reason: reason.into(), items: Vec::new() }))
    }

    #[cold]
    pub fn unreadable(fault: &Fault) -> Self {
        Self::new(Cause::Unreadable(fault.path().to_owned()), fault.to_string())
    }

    pub fn listing(reason: impl Into<String>, items: Vec<String>) -> Self {
        Self(Rc::new(Why { cause: Cause::Other, reason: reason.into(), items }))
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.cause, Cause::Unreadable(_))
    }
}

/// What one rule has to say about one change.
#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub unverified: Vec<Unverified>,
}

impl Report {
    pub fn finding(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn unverified(&mut self, unverified: Unverified) {
        // One unreadable field is enough to act on, and a bad list can hold hundreds.
        let repeats =
            |known: &Unverified| *known == unverified || known.is_unreadable() && unverified.is_unreadable();
        if !self.unverified.iter().any(repeats) {
            self.unverified.push(unverified);
        }
    }

    /// Notes a part of the rule as unverified, so that its other parts can go on.
    pub fn part<T>(&mut self, part: Known<T>) -> Option<T> {
        part.map_err(|unverified| self.unverified(unverified)).ok()
    }
}
