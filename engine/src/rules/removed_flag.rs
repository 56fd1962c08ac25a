//! A component may not be given a flag or a feature gate that its version refuses.
//!
//! ## What it checks
//!
//! It reads kubeadm's extra arguments, as the map of v1beta1 or the list of v1beta2, and the gates in their
//! `feature-gates`. Each component has its own removed flags: the API server refuses `cloud-provider` from 1.33,
//! and the controller manager still takes it.
//!
//! | Object | Arguments | Version |
//! |---|---|---|
//! | KubeadmControlPlane | Those of the API server, the controller manager, the scheduler, and the kubelet in `joinConfiguration`. Those in `initConfiguration` count only when it is created | Its own |
//! | MachineDeployment, MachinePool | Those of the kubelet, in the `joinConfiguration` of the KubeadmConfigTemplate or KubeadmConfig that it names | Its own |
//! | KubeadmConfigTemplate | The same | That of the MachineDeployments that name it |
//!
//! - An update passes if it keeps the minor and adds no such flag.
//! - A gate of the kubelet only warns, and so does a worker with no replicas, or what a topology owns.
//! - A finding that involves two objects only warns on a dry run, and where a denial would keep
//!   [Flux or Helm](../write-order.md) from writing the other one.
//!
//! [Control planes](../control-planes.md#removed-flags) says how far the table reaches, and how to add to it.
//!
//! ## Why
//!
//! The program exits on a flag or a gate that it does not know. The first new machine never becomes ready, and
//! the rollout waits for it.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: controlplane.cluster.x-k8s.io/v1beta2
//! kind: KubeadmControlPlane
//! metadata: {name: web}
//! spec:
//!   version: v1.33.1
//!   kubeadmConfigSpec:
//!     clusterConfiguration:
//!       apiServer: {extraArgs: [{name: cloud-provider, value: external}]}
//!       controllerManager: {extraArgs: [{name: cloud-provider, value: external}]}
//! ```
//!
//! ## Fix
//!
//! Remove the flag, before the upgrade or in the same change:
//!
//! ```yaml
//! apiVersion: controlplane.cluster.x-k8s.io/v1beta2
//! kind: KubeadmControlPlane
//! metadata: {name: web}
//! spec:
//!   version: v1.33.1
//!   kubeadmConfigSpec:
//!     clusterConfiguration:
//!       controllerManager: {extraArgs: [{name: cloud-provider, value: external}]}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - Cluster API: [`joinControlplane` and `joinWorker`](https://github.com/kubernetes-sigs/cluster-api/tree/ae7ff047/bootstrap/kubeadm), which decide the arguments that a machine gets

mod refusals;
mod table;

use super::{Check, Rule};
use crate::model::{Action, Change, Context, KubernetesVersion, Object, Report, Resource};
use crate::platforms::capi::{
    Arguments, BootstrapSettings, Bootstrapper, KubeadmConfigTemplate, KubernetesControlPlane,
    MachineDeployment, MachinePool, WORKER_VERSION_PATH, Worker, WorkerChange, bootstrap_settings_in,
    is_judged_by_itself, is_written_by_controller, machines_changed, minor_changed, quiet_unless,
};
use crate::read::{Known, Weight};
use refusals::{Refusal, refusals};
use table::Component;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_change(touches_control_plane, check_control_plane),
        &Check::<MachineDeployment>::of_change(machines_changed, check_worker),
        &Check::<MachinePool>::of_change(machines_changed, check_worker),
        &Check::of_change(touches_template, check_template),
    ],
    ..Rule::new("removed-flag", Action::Deny)
};

const JOIN: &str = "joinConfiguration.nodeRegistration.kubeletExtraArgs";
const INIT: &str = "initConfiguration.nodeRegistration.kubeletExtraArgs";

fn touches_control_plane(old: &KubernetesControlPlane, new: &KubernetesControlPlane) -> bool {
    minor_changed(old.version_field(), new.version_field())
        || old.spec.kubeadm.cluster != new.spec.kubeadm.cluster
        || old.spec.kubeadm.join != new.spec.kubeadm.join
}

