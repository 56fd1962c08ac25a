//! Which objects an object names, and the rule `missing-reference`.

use cluster_lifecycle_engine::model::{Finding, Report};

use super::fields::Fields;
use super::objects::{CLUSTER_API, HYPERSHIFT, Object, Objects, State, Target};
use crate::yaml::Node;

/// The references that are only a name: the API group of the object that has one, its path, and the kind that
/// it names. Every other reference is a map with a `kind` and a `name`, wherever it stands.
const BY_NAME: [(&str, &str, &str); 5] = [
    (HYPERSHIFT, "spec.clusterName", "HostedCluster"),
    (CLUSTER_API, "spec.clusterName", "Cluster"),
    (CLUSTER_API, "spec.template.spec.clusterName", "Cluster"),
    ("controlplane.cluster.x-k8s.io", "spec.rosaNetworkRef.name", "ROSANetwork"),
    ("controlplane.cluster.x-k8s.io", "spec.rosaRoleConfigRef.name", "ROSARoleConfig"),
];

/// The two lists of workers, which a topology and a class name alike.
pub const WORKER_LISTS: [&str; 2] = ["machineDeployments", "machinePools"];

pub struct Reference<'a> {
    /// The field that has the name.
    pub path: String,
    pub target: Target<'a>,
}

pub fn all_in<'a>(object: &Object<'a>, tree: &'a Node) -> Vec<Reference<'a>> {
    let mut found = Vec::from_iter(class_in(object, tree));
    for (group, path, kind) in BY_NAME.into_iter().filter(|(group, ..)| *group == object.document.group) {
        let group = (!kind.starts_with("ROSA")).then_some(group);
        let target = |name| Target { group, kind, namespace: object.namespace, name };
        found.extend(tree.final_text(path).map(|name| Reference { path: path.into(), target: target(name) }));
    }
    if let Some(spec) = tree.at("spec") {
        add_typed(spec, "spec".into(), object.namespace, &mut found);
    }
    found
}

fn add_typed<'a>(node: &'a Node, path: String, namespace: &'a str, found: &mut Vec<Reference<'a>>) {
    if let (Some(kind), Some(name)) = (node.text_at("kind"), node.final_text("name")) {
        let in_version = || Some(node.text_at("apiVersion")?.rsplit_once('/').unwrap_or_default().0);
        let group = node.text_at("apiGroup").or_else(in_version);
        let namespace = node.final_text("namespace").unwrap_or(namespace);
        return found
            .push(Reference { path: path + ".name", target: Target { group, kind, namespace, name } });
    }
    // A variable or a patch may hold anything.
    let may_hold_one = |node: &Node| !node.members().is_empty() || !node.entries().is_empty();
    for member in node.members().iter().filter(|it| may_hold_one(&it.value) && it.key != "value") {
        add_typed(&member.value, format!("{path}.{}", member.key), namespace, found);
    }
    for (index, entry) in node.entries().iter().enumerate().filter(|(_, entry)| may_hold_one(entry)) {
        add_typed(entry, format!("{path}[{index}]"), namespace, found);
    }
}

/// The ClusterClass that a version of a Cluster names.
pub fn class_in<'a>(cluster: &Object<'a>, tree: &'a Node) -> Option<Reference<'a>> {
    let (path, _) = tree.first_of(&["spec.topology.classRef.name", "spec.topology.class"])?;
    let elsewhere = tree
        .final_text("spec.topology.classRef.namespace")
        .or(tree.final_text("spec.topology.classNamespace"));
    let namespace = elsewhere.unwrap_or(cluster.namespace);
    let target =
        Target { group: Some(CLUSTER_API), kind: "ClusterClass", namespace, name: tree.final_text(path)? };
    Some(Reference { path: path.into(), target })
}

/// The entry of a class that defines one class of workers.
pub fn worker_class<'n>(class: &'n Node, list: &str, name: &str) -> Option<&'n Node> {
    class.at("spec.workers")?.entries_at(list).iter().find(|entry| entry.text_at("class") == Some(name))
}

/// Each worker of a topology, with the name of its list and its path.
pub fn workers(cluster: &Node) -> impl Iterator<Item = (&'static str, String, &Node)> {
    WORKER_LISTS.into_iter().flat_map(move |list| {
        let entries = cluster.at("spec.topology.workers").map_or(&[][..], |workers| workers.entries_at(list));
        entries
            .iter()
            .enumerate()
            .map(move |(at, it)| (list, format!("spec.topology.workers.{list}[{at}]"), it))
    })
}

/// Whether the change takes this class of workers out of a ClusterClass.
pub fn drops_worker_class(class: &Object, list: &str, name: &str) -> bool {
    class.state == State::Written
        && worker_class(class.now(), list, name).is_none()
        && class.earlier().is_some_and(|earlier| worker_class(earlier, list, name).is_some())
}

/// Whether the change takes away the object or a part of it that others can name.
pub fn loses_a_name(object: &Object) -> bool {
    let drops_one_of = |list: &&str| {
        let before = object.earlier().and_then(|earlier| earlier.at("spec.workers"));
        let mut names = before.iter().flat_map(|it| it.entries_at(list)).filter_map(|it| it.text_at("class"));
        names.any(|name| drops_worker_class(object, list, name))
    };
    match object.state {
        State::Removed => !["NodePool", "MachineDeployment", "MachinePool"].contains(&object.kind()),
        _ => object.kind() == "ClusterClass" && WORKER_LISTS.iter().any(drops_one_of),
    }
}

pub fn report_missing<'a>(object: &Object<'a>, objects: &Objects<'a>, report: &mut Report) {
    let mut reported = Vec::new();
    for Reference { path, target } in all_in(object, object.now()) {
        let Some(named) = objects.position(target, object).map(|at| &objects.all[at]) else { continue };
        let Target { kind, name, .. } = target;
        if named.state == State::Removed && counts(object, kind) && !reported.contains(&target) {
            reported.push(target);
            let problem =
                format!("this change removes or renames the {kind} {name}, which is still named here");
            report.finding(Finding::new(path, problem, format!("keep that {kind}, or name another")));
        } else if kind == "ClusterClass" {
            for (list, path, worker) in workers(object.now()) {
                if let Some(class) = worker.text_at("class").filter(|it| drops_worker_class(named, list, it))
                {
                    let problem =
                        format!("this change takes the worker class {class} out of the ClusterClass {name}");
                    let remedy = "keep that worker class until no Cluster uses it";
                    report.finding(Finding::new(path + ".class", problem, remedy));
                }
            }
        }
    }
}

/// What only the cluster holds goes away with its cluster, and old machines go away as their pool rolls.
fn counts(referrer: &Object, named_kind: &str) -> bool {
    referrer.state != State::InCluster
        || !["Cluster", "HostedCluster"].contains(&named_kind)
            && !["Machine", "MachineSet"].contains(&referrer.kind())
}
