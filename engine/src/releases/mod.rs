//! Which version an object asks for, which one it runs, and whether a change moves it.

mod images;
mod running;

pub use images::version_in_settings_or_tag;
pub use running::{Running, last_completed};

use std::cell::OnceCell;

use crate::change::Change;
use crate::finding::{Cause, Known, Unverified};
use crate::image::Image;
use crate::kinds::{HostedCluster, Kind, NodePool, Object, RosaControlPlane};
use crate::versions::Version;
use crate::view::Text;

/// What a request has worked out so far, since several rules ask the same.
#[derive(Default)]
pub(crate) struct Releases {
    version_move: OnceCell<Option<Move>>,
    images: images::Cache,
}

/// A CREATE, or an UPDATE to a version that is neither the old spec's nor the running one.
pub struct Move {
    /// The field that names the version.
    pub path: &'static str,
    target: Known<Version>,
    running: Known<Option<Running>>,
    /// The old spec's version. A CREATE has none.
    previous: Option<Known<Version>>,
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

impl Change<'_> {
    pub fn version_move(&self) -> Option<&Move> {
        self.releases.version_move.get_or_init(|| self.find_move()).as_ref()
    }

    /// The versions of the cluster being written.
    pub fn own_versions(&self) -> ClusterVersions {
        let running = self.running().map(|running| running.map(|running| running.version));
        ClusterVersions { spec: self.spec_version(self.request.object), running }
    }

    /// The versions of the cluster of the pool being written.
    pub fn parent_versions(&self) -> Known<ClusterVersions> {
        Ok(match self.object::<NodePool>() {
            Some(pool) => {
                let cluster = self.hosted_cluster(pool)?;
                let image = required(&cluster.spec.release.image, "the cluster's spec.release.image");
                let spec = image.and_then(|image| self.image_version(image));
                ClusterVersions { spec, running: running::of_hosted_cluster(cluster) }
            }
            None => {
                let RosaControlPlane { spec, status, .. } = self.rosa_control_plane()?;
                let spec = required(&spec.version, "the cluster's spec.version").and_then(known_version);
                ClusterVersions { spec, running: version_in(&status.version) }
            }
        })
    }

    /// The version that a listed pool counts at: the one it runs, or else its image's.
    pub fn pool_version(&self, pool: &NodePool) -> Known<Version> {
        match version_in(&pool.status.version)? {
            Some(running) => Ok(running),
            None => self.image_version(required(&pool.spec.release.image, "spec.release.image")?),
        }
    }

    fn find_move(&self) -> Option<Move> {
        let path = self.kind().version_path()?;
        let field = self.request.object.version_field()?;
        if self.kind() == Kind::RosaMachinePool && field.text() == Ok(None) {
            return None;
        }
        let old_field = self.request.old.and_then(Object::version_field);
        if old_field.is_some_and(|old| old == field || is_same_image(old, field)) {
            return None;
        }
        let (target, running) = (self.spec_version(self.request.object), self.running());
        let Some(old) = self.request.old else {
            return Some(Move { path, target, running, previous: None });
        };
        if matches!((&target, &running), (Ok(target), Ok(Some(running))) if *target == running.version) {
            return None;
        }
        let previous = self.spec_version(old);
        (target.is_err() || target != previous).then_some(Move {
            path,
            target,
            running,
            previous: Some(previous),
        })
    }

    /// The version that the object being written, or its old self, asks for.
    fn spec_version(&self, object: &Object) -> Known<Version> {
        let field = object.version_field().unwrap_or(&Text::Absent);
        let text = required(field, object.kind().version_path().unwrap_or("the version"))?;
        if object.kind().is_rosa() { known_version(text) } else { self.image_version(text) }
    }

    /// The cluster whose status may know the images in this request.
    fn cluster_with_status(&self) -> Known<Option<&HostedCluster>> {
        match self.object::<NodePool>() {
            Some(pool) => self.hosted_cluster_if_any(pool),
            None => Ok(self.stored()),
        }
    }
}

/// The usual `fields_changed` of a rule about versions.
pub fn version_changed(old: &Object, new: &Object) -> bool {
    old.version_field() != new.version_field()
}

/// Whether two fields hold the same reference or the same digest.
pub fn is_same_image(a: &Text, b: &Text) -> bool {
    matches!((a.text(), b.text()), (Ok(Some(a)), Ok(Some(b))) if Image::parse(a).identity() == Image::parse(b).identity())
}

/// The version in a field, if the field is set.
pub fn version_in(field: &Text) -> Known<Option<Version>> {
    field.text()?.map(known_version).transpose()
}

fn known_version(text: &str) -> Known<Version> {
    Version::parse(text).ok_or_else(|| {
        Unverified::new(
            Cause::UnknownVersion,
            format!("\"{text}\" is not an OpenShift 4.y.z or 5.y.z version"),
        )
    })
}

fn required<'a>(field: &'a Text, name: &str) -> Known<&'a str> {
    field.text()?.ok_or_else(|| Unverified::new(Cause::UnknownVersion, format!("{name} is not set")))
}