fn arguments_of_control_plane(settings: &BootstrapSettings) -> [(Component, &'static str, &Arguments); 5] {
    let BootstrapSettings { cluster, join, init, .. } = settings;
    [
        (Component::ApiServer, "clusterConfiguration.apiServer.extraArgs", &cluster.api_server.arguments),
        (
            Component::ControllerManager,
            "clusterConfiguration.controllerManager.extraArgs",
            &cluster.controller_manager.arguments,
        ),
        (Component::Scheduler, "clusterConfiguration.scheduler.extraArgs", &cluster.scheduler.arguments),
        (Component::Kubelet, JOIN, &join.registration.arguments),
        (Component::Kubelet, INIT, &init.registration.arguments),
    ]
}

fn check_control_plane(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    let new = change.object;
    if new.provider().bootstrapper != Bootstrapper::Kubeadm {
        return Ok(());
    }
    let Some(KubernetesVersion { minor, .. }) = new.desired_version()? else { return Ok(()) };
    let on_same_minor = change.old.filter(|old| !minor_changed(old.version_field(), new.version_field()));
    let stored = on_same_minor.map(|old| arguments_of_control_plane(&old.spec.kubeadm));
    for (index, (component, field, arguments)) in
        arguments_of_control_plane(&new.spec.kubeadm).into_iter().enumerate()
    {
        // Only the first machine of a new cluster reads initConfiguration.
        if field == INIT && !(change.is_create() && new.status.is_blank()) {
            continue;
        }
        let may_exist = field == INIT && change.request.offline.is_some_and(|offline| !offline.compares);
        let stored = stored.as_ref().and_then(|stored| Some(stored.get(index)?.2));
        for refusal in report.part(added_refusals(component, arguments, stored, minor)).unwrap_or_default() {
            let finding =
                refusal.finding(["spec.kubeadmConfigSpec.", field, &refusal.step].concat(), minor, "");
            report.finding(finding.warn_only_if(may_exist || new.metadata.is_owned_by_topology()));
        }
    }
    Ok(())
}

/// The refusals that the stored arguments do not have too.
fn added_refusals(
    component: Component,
    arguments: &Arguments,
    stored: Option<&Arguments>,
    minor: u32,
) -> Known<Vec<Refusal>> {
    if stored == Some(arguments) {
        return Ok(Vec::new());
    }
    let mut found = refusals(component, arguments, minor)?;
    let stored = stored.and_then(|stored| refusals(component, stored, minor).ok()).unwrap_or_default();
    found.retain(|refusal| !refusal.is_among(&stored));
    Ok(found)
}

fn kubelet_arguments(config: &dyn Object) -> Option<&Arguments> {
    Some(&bootstrap_settings_in(config)?.join.registration.arguments)
}

fn check_worker<K: Worker>(change: &Change<K>, report: &mut Report) -> Known<()> {
    WorkerChange::of(change)?.map_or(Ok(()), |worker| check_config_of(change, &worker, report))
}

fn check_config_of(context: &Context, worker: &WorkerChange, report: &mut Report) -> Known<()> {
    let referent = worker.spec.template.spec.bootstrap.config_ref.bootstrap()?;
    let Some(referent) = referent.filter(|it| Bootstrapper::of(it.kind) == Bootstrapper::Kubeadm) else {
        return Ok(());
    };
    let config = referent.get(context).map_err(|why| quiet_unless(worker.changes_minor(), why))?;
    let Some(arguments) = config.as_deref().and_then(kubelet_arguments) else { return Ok(()) };
    let stored = worker
        .old_on_same_minor()
        .and_then(|old| old.bootstrap.config_ref.bootstrap().ok()??.get_earlier(context));
    let minor = worker.version.minor;
    let ending = format!(" from {JOIN} in the {} {}", referent.kind.name, referent.name);
    for refusal in
        added_refusals(Component::Kubelet, arguments, stored.as_deref().and_then(kubelet_arguments), minor)?
    {
        let finding = refusal.finding(WORKER_VERSION_PATH.to_owned(), minor, &ending);
        report.finding(finding.warn_only_if(worker.may_be_right).cured_by(referent.kind));
    }
    Ok(())
}

fn touches_template(old: &KubeadmConfigTemplate, new: &KubeadmConfigTemplate) -> bool {
    old.spec.0.join != new.spec.0.join
}

fn check_template(change: &Change<KubeadmConfigTemplate>, report: &mut Report) -> Known<()> {
    let KubeadmConfigTemplate { metadata, spec, .. } = change.object;
    if is_written_by_controller(change, metadata) {
        return Ok(());
    }
    let stored = change.old.map(|old| &old.spec.0.join.registration.arguments);
    let found = added_refusals(Component::Kubelet, &spec.0.join.registration.arguments, stored, u32::MAX)?;
    if found.is_empty() {
        return Ok(());
    }
    let workers = change.list::<MachineDeployment>(MachineDeployment::key_of_bootstrap(metadata.name()));
    let workers = workers.map_err(|why| why.if_not_granted(Weight::Warning))?;
    let named_by =
        workers.iter().filter(|worker| worker.spec.kubeadm_template() == Ok(Some(metadata.name())));
    let newest = named_by
        .filter(|worker| !is_judged_by_itself(change, worker.as_ref()))
        .filter_map(|worker| Some((KubernetesVersion::in_field(worker.spec.version()).ok()??.minor, worker)))
        .max_by_key(|(minor, _)| *minor);
    let Some((minor, worker)) = newest else { return Ok(()) };
    let ending = format!(", since the MachineDeployment {} uses this template", worker.metadata.name());
    for refusal in found.iter().filter(|refusal| refusal.from <= minor) {
        let finding = refusal.finding(["spec.template.spec.", JOIN, &refusal.step].concat(), minor, &ending);
        // A commit that takes an upgrade back puts the flag back too.
        let may_be_right =
            change.request.dry_run || worker.spec.has_no_replicas() || metadata.is_owned_by_topology();
        report.finding(finding.warn_only_if(may_be_right).cured_by(MachineDeployment::KIND));
    }
    Ok(())
}
