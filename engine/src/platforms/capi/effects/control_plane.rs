//! What a change does to a control plane that has a manifest of its own.

use serde_json::Value;

use super::family::Family;
use super::fields::{add_pauses, add_rollout_time, references_differ, running, sized, version_change};
use super::kubeadm;
use crate::model::KubernetesVersion;
use crate::model::effect::{Action, Effect, Json, PoolChange, Providers, Role, Subject, differences};
use crate::platforms::capi::Provider;
use crate::read::Text;

/// Where the providers keep the reference to their machines' template.
const MACHINE_TEMPLATE: &[&str] = &[
    "machineTemplate.spec.infrastructureRef",
    "machineTemplate.infrastructureRef",
    "infrastructureRef",
    "infrastructureTemplate",
];

pub fn effects(subject: Subject, providers: &Providers) -> Vec<Effect> {
    let (family, objects @ [before, _]) = (Family::of(subject), subject.sides());
    let specs @ [_, spec] = objects.map(|object| object.at("spec"));
    let has_machines = subject.kind == kubeadm::KIND || !spec.at_any(MACHINE_TEMPLATE).is_null();
    let mut change = if has_machines {
        sized(specs.map(|spec| spec.at("replicas")), [None; 2], running(before))
    } else {
        PoolChange::default()
    };
    if let Some(effect) = Effect::of_whole_part(subject, Role::ControlPlane, family.cluster.map(|it| it.fate))
    {
        return vec![as_whole(effect.with_sizes(change.sizes), subject, family, providers)];
    }
    if has_machines {
        add_causes(subject, specs, &mut change);
    }
    add_pauses(objects, family.cluster, &mut change);
    let about = Effect::new(Action::Roll, Role::ControlPlane, subject).in_cluster(family.name);
    match version_change(specs, "version").filter(|versions| !are_alike(subject.kind, *versions)) {
        // Only kubeadm is known to replace its machines for a new version.
        Some(versions) => upgrade(versions, subject.kind == kubeadm::KIND, change, about.clone(), about),
        None if has_machines => change.effects(about),
        None => Vec::new(),
    }
}

/// A control plane that comes or goes without its Cluster stands for the whole cluster.
fn as_whole(effect: Effect, subject: Subject, family: Family, providers: &Providers) -> Effect {
    if effect.follows_cluster {
        return effect.in_cluster(family.name);
    }
    let takes_pools =
        effect.action == Action::Delete && providers.control_planes_that_delete_pools.contains(&subject.kind);
    let pools = if takes_pools { family.workers(providers) } else { Vec::new() };
    let sizes =
        pools.into_iter().flat_map(|pool| super::workers::effects(pool, providers)).filter_map(|it| it.nodes);
    let nodes = sizes.chain(effect.nodes).reduce(|sum, size| [sum, size].into_iter().sum());
    Effect { role: Role::Cluster, nodes, ..effect }
}

/// The upgrade of `cluster`. If that replaces the control plane's machines, it stands for their roll.
pub fn upgrade(
    versions: [&str; 2],
    replaces_machines: bool,
    change: PoolChange,
    cluster: Effect,
    control_plane: Effect,
) -> Vec<Effect> {
    let [before, after] = change.sizes;
    let upgrade = Effect {
        action: Action::Upgrade,
        role: Role::Cluster,
        versions: Some(versions.map(str::to_owned)),
        waits: change.scaling_waits,
        ..cluster
    };
    if replaces_machines {
        vec![Effect { nodes: after, nodes_before: before.filter(|_| before != after), ..upgrade }]
    } else {
        [vec![upgrade], change.effects(control_plane)].concat()
    }
}

fn are_alike(kind: &str, versions: [&str; 2]) -> bool {
    let parsed = versions.map(|version| KubernetesVersion::in_field(&Text::Present(version.to_owned())));
    matches!((Provider::of_kind(kind), parsed), (Some(provider), [Ok(Some(from)), Ok(Some(to))])
        if from != to && provider.treats_alike(from, to))
}

fn add_causes(subject: Subject, specs: [&Value; 2], change: &mut PoolChange) {
    let is_kubeadm = subject.kind == kubeadm::KIND;
    if references_differ(specs.map(|spec| spec.at_any(MACHINE_TEMPLATE))) {
        change.add_cause(is_kubeadm, "its machines' infrastructureRef");
    }
    // Fields have moved between API versions, so the same configuration may look different.
    let [version_before, version] = subject.sides().map(|object| object.text("apiVersion"));
    for (path, is_certain) in edits(subject.kind, specs) {
        change.add_cause(is_certain && version_before == version, format!("spec.{path}"));
    }
    if is_kubeadm {
        add_rollout_time(specs, subject.fleet.now(), change);
    }
}

/// The paths within a spec whose edits may replace the machines, each with whether it surely does.
pub fn edits(kind: &str, specs: [&Value; 2]) -> Vec<(String, bool)> {
    if kind == kubeadm::KIND {
        return kubeadm::edits(specs);
    }
    let is_told_elsewhere = |path: &String| {
        ["version", "replicas", "machineTemplate"]
            .iter()
            .chain(MACHINE_TEMPLATE)
            .any(|told| path.starts_with(told))
    };
    differences(specs, &[])
        .into_iter()
        .filter(|path| !is_told_elsewhere(path))
        .map(|path| (path, false))
        .collect()
}
