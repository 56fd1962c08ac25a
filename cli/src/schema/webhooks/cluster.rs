//! What the webhook of a Cluster refuses. The checks that need its ClusterClass are made if the run has read that.

use cluster_lifecycle_engine::model::Finding;

use super::review::{Review, bad_version, skipped_minor};
use super::updates;
use super::variables::Variables;
use super::workers::stalled_rollout;
use crate::schema::fields::{Fields, is_placeholder};
use crate::schema::objects::{Object, Objects, State};
use crate::schema::openapi::{is_cidr, nearest};
use crate::schema::references::{class_in, drops_worker_class, worker_class, workers};
use crate::yaml::Node;

const TOPOLOGY: &str = "spec.topology";
const VERSION: &str = "spec.topology.version";
const UNCHECKED_CLASS: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-class-name-check";
const UNCHECKED_VERSION: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-version-check";
const AUTOSCALER: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-";

pub fn check<'a>(review: &mut Review<'_, 'a>, objects: &Objects<'a>, variables: &Variables) {
    let (cluster, now) = (review.object, review.object.now());
    review.refuse_new(bad_blocks);
    if !now.has(TOPOLOGY) {
        // Under a topology, a controller writes these.
        updates::kept(review, "spec.infrastructureRef");
        return updates::kept(review, "spec.controlPlaneRef");
    }
    if cluster.earlier().is_some_and(|earlier| !earlier.has(TOPOLOGY)) && !now.has_annotation(UNCHECKED_CLASS)
    {
        updates::refuse(review, TOPOLOGY, "the addition of a topology", "leave it out");
    }
    review.refuse_new(|cluster| {
        let stalled = workers(cluster).filter_map(|(_, path, worker)| stalled_rollout(worker, &path));
        bad_version(cluster, VERSION).into_iter().chain(stalled).collect()
    });

    let position_of = |tree| objects.position(class_in(cluster, tree)?.target, cluster);
    let position = position_of(now).filter(|at| objects.all[*at].state != State::Removed);
    let class = position.map(|at| &objects.all[at]);
    check_move(review, class.map(Object::now));
    review.refuse_new(|cluster| fixed_and_autoscaled(cluster, class.map(Object::now)));
    let Some((position, class)) = position.zip(class) else { return };
    let earlier_position = cluster.earlier().and_then(position_of);
    let keeps_its_class = earlier_position == Some(position);
    let unfit = |cluster: &Node| {
        unlisted_version(cluster, class.now()).into_iter().chain(unknown_workers(cluster, class)).collect()
    };
    if keeps_its_class {
        review.refuse_new(unfit);
    } else {
        review.report.findings.extend::<Vec<_>>(unfit(now));
        review
            .report
            .findings
            .extend(earlier_position.and_then(|at| other_kinds(cluster, &objects.all[at], class)));
    }
    variables.check(review, position, class.now(), keeps_its_class);
}

fn bad_blocks(cluster: &Node) -> Vec<Finding> {
    let paths = ["spec.clusterNetwork.pods.cidrBlocks", "spec.clusterNetwork.services.cidrBlocks"];
    let blocks =
        paths.iter().flat_map(|path| cluster.entries_at(path).iter().enumerate().map(move |it| (path, it)));
    let bad = blocks.filter_map(|(path, (index, block))| {
        let text = block.text().filter(|text| !is_cidr(text) && !is_placeholder(text))?;
        Some(Finding::new(
            format!("{path}[{index}]"),
            format!("\"{text}\" is not a CIDR"),
            "write it like 10.0.0.0/16",
        ))
    });
    bad.collect()
}

