//! Where a HostedCluster or a ROSAControlPlane stands, with its pools.

use cluster_lifecycle_engine::model::{
    CLUSTER_NAME_LABEL, Image, Pool as _, Reported, Resource, Version, Versioned,
};
use cluster_lifecycle_engine::platforms::hypershift::{HostedCluster, NodePool};
use cluster_lifecycle_engine::platforms::rosa::{RosaControlPlane, RosaMachinePool};
use cluster_lifecycle_engine::read::{Cause, Unverified};
use serde_json::Value;

use super::atlas::{Atlas, Traits};
use super::fleet::{Fleet, condition, list_at, stored_json, text_at};
use super::images::{IMAGE, Style};
use crate::graph::channel::STABLE;
use crate::graph::{Architecture, Channel, Release};
use crate::judge::world::Entry;

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    HyperShift,
    Rosa,
}

impl Platform {
    /// Nothing, for a kind that is no OpenShift control plane.
    pub fn of(entry: &Entry) -> Option<Self> {
        let platforms = [(HostedCluster::KIND, Self::HyperShift), (RosaControlPlane::KIND, Self::Rosa)];
        platforms.into_iter().find(|(kind, _)| *kind == entry.manifest.kind).map(|(_, platform)| platform)
    }

    /// The field that names the version, of a control plane and of a pool.
    pub fn version_path(self) -> &'static str {
        match self {
            Self::HyperShift => HostedCluster::VERSION_PATH,
            Self::Rosa => RosaControlPlane::VERSION_PATH,
        }
    }
}

/// A control plane or a pool.
pub struct Member<'a> {
    pub entry: &'a Entry<'a>,
    pub json: Value,
    /// The release in its spec, or why that is not known.
    pub wanted: Result<Release, String>,
    /// The one in its status.
    pub reported: Option<Release>,
    /// It has a status, which says that nothing runs.
    pub is_new: bool,
}

impl<'a> Member<'a> {
    fn read<K: Versioned>(entry: &'a Entry<'a>, fleet: &Fleet<'a>, atlas: &Atlas) -> Self {
        let (json, (wanted, reported)) = (stored_json(entry), fleet.versions::<K>(entry));
        let image = text_at(&json, IMAGE).map(Image::parse);
        let in_spec =
            image.and_then(|image| image.tag).or(text_at(&json, "/spec/version")).and_then(Release::named_by);
        let in_graph = image.and_then(|image| atlas.release_of(image.digest?)).cloned();
        let in_status = ["/status/version", "/status/version/desired/version"];
        let in_status = in_status.iter().find_map(|pointer| Release::named_by(text_at(&json, pointer)?));
        // The engine leaves out what makes a pre-release.
        let in_full = |version: Version, names: &[&Option<Release>]| {
            let mut names = names.iter().copied().flatten();
            names.find(|name| name.version == version).cloned().unwrap_or_else(|| version.into())
        };
        let wanted = reported.clone().and(wanted).map(|it| in_full(it, &[&in_graph, &in_spec, &in_status]));
        let wanted = wanted.map_err(|why| match image {
            Some(Image { reference, digest: Some(_), .. }) if why.cause == Cause::UnknownVersion && reported.is_ok() => {
                format!("the version of {reference} is unknown; pass a graph that has it, or name it in the setting releases.images")
            }
            _ => why.reason.clone(),
        });
        let is_new = reported == Ok(Reported::NothingYet);
        let reported = match reported {
            Ok(Reported::Version(version)) => Some(in_full(version, &[&in_status, &in_spec])),
            _ => None,
        };
        Self { entry, json, wanted, reported, is_new }
    }

    pub fn name(&self) -> &'a str {
        &self.entry.manifest.name
    }

    /// With no status, the spec stands in.
    pub fn running(&self) -> Option<&Release> {
        self.reported.as_ref().or(self.wanted.as_ref().ok())
    }

    /// The release in its spec, if it runs another.
    pub fn pending(&self) -> Option<&Release> {
        let (wanted, reported) = (self.wanted.as_ref().ok()?, self.reported.as_ref()?);
        // A nightly's tag and its name may differ.
        ((wanted.version, wanted.is_final) != (reported.version, reported.is_final)).then_some(wanted)
    }

    /// Whether its status says that a rollout has begun, and not ended.
    pub fn is_rolling_out(&self) -> bool {
        let is_partial =
            |history| list_at(&self.json, history).first().is_some_and(|it| it["state"] == "Partial");
        let holds = |kind| condition(&self.json, kind).is_some_and(|it| it["status"] == "True");
        // The control plane rises before the rest.
        let rest = text_at(&self.json, "/status/version/desired/version").and_then(Version::parse);
        ["/status/version/history", "/status/controlPlaneVersion/history"].into_iter().any(is_partial)
            || ["ROSAControlPlaneUpgrading", "RosaMachinePoolUpgrading", "UpdatingVersion"]
                .into_iter()
                .any(holds)
            || rest.zip(self.reported.as_ref()).is_some_and(|(rest, running)| rest < running.version)
    }
}

