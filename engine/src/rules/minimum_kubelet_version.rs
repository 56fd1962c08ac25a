//! A cluster's minimum kubelet version may not shut out its own nodes.
//!
//! ## What it checks
//!
//! The minimum is `spec.configuration.node.minimumKubeletVersion`, or else the annotation
//! `cluster-lifecycle-policy/minimum-kubelet-version`, since released HyperShift CRDs drop that field.
//!
//! When a HostedCluster is created, or its minimum is set or raised, the minimum must be:
//!
//! - a Kubernetes version, `1.y.z`, with no pre-release part;
//! - on a minor no higher than the cluster's own. OpenShift 4.y has Kubernetes 1.(y+13);
//! - no higher than any kubelet that the cluster or its NodePools report. A pool that reports none
//!   counts at its release's minor.
//!
//! When a NodePool's version moves, other than forward, its Kubernetes minor must reach the minimum's.
//!
//! Flux writes a HostedCluster before its NodePools, and stops at a denial. So [there](../write-order.md) a
//! minimum above the kubelets only warns while a pool's release still has to change. Raise the pools in one
//! commit and the minimum in the next, and run the checker on both.
//!
//! ## Why
//!
//! An API server with a minimum refuses older kubelets, so their nodes drop out of the cluster.
//!
//! ## Example
//!
//! With this pool, which has Kubernetes 1.30, the cluster after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.17.9-multi"}
//! status: {version: 4.17.9}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata:
//!   name: prod
//!   annotations: {cluster-lifecycle-policy/minimum-kubelet-version: 1.31.0}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ```
//!
//! ## Fix
//!
//! Upgrade the pool first, or lower the minimum:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata:
//!   name: prod
//!   annotations: {cluster-lifecycle-policy/minimum-kubelet-version: 1.30.0}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - OpenShift's API, as HyperShift vendors it: [`NodeSpec.MinimumKubeletVersion`](https://github.com/openshift/hypershift/blob/3ee96155/api/vendor/github.com/openshift/api/config/v1/types_node.go)

use super::{Check, Rule};
use crate::model::{
    Action, Change, ControlPlane, Finding, Kind, KubernetesVersion, ListedPool, Minor, Pool, Report,
    Resource, WhichVersion, annotation_path, version_changed,
};
use crate::platforms::hypershift::{HostedCluster, NodePool};
use crate::read::{Cause, Known, Text, Unverified};

pub static RULE: Rule = Rule {
    compares_pool_with_cluster: true,
    checks: &[
        &Check::of_change(|old, new| minimum_field(old) != minimum_field(new), check_cluster),
        &Check::of_change(version_changed, check_pool),
    ],
    ..Rule::new("minimum-kubelet-version", Action::Deny)
};

const SPEC_PATH: &str = "spec.configuration.node.minimumKubeletVersion";
const ANNOTATION: &str = "cluster-lifecycle-policy/minimum-kubelet-version";

fn is_in_spec(cluster: &HostedCluster) -> bool {
    cluster.spec.configuration.node.minimum_kubelet_version.text() != Ok(None)
}

fn minimum_field(cluster: &HostedCluster) -> &Text {
    match is_in_spec(cluster) {
        true => &cluster.spec.configuration.node.minimum_kubelet_version,
        false => cluster.metadata.annotations.get(ANNOTATION),
    }
}

fn valid_minimum(cluster: &HostedCluster) -> Known<Option<KubernetesVersion>> {
    Ok(minimum_field(cluster).text()?.and_then(KubernetesVersion::parse_released))
}