/// A class that was not read may allow a skipped minor, so that is then left to `upgrade-path`.
fn check_move(review: &mut Review, class: Option<&Node>) {
    let is_checked = !review.object.now().has_annotation(UNCHECKED_VERSION);
    let Some((from, to)) = review.version_move(VERSION).filter(|_| is_checked) else { return };
    let plans_upgrades = |class: &Node| {
        class.has("spec.kubernetesVersions")
            || class.has("spec.upgrade.external.generateUpgradePlanExtension")
    };
    if (to.major, to.minor, to.patch) < (from.major, from.minor, from.patch) {
        let remedy = format!("keep v{from}, or set the annotation {UNCHECKED_VERSION}");
        review.refuse_move(VERSION, format!("a topology cannot go back from v{from} to v{to}"), remedy);
    } else if let Some((problem, remedy)) =
        skipped_minor(&from, &to).filter(|_| class.is_some_and(|it| !plans_upgrades(it)))
    {
        review.refuse_move(VERSION, problem, remedy);
    }
}

fn unlisted_version(cluster: &Node, class: &Node) -> Option<Finding> {
    let version = format!("v{}", cluster.final_text(VERSION)?.trim_start_matches('v'));
    let listed: Vec<_> = class.entries_at("spec.kubernetesVersions").iter().filter_map(Node::text).collect();
    (!listed.is_empty() && listed.iter().all(|it| *it != version && !is_placeholder(it))).then(|| {
        let problem = format!("the ClusterClass does not list {version} in kubernetesVersions");
        Finding::new(VERSION, problem, format!("add it there, or write one of {}", listed.join(", ")))
    })
}

/// A worker class that this change removes is left to `missing-reference`.
fn unknown_workers(cluster: &Node, class: &Object) -> Vec<Finding> {
    let unknown = workers(cluster).filter_map(|(list, path, worker)| {
        let name = worker.final_text("class")?;
        if worker_class(class.now(), list, name).is_some() || drops_worker_class(class, list, name) {
            return None;
        }
        let defined = class
            .now()
            .entries_at(&format!("spec.workers.{list}"))
            .iter()
            .filter_map(|it| it.text_at("class"));
        let remedy = nearest(name, defined)
            .map_or(format!("name a class from its {list}"), |it| format!("write {it}"));
        let problem = format!("the ClusterClass {} has no worker class {name}", class.document.name);
        Some(Finding::new(path + ".class", problem, remedy))
    });
    unknown.collect()
}

fn fixed_and_autoscaled(cluster: &Node, class: Option<&Node>) -> Vec<Finding> {
    let is_autoscaled = |owner: &Node| {
        let annotations = owner.first_of(&["metadata.annotations", "template.metadata.annotations"]);
        let is_a_bound = |key: &str| matches!(key.strip_prefix(AUTOSCALER), Some("min-size" | "max-size"));
        annotations.is_some_and(|(_, all)| all.members().iter().any(|it| is_a_bound(&it.key)))
    };
    let both = workers(cluster).filter(|(list, _, worker)| {
        let of_class = || worker_class(class?, list, worker.text_at("class")?);
        *list == "machineDeployments"
            && worker.has("replicas")
            && (is_autoscaled(worker) || of_class().is_some_and(is_autoscaled))
    });
    let problem = "this worker or its class has the autoscaler's annotations, so it may not set replicas";
    both.map(|(_, path, _)| Finding::new(path + ".replicas", problem, "remove replicas")).collect()
}

/// A Cluster may move only to a class whose templates are of the same kinds.
fn other_kinds(cluster: &Object, earlier: &Object, class: &Object) -> Option<Finding> {
    let differs = |part: &str| {
        let [from, to] = [earlier, class].map(|class| {
            let (_, reference) = class.now().at(part)?.first_of(&["templateRef", "ref"])?;
            reference.final_text("kind")
        });
        from.zip(to).filter(|(from, to)| from != to).map(|(from, to)| format!("a {to} in place of a {from}"))
    };
    let parts = ["spec.infrastructure", "spec.controlPlane", "spec.controlPlane.machineInfrastructure"];
    let problem =
        format!("the ClusterClass {} has {}", class.document.name, parts.into_iter().find_map(differs)?);
    let path = class_in(cluster, cluster.now())?.path;
    Some(Finding::new(path, problem, "keep the earlier class, or name one with the same kinds of template"))
}
