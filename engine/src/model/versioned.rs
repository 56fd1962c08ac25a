//! The kinds that have an OpenShift version, and whether a change moves it.

use super::change::{Change, Context};
use super::image::Image;
use super::moves::{ClusterVersions, Move, Running};
use super::object::Resource;
use super::request::History;
use super::settings::Settings;
use super::versions::Version;
use crate::read::{Cause, Known, Text, Unverified};

/// What an object's status says of the version that it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reported {
    Version(Version),
    /// It has a status, which says that nothing runs yet.
    NothingYet,
    /// The status does not say, so the old spec stands in, although it may never have run.
    Silent,
    /// This kind has no version in its status, so the old spec counts as running.
    Never,
}

impl From<Option<Version>> for Reported {
    fn from(version: Option<Version>) -> Self {
        version.map_or(Self::NothingYet, Self::Version)
    }
}

/// A kind whose spec names an OpenShift version.
pub trait Versioned: Resource {
    const VERSION_PATH: &'static str;
    /// Whether an object may name no version. It then takes its cluster's.
    const MAY_NAME_NONE: bool = false;

    /// The field at [`Self::VERSION_PATH`].
    fn version_field(&self) -> &Text;

    /// The version that this text, from that field, stands for.
    fn resolve(change: &Change<Self>, text: &str) -> Known<Version>;

    fn reported(&self) -> Known<Reported>;
}

pub trait ControlPlane: Versioned {
    type Pool: Pool;

    /// The cluster's pools, sorted by name, without those that are being deleted.
    fn pools(change: &Change<Self>, counted: WhichVersion) -> Known<Vec<ListedPool>>;
}

/// Which version a listed pool counts at.
#[derive(Clone, Copy, PartialEq)]
pub enum WhichVersion {
    /// The one that it runs, or else the one that it asks for.
    Running,
    AskedFor,
}

pub struct ListedPool {
    pub name: String,
    pub version: Known<Version>,
}

pub trait Pool: Versioned {
    /// Whether its controller goes on while the pool is too far behind, so that it can move forward in steps.
    const MAY_CATCH_UP: bool;

    fn max_minors_behind(settings: &Settings) -> u32;

    fn cluster_versions(change: &Change<Self>) -> Known<ClusterVersions>;

    /// Whether it asks for the very release of its cluster, whatever version that is.
    fn has_release_of_cluster(_change: &Change<Self>) -> Known<bool> {
        Ok(false)
    }
}

impl<K: Versioned> Change<'_, K> {
    /// Nothing, if the request leaves the version alone or returns to the one that is running.
    pub fn version_move(&self) -> Option<&Move> {
        self.version_move.get_or_init(|| self.find_move()).as_ref()
    }

    /// The version that the object being written, or its old self, asks for.
    pub fn spec_version(&self, object: &K) -> Known<Version> {
        K::resolve(self, required(object.version_field(), K::VERSION_PATH)?)
    }

    /// The versions of the cluster being written.
    pub fn own_versions(&self) -> ClusterVersions {
        let running = running(self.stored().reported(), &|| self.previous_version());
        ClusterVersions {
            spec: self.spec_version(self.object),
            running: running.map(|running| running.map(|running| running.version)),
        }
    }

    pub fn previous_version(&self) -> Option<Known<Version>> {
        self.old.map(|old| self.spec_version(old))
    }

    fn find_move(&self) -> Option<Move> {
        let field = self.object.version_field();
        let is_kept = |old: &K| old.version_field() == field || is_same_image(old.version_field(), field);
        if K::MAY_NAME_NONE && field.text() == Ok(None) || self.old.is_some_and(is_kept) {
            return None;
        }
        let target = self.spec_version(self.object);
        move_to(self, K::VERSION_PATH, target, self.stored().reported(), &|| self.previous_version())
    }
}

fn running(
    reported: Known<Reported>,
    previous: &dyn Fn() -> Option<Known<Version>>,
) -> Known<Option<Running>> {
    let reported = reported?;
    let version = match reported {
        Reported::Version(version) => Some(version),
        Reported::NothingYet => None,
        Reported::Silent | Reported::Never => previous().transpose()?,
    };
    Ok(version.map(|version| Running { version, may_never_have_run: reported == Reported::Silent }))
}

fn move_to(
    context: &Context,
    path: &'static str,
    target: Known<Version>,
    reported: Known<Reported>,
    previous: &dyn Fn() -> Option<Known<Version>>,
) -> Option<Move> {
    let stands_in = matches!(reported, Ok(Reported::Silent | Reported::Never));
    let running = running(reported, previous);
    if context.is_create() {
        return Some(Move { path, doubt: None, target, running, previous: None });
    }
    if matches!((&target, &running), (Ok(target), Ok(Some(running))) if *target == running.version) {
        return None;
    }
    let previous = previous()?;
    if target.is_ok() && target == previous {
        return None;
    }
    let mut found = Move { path, doubt: None, target, running, previous: Some(previous) };
    if let (Some(offline), Ok(target), Ok(Some(running))) =
        (context.request.offline.filter(|_| stands_in), &found.target, &mut found.running)
    {
        found.doubt = doubt_from_history(offline.history, *target, running);
    }
    Some(found)
}

/// With no status, a move may take back a change that never ran. In the cluster that would be no move.
fn doubt_from_history(history: History, target: Version, running: &mut Running) -> Option<Unverified> {
    let from = running.version;
    match history {
        History::Revert if target > from => {
            let reason =
                format!("{target} reverts the move to {from}, and no status says whether {from} ever ran");
            Some(Unverified::new(Cause::MayNeverHaveRun, reason))
        }
        History::Revert => {
            // This doubt says more than the one that a rule would raise for itself.
            running.may_never_have_run = false;
            let reason = format!(
                "{target} is a revert, and no status says whether {from} ever ran; a finished upgrade cannot be undone"
            );
            Some(Unverified::new(Cause::MayNeverHaveRun, reason))
        }
        // Only the last change of minor may not have started yet, and this move does not take that back.
        History::NoRevert if target.minor < from.minor => {
            running.may_never_have_run = false;
            None
        }
        _ => (running.may_never_have_run && target < from).then(|| running.doubt(target)),
    }
}

/// Whether an update changes the field that names the version. Most checks of a version run only then.
pub fn version_changed<K: Versioned>(old: &K, new: &K) -> bool {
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

pub fn known_version(text: &str) -> Known<Version> {
    Version::parse(text).ok_or_else(|| {
        Unverified::new(
            Cause::UnknownVersion,
            format!("\"{text}\" is not an OpenShift 4.y.z or 5.y.z version"),
        )
    })
}

/// The text of a field that names a version.
pub fn required<'a>(field: &'a Text, name: &str) -> Known<&'a str> {
    field.text()?.ok_or_else(|| Unverified::new(Cause::UnknownVersion, format!("{name} is not set")))
}