fn check_cluster(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let cluster = change.object;
    let Some(text) = minimum_field(cluster).text()? else { return Ok(()) };
    let path = &if is_in_spec(cluster) { SPEC_PATH.to_owned() } else { annotation_path(ANNOTATION) };
    let Some(minimum) = valid_minimum(cluster)? else {
        let remedy =
            "write a kubelet's version as 1.y.z with no pre-release part, such as 1.31.0 for OpenShift 4.18";
        report.finding(Finding::new(
            path,
            format!("\"{text}\" is not a released Kubernetes version"),
            remedy,
        ));
        return Ok(());
    };
    if change.old.is_some_and(|old| valid_minimum(old).is_ok_and(|before| before >= Some(minimum))) {
        return Ok(());
    }

    // Each limit that the minimum is above, with the highest minimum that it allows.
    let mut limits = Vec::new();
    match change.own_versions().highest() {
        Ok(version) if minimum.minor > version.minor.kubernetes() => {
            let own = version.minor.kubernetes();
            let problem =
                format!("{minimum} is above Kubernetes 1.{own}, which the cluster has at {version}");
            limits.push((
                Finding::new(path, problem, "upgrade the cluster first"),
                KubernetesVersion { minor: own, patch: 0 },
            ));
        }
        Err(why) if why.is_unreadable() => report.unverified(why),
        _ => {}
    }
    if let Some(Some(oldest)) = report.part(kubelet_in(&change.stored().status.oldest_kubelet_version))
        && oldest < minimum
    {
        let problem = format!("{minimum} is above the cluster's oldest kubelet, {oldest}");
        let finding = Finding::new(path, problem, "upgrade those nodes first");
        limits.push((finding.cured_by(cure(change, minimum)), oldest));
    }
    let (mut older, mut unknown, mut oldest_of_pools) = (Vec::new(), Vec::new(), minimum);
    for pool in &report.part(change.node_pools()).unwrap_or_default() {
        let Kubelets { below, doubt } = Kubelets::of(pool, minimum, change);
        let name = pool.metadata.name();
        if let Some((oldest, shown)) = below {
            older.push(format!("{name} ({shown})"));
            oldest_of_pools = oldest_of_pools.min(oldest);
        }
        unknown.extend(doubt.map(|why| format!("{name} ({})", why.reason)));
    }
    if !older.is_empty() {
        let problem = format!("{minimum} is above the kubelets of these NodePools");
        let finding = Finding::new(path, problem, "upgrade them first").listing(older);
        limits.push((finding.cured_by(cure(change, minimum)), oldest_of_pools));
    }
    let allowed = limits.iter().map(|(_, highest)| *highest).min().unwrap_or(minimum);
    for (mut finding, _) in limits {
        finding.remedy = format!("use {allowed} or lower, or {}", finding.remedy);
        report.finding(finding);
    }
    if !unknown.is_empty() {
        let reason = format!("cannot tell whether the kubelets of these NodePools reach {minimum}");
        report.unverified(change.gap_cured_by(NodePool::KIND, Unverified::listing(reason, unknown)));
    }
    Ok(())
}

/// Writing a NodePool can cure old kubelets, unless every pool already asks for a release that is new enough.
fn cure(change: &Change<HostedCluster>, minimum: KubernetesVersion) -> Option<&'static Kind> {
    let is_new_enough = |pool: &ListedPool| {
        let oldest_kubelet = |minor: Minor| KubernetesVersion { minor: minor.kubernetes(), patch: 0 };
        pool.version.as_ref().is_ok_and(|version| oldest_kubelet(version.minor) >= minimum)
    };
    let needs_write = change.denial_would_block(NodePool::KIND)
        && !HostedCluster::pools(change, WhichVersion::AskedFor)
            .is_ok_and(|pools| pools.iter().all(is_new_enough));
    needs_write.then_some(NodePool::KIND)
}

/// How one pool's kubelets stand to a minimum. Some may be below it while others are in doubt.
#[derive(Default)]
struct Kubelets {
    /// The oldest, and as much of its version as is known.
    below: Option<(KubernetesVersion, String)>,
    doubt: Option<Unverified>,
}

impl Kubelets {
    fn of(pool: &NodePool, minimum: KubernetesVersion, change: &Change<HostedCluster>) -> Self {
        let nodes = &pool.status.nodes_info.node_versions;
        let kubelets: Vec<_> = nodes
            .readable()
            .iter()
            .filter_map(|node| kubelet_in(&node.kubelet_version).transpose())
            .collect();
        if kubelets.is_empty() && nodes.get().is_ok() {
            return Self::from_release(pool, minimum, change)
                .unwrap_or_else(|why| Self { below: None, doubt: Some(why) });
        }
        let oldest = kubelets.iter().flatten().min().filter(|oldest| **oldest < minimum);
        Self {
            below: oldest.map(|oldest| (*oldest, oldest.to_string())),
            doubt: nodes.get().err().or_else(|| kubelets.iter().find_map(|kubelet| kubelet.clone().err())),
        }
    }

    fn from_release(
        pool: &NodePool,
        minimum: KubernetesVersion,
        change: &Change<HostedCluster>,
    ) -> Known<Self> {
        let minor = change.pool_version(pool)?.minor.kubernetes();
        if minor == minimum.minor && minimum.patch > 0 {
            return Err(Unverified::new(Cause::Other, format!("on 1.{minor}, with no kubelet reported")));
        }
        Ok(Self {
            below: (minor < minimum.minor)
                .then(|| (KubernetesVersion { minor, patch: 0 }, format!("1.{minor}"))),
            doubt: None,
        })
    }
}

