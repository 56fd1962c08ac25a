//! What the webhook of a KubeadmControlPlane refuses, beyond the fields in the table of updates.

use cluster_lifecycle_engine::model::Finding;

use super::review::{Review, bad_version, skipped_minor, version};
use crate::schema::fields::Fields;
use crate::schema::refusal::unverified;
use crate::yaml::Node;

const VERSION: &str = "spec.version";
const REPLICAS: &str = "spec.replicas";
const EXTERNAL_ETCD: &str = "spec.kubeadmConfigSpec.clusterConfiguration.etcd.external";
const COREDNS: &str = "spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag";
const SKIP_COREDNS: &str = "controlplane.cluster.x-k8s.io/skip-coredns";
const MAX_SURGE: [&str; 2] =
    ["spec.rollout.strategy.rollingUpdate.maxSurge", "spec.rolloutStrategy.rollingUpdate.maxSurge"];

pub fn check(review: &mut Review) {
    review.refuse_new(|it| {
        [bad_version(it, VERSION), bad_replicas(it), bad_surge(it)].into_iter().flatten().collect()
    });
    if let Some((problem, remedy)) =
        review.version_move(VERSION).and_then(|(from, to)| skipped_minor(&from, &to))
    {
        review.refuse_move(VERSION, problem, remedy);
    }
    check_coredns(review);
}

fn bad_replicas(plane: &Node) -> Option<Finding> {
    match plane.integer(REPLICAS)? {
        ..=0 => Some(Finding::new(REPLICAS, "a control plane needs at least one machine", "write 1, 3 or 5")),
        even if even % 2 == 0 && !plane.has(EXTERNAL_ETCD) => Some(Finding::new(
            REPLICAS,
            format!("{even} is an even number, which is refused where etcd runs on these machines"),
            format!("write {} or {}", even - 1, even + 1),
        )),
        _ => None,
    }
}

fn bad_surge(plane: &Node) -> Option<Finding> {
    let (path, _) = plane.first_of(&MAX_SURGE)?;
    // The webhook reads text that is no number, such as a percentage, as 0.
    let surge = plane.integer(path).or_else(|| Some(plane.final_text(path)?.parse().unwrap_or(0)))?;
    match surge {
        0 if plane.integer(REPLICAS)? < 3 => {
            Some(Finding::new(path, "a surge of 0 needs at least 3 replicas", "write 1"))
        }
        0 | 1 => None,
        _ => Some(Finding::new(path, format!("a control plane cannot surge by {surge}"), "write 0 or 1")),
    }
}

/// The webhook migrates CoreDNS by a table that grows with each release, and that never leads back.
fn check_coredns(review: &mut Review) {
    let (now, Some(earlier)) = (review.object.now(), review.object.earlier()) else { return };
    let released = |plane: &Node| {
        let version = version(plane.final_text(COREDNS)?.split(['-', '_', '+']).next()?)?;
        Some(version).filter(|_| !now.has_annotation(SKIP_COREDNS))
    };
    match released(earlier).zip(released(now)) {
        Some((from, to)) if to < from => review.refuse(
            COREDNS,
            format!("CoreDNS cannot be migrated back from {from} to {to}"),
            format!("keep {from}, or manage CoreDNS yourself under the annotation {SKIP_COREDNS}"),
        ),
        Some((from, to)) if to > from => {
            let why = format!(
                "the webhook takes CoreDNS {to} only if your release of Cluster API can migrate to it"
            );
            review.report.unverified(unverified(COREDNS, &why));
        }
        _ => {}
    }
}
