//! The version that an object is running.

use super::version_in;
use crate::change::Change;
use crate::finding::{Cause, Known, Unverified};
use crate::kinds::{HostedCluster, Object};
use crate::versions::Version;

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

impl Change<'_> {
    /// What the object being written runs. `None` means that nothing is running yet.
    pub(super) fn running(&self) -> Known<Option<Running>> {
        let stand_in = |may_never_have_run| {
            let version = self.request.old.map(|old| self.spec_version(old)).transpose()?;
            Ok(version.map(|version| Running { version, may_never_have_run }))
        };
        let reported = match self.request.old.unwrap_or(self.request.object) {
            Object::HostedCluster(cluster) if cluster.status.is_blank() => return stand_in(false),
            Object::HostedCluster(cluster) => of_hosted_cluster(cluster)?,
            Object::NodePool(pool) if pool.status.is_blank() => return stand_in(true),
            Object::NodePool(pool) => version_in(&pool.status.version)?,
            Object::RosaControlPlane(cluster) if cluster.status.is_blank() => return stand_in(false),
            Object::RosaControlPlane(cluster) => match version_in(&cluster.status.version)? {
                // Older providers report an ID and never a version.
                None if cluster.status.id.text()?.is_some() => return stand_in(true),
                version => version,
            },
            _ => return stand_in(false),
        };
        Ok(reported.map(|version| Running { version, may_never_have_run: false }))
    }

    /// Offline, a version below that of a manifest with no status may take back an upgrade that
    /// never started. In the cluster that would be no move, and no rule would judge it.
    pub(crate) fn doubt_about_a_revert(&self) -> Option<Unverified> {
        if !self.request.offline || !self.request.old?.lacks_status() {
            return None;
        }
        let version_move = self.version_move()?;
        let (target, running) = (version_move.target().ok()?, version_move.running().ok()??);
        (target < running.version).then(|| running.doubt(target))
    }
}

pub(super) fn of_hosted_cluster(cluster: &HostedCluster) -> Known<Option<Version>> {
    let whole = version_in(&cluster.status.version.desired.version)?;
    // The control plane rises first, unless it has a release of its own.
    let control_plane = match cluster.spec.control_plane_release.get()? {
        None => version_in(&cluster.status.control_plane_version.desired.version)?,
        Some(_) => None,
    };
    Ok(whole.max(control_plane))
}

/// The newest version that the cluster finished rolling out.
pub fn last_completed(cluster: &HostedCluster) -> Known<Option<Version>> {
    let completed = cluster.status.version.history.find(|entry| entry.state.is("Completed"))?;
    completed.map_or(Ok(None), |(_, entry)| version_in(&entry.version))
}
