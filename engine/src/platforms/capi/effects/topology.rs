//! What a change does to the parts of a Cluster's topology, which have no manifests of their own.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::class::{
    self, BOOTSTRAP_TEMPLATE, CONTROL_PLANE_TEMPLATE, INFRASTRUCTURE_TEMPLATE, MACHINE_TEMPLATE, Part,
    PartClass, Template,
};
use super::family::{DEPLOYMENT, MACHINE_POOL};
use super::fields::{
    add_pauses, add_rollout_time, add_strategies, autoscaler_range, sized, strategy, version_change,
};
use super::{control_plane, kubeadm, workers};
use crate::model::effect::{
    Action, Effect, Json, MachineEdit, PoolChange, Providers, Role, Side, Subject, differences,
};

const VERSION: &str = "the cluster's spec.topology.version";
const DEFER_UPGRADE: &str = "topology.cluster.x-k8s.io/defer-upgrade";
/// This also holds back the workers that are listed after the one that has it.
const HOLD_SEQUENCE: &str = "topology.cluster.x-k8s.io/hold-upgrade-sequence";

/// One part of a topology, before the change and after it.
#[derive(Clone, Copy)]
struct PartChange<'a> {
    cluster: Subject<'a>,
    part: Part,
    topologies: [&'a Value; 2],
    /// What the topology says of this part.
    entries: [&'a Value; 2],
    classes: [PartClass<'a>; 2],
}

/// A topology's worker on one side of the change.
#[derive(Clone, Copy)]
struct Worker<'a> {
    entry: &'a Value,
    is_upgrade_deferred: bool,
}

pub fn effects(cluster: Subject, providers: &Providers) -> Vec<Effect> {
    let topologies = cluster.sides().map(|object| object.at("spec.topology"));
    // A Cluster that gains a topology adopts the objects that it has.
    if topologies.iter().any(|topology| topology.is_null()) {
        return Vec::new();
    }
    let change_of = |part, entries| PartChange {
        cluster,
        part,
        topologies,
        entries,
        classes: PartClass::of(cluster, part, entries),
    };
    let mut effects =
        change_of(Part::ControlPlane, topologies.map(|it| it.at("controlPlane"))).on_control_plane();
    for part in [Part::Deployment, Part::Pool] {
        let [mut before, after] = topologies.map(|topology| workers_by_name(topology, part));
        for (name, new) in after {
            let old = before.remove(name);
            let change = change_of(part, [old.unwrap_or(new).entry, new.entry]);
            match (Action::of_fate(cluster.fate), old) {
                (None, Some(old)) => {
                    effects.extend(change.on_worker([old, new].map(|it| it.is_upgrade_deferred), providers));
                }
                (action, _) => effects.push(change.as_whole(action.unwrap_or(Action::Create))),
            }
        }
        effects.extend(before.into_values().map(|old| Effect {
            reasons: vec!["its removal from the cluster's topology".to_owned()],
            ..change_of(part, [old.entry; 2]).as_whole(Action::Delete)
        }));
    }
    effects
}

fn workers_by_name(topology: &Value, part: Part) -> HashMap<&str, Worker<'_>> {
    let mut is_held = false;
    let workers = topology.entries(part.path()).iter().filter_map(|entry| {
        is_held |= entry.annotation(HOLD_SEQUENCE).is_some();
        let is_upgrade_deferred = is_held || entry.annotation(DEFER_UPGRADE).is_some();
        Some((entry.text("name")?, Worker { entry, is_upgrade_deferred }))
    });
    workers.collect()
}

impl<'a> PartChange<'a> {
    /// Names the part as Cluster API will, without the random letters at the end.
    fn about(self, action: Action) -> Effect {
        let ([_, entry], cluster) = (self.entries, self.cluster.name);
        let worker = || format!("{cluster}-{}", entry.text("name").unwrap_or_default());
        let (role, kind, name) = match self.part {
            Part::Deployment => (Role::Pool, DEPLOYMENT.to_owned(), worker()),
            Part::Pool => (Role::Pool, MACHINE_POOL.to_owned(), worker()),
            Part::ControlPlane => {
                let template = self.template(CONTROL_PLANE_TEMPLATE);
                let kind = template.as_ref().map_or("ControlPlane", Template::makes);
                (Role::ControlPlane, kind.to_owned(), cluster.to_owned())
            }
        };
        Effect { kind, name, ..Effect::new(action, role, self.cluster).in_cluster(Some(cluster)) }
    }

