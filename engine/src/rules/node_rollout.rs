//! A change to a cluster should not replace its pools' nodes unawares.
//!
//! ## What it checks
//!
//! It warns, with the number of nodes, when an update of a HostedCluster changes one of these:
//!
//! - `pullSecret.name` or `additionalTrustBundle.name`
//! - `configuration.proxy`, `configuration.image` or `imageContentSources`
//! - `configuration.apiServer.tlsSecurityProfile`, for pools at 4.23 or later
//!
//! It says "may", and never denies, where the objects do not tell:
//!
//! - `sshKey.name` changes. The pools roll if the new Secret holds another key.
//! - The control plane's release changes in a cluster with an `httpsProxy` and a public endpoint. The pools
//!   roll if their nodes reach the API server through that proxy.
//!
//! It leaves out pools with no nodes, pools whose strategy is `OnDelete`, and pools whose machines HyperShift
//! does not manage, as on the platform `None`. A paused pool counts, because it rolls when the pause ends and
//! nothing warns then.
//!
//! Whoever edits a pool, or raises a topology's version, expects nodes to be replaced, so that is quiet. The
//! checker lists those rolls among the [effects](../effects.md).
//!
//! ## Why
//!
//! HyperShift hashes these fields into the configuration of every node. When the hash changes, all the
//! cluster's pools start at once to replace their nodes, or to drain and reboot them if their `upgradeType` is
//! `InPlace`. A new name for the pull secret is enough, and Kustomize's `secretGenerator` gives it one whenever
//! its contents change.
//!
//! ## Example
//!
//! With this cluster and pool running, the update after them replaces 40 nodes:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   pullSecret: {name: pull-secret}
//!   platform: {type: Agent, agent: {agentNamespace: hosts}}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   platform: {type: Agent}
//!   replicas: 40
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   pullSecret: {name: pull-secret-9k2f7}
//!   platform: {type: Agent, agent: {agentNamespace: hosts}}
//! ```
//!
//! ## Fix
//!
//! Keep the Secret's name and change its contents, which replaces no node. If the roll is meant, set
//! `spec.pausedUntil` on the pools first, and lift it from one pool at a time.
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   pullSecret: {name: pull-secret}
//!   platform: {type: Agent, agent: {agentNamespace: hosts}}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`ConfigGenerator.Hash` and `globalConfigString`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/config.go)

use std::sync::Arc;

use super::{Check, Rule};
use crate::model::effect::{Manner, Size};
use crate::model::{Action, Change, Finding, Report, Settings};
use crate::platforms::hypershift::{
    HostedCluster, NodePool, ROLLOUT_TRIGGERS, RolloutTrigger, may_roll_pools,
};
use crate::read::{Cause, Known, Unverified};

pub static RULE: Rule = Rule {
    checks: &[&Check::on_update(|old: &HostedCluster, new| may_roll_pools(&old.spec, &new.spec), check)],
    ..Rule::new("node-rollout", Action::Warn)
};

fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let (old, new) = (change.stored(), change.object);
    for trigger in ROLLOUT_TRIGGERS {
        // The triggers that surely roll come first, and a doubtful one adds nothing to them.
        let is_moot = trigger.only_if.is_some() && !report.findings.is_empty();
        let is_changed = report.part((trigger.is_changed)(&old.spec, &new.spec)) == Some(true);
        if is_moot || !is_changed || !trigger.reaches(new, change.settings) {
            continue;
        }
        let pools = change.node_pools()?;
        if pools.is_empty() && change.may_lack_pools() && !new.spec.is_on("None")? {
            let path = trigger.path;
            let reason =
                format!("{path} may replace every node, and none of the cluster's pools is among the inputs");
            return Err(Unverified::new(Cause::Other, reason));
        }
        report.findings.extend(finding(trigger, &pools, change.settings));
    }
    Ok(())
}

fn finding(trigger: &RolloutTrigger, pools: &[Arc<NodePool>], settings: &Settings) -> Option<Finding> {
    let (mut names, mut sizes, mut replaces, mut restarts) = (Vec::new(), Vec::new(), false, false);
    for pool in
        pools.iter().filter(|pool| !pool.size().is_empty() && trigger.reaches(pool.as_ref(), settings))
    {
        match pool.manner() {
            Some(Manner::Replace) => replaces = true,
            Some(Manner::InPlace) => restarts = true,
            Some(Manner::OnDelete) | None => continue,
        }
        names.push(format!("{} ({})", pool.metadata.name(), pool.size()));
        sizes.push(pool.size());
    }
    let verb = match (replaces, restarts) {
        (true, false) => "replace",
        (false, true) => "drain and restart",
        (true, true) => "replace or restart",
        (false, false) => return None,
    };
    let nodes = sizes.into_iter().sum::<Size>().in_nodes();
    let problem = match trigger.only_if {
        Some(condition) => format!("if {condition}, this change may {verb} {nodes} in these pools"),
        None => format!("this change will {verb} {nodes} in these pools"),
    };
    let remedy = "keep the old value, or pause the pools with spec.pausedUntil and resume one at a time";
    Some(Finding::new(trigger.path, problem, remedy).listing(names).warn_only_if(trigger.only_if.is_some()))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn scene() -> Scene {
        let pool = |name| Draft::running(NodePool::KIND, "4.18.5").set("metadata.name", name);
        Scene::update(Draft::running(HostedCluster::KIND, "4.18.5")).beside([
            pool("gpu").set("spec.replicas", 40),
            pool("web").set("spec.autoScaling", json!({"min": 2, "max": 5})),
        ])
    }

    #[test]
    fn a_new_pull_secret() {
        expect![[r#"
            [node-rollout] spec.pullSecret.name: this change will replace 42 to 45 nodes in these pools: gpu (40), web (2 to 5); keep the old value, or pause the pools with spec.pausedUntil and resume one at a time
        "#]].assert_eq(&scene().set("spec.pullSecret.name", "other").said_by(&RULE));
    }

    #[test]
    fn a_new_ssh_key() {
        expect![[r#"
            [node-rollout] spec.sshKey.name: if the new Secret holds another key, this change may replace 42 to 45 nodes in these pools: gpu (40), web (2 to 5); keep the old value, or pause the pools with spec.pausedUntil and resume one at a time
        "#]].assert_eq(&scene().set("spec.sshKey.name", "other").said_by(&RULE));
    }
}
