//! `make cluster-test`: the chart and the manifests, from a registry to a real API server.

mod checker;
mod cluster_api;
mod controller;
mod examples;
mod fleet;
mod helm;
mod lookups;
mod matching;
mod namespace;
mod planner;
mod released;
mod rules;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::fleet::Fleet;

/// The accounts that may waive, as `docs/waivers.md` advises. All other settings are as shipped.
const WAIVERS: [&str; 3] = [LISTED_USER, CLUSTER_API, VELERO];
const LISTED_USER: &str = "release-bot";
const CLUSTER_API: &str = "system:serviceaccount:capi-system:capi-manager";
const VELERO: &str = "system:serviceaccount:velero:velero";

const FAILED_OPEN: &str = "apiserver_admission_webhook_fail_open_count";

type Scenario = fn(&mut Fleet) -> Result<()>;
type Step = (&'static str, Scenario);

/// Each list installs the policy in its first step, and removes it in its last.
const INSTALLS: [&[Step]; 3] = [UNDER_RELEASED_MANIFESTS, UNDER_MANIFESTS, UNDER_HELM];

const UNDER_RELEASED_MANIFESTS: &[Step] = &[
    ("the manifests of 0.1.0 start this module", released::install),
    ("under them, it neither hangs nor denies a good cluster", released::good_clusters_pass),
    ("Helm takes them over by the documented step", helm::take_over),
    ("uninstalling that release leaves nothing", helm::uninstall),
];

const UNDER_MANIFESTS: &[Step] = &[
    ("the manifests pass a strict dry run, and install together", matching::install_manifests),
    ("each rule denies or warns, and its remedy is accepted", examples::each_rule),
    ("a Cluster on Nutanix is judged", rules::cluster_on_nutanix),
    ("a cluster and its pool can be created in either order, and upgraded together", rules::cluster_and_pool),
    ("a ROSA pool is compared with its control plane, and the other way round", rules::rosa_pools),
    ("a collision between namespaces is refused without naming the other cluster", rules::collision),
    ("an object that breaks a rule can be scaled, relabelled, released and deleted", rules::never_blocked),
    ("a waiver works until it expires, and only for a listed user", rules::waivers),
    ("a control plane and its workers rise a minor in the right order only", cluster_api::minor_upgrade),
    ("so do an EKS control plane and its MachinePool", cluster_api::eks_upgrade),
    ("a controller's own writes are never refused", cluster_api::controller_writes),
    ("clusterctl move is never refused", cluster_api::clusterctl_move),
    ("a restore is never refused", cluster_api::restore),
    ("a write in either API version reaches one policy", matching::one_policy_for_each_version),
    ("the planner reads the cluster, and each of its steps is accepted", planner::live),
    ("the audit scanner may read each kind, and the policy server little else", lookups::grants),
    ("with get but no list or watch, more requests than workers are all answered", lookups::get_only),
    ("without RBAC, lists come back with a warning", lookups::without_rbac),
    ("with policy-server stopped, writes go through", matching::policy_server_stopped),
    ("deleting the manifests leaves nothing", matching::delete_manifests),
];

const UNDER_HELM: &[Step] = &[
    ("Helm installs the published chart in monitor mode, which denies nothing", helm::install_monitoring),
    ("Helm refuses a bad setting, and changes nothing", helm::refuse_bad_setting),
    ("an upgrade to protect mode keeps the settings", helm::upgrade_to_protect),
    ("a namespace that the selector leaves out is not judged", helm::namespace_selector),
    ("a cluster that serves no MachinePool is guarded all the same", helm::without_machine_pools),
    ("EKS finds its workers where Cluster API serves only v1beta1", cluster_api::eks_beside_v1beta1),
    ("the checker reads the cluster, and says what is not served or is forbidden", checker::live),
    ("uninstalling leaves nothing", helm::uninstall),
];

/// Starting the servers is slow, so a failed scenario does not stop the others.
pub fn test(crds: Option<&Path>) -> Result<()> {
    let mut fleet = Fleet::start(crds)?;
    let mut failures = 0;
    for steps in INSTALLS {
        for (index, (title, step)) in steps.iter().enumerate() {
            match run(*step, &mut fleet) {
                Ok(()) => println!("ok  {title}"),
                Err(error) if index == 0 => return Err(error).context(format!("FAILED: {title}")),
                Err(error) => {
                    println!("FAILED: {title}: {error:#}");
                    failures += 1;
                }
            }
            fleet.delete_objects().with_context(|| format!("cannot clean up after: {title}"))?;
        }
    }
    ensure!(failures == 0, "{failures} failed");
    Ok(())
}

/// The policies fail open, so a write that hung would otherwise look like one that passed.
fn run(scenario: Scenario, fleet: &mut Fleet) -> Result<()> {
    let before = fleet.kubectl.metric(FAILED_OPEN)?;
    scenario(fleet)?;
    let after = fleet.kubectl.metric(FAILED_OPEN)?;
    ensure!(after == before || !fleet.controller.is_serving(), "writes went through unjudged: {after:#?}");
    Ok(())
}