fn kubelet_in(field: &Text) -> Known<Option<KubernetesVersion>> {
    let parse = |text| {
        KubernetesVersion::parse(text).ok_or_else(|| {
            Unverified::new(Cause::UnknownVersion, format!("\"{text}\" is not a kubelet version"))
        })
    };
    field.text()?.map(parse).transpose()
}

fn check_pool(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let Some(version_move) =
        change.version_move().filter(|version_move| version_move.is_forward() != Ok(true))
    else {
        return Ok(());
    };
    let Some(minimum) = change.cluster_if_any()?.as_deref().map_or(Ok(None), valid_minimum)? else {
        return Ok(());
    };
    let target = version_move.target()?;
    let kubernetes = target.minor.kubernetes();
    if kubernetes < minimum.minor && !version_move.is_forward()? {
        let lowest = Minor::shipping_kubernetes(minimum.minor).written_like(target.minor);
        let cluster = NodePool::cluster_versions(change).and_then(|versions| versions.highest());
        let remedy = match cluster {
            Ok(cluster) if cluster.minor >= lowest => format!("use {cluster}, as the cluster does"),
            _ => format!("lower the cluster's minimum, or upgrade the cluster to {lowest} first"),
        };
        let problem = format!(
            "{target} has Kubernetes 1.{kubernetes}, below the cluster's minimum kubelet version {minimum}, \
             which needs {lowest} or later"
        );
        report.finding(Finding::new(version_move.path, problem, remedy));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn cluster() -> Draft {
        Draft::running(HostedCluster::KIND, "4.18.5")
    }

    #[test]
    fn not_a_kubernetes_version() {
        let scene = Scene::update(cluster()).set("metadata.annotations", json!({ANNOTATION: "4.18.5"}));
        expect![[r#"
            [minimum-kubelet-version] metadata.annotations.cluster-lifecycle-policy/minimum-kubelet-version: "4.18.5" is not a released Kubernetes version; write a kubelet's version as 1.y.z with no pre-release part, such as 1.31.0 for OpenShift 4.18
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("metadata.annotations", json!({ANNOTATION: "1.31.0"}))]));
    }

    #[test]
    fn above_the_cluster() {
        let scene =
            Scene::update(cluster().set("status.oldestKubeletVersion", "v1.31.4")).set(SPEC_PATH, "1.32.0");
        expect![[r#"
            [minimum-kubelet-version] spec.configuration.node.minimumKubeletVersion: 1.32.0 is above Kubernetes 1.31, which the cluster has at 4.18.5; use 1.31.0 or lower, or upgrade the cluster first
            [minimum-kubelet-version] spec.configuration.node.minimumKubeletVersion: 1.32.0 is above the cluster's oldest kubelet, 1.31.4; use 1.31.0 or lower, or upgrade those nodes first
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set(SPEC_PATH, "1.31.4")]));
    }

    #[test]
    fn above_its_pools() {
        let pool = |name, version| Draft::running(NodePool::KIND, version).set("metadata.name", name);
        let nodes = json!([{"kubeletVersion": "devel"}, {"kubeletVersion": "v1.31.4"}]);
        let pools = [
            pool("old", "4.17.9"),
            pool("new", "4.18.5"),
            pool("gpu", "4.18.5").set("status.nodesInfo.nodeVersions", nodes),
        ];
        let scene = Scene::update(cluster()).set(SPEC_PATH, "1.31.5").beside(pools);
        let upgrade = |scene: Scene| {
            let nodes = json!([{"kubeletVersion": "v1.31.5"}]);
            scene.beside([
                Draft::running(NodePool::KIND, "4.18.5").set("status.nodesInfo.nodeVersions", nodes)
            ])
        };
        expect![[r#"
            [minimum-kubelet-version] spec.configuration.node.minimumKubeletVersion: 1.31.5 is above the kubelets of these NodePools: gpu (1.31.4), old (1.30); use 1.30.0 or lower, or upgrade them first
            [minimum-kubelet-version] not checked: cannot tell whether the kubelets of these NodePools reach 1.31.5: gpu ("devel" is not a kubelet version), new (on 1.31, with no kubelet reported)
        "#]].assert_eq(&scene.cured_by(&RULE, &[upgrade]));
    }

    #[test]
    fn pool_below_the_minimum() {
        let scene =
            Scene::create(NodePool::KIND).version("4.17.9").beside([cluster().set(SPEC_PATH, "1.31.2")]);
        expect![[r#"
            [minimum-kubelet-version] spec.release.image: 4.17.9 has Kubernetes 1.30, below the cluster's minimum kubelet version 1.31.2, which needs 4.18 or later; use 4.18.5, as the cluster does
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.version("4.18.5")]));
    }
}
