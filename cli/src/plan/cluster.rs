//! A control plane that the planner can upgrade, with its pools.

use cluster_lifecycle_engine::model::Object;
use cluster_lifecycle_engine::model::upgrade::{
    ClusterFacts, Platform, Position, ReleaseImages, Subscription,
};
use cluster_lifecycle_engine::platforms::upgrades::of_control_plane;
use serde_json::Value;

use super::fleet::{Fleet, FleetObject};

/// A control plane or a pool.
pub struct Member<'a> {
    pub object: FleetObject<'a>,
    pub json: Value,
    pub position: Position,
}

pub struct Cluster<'a> {
    pub platform: &'static dyn Platform,
    pub control_plane: Member<'a>,
    /// The control plane's JSON, as the view of its kind.
    pub view: Box<dyn Object>,
    pub pools: Vec<Member<'a>>,
    /// Why there may be other pools.
    pub hidden_pools: Option<String>,
    pub subscription: Subscription,
}

impl<'a> Cluster<'a> {
    /// Nothing, unless the object is a control plane of a platform that the planner can upgrade.
    pub fn read(object: FleetObject<'a>, fleet: &Fleet<'a>, images: &dyn ReleaseImages) -> Option<Self> {
        let platform = of_control_plane(object.kind())?;
        let member = |object: FleetObject<'a>| {
            let json = object.json();
            Member {
                position: fleet.ask(object, |context| platform.position(&json, context, images)),
                object,
                json,
            }
        };
        let pools = match platform.cluster_name(object.view().metadata()) {
            Ok(name) => fleet.pools(object, platform.pool_kind(), name),
            // Without a name its pools cannot be found, which matters only if some are there.
            Err(why) if fleet.has_any(platform.pool_kind(), object.namespace()) => Err(why),
            Err(_) => Ok(Vec::new()),
        };
        let hidden_pools = pools.as_ref().err().map(|why| why.reason.clone());
        let (control_plane, pools) =
            (member(object), Vec::from_iter(pools.into_iter().flatten().map(member)));
        let view = object.kind().read(&control_plane.json);
        let facts = ClusterFacts {
            original: &control_plane.json,
            view: view.as_ref(),
            settings: &fleet.settings,
            images,
        };
        let subscription =
            platform.subscription(&facts, &Vec::from_iter(pools.iter().map(|pool| &pool.json)));
        Some(Self { platform, control_plane, view, pools, hidden_pools, subscription })
    }

    pub fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        [&self.control_plane].into_iter().chain(&self.pools)
    }

    /// False if it is being deleted, or if only `--live` or `--previous` has it and its pools.
    pub fn is_asked_about(&self) -> bool {
        self.members().any(|member| member.object.is_in_paths())
            && !self.control_plane.object.is_being_deleted()
    }
}
