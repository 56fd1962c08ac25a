//! The versions that an object runs and asks for.

use super::versions::Version;
use crate::read::{Cause, Known, Unverified};

#[derive(Clone, Copy, Debug)]
pub struct Running {
    pub version: Version,
    /// No status gives a version, so this is the old spec's, which might have been a typing mistake.
    pub may_never_have_run: bool,
}

impl Running {
    /// Why a move down to `target` cannot be judged, if this version may never have run.
    pub fn doubt(self, target: Version) -> Unverified {
        let Self { version, .. } = self;
        let reason = format!("{target} is below {version}, but no status says whether {version} ever ran");
        Unverified::new(Cause::MayNeverHaveRun, reason)
    }
}

/// A change of version: a CREATE, or an UPDATE to a version that is neither the old spec's nor the running one.
pub struct Move {
    /// The field that names the version.
    pub path: &'static str,
    /// Set if the move may only take back a change that never ran. Its findings then count as unverified.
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

/// The versions that a cluster's pools are compared with: the one in its spec, and the one that it runs.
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
