//! A protected cluster, pool or Namespace may not be deleted, and no cluster may leave Git unannounced.
//!
//! ## What it checks
//!
//! Protect an object by giving it a label:
//!
//! ```sh
//! kubectl label hostedcluster prod cluster-lifecycle-policy/protect=true
//! ```
//!
//! | What is deleted | At admission | In the checker |
//! |---|---|---|
//! | Anything with the label `"true"` | Denied | Denied |
//! | Anything with the label `"false"` | Passes | Passes |
//! | Any other cluster | Passes | Denied |
//! | Any other control plane | Passes | Denied, unless its Cluster goes too |
//! | Any other pool | Passes | A warning, unless its cluster goes too |
//! | Any other Namespace | Passes | Each cluster in it counts as deleted |
//!
//! An update that takes a worker out of a Cluster's topology, or renames one, deletes that pool. It earns a
//! warning, and is denied if the worker has the label `"true"` in its own `metadata.labels`.
//!
//! To delete a protected object, first remove the label or [waive](../waivers.md) this rule by name. The waiver
//! `all` does not cover it. In Git, the label `"false"` or the waiver must be in an earlier commit that is
//! already in the base, because the commit that deletes an object has nowhere to say so.
//!
//! ### Deletes that always pass
//!
//! - The object is being deleted already.
//! - It is a pool or a control plane whose cluster is being deleted, or is gone. If the cluster cannot be read,
//!   the delete is denied and the message says why: a refusal can be tried again, and a deletion cannot be undone.
//! - `clusterctl move` has marked it with `clusterctl.cluster.x-k8s.io/delete-for-move`.
//! - The request comes from Kubernetes' garbage collector, or from an account in `deletionGuard.controllers`.
//!
//! The marks of a restore excuse no deletion.
//!
//! ### What to protect
//!
//! - Protect the cluster itself. A label on a pool or a control plane does not stop the deletion of its cluster,
//!   and a label on a provider's pool does not stop that of its MachinePool.
//! - Protect the cluster's Namespace too. If that is deleted, the protected cluster stays, but its Secrets and
//!   unprotected pools are deleted, and the Namespace cannot be brought back.
//! - Nothing here stops the deletion of a CRD, which removes every object of its kind without asking admission.
//!
//! ## Why
//!
//! Deleting one object destroys a cluster's nodes and its etcd, and it cannot be taken back. A GitOps tool that
//! prunes does that when a file is removed, an object is renamed, or a folder drops out of a kustomization.
//!
//! ## Example
//!
//! ```yaml
//! # kubectl delete
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata:
//!   name: prod
//!   labels: {cluster-lifecycle-policy/protect: "true"}
//! ```
//!
//! ## Fix
//!
//! If the cluster is meant to go, change the label first, and then delete it:
//!
//! ```yaml
//! # kubectl delete
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata:
//!   name: prod
//!   labels: {cluster-lifecycle-policy/protect: "false"}
//! ```
//!
//! ## Settings
//!
//! `deletionGuard.controllers`, if your controllers do not run as the usual accounts.
//!
//! ## Upstream
//!
//! - HyperShift: [`HostedClusterReconciler.delete`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go)
//! - Cluster API: [`deleteSourceObject`](https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047/cmd/clusterctl/client/cluster/mover.go), which marks what `clusterctl move` deletes
//! - Cluster API Provider AWS: [`deleteMachinePools`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/controlplane/rosa/controllers/rosacontrolplane_controller.go)

mod topology;

use super::{Check, Rule};
use crate::model::settings::Skip;
use crate::model::{Action, Context, Finding, Metadata, Object};
use crate::platforms::deletion::{Role, cluster_of};
use crate::read::Known;

pub static RULE: Rule = Rule {
    judges_deletions: true,
    checks: &[&Check::on_update(topology::may_lose_a_worker, topology::check)],
    ..Rule::new("deletion-guard", Action::Deny)
};

pub const PROTECT_LABEL: &str = "cluster-lifecycle-policy/protect";
const PROTECT_PATH: &str = "metadata.labels.cluster-lifecycle-policy/protect";
const DELETE_FOR_MOVE: &str = "clusterctl.cluster.x-k8s.io/delete-for-move";
/// The second is the garbage collector's account where Kubernetes' controllers share one.
pub const GARBAGE_COLLECTORS: [&str; 2] =
    ["system:serviceaccount:kube-system:generic-garbage-collector", "system:kube-controller-manager"];

