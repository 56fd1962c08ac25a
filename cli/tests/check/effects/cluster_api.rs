//! Effects on plain Cluster API, with AWS's and ROSA's pools.

use super::Objects;
use crate::project::CLEAN;

const ROLL: &str = "roll MachineDeployment web-md-0, 2 nodes, because of";
const NEW_TEMPLATE: &str = "{spec: {template: {spec: {infrastructureRef: {name: next}}}}}";

fn kubeadm() -> Objects {
    Objects::of(&[
        "{from: cluster-kubeadm}",
        "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSCluster, metadata: {name: web}}",
        "{from: kubeadmcontrolplane}",
        "{from: machinedeployment}",
        "{from: awsmachinetemplate}",
    ])
}

fn rosa() -> Objects {
    Objects::of(&[
        "{from: cluster-rosa}",
        "{from: rosacontrolplane}",
        "{from: machinepool-rosa}",
        "{from: rosamachinepool}",
    ])
}

fn pool_of(kind: &str, spec: &str) -> Objects {
    Objects::of(&[
        &format!(
            "{{from: machinepool, spec: {{template: {{spec: {{infrastructureRef: {{kind: {kind}}}}}}}}}}}"
        ),
        &format!(
            "{{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: {kind}, metadata: {{name: data-pool-0}}, spec: {spec}}}"
        ),
    ])
}

fn version(version: &str) -> String {
    format!("{{spec: {{template: {{spec: {{version: {version}}}}}}}}}")
}

#[needs::test("git")]
fn a_deleted_cluster_takes_its_control_plane_and_workers() {
    assert_eq!(
        kubeadm().effects(&kubeadm().without("Cluster").without("AWSCluster").without("KubeadmControlPlane")),
        [
            "delete Cluster web, with 5 nodes",
            "delete KubeadmControlPlane web-control-plane, with 3 nodes",
            "delete MachineDeployment web-md-0, with 2 nodes, because of the cluster's deletion"
        ]
    );
    assert_eq!(kubeadm().effects(&kubeadm().without("AWSCluster")), ["delete AWSCluster web"]);
}

#[needs::test("git")]
fn a_deployment_rolls_for_its_references_and_not_for_what_they_hold() {
    assert_eq!(
        kubeadm().effects_of("MachineDeployment", NEW_TEMPLATE),
        [format!("{ROLL} spec.template.spec.infrastructureRef")]
    );
    assert_eq!(
        kubeadm().effects_of("AWSMachineTemplate", "{spec: {template: {spec: {instanceType: t3.large}}}}"),
        CLEAN
    );
    let harmless =
        "{spec: {template: {metadata: {labels: {a: b}}, spec: {version: 1.33.1, minReadySeconds: 5}}}}";
    assert_eq!(kubeadm().effects_of("MachineDeployment", harmless), CLEAN);
    let at = |time| {
        kubeadm().effects_of("MachineDeployment", &format!("{{spec: {{rollout: {{after: '{time}'}}}}}}"))
    };
    assert_eq!(at("2025-01-01T00:00:00Z"), [format!("{ROLL} rollout.after")]);
    assert_eq!(at("2999-01-01T00:00:00Z"), [format!("{ROLL} rollout.after, but waits until that time")]);
}

#[needs::test("git")]
fn a_paused_deployment_still_scales_and_one_of_a_paused_cluster_does_not() {
    let change = |before: Objects| {
        before.effects(
            &before
                .edit("MachineDeployment", NEW_TEMPLATE)
                .edit("MachineDeployment", "{spec: {replicas: 4}}"),
        )
    };
    let waiting = "because of spec.template.spec.infrastructureRef, but waits until the pause ends";
    assert_eq!(
        change(kubeadm().edit("MachineDeployment", "{spec: {paused: true}}")),
        [
            "scale MachineDeployment web-md-0, 4 nodes (was 2)".to_owned(),
            format!("roll MachineDeployment web-md-0, 4 nodes, {waiting}")
        ]
    );
    assert_eq!(
        change(kubeadm().edit("Cluster", "{spec: {paused: true}}")),
        [format!("roll MachineDeployment web-md-0, 4 nodes (was 2), {waiting}")]
    );
}

