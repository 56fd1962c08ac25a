//! `make cluster-test`: the chart and the manifests, from a registry to a real API server.

mod checker;
mod cluster_api;
mod controller;
mod deletions;
mod examples;
mod fleet;
mod gitops;
mod helm;
mod lookups;
mod matching;
mod namespace;
mod planner;
mod releases;
mod rules;
mod schemas;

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

/// One way to install the policy, and the scenarios that run under it.
struct Install {
    /// These steps build on each other, so a failure ends the test.
    set_up: &'static [Step],
    scenarios: &'static [Step],
    tear_down: Step,
}

const INSTALLS: [Install; 4] = [
    Install {
        set_up: &[("the manifests pass a strict dry run, and install together", matching::install_manifests)],
        scenarios: UNDER_MANIFESTS,
        tear_down: ("deleting the manifests leaves nothing", matching::delete_manifests),
    },
    Install {
        set_up: &[("Helm takes the manifests over by the documented step", helm::take_over)],
        scenarios: &[],
        tear_down: ("uninstalling that release leaves nothing", helm::uninstall),
    },
    Install {
        set_up: &[("two releases install side by side, each with its own labels", releases::install)],
        scenarios: SIDE_BY_SIDE,
        tear_down: ("uninstalling one release leaves the other", releases::uninstall),
    },
    Install {
        set_up: &[
            (
                "Helm installs the published chart in monitor mode, which denies nothing",
                helm::install_monitoring,
            ),
            ("Helm refuses a bad setting, and changes nothing", helm::refuse_bad_setting),
            ("an upgrade to protect mode keeps the settings", helm::upgrade_to_protect),
        ],
        scenarios: UNDER_HELM,
        tear_down: ("uninstalling leaves nothing", helm::uninstall),
    },
];

const UNDER_MANIFESTS: &[Step] = &[
    ("each rule denies or warns, and its remedy is accepted", examples::each_rule),
    ("a Cluster on Nutanix is judged", rules::cluster_on_nutanix),
    ("a cluster and its pool can be created in either order, and upgraded together", rules::cluster_and_pool),
    ("a ROSA pool is compared with its control plane, and the other way round", rules::rosa_pools),
    ("a collision between namespaces is refused without naming the other cluster", rules::collision),
    ("an object that breaks a rule can be scaled, relabelled, released and deleted", rules::never_blocked),
    ("a waiver works until it expires, and only for a listed user", rules::waivers),
    ("a control plane and its workers rise a minor in the right order only", cluster_api::minor_upgrade),
    ("an EKS control plane and its MachinePool rise in the right order only", cluster_api::eks_upgrade),
    ("one commit raises a control plane with its workers, in Flux's order", gitops::flux),
    ("one commit raises a control plane with its workers, in Argo CD's order", gitops::argo_cd),
    ("one commit raises a control plane with its workers, with Helm", gitops::helm),
    ("one commit raises a control plane with its workers, with kubectl", gitops::kubectl),
    ("a controller's own writes are never refused", cluster_api::controller_writes),
    ("clusterctl move is never refused", cluster_api::clusterctl_move),
    ("a restore is never refused", cluster_api::restore),
    (
        "deletion-guard refuses a protected cluster and its pool, until it is waived",
        deletions::refused_and_allowed,
    ),
    ("deletion-guard lets Cluster API and clusterctl move through", deletions::cluster_api),
    ("deletion-guard refuses a protected Namespace, until its label goes", deletions::protected_namespace),
    ("a write in either API version reaches one policy", matching::one_policy_for_each_version),
    ("the planner reads the cluster, and each of its steps is accepted", planner::live),
    ("the audit scanner may read each kind, and the policy server little else", lookups::grants),
    ("with get but no list or watch, more requests than workers are all answered", lookups::get_only),
    ("without RBAC, lists come back with a warning", lookups::without_rbac),
    (
        "with policy-server stopped, deletion-guard holds up only what is protected",
        deletions::policy_server_stopped,
    ),
    ("with policy-server stopped, writes go through", matching::policy_server_stopped),
];