/// Whether the DELETE of this object passes whoever sends it, and whatever the settings are.
pub fn is_free_to_delete(object: &dyn Object) -> bool {
    let metadata = object.metadata();
    metadata.labels.protect.is("true") == Ok(false) || is_leaving_already(metadata)
}

fn is_leaving_already(metadata: &Metadata) -> bool {
    metadata.is_being_deleted() || metadata.annotations.has(DELETE_FOR_MOVE)
}

/// Judges a DELETE at admission.
pub fn check_request(context: &Context) -> Known<Option<Finding>> {
    let object = context.request.object;
    let Some(role) = Role::of(object.kind()) else { return Ok(None) };
    if is_free_to_delete(object) || comes_from_a_controller(context) {
        return Ok(None);
    }
    object.metadata().labels.protect.get()?;
    let mut problem =
        [object.metadata().name(), " is protected, and deleting it destroys ", loss(role)].concat();
    match is_cluster_leaving(context) {
        Ok(true) => return Ok(None),
        Ok(false) => {}
        Err(why) => problem.extend([" (its cluster may be being deleted, but ", &why.reason, ")"]),
    }
    let remedy =
        ["if you mean to delete it, first remove this label", or_waive(&context.settings.skip)].concat();
    Ok(Some(Finding::new(PROTECT_PATH, problem, remedy)))
}

fn comes_from_a_controller(context: &Context) -> bool {
    context.request.requester.is_some_and(|requester| {
        GARBAGE_COLLECTORS.contains(&requester.username)
            || context.settings.deleting_controllers.iter().any(|account| account == requester.username)
    })
}

/// Whether the object belongs to a cluster that is being deleted, or is gone.
fn is_cluster_leaving(context: &Context) -> Known<bool> {
    let Some((kind, name)) = cluster_of(context.request.object)? else { return Ok(false) };
    let cluster = context.get_object(kind, name)?;
    Ok(cluster.is_none_or(|cluster| cluster.metadata().is_being_deleted()))
}

/// Judges, for the checker, an object that the base has and the change removes.
pub fn check_removal(object: &dyn Object, goes_with_its_owner: bool, skip: &Skip) -> Known<Option<Finding>> {
    let metadata = object.metadata();
    let Some(role) = Role::of(object.kind()) else { return Ok(None) };
    let label = &metadata.labels.protect;
    if label.is("false") == Ok(true) || is_leaving_already(metadata) {
        return Ok(None);
    }
    let is_a_whole_cluster = matches!(role, Role::Cluster | Role::ControlPlane) && !goes_with_its_owner;
    // A whole cluster needs the label "false", so for it a label that cannot be read leaves nothing in doubt.
    let is_protected = if is_a_whole_cluster { label.is("true") == Ok(true) } else { label.is("true")? };

    let (kind, name, protected) =
        (object.kind().name, metadata.name(), if is_protected { "protected " } else { "" });
    let problem = format!("this change deletes the {protected}{kind} {name}, which destroys {}", loss(role));
    if is_protected || is_a_whole_cluster {
        let remedy = format!(
            "put it back or, if it is meant to go, first merge an earlier commit in which you label it \
             {PROTECT_LABEL}: \"false\"{}",
            or_waive(skip)
        );
        return Ok(Some(Finding::new("metadata.name", problem, remedy)));
    }
    let warning = Finding::new("metadata.name", problem, "put it back, unless it is meant to go").warn_only();
    Ok((role == Role::Pool && !goes_with_its_owner).then_some(warning))
}

fn loss(role: Role) -> &'static str {
    match role {
        Role::Cluster => "all its nodes and its control plane",
        Role::ControlPlane => "the cluster that it runs",
        Role::Pool => "its nodes",
        Role::Namespace => "everything in it",
    }
}

/// The other way past the rule, to end a remedy with, unless the settings forbid it.
fn or_waive(skip: &Skip) -> &'static str {
    if skip.may_waive(RULE.id) { ", or waive deletion-guard by name (all does not cover it)" } else { "" }
}
