//! What a change does to Cluster API's clusters and their nodes, in v1beta1 and v1beta2.

mod class;
mod control_plane;
mod family;
mod fields;
mod kubeadm;
pub mod sizes;
mod topology;
mod workers;

use self::family::{CLUSTER, Family, Sort};
use self::fields::is_paused;
use crate::model::effect::{Action, Effect, Fate, Json, Link, Providers, Role, Size, Subject};

const USERS_OF_INFRASTRUCTURE: Link = Link::new(CLUSTER, &["spec", "infrastructureRef", "name"]);

pub fn reached_by<'a>(changed: Subject<'a>, providers: &Providers) -> Vec<Subject<'a>> {
    match (Sort::of(changed), changed.fate) {
        (Sort::Cluster, Fate::Deleted) => Family::of(changed).parts(providers),
        (Sort::Cluster, Fate::Updated) if matches!(changed.sides().map(is_paused), [true, false]) => {
            Family::of(changed).parts(providers)
        }
        (Sort::ControlPlane, Fate::Deleted)
            if providers.control_planes_that_delete_pools.contains(&changed.kind) =>
        {
            Family::of(changed).workers(providers)
        }
        (Sort::ProviderPool, Fate::Updated) => family::machine_pool_of(changed).into_iter().collect(),
        (Sort::BootstrapConfig, Fate::Updated) => changed.named_by(workers::USERS_OF_BOOTSTRAP),
        (Sort::Class, Fate::Updated) => class::clusters_of(changed),
        (Sort::Template, Fate::Updated) => {
            class::using(changed).into_iter().flat_map(class::clusters_of).collect()
        }
        _ => Vec::new(),
    }
}

pub fn on(subject: Subject, providers: &Providers) -> Vec<Effect> {
    match Sort::of(subject) {
        Sort::Cluster => on_cluster(subject, providers),
        Sort::ControlPlane | Sort::Worker | Sort::ProviderPool if Family::of(subject).generates(subject) => {
            Vec::new()
        }
        Sort::ControlPlane => control_plane::effects(subject, providers),
        Sort::Worker | Sort::ProviderPool => workers::effects(subject, providers),
        Sort::Infrastructure => on_infrastructure(subject).into_iter().collect(),
        Sort::BootstrapConfig | Sort::Class | Sort::Template | Sort::Other => Vec::new(),
    }
}

fn on_cluster(cluster: Subject, providers: &Providers) -> Vec<Effect> {
    let mut effects = topology::effects(cluster, providers);
    if let Some(action) = Action::of_fate(cluster.fate) {
        let parts = Family::of(cluster).parts(providers).into_iter().flat_map(|part| on(part, providers));
        let parts = parts.chain(effects.iter().cloned()).filter(|part| part.action == action);
        let sizes: Vec<Size> = parts.filter_map(|part| part.nodes).collect();
        let nodes = (!sizes.is_empty()).then(|| sizes.into_iter().sum());
        effects.push(Effect { nodes, ..Effect::new(action, Role::Cluster, cluster) });
    }
    effects
}

/// A provider's cluster object has an effect of its own only if it is deleted from under its Cluster.
fn on_infrastructure(subject: Subject) -> Option<Effect> {
    let still_uses_it = |cluster: &Subject| {
        let [_, after] = cluster.sides();
        let reference = after.at("spec.infrastructureRef");
        !cluster.comes_or_goes()
            && (reference.text("kind"), reference.text("name")) == (Some(subject.kind), Some(subject.name))
    };
    let users = (subject.fate == Fate::Deleted).then(|| subject.named_by(USERS_OF_INFRASTRUCTURE))?;
    let cluster = users.into_iter().find(still_uses_it)?;
    Some(Effect::new(Action::Delete, Role::Infrastructure, subject).in_cluster(Some(cluster.name)))
}