#[needs::test("git")]
fn kubeadm_rolls_for_nearly_all_of_its_configuration() {
    let edit = |config| {
        kubeadm().effects_of("KubeadmControlPlane", &format!("{{spec: {{kubeadmConfigSpec: {config}}}}}"))
    };
    let roll = "roll KubeadmControlPlane web-control-plane, 3 nodes, because of spec.kubeadmConfigSpec";
    assert_eq!(edit("{preKubeadmCommands: [date]}"), [format!("{roll}.preKubeadmCommands")]);
    assert_eq!(
        edit("{initConfiguration: {skipPhases: [a]}}"),
        [format!("may {roll}.initConfiguration.skipPhases")]
    );
    assert_eq!(
        edit("{format: cloud-config, files: [], clusterConfiguration: {dns: {imageTag: v1.12.0}}}"),
        CLEAN
    );
    assert_eq!(
        kubeadm().effects_of("KubeadmControlPlane", "{spec: {version: v1.34.1}}"),
        [
            "upgrade KubeadmControlPlane web-control-plane, v1.33.1 to v1.34.1, replacing the control plane's 3 nodes"
        ]
    );
}

#[needs::test("git")]
fn a_move_to_v1beta2_rolls_nothing() {
    let arguments = |written| {
        format!(
            "spec: {{kubeadmConfigSpec: {{clusterConfiguration: {{apiServer: {{extraArgs: {written}}}}}}}}}"
        )
    };
    let objects = |suffix, written| {
        Objects::of(&[
            &format!("{{from: kubeadmcontrolplane{suffix}, {}}}", arguments(written)),
            &format!("{{from: machinedeployment{suffix}}}"),
        ])
    };
    let after = objects("", "[{name: a, value: x}, {name: b, value: y}]");
    assert_eq!(objects("-v1beta1", "{b: y, a: x}").effects(&after), CLEAN);
}

#[needs::test("git")]
fn an_auto_scaling_group_rolls_for_its_launch_template() {
    let before = pool_of("AWSMachinePool", "{maxSize: 4, awsLaunchTemplate: {instanceType: t3.large}}");
    let template = |fields| format!("{{spec: {{awsLaunchTemplate: {{{fields}}}}}}}");
    assert_eq!(
        before.effects_of("AWSMachinePool", &template("spotMarketOptions: {}")),
        ["roll AWSMachinePool data-pool-0, 2 nodes, because of spec.awsLaunchTemplate.spotMarketOptions"]
    );
    assert_eq!(before.effects_of("AWSMachinePool", &template("rootVolume: {size: 99}")), CLEAN);
    assert_eq!(
        before.effects_of("MachinePool", &version("v1.33.2")),
        ["roll MachinePool data-pool-0, 2 nodes, because of spec.template.spec.version"]
    );
    for calm in [template("ami: {id: ami-1}"), "{spec: {refreshPreferences: {disable: true}}}".into()] {
        assert_eq!(
            before.edit("AWSMachinePool", &calm).effects_of("MachinePool", &version("v1.33.2")),
            CLEAN
        );
    }
}

#[needs::test("git")]
fn a_managed_node_group_rolls_for_a_higher_minor() {
    let before = pool_of("AWSManagedMachinePool", "{instanceType: t3.large}");
    assert_eq!(before.effects_of("MachinePool", &version("v1.33.2")), CLEAN);
    assert_eq!(before.effects_of("AWSManagedMachinePool", "{spec: {instanceType: t3.xlarge}}"), CLEAN);
    assert_eq!(
        before.effects_of("MachinePool", &version("v1.34.0")),
        ["roll MachinePool data-pool-0, 2 nodes, because of spec.template.spec.version"]
    );
}

#[needs::test("git")]
fn a_pool_of_an_unknown_provider_may_roll() {
    assert_eq!(
        pool_of("OrchardMachinePool", "{size: small}")
            .effects_of("OrchardMachinePool", "{spec: {size: large}}"),
        ["may roll OrchardMachinePool data-pool-0, 2 nodes, because of spec.size"]
    );
}

#[needs::test("git")]
fn rosa_rolls_for_its_own_version_and_its_control_plane_takes_the_pools() {
    let roll = "roll ROSAMachinePool shop-pool-0, 2 nodes, because of";
    assert_eq!(
        rosa().effects_of("ROSAMachinePool", "{spec: {version: 4.18.4}}"),
        [format!("{roll} spec.version")]
    );
    assert_eq!(
        rosa().effects_of("ROSAMachinePool", "{spec: {volumeSize: 200}}"),
        [format!("may {roll} spec.volumeSize")]
    );
    assert_eq!(rosa().effects_of("MachinePool", &version("v1.31.9")), CLEAN);
    assert_eq!(
        rosa().effects(&rosa().without("ROSAControlPlane")),
        [
            "delete ROSAControlPlane shop-control-plane, with 2 nodes",
            "delete MachinePool shop-pool-0, with 2 nodes, because of the cluster's deletion"
        ]
    );
}
