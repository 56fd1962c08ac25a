//! The versions that an object runs and asks for.

use super::versions::Version;
use crate::read::{Cause, Known, Unverified};

#[derive(Clone, Copy, Debug)]
pub struct Running {
    pub version: Version,
    /// The old spec stands in for a status, and might have been a typing mistake.
    pub may_never_have_run: bool,
}

impl Running {
    pub fn doubt(self, target: Version) -> Unverified {
        let Self { version, .. } = self;
        let reason = format!("{target} is below {version}, but no status says whether {version} ever ran");
        Unverified::new(Cause::MayNeverHaveRun, reason)
    }
}

/// A CREATE, or an UPDATE to a version that is neither the old spec's nor the running one.
pub struct Move {
    /// The field that names the version.
    pub path: &'static str,
    /// Why this may only take back a change that never ran. Its findings are then unverified.
    pub doubt: Option<Unverified>,
    pub(super) target: Known<Version>,
    pub(super) running: Known<Option<Running>>,
    /// The old spec's version. A CREATE has none.
    pub(super) previous: Option<Known<Version>>,
}

impl Move {
    pub fn target(&self) -> Known<Version> {
        self.target.clone()
    }

    pub fn running(&self) -> Known<Option<Running>> {
        self.running.clone()
    }

    pub fn previous(&self) -> Known<Option<Version>> {
        self.previous.clone().transpose()
    }

    /// Whether this is an UPDATE to a version above the running one.
    pub fn is_forward(&self) -> Known<bool> {
        if self.previous.is_none() {
            return Ok(false);
        }
        self.running()?.map_or(Ok(false), |running| Ok(self.target()? > running.version))
    }

    /// Whether the new minor is above the running minor.
    pub fn rises(&self) -> Known<bool> {
        self.running()?.map_or(Ok(false), |running| Ok(self.target()?.minor > running.version.minor))
    }
}

/// The two versions that a cluster has at once.
pub struct ClusterVersions {
    pub spec: Known<Version>,
    pub running: Known<Option<Version>>,
}

impl ClusterVersions {
    /// The higher of the two, or whichever is known.
    pub fn highest(&self) -> Known<Version> {
        match (self.spec.clone(), self.running.clone()) {
            (_, Err(unverified)) if unverified.is_unreadable() => Err(unverified),
            (Ok(spec), Ok(Some(running))) => Ok(spec.max(running)),
            (Err(_), Ok(Some(running))) => Ok(running),
            (spec, _) => spec,
        }
    }
}
