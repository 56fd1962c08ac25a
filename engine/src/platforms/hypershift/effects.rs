//! What a change does to HostedClusters and their nodes.

mod configs;
mod machines;

use super::hosted_cluster::HostedCluster;
use super::images::version_without_lookups;
use super::node_pool::NodePool;
use super::rollout::{ROLLOUT_TRIGGERS, is_paused, may_roll_pools};
use crate::model::effect::{
    Action, Effect, Fate, Link, Manner, PoolChange, Role, Subject, UNTIL_MACHINES_ARE_DELETED,
    UNTIL_PAUSE_ENDS,
};
use crate::model::{Resource, is_same_image};
use crate::read::Text;

const POOLS: Link = Link::new("NodePool", &["spec", "clusterName"]);
const HAPROXY_IMAGE: &str = "hypershift.openshift.io/haproxy-image";

pub fn reached_by(changed: Subject<'_>) -> Vec<Subject<'_>> {
    let Some([old, new]) = changed.views::<HostedCluster>() else { return configs::pools_that_use(changed) };
    let reaches_pools = changed.fate == Fate::Deleted
        || may_roll_pools(&old.spec, &new.spec)
        || old.spec.paused_until != new.spec.paused_until;
    if reaches_pools { changed.named_by(POOLS) } else { Vec::new() }
}

pub fn on(subject: Subject) -> Vec<Effect> {
    if let Some(cluster) = subject.views() {
        on_cluster(subject, cluster).into_iter().collect()
    } else {
        subject.views().map(|pool| on_pool(subject, pool)).unwrap_or_default()
    }
}

fn on_cluster(subject: Subject, [old, new]: [&HostedCluster; 2]) -> Option<Effect> {
    if let Some(action) = Action::of_fate(subject.fate) {
        let sizes = subject.named_by(POOLS).into_iter().filter_map(|pool| {
            let [old, new] = pool.views::<NodePool>()?;
            let counted = if action == Action::Delete { old } else { new };
            let is_of_the_other_side = matches!(
                (action, pool.fate),
                (Action::Delete, Fate::Created) | (Action::Create, Fate::Deleted)
            );
            (!is_of_the_other_side && cluster_name(counted) == Some(subject.name)).then(|| counted.size())
        });
        let sizes: Vec<_> = sizes.collect();
        let nodes = (!sizes.is_empty()).then(|| sizes.into_iter().sum());
        return Some(Effect { nodes, ..Effect::new(action, Role::Cluster, subject) });
    }
    let of_control_plane = [old.spec.control_plane_image().ok()?, new.spec.control_plane_image().ok()?];
    let (versions, is_certain) = [[&old.spec.release.image, &new.spec.release.image], of_control_plane]
        .into_iter()
        .filter_map(|images| release_change(subject, images, Some(old)))
        .find(|([from, to], _)| from != to)?;
    Some(Effect {
        versions: Some(versions),
        may: !is_certain,
        waits: is_paused(&new.spec.paused_until, subject.fleet.now()).then_some(UNTIL_PAUSE_ENDS),
        ..Effect::new(Action::Upgrade, Role::Cluster, subject)
    })
}

/// The versions of two release images that differ, and whether they are surely other versions. An image
/// whose version is unknown stands for itself.
fn release_change(
    subject: Subject,
    [old, new]: [&Text; 2],
    cluster: Option<&HostedCluster>,
) -> Option<([String; 2], bool)> {
    if is_same_image(old, new) {
        return None;
    }
    let described = |image: &String| {
        let status = cluster.map(|cluster| &cluster.status.version);
        let version = version_without_lookups(image, subject.fleet.settings(), status);
        (version.map_or_else(|| image.clone(), |version| version.to_string()), version.is_some())
    };
    let ((from, knows_from), (to, knows_to)) = (described(old.present()?), described(new.present()?));
    let is_certain = knows_from && knows_to && from != to;
    Some(([from, to], is_certain))
}

fn cluster_name(pool: &NodePool) -> Option<&str> {
    pool.spec.cluster_name.present().map(String::as_str)
}

fn on_pool(subject: Subject, pools @ [old, new]: [&NodePool; 2]) -> Vec<Effect> {
    // The API server lets no pool move to another cluster, so the earlier name is the one that holds.
    let name = cluster_name(old);
    let cluster = name.and_then(|name| subject.find(HostedCluster::KIND.name, name));
    let sizes = [old.size(), new.size_from(Some(old.size()))].map(Some);
    if let Some(effect) = Effect::of_whole_part(subject, Role::Pool, cluster.map(|cluster| cluster.fate)) {
        return vec![effect.with_sizes(sizes).in_cluster(name)];
    }
    let mut change = PoolChange::of_sizes(sizes);
    let dropped = if old.spec.replicas.is_absent() { "spec.autoScaling" } else { "spec.replicas" };
    change.dropped_field = new.names_no_size().then_some(dropped);
    if let Some(manner) = new.manner() {
        let clusters = cluster.and_then(Subject::views::<HostedCluster>);
        add_causes_in_cluster(subject, new, clusters, &mut change);
        add_causes_in_pool(subject, pools, clusters.map(|[old, _]| old), &mut change);
        change.in_place = manner == Manner::InPlace;
        // A pool that is updated in place gives a new machine template only to the nodes that it makes later.
        if !change.in_place && subject.fate == Fate::Updated {
            machines::add_causes(subject.sides(), &mut change);
        }
        add_holds(subject, pools, clusters, &mut change);
    }
    change.effects(Effect::new(Action::Roll, Role::Pool, subject).in_cluster(name))
}

fn add_causes_in_cluster(
    subject: Subject,
    pool: &NodePool,
    clusters: Option<[&HostedCluster; 2]>,
    change: &mut PoolChange,
) {
    let Some([old, new]) = clusters else { return };
    for trigger in ROLLOUT_TRIGGERS.iter().filter(|trigger| trigger.reaches(pool, subject.fleet.settings())) {
        let field = || format!("the cluster's {}", trigger.path);
        match ((trigger.is_changed)(&old.spec, &new.spec), trigger.only_if) {
            (Ok(false), _) => {}
            (Ok(true), None) => change.rolls(field()),
            (Ok(true), Some(condition)) => change.may_roll(format!("{}, if {condition}", field())),
            (Err(_), _) => change.may_roll(field()),
        }
    }
}

fn add_causes_in_pool(
    subject: Subject,
    pools @ [old, new]: [&NodePool; 2],
    cluster: Option<&HostedCluster>,
    change: &mut PoolChange,
) {
    // Another image of the same version may hold another boot image or HAProxy image.
    if let Some((_, is_certain)) =
        release_change(subject, pools.map(|pool| &pool.spec.release.image), cluster)
    {
        change.add_cause(is_certain, "spec.release.image");
    }
    match pools.map(|pool| pool.spec.os_image_stream.name.present().filter(|name| !name.is_empty())) {
        [old, new] if old == new => {}
        [Some(_), Some(_)] => change.rolls("spec.osImageStream.name"),
        _ => change.may_roll("spec.osImageStream.name, if the stream is not its version's default"),
    }
    if old.metadata.annotations.get(HAPROXY_IMAGE) != new.metadata.annotations.get(HAPROXY_IMAGE) {
        change.rolls(format!("the annotation {HAPROXY_IMAGE}"));
    }
    configs::add_causes(subject, pools, change);
}

fn add_holds(
    subject: Subject,
    pools: [&NodePool; 2],
    clusters: Option<[&HostedCluster; 2]>,
    change: &mut PoolChange,
) {
    let now = subject.fleet.now();
    let waits_for_deletion = pools.map(|pool| pool.manner() == Some(Manner::OnDelete));
    change.hold_roll(waits_for_deletion, UNTIL_MACHINES_ARE_DELETED, "the strategy OnDelete");
    change.pause(pools.map(|pool| is_paused(&pool.spec.paused_until, now)));
    let Some(clusters) = clusters else { return };
    let was_waiting = change.roll_waits;
    change.pause(clusters.map(|cluster| is_paused(&cluster.spec.paused_until, now)));
    // A cluster's pause stops Cluster API, which an update in place may not need.
    if change.in_place && change.roll_waits != was_waiting {
        change.roll_waits = None;
        change.doubt_causes();
    }
}
