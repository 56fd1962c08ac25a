//! A value, or the reason why it is not known.

use std::ops::Deref;
use std::sync::Arc;

use super::fault::Fault;

/// Something a rule needs, or the reason why it cannot have it.
pub type Known<T> = Result<T, Unverified>;

/// Why a rule, or a part of one, could not be checked. It is shared, since many rules pass it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unverified(Arc<Explanation>);

impl Deref for Unverified {
    type Target = Explanation;

    fn deref(&self) -> &Explanation {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub cause: Cause,
    pub reason: String,
    /// A list that ends the reason. It may be cut short.
    pub items: Vec<String>,
    pub weight: Weight,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The field at this path has the wrong type, or is past a limit.
    Unreadable(String),
    UnknownVersion,
    MissingCluster,
    MissingSupportedVersions,
    /// RBAC, or the policy's `contextAwareResources`, keep a kind from the policy server.
    NotGranted,
    /// The API server has no such kind, or not in that version.
    NotServed,
    FailedLookup,
    /// A move from a version that only a spec names.
    MayNeverHaveRun,
    Other,
}

/// The strongest response that leaving something unverified may lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// It warns or denies, as `onUnverified` says.
    Full,
    /// It never denies.
    Warning,
    /// It shows only in the audit log and in the audit scanner's report.
    Record,
}

impl Unverified {
    #[cold]
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self(Arc::new(Explanation { cause, reason: reason.into(), items: Vec::new(), weight: Weight::Full }))
    }

    #[cold]
    pub fn unreadable(fault: &Fault) -> Self {
        Self::new(Cause::Unreadable(fault.path().to_owned()), fault.to_string())
    }

    pub fn listing(reason: impl Into<String>, items: Vec<String>) -> Self {
        Self(Arc::new(Explanation {
            cause: Cause::Other,
            reason: reason.into(),
            items,
            weight: Weight::Full,
        }))
    }

    pub fn at_most(self, weight: Weight) -> Self {
        Self(Arc::new(Explanation { weight, ..Arc::unwrap_or_clone(self.0) }))
    }

    /// For a lookup that an install may go without: a grant that is missing then never denies.
    pub fn if_not_granted(self, weight: Weight) -> Self {
        if self.cause == Cause::NotGranted { self.at_most(weight) } else { self }
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.cause, Cause::Unreadable(_))
    }
}