    fn as_whole(self, action: Action) -> Effect {
        Effect {
            follows_cluster: self.cluster.comes_or_goes(),
            ..self.about(action).with_sizes(self.sized().sizes)
        }
    }

    fn template(self, paths: &[&str]) -> Option<Template<'a>> {
        PartClass::template(self.classes, paths)
    }

    fn sized(self) -> PoolChange {
        let range =
            |entry, class: PartClass| autoscaler_range(&[entry, class.entry, class.entry.at("template")]);
        let ([before, after], [class_before, class]) = (self.entries, self.classes);
        sized(
            self.entries.map(|entry| entry.at("replicas")),
            [range(before, class_before), range(after, class)],
            None,
        )
    }

    /// A field of the part, for which its class may give a default.
    fn with_default<T>(self, read: impl Fn(&'a Value) -> Option<T>) -> [Option<T>; 2] {
        let ([before, after], [class_before, class]) = (self.entries, self.classes);
        [read(before).or(read(class_before.entry)), read(after).or(read(class.entry))]
    }

    fn on_control_plane(self) -> Vec<Effect> {
        let [_, class] = self.classes;
        let has_machines = match class.entry {
            Value::Null => self.entries.iter().any(|entry| !entry.at("replicas").is_null()),
            entry => !entry.at_any(MACHINE_TEMPLATE).is_null(),
        };
        if let Some(action) = Action::of_fate(self.cluster.fate) {
            return has_machines.then(|| self.as_whole(action)).into_iter().collect();
        }
        let mut change = if has_machines { self.sized() } else { PoolChange::default() };
        if has_machines {
            self.add_causes_of_patches(&mut change);
            self.add_template(MACHINE_TEMPLATE, &mut change, |_, specs| every_difference(specs));
            self.add_template(CONTROL_PLANE_TEMPLATE, &mut change, |template, specs| {
                control_plane::edits(template.makes(), specs)
            });
            add_rollout_time(self.entries, self.cluster.fleet.now(), &mut change);
        }
        add_pauses(self.cluster.sides(), Some(self.cluster), &mut change);
        let (cluster, own) =
            (Effect::new(Action::Upgrade, Role::Cluster, self.cluster), self.about(Action::Roll));
        match version_change(self.topologies, "version") {
            Some(versions) => control_plane::upgrade(versions, has_machines, change, cluster, own),
            None if has_machines => change.effects(own),
            None => Vec::new(),
        }
    }

    fn on_worker(self, is_deferred: [bool; 2], providers: &Providers) -> Vec<Effect> {
        let (mut change, versions) = (self.sized(), version_change(self.topologies, "version"));
        self.add_causes_of_patches(&mut change);
        if self.part == Part::Pool {
            self.add_causes_of_pool(versions, providers, &mut change);
        } else {
            versions.iter().for_each(|_| change.rolls(VERSION));
            self.add_causes_of_deployment(&mut change);
        }
        // A deferral holds a worker back only while an upgrade is due, and then it holds back every edit.
        if versions.is_some() || is_deferred == [true, false] {
            change.hold_roll(
                is_deferred,
                "until its upgrade is no longer deferred",
                "its upgrade's deferral",
            );
            change.scaling_waits = change.roll_waits.filter(|_| matches!(is_deferred, [_, true]));
        }
        add_pauses(self.cluster.sides(), Some(self.cluster), &mut change);
        change.effects(self.about(Action::Roll))
    }

    fn add_causes_of_deployment(self, change: &mut PoolChange) {
        let [domain_before, domain] = self.with_default(|entry| entry.text("failureDomain"));
        if domain_before != domain {
            change.rolls("its failureDomain");
        }
        for paths in [BOOTSTRAP_TEMPLATE, INFRASTRUCTURE_TEMPLATE] {
            self.add_template(paths, change, |_, specs| every_difference(specs));
        }
        add_rollout_time(self.entries, self.cluster.fleet.now(), change);
        add_strategies(self.with_default(strategy), change);
    }

    /// A pool's objects are edited in place, and its provider decides what that means.
    fn add_causes_of_pool(self, versions: Option<[&str; 2]>, providers: &Providers, change: &mut PoolChange) {
        let is_edited = |template: &Template| {
            template.specs.map_or(template.is_another, |specs| !every_difference(specs).is_empty())
        };
        let edit = MachineEdit {
            version: versions.map(|versions| (versions, VERSION)),
            other_bootstrap: None,
            edited_bootstrap: self.template(BOOTSTRAP_TEMPLATE).filter(is_edited).map(|it| it.described()),
        };
        let template = self.template(INFRASTRUCTURE_TEMPLATE);
        let provider = workers::provider_of(template.as_ref().map(Template::makes), providers);
        let specs = template.as_ref().and_then(|template| template.specs);
        workers::add_causes_of_provider(provider, specs.unwrap_or([&Value::Null; 2]), &edit, change);
        if let Some(template) = template.filter(|template| template.specs.is_none() && template.is_another) {
            change.may_roll(template.described());
        }
        let [_, class] = self.classes;
        if !class.patches().is_empty() {
            change.doubt_causes();
        }
    }

    /// The controller compares what it builds from a template, so a new name with the same contents rolls nothing.
    fn add_template(
        self,
        paths: &[&str],
        change: &mut PoolChange,
        edits: impl Fn(&Template, [&Value; 2]) -> Vec<(String, bool)>,
    ) {
        let (Some(template), [_, class]) = (self.template(paths), self.classes) else { return };
        match template.specs {
            Some(specs) => edits(&template, specs).into_iter().for_each(|(path, is_certain)| {
                let is_doubtful = class.may_overwrite(&template, &path) || template.may_be_default(&path);
                change.add_cause(is_certain && !is_doubtful, template.described());
            }),
            None if template.is_another => change.may_roll(template.described()),
            None => {}
        }
    }

    /// What these edits do could be told only by running the patches.
    fn add_causes_of_patches(self, change: &mut PoolChange) {
        let ([before, after], [class_before, class]) = (self.entries, self.classes);
        if class::name_in(self.cluster, Side::Before) != class::name_in(self.cluster, Side::After) {
            change.may_roll("the cluster's move to another ClusterClass");
        }
        if before.text("class") != after.text("class") {
            change.may_roll("its move to another class of worker");
        }
        let patches = class.patches();
        if class_before.patches() != patches {
            change.may_roll("the patches of its ClusterClass");
        }
        let [topology_before, topology] = self.topologies;
        let (old, new) = (variables_of(topology_before, before, class), variables_of(topology, after, class));
        for name in old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)) {
            change.may_roll(format!("the variable {name}"));
        }
        for field in ["replicas", "metadata"].into_iter().filter(|field| before.at(field) != after.at(field))
        {
            let variable = format!("{}.{field}", self.part.builtin());
            if patches
                .iter()
                .any(|(condition, definition)| format!("{condition}{definition}").contains(&variable))
            {
                change.may_roll(format!("a patch that reads its {field}"));
            }
        }
    }
}

/// The variables that a part sees, by name. Cluster API's webhook fills in the class's defaults.
fn variables_of<'a>(
    topology: &'a Value,
    entry: &'a Value,
    class: PartClass<'a>,
) -> BTreeMap<&'a str, &'a Value> {
    let defaults =
        class.spec.entries("variables").iter().map(|it| (it, it.at("schema.openAPIV3Schema.default")));
    let written = topology.entries("variables").iter().chain(entry.entries("variables.overrides"));
    let all = defaults.chain(written.map(|variable| (variable, variable.at("value"))));
    all.filter(|(_, value)| !value.is_null())
        .filter_map(|(variable, value)| Some((variable.text("name")?, value)))
        .collect()
}

fn every_difference([before, after]: [&Value; 2]) -> Vec<(String, bool)> {
    if before == after {
        return Vec::new();
    }
    let paths = differences([&kubeadm::in_one_form(before), &kubeadm::in_one_form(after)], kubeadm::DEFAULTS);
    paths.into_iter().map(|path| (path, true)).collect()
}
