//! What a change does to a MachineDeployment, or to a MachinePool and the provider's pool behind it.

use serde_json::Value;

use super::family::{DEPLOYMENT, Family, MACHINE_POOL, machine_pool_of, referred_to};
use super::fields::{
    add_pauses, add_rollout_time, add_strategies, autoscaler_range, references_differ, running, sized,
    strategy, version_change,
};
use super::sizes::SIZE_MANAGED_ELSEWHERE;
use crate::model::effect::{
    Action, Effect, Fate, Json, Link, MachineEdit, PoolChange, PoolProvider, Providers, Role, Side, Size,
    Subject, UNTIL_PAUSE_ENDS, differences,
};

pub const USERS_OF_BOOTSTRAP: Link =
    Link::new(MACHINE_POOL, &["spec", "template", "spec", "bootstrap", "configRef", "name"]);
const VERSION: &str = "spec.template.spec.version";
const INFRASTRUCTURE: &str = "spec.template.spec.infrastructureRef";
const BOOTSTRAP: &str = "spec.template.spec.bootstrap";

pub fn effects(subject: Subject, providers: &Providers) -> Vec<Effect> {
    let family = Family::of(subject);
    let whole = Effect::of_whole_part(subject, Role::Pool, family.fate(providers));
    let (mut change, named) = match subject.kind {
        DEPLOYMENT => (of_deployment(subject), subject),
        MACHINE_POOL => of_machine_pool(subject, providers),
        _ if is_told_by_its_machine_pool(subject, family, providers) => return Vec::new(),
        _ => (of_provider_pool(subject, providers), subject),
    };
    if let Some(effect) = whole {
        return vec![effect.with_sizes(change.sizes).in_cluster(family.name)];
    }
    add_pauses(subject.sides(), family.cluster, &mut change);
    add_pauses(named.sides(), None, &mut change);
    change.effects(Effect::new(Action::Roll, Role::Pool, named).in_cluster(family.name))
}

/// The two objects are one pool, unless the provider's comes or goes by itself.
fn is_told_by_its_machine_pool(pool: Subject, family: Family, providers: &Providers) -> bool {
    machine_pool_of(pool).is_some_and(|owner| {
        !pool.comes_or_goes() || owner.comes_or_goes() || family.fate(providers) == Some(Fate::Deleted)
    })
}

fn of_deployment(subject: Subject) -> PoolChange {
    let objects @ [before, _] = subject.sides();
    let at = |path| objects.map(|object| object.at(path));
    let ranges = objects.map(|object| autoscaler_range(&[object]));
    let mut change = sized(at("spec.replicas"), ranges, running(before));
    let [domain_before, domain] = objects.map(|object| object.text("spec.template.spec.failureDomain"));
    let [version_before, version] = objects.map(|object| Some(object.text(VERSION)?.trim_start_matches('v')));
    let causes = [
        (version_before != version, VERSION),
        (references_differ(at(INFRASTRUCTURE)), INFRASTRUCTURE),
        (bootstraps_differ(at(BOOTSTRAP)), BOOTSTRAP),
        (domain_before != domain, "spec.template.spec.failureDomain"),
    ];
    causes.into_iter().filter(|(is_changed, _)| *is_changed).for_each(|(_, field)| change.rolls(field));
    add_rollout_time(at("spec"), subject.fleet.now(), &mut change);
    add_strategies(at("spec").map(strategy), &mut change);
    // This pause, unlike the others, lets scaling go on.
    change.hold_roll(
        at("spec.paused").map(|paused| paused.as_bool() == Some(true)),
        UNTIL_PAUSE_ENDS,
        "the pause",
    );
    change
}

/// Beside a `configRef`, it is a controller that writes the Secret's name.
fn bootstraps_differ(bootstraps @ [before, after]: [&Value; 2]) -> bool {
    references_differ(bootstraps.map(|bootstrap| bootstrap.at("configRef")))
        || after.at("configRef").is_null() && before.text("dataSecretName") != after.text("dataSecretName")
}

