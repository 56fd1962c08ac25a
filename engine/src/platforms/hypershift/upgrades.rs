//! How a HostedCluster and its NodePools are upgraded.

mod health;
mod next_image;
mod position;

use std::time::SystemTime;

use serde_json::{Value, json};

use self::next_image::CurrentImage;
use super::{FORCE_UPGRADE, HostedCluster, NodePool, UPGRADEABLE};
use crate::model::upgrade::{
    Architecture, Channel, ClusterFacts, Conditions, Edit, FieldPath, Hop, Platform, Position, Proposal,
    Release, ReleaseImages, Remark, Severity, Subscription, view_of,
};
use crate::model::{Context, Kind, Metadata, Minor, Resource, Settings, Skew, Versioned};
use crate::read::Known;

pub struct HyperShift;

impl Platform for HyperShift {
    fn control_plane_kind(&self) -> &'static Kind {
        HostedCluster::KIND
    }

    fn pool_kind(&self) -> &'static Kind {
        NodePool::KIND
    }

    fn version_path(&self) -> &'static str {
        HostedCluster::VERSION_PATH
    }

    fn cluster_name<'m>(&self, control_plane: &'m Metadata) -> Known<&'m str> {
        Ok(control_plane.name())
    }

    fn skew(&self, cluster: Minor, settings: &Settings) -> Skew<Minor> {
        Skew::of_pools::<NodePool>(cluster, settings)
    }

    fn rules_that_stop_an_upgrade(&self) -> &'static [&'static str] {
        &["cluster-upgradeable", "network-type", "release-supported", "upgrade-path"]
    }

    fn position(&self, object: &Value, context: &Context, images: &dyn ReleaseImages) -> Position {
        position::read(object, context, images)
    }

    fn subscription(&self, cluster: &ClusterFacts, pools: &[&Value]) -> Subscription {
        let payload = CurrentImage::of_original(cluster).payload;
        let architectures = match (payload.architecture, &payload.digest) {
            (Some(known), _) => vec![known],
            // The graphs of one of these may have the digest.
            (None, Some(_)) => {
                let of_pool =
                    |pool: &&Value| Architecture::named(view_of::<NodePool>(pool).spec.arch.present()?);
                vec![Architecture::MULTI, pools.iter().find_map(of_pool).unwrap_or(Architecture::AMD64)]
            }
            (None, None) => vec![Architecture::AMD64],
        };
        let channel = cluster.view.downcast().and_then(channel_of);
        Subscription { payload, architectures, group: channel.as_ref().map(|it| it.group.clone()), channel }
    }

    fn health(&self, object: &Value, position: &Position, context: &Context, now: SystemTime) -> Vec<Remark> {
        health::of_object(object, position, context, now)
    }

    fn before_rising(&self, cluster: &ClusterFacts) -> Vec<Remark> {
        cluster
            .view
            .downcast()
            .map(|hosted| health::before_rising(hosted, cluster.settings))
            .unwrap_or_default()
    }

    fn raise_control_plane(
        &self,
        cluster: &ClusterFacts,
        object: &Value,
        _from: &Release,
        hop: &Hop,
    ) -> Proposal {
        let hosted: HostedCluster = view_of(object);
        let image = CurrentImage::of_original(cluster).next(&hop.to);
        let channel = channel_of(&hosted).and_then(|current| {
            let next = Some(hop.channel_after(&current)).filter(|next| *next != current)?;
            Some(Edit::set("spec.channel", &next).noting_group(&current.group, &next.group))
        });
        let annotations = &hosted.metadata.annotations;
        let forces_another =
            annotations.has(FORCE_UPGRADE) && annotations.get(FORCE_UPGRADE).is(&image.reference) != Ok(true);
        let stale_force = forces_another.then(|| {
            Edit::remove(FieldPath::annotation(FORCE_UPGRADE))
                .noting("it names another image, which can stop the upgrade")
        });
        let mut proposal = image.proposal(HostedCluster::VERSION_PATH);
        proposal.edits.extend(channel.into_iter().chain(stale_force));
        proposal
    }

    fn raise_pool(
        &self,
        cluster: &ClusterFacts,
        control_plane: &Value,
        pool: &Value,
        to: &Release,
    ) -> Proposal {
        let image = CurrentImage::of_original(cluster).next_for_pool(
            &view_of(pool),
            image_in_spec(control_plane),
            to,
        );
        image.proposal(NodePool::VERSION_PATH)
    }

    fn name_release(&self, cluster: &ClusterFacts, release: &Release) -> Edit {
        Edit::set(HostedCluster::VERSION_PATH, CurrentImage::of_original(cluster).next(release).reference)
    }

    /// OpenShift turns `ClusterVersionUpgradeable` off for as long as it is upgrading.
    fn end_rollout(&self, control_plane: &mut Value) -> Option<Remark> {
        let conditions = Conditions::of(control_plane);
        Conditions::remove(control_plane, UPGRADEABLE);
        let message = conditions.unmet(UPGRADEABLE)?.message.present().map_or("", String::as_str);
        let text = format!(
            "not checked: {UPGRADEABLE} is not True during this upgrade: \"{message}\"; plan again after it"
        );
        Some(Remark::new(Severity::Unverified, text).of_rule("cluster-upgradeable"))
    }

    fn finish_control_plane(&self, control_plane: &mut Value, release: &Release) {
        let image = image_in_spec(control_plane);
        let mut history = vec![json!({"version": release, "image": image, "state": "Completed"})];
        let earlier = control_plane.pointer("/status/version/history").and_then(Value::as_array);
        history.extend(earlier.into_iter().flatten().cloned());
        let version = json!({"desired": {"version": release, "image": image}, "history": history});
        FieldPath::dotted("status.version").put(control_plane, version);
        FieldPath::dotted("status.controlPlaneVersion").put(control_plane, Value::Null);
        Conditions::remove(control_plane, "ClusterVersionRetrievedUpdates");
    }

    fn finish_pool(&self, pool: &mut Value, release: &Release) {
        FieldPath::dotted("status.version").put(pool, json!(release));
        FieldPath::dotted("status.nodesInfo").put(pool, Value::Null);
    }
}

fn channel_of(cluster: &HostedCluster) -> Option<Channel> {
    Channel::parse(cluster.spec.channel.present()?)
}

fn image_in_spec(object: &Value) -> Option<&str> {
    HostedCluster::VERSION_PATH.split('.').try_fold(object, |json, key| json.get(key))?.as_str()
}