const SIDE_BY_SIDE: &[Step] = &[
    (
        "one release warns in its namespace, and the other denies in its own",
        releases::one_warns_and_one_denies,
    ),
    ("nutanix alone holds only Clusters on Nutanix to the general rules", releases::nutanix_alone),
    ("the audit gets the newest version of Cluster API that is served", releases::audited_version),
];

const UNDER_HELM: &[Step] = &[
    ("a namespace that the selector leaves out is not judged", helm::namespace_selector),
    ("a cluster that serves no MachinePool is guarded all the same", helm::without_machine_pools),
    ("EKS finds its workers where Cluster API serves only v1beta1", cluster_api::eks_beside_v1beta1),
    ("the checker reads the cluster, and says what is not served or is forbidden", checker::live),
];

/// Runs the scenarios that have the text `only` in their title, each with the install that it needs.
pub fn test(crds: Option<&Path>, only: &str) -> Result<()> {
    let is_chosen = |(title, _): &&Step| title.to_lowercase().contains(&only.to_lowercase());
    let has_a_chosen_step = |install: &&Install| {
        install
            .set_up
            .iter()
            .chain(install.scenarios)
            .chain([&install.tear_down])
            .any(|step| is_chosen(&step))
    };
    let installs: Vec<_> = INSTALLS.iter().filter(has_a_chosen_step).collect();
    // This scenario needs no policy, and starts servers of its own.
    if schemas::TITLE.to_lowercase().contains(&only.to_lowercase()) {
        schemas::test(crds).with_context(|| format!("FAILED: {}", schemas::TITLE))?;
        println!("ok  {}", schemas::TITLE);
        if installs.is_empty() {
            return Ok(());
        }
    }
    ensure!(!installs.is_empty(), "no scenario has {only:?} in its title");

    let mut fleet = Fleet::start(crds)?;
    let mut failures = 0;
    for install in installs {
        for step in install.set_up {
            ensure!(passes(step, &mut fleet)?, "the policy could not be installed");
        }
        // Starting the servers is slow, so a failed scenario does not stop the others.
        for step in install.scenarios.iter().filter(is_chosen).chain([&install.tear_down]) {
            failures += usize::from(!passes(step, &mut fleet)?);
        }
    }
    ensure!(failures == 0, "{failures} failed");
    Ok(())
}

/// Runs a step, prints how it went, and deletes its objects.
fn passes((title, scenario): &Step, fleet: &mut Fleet) -> Result<bool> {
    let outcome = run(*scenario, fleet);
    match &outcome {
        Ok(()) => println!("ok  {title}"),
        Err(error) => println!("FAILED: {title}: {error:#}"),
    }
    fleet.delete_objects().with_context(|| format!("cannot clean up after: {title}"))?;
    Ok(outcome.is_ok())
}

/// Runs a scenario, and checks what must hold of every one.
fn run(scenario: Scenario, fleet: &mut Fleet) -> Result<()> {
    let before = fleet.kubectl.metric(FAILED_OPEN)?;
    scenario(fleet)?;

    // The policies fail open, so a write that hung would otherwise look like one that passed.
    let after = fleet.kubectl.metric(FAILED_OPEN)?;
    ensure!(
        after == before || !fleet.controller.is_serving(),
        "writes went through unjudged: {after:#?}\n{}",
        why_writes_failed_open(fleet)?
    );

    // A tool that forces changes deletes an object that is refused with code 409 or 422.
    let codes = fleet.kubectl.denial_codes()?;
    ensure!(codes.iter().all(|code| code == "400"), "there were denials with the codes {codes:?}");
    Ok(())
}

/// The servers' logs go with the temporary folder, so a failure quotes their last words on it.
fn why_writes_failed_open(fleet: &Fleet) -> Result<String> {
    let last_lines = |log: &str, about: &str| {
        let log = std::fs::read_to_string(fleet.workspace.path(log))?;
        let lines: Vec<_> = log.lines().filter(|line| line.contains(about)).collect();
        anyhow::Ok(lines[lines.len().saturating_sub(5)..].join("\n"))
    };
    Ok([last_lines("kube-apiserver.log", "failing open")?, last_lines("policy-server.log", "")?].join("\n"))
}