pub struct Cluster<'a> {
    pub platform: Platform,
    pub control_plane: Member<'a>,
    pub pools: Vec<Member<'a>>,
    /// Why there may be other pools.
    pub hidden_pools: Option<String>,
    pub max_minors_behind: u32,
    pub channel: Option<Channel>,
}

impl<'a> Cluster<'a> {
    pub fn read(entry: &'a Entry<'a>, fleet: &Fleet<'a>, atlas: &Atlas) -> Option<Self> {
        let platform = Platform::of(entry)?;
        let (control_plane, pools, max_minors_behind) = match platform {
            Platform::HyperShift => (
                Member::read::<HostedCluster>(entry, fleet, atlas),
                pools::<NodePool>(entry, &entry.manifest.name, fleet, atlas),
                NodePool::max_minors_behind(&fleet.settings),
            ),
            Platform::Rosa => (
                Member::read::<RosaControlPlane>(entry, fleet, atlas),
                match entry.object.metadata().labels.cluster_name.present() {
                    Some(cluster) => pools::<RosaMachinePool>(entry, cluster, fleet, atlas),
                    None => unlabelled_pools(entry, fleet),
                },
                RosaMachinePool::max_minors_behind(&fleet.settings),
            ),
        };
        let channel = text_at(&control_plane.json, "/spec/channel").and_then(Channel::parse);
        let hidden_pools = pools.as_ref().err().map(|why| why.reason.clone());
        Some(Self {
            platform,
            control_plane,
            pools: pools.unwrap_or_default(),
            hidden_pools,
            max_minors_behind,
            channel,
        })
    }

    /// Otherwise it is being deleted, or only `--live` or `--previous` has it and its pools.
    pub fn is_asked_about(&self) -> bool {
        let is_in_paths =
            self.pools.iter().chain([&self.control_plane]).any(|member| member.entry.is_in_paths);
        is_in_paths && !self.control_plane.entry.object.metadata().is_being_deleted()
    }

    /// The release that it will run once any upgrade under way has finished, or why that is not known.
    pub fn start(&self) -> Result<&Release, String> {
        let Member { wanted, reported, is_new, .. } = &self.control_plane;
        if *is_new {
            return Err("it reports no version yet; plan again once it is installed".into());
        }
        let wanted = wanted.as_ref().map_err(Clone::clone)?;
        Ok(match reported {
            // ROSA's service may upgrade a cluster past its spec, and never takes one back.
            Some(running) if self.platform == Platform::Rosa => wanted.max(running),
            Some(running) if self.control_plane.pending().is_none() => running,
            _ => wanted,
        })
    }

    /// The group of its channel, such as `stable`.
    pub fn group(&self) -> Option<&str> {
        let named = self.channel.as_ref().map(|channel| channel.group.as_str());
        named.or(text_at(&self.control_plane.json, "/spec/channelGroup"))
    }

    pub fn traits(&self, atlas: &Atlas) -> Traits<'_> {
        let style = Style::of(&self.control_plane.json, atlas);
        // ROSA's hosted control planes run multi-arch releases.
        let of_rosa = (self.platform == Platform::Rosa).then_some(Architecture::MULTI);
        let architecture = style.as_ref().and_then(|style| style.architecture).or(of_rosa);
        let digest = style.and_then(|style| style.digest);
        let architectures = match (architecture, digest) {
            (Some(known), _) => vec![known],
            // One of them may have the digest.
            (None, Some(_)) => {
                let of_pool = |pool: &Member| Architecture::named(text_at(&pool.json, "/spec/arch")?);
                vec![Architecture::MULTI, self.pools.iter().find_map(of_pool).unwrap_or(Architecture::AMD64)]
            }
            (None, None) => vec![Architecture::AMD64],
        };
        Traits {
            architecture,
            digest,
            group: self.group(),
            fetched: (self.group().unwrap_or(STABLE), architectures),
        }
    }
}

fn pools<'a, K: Versioned>(
    entry: &'a Entry<'a>,
    cluster: &str,
    fleet: &Fleet<'a>,
    atlas: &Atlas,
) -> Result<Vec<Member<'a>>, Unverified> {
    Ok(fleet
        .pools(entry, K::KIND, cluster)?
        .into_iter()
        .map(|pool| Member::read::<K>(pool, fleet, atlas))
        .collect())
}

/// A control plane with no label has no pools that we can find, which matters if some are there.
fn unlabelled_pools<'a>(entry: &Entry, fleet: &Fleet) -> Result<Vec<Member<'a>>, Unverified> {
    if !fleet.has_any(RosaMachinePool::KIND, entry.namespace) {
        return Ok(Vec::new());
    }
    Err(Unverified::new(
        Cause::Other,
        format!("the label {CLUSTER_NAME_LABEL} is missing; add it, or pass its Cluster too"),
    ))
}