/// The change, and the object to name for it: the provider's, if that is the one that was edited.
fn of_machine_pool<'a>(subject: Subject<'a>, providers: &Providers) -> (PoolChange, Subject<'a>) {
    let objects @ [before, after] = subject.sides();
    let at = |path| objects.map(|object| object.at(path));
    let infrastructure = referred_to(subject, after.at(INFRASTRUCTURE));
    let provider = provider_of(after.at(INFRASTRUCTURE).text("kind"), providers);
    let specs = infrastructure.map_or([&Value::Null; 2], |pool| pool.sides().map(|object| object.at("spec")));

    let mut change = if objects.iter().any(|object| object.annotation(SIZE_MANAGED_ELSEWHERE).is_some()) {
        sized_by_cloud(before, specs, provider)
    } else {
        sized(at("spec.replicas"), objects.map(|object| autoscaler_range(&[object])), running(before))
    };
    let bootstrap = referred_to(subject, after.at(BOOTSTRAP).at("configRef"))
        .filter(|config| !differences(config.sides().map(|object| object.at("spec")), &[]).is_empty());
    let edit = MachineEdit {
        version: version_change(objects, VERSION).map(|versions| (versions, VERSION)),
        other_bootstrap: bootstraps_differ(at(BOOTSTRAP)).then(|| BOOTSTRAP.to_owned()),
        edited_bootstrap: bootstrap.map(|config| format!("the {} {}", config.kind, config.name)),
    };
    add_causes_of_provider(provider, specs, &edit, &mut change);
    if references_differ(at(INFRASTRUCTURE)) {
        change.may_roll(INFRASTRUCTURE);
    }
    let is_edited = !differences(specs, &[]).is_empty();
    (change, infrastructure.filter(|_| is_edited).unwrap_or(subject))
}

/// The change of a provider's pool whose MachinePool is not in the files.
fn of_provider_pool(subject: Subject, providers: &Providers) -> PoolChange {
    let objects @ [before, _] = subject.sides();
    let (provider, specs) =
        (provider_of(Some(subject.kind), providers), objects.map(|object| object.at("spec")));
    let size_holder = machine_pool_of(subject).map_or(before, |owner| owner.json(Side::Before));
    let mut change = sized_by_cloud(size_holder, specs, provider);
    add_causes_of_provider(provider, specs, &MachineEdit::default(), &mut change);
    change
}

/// The cloud keeps the pool's size, within the bounds in the provider's spec.
fn sized_by_cloud(before: &Value, specs: [&Value; 2], provider: Option<&PoolProvider>) -> PoolChange {
    let [range_before, range] = specs.map(|spec| (provider?.range)(spec));
    let asked = before.at("spec.replicas").as_i64().map(Size::exactly);
    let size = running(before).or(asked).or(range_before);
    let is_moved = range != range_before;
    PoolChange::of_sizes([size, range.filter(|_| is_moved).map(|range| range.keeping(size)).or(size)])
}

pub fn provider_of(kind: Option<&str>, providers: &Providers) -> Option<&'static PoolProvider> {
    providers.pools.iter().find(|provider| Some(provider.kind) == kind)
}

/// A MachinePool rolls nothing itself. With a provider that we do not know, any edit may roll it.
pub fn add_causes_of_provider(
    provider: Option<&PoolProvider>,
    specs: [&Value; 2],
    edit: &MachineEdit,
    change: &mut PoolChange,
) {
    if let Some(provider) = provider {
        return (provider.add_causes)(specs, edit, change);
    }
    edit.version.iter().for_each(|(_, field)| change.may_roll(*field));
    edit.other_bootstrap.iter().chain(&edit.edited_bootstrap).for_each(|cause| change.may_roll(cause));
    let edited = differences(specs, &[]).into_iter().filter(|path| !path.starts_with("providerID"));
    edited.for_each(|path| change.may_roll(format!("spec.{path}")));
}
