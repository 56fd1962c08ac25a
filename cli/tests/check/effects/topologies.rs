//! Effects on a Cluster's topology, and of edits to its ClusterClass.

use super::{Objects, effects_in};
use crate::project::{CLEAN, Project};

const BATCH: &str = "roll MachineDeployment web-batch, 6 nodes, because of";
const LARGER: &str = "{spec: {template: {spec: {instanceType: m6i.2xlarge}}}}";

const CLUSTER: &str =
    "{from: cluster-kubeadm, spec: {controlPlaneRef: null, infrastructureRef: null, topology: {
    classRef: {name: basic}, version: v1.33.1, controlPlane: {replicas: 3},
    workers: {machineDeployments: [{name: batch, class: worker, replicas: 6}]}}}}";

fn class(template: &str) -> String {
    format!(
        "{{apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, metadata: {{name: basic}}, spec: {{
            controlPlane: {{templateRef: {{kind: KubeadmControlPlaneTemplate, name: basic}},
                machineInfrastructure: {{templateRef: {{kind: AWSMachineTemplate, name: control-plane}}}}}},
            workers: {{machineDeployments: [
                {{class: worker, infrastructure: {{templateRef: {{kind: AWSMachineTemplate, name: {template}}}}}}}]}}}}}}"
    )
}

fn class_with(template: &str) -> Objects {
    Objects::of(&[
        &class(template),
        &format!("{{from: awsmachinetemplate, metadata: {{name: {template}}}}}"),
        "{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, metadata: {name: basic}}",
    ])
}

fn fleet() -> Objects {
    class_with("small").with(CLUSTER)
}

fn topology(fields: &str) -> String {
    format!("{{spec: {{topology: {{{fields}}}}}}}")
}

fn workers(list: &str) -> String {
    topology(&format!("workers: {{machineDeployments: {list}}}"))
}

#[needs::test("git")]
fn a_new_version_rolls_the_control_plane_and_the_workers_that_are_not_deferred() {
    let upgrade = "upgrade Cluster web, v1.33.1 to v1.34.1, replacing the control plane's 3 nodes";
    let roll = format!("{BATCH} the cluster's spec.topology.version");
    assert_eq!(fleet().effects_of("Cluster", &topology("version: v1.34.1")), [upgrade, &roll]);
    let deferred =
        workers("[{name: batch, metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ''}}}]");
    assert_eq!(
        fleet().edit("Cluster", &deferred).effects_of("Cluster", &topology("version: v1.34.1")),
        [upgrade, &format!("{roll}, but waits until its upgrade is no longer deferred")]
    );
}

#[needs::test("git")]
fn a_renamed_worker_is_deleted_and_made_anew() {
    let after = fleet()
        .edit("Cluster", &workers("[]"))
        .edit("Cluster", &workers("[{name: jobs, class: worker, replicas: 6}]"));
    assert_eq!(
        fleet().effects(&after),
        [
            "delete MachineDeployment web-batch, with 6 nodes, because of its removal from the cluster's topology",
            "create MachineDeployment web-jobs, with 6 nodes, in the cluster web"
        ]
    );
}

#[needs::test("git")]
fn a_workers_own_fields() {
    let edit = |fields| fleet().effects_of("Cluster", &workers(&format!("[{{name: batch, {fields}}}]")));
    assert_eq!(edit("replicas: 8"), ["scale MachineDeployment web-batch, 8 nodes (was 6)"]);
    assert_eq!(edit("failureDomain: b"), [format!("{BATCH} its failureDomain")]);
    assert_eq!(
        edit("variables: {overrides: [{name: size, value: 2}]}"),
        [format!("may {BATCH} the variable size")]
    );
    assert_eq!(edit("metadata: {labels: {a: b}}"), CLEAN);
}

#[needs::test("git")]
fn a_class_rolls_for_what_its_templates_hold_and_not_for_their_names() {
    let renamed = class_with("large").with(CLUSTER);
    assert_eq!(fleet().effects(&renamed), CLEAN);
    let roll = format!("{BATCH} its class's AWSMachineTemplate large");
    assert_eq!(fleet().effects(&renamed.edit("AWSMachineTemplate", LARGER)), [roll.as_str()]);
    assert_eq!(fleet().effects(&renamed.without("AWSMachineTemplate")), [format!("may {roll}")]);
    assert_eq!(
        fleet().effects_of(
            "KubeadmControlPlaneTemplate",
            "{spec: {template: {spec: {kubeadmConfigSpec: {ntp: {enabled: true}}}}}}"
        ),
        ["roll KubeadmControlPlane web, 3 nodes, because of its class's KubeadmControlPlaneTemplate basic"]
    );
}

#[needs::test("git")]
fn a_patch_may_roll_the_parts_that_it_selects_and_may_overwrite_an_edit() {
    let patched = fleet().edit(
        "ClusterClass",
        "{spec: {patches: [{name: size, definitions: [{
            selector: {kind: AWSMachineTemplate, matchResources: {machineDeploymentClass: {names: ['work*']}}},
            jsonPatches: [{op: add, path: /spec/template/spec/instanceType, value: t3.large}]}]}]}}",
    );
    assert_eq!(fleet().effects(&patched), [format!("may {BATCH} the patches of its ClusterClass")]);
    let roll = format!("{BATCH} its class's AWSMachineTemplate small");
    assert_eq!(patched.effects_of("AWSMachineTemplate", LARGER), [format!("may {roll}")]);
    assert_eq!(
        patched.effects_of("AWSMachineTemplate", "{spec: {template: {spec: {sshKeyName: other}}}}"),
        [roll]
    );
}

#[needs::test("git", "kustomize")]
fn an_edit_to_a_class_finds_its_clusters_in_other_roots_and_namespaces() {
    let elsewhere = "{metadata: {namespace: team}, spec: {topology: {classRef: {namespace: clusters}}}}";
    let root = || "resources: [objects.yaml]\n".to_owned();
    let project = Project::committed(&[
        ("class/kustomization.yaml", root()),
        ("class/objects.yaml", class_with("small").text()),
        ("team/kustomization.yaml", root()),
        ("team/objects.yaml", Objects::of(&[CLUSTER]).edit("Cluster", elsewhere).text()),
    ]);
    project.write("class/objects.yaml", class_with("large").edit("AWSMachineTemplate", LARGER).text());
    assert_eq!(
        effects_in(&project.check("--base main .")),
        ["roll MachineDeployment team/web-batch, 6 nodes, because of its class's AWSMachineTemplate large"]
    );
}

#[test]
fn a_field_that_only_the_stored_template_has_may_be_a_default() {
    let stored = "{metadata: {resourceVersion: '7'}, spec: {template: {spec: {cloudInit: {secureSecretsBackend: ssm}}}}}";
    let live = fleet().edit("AWSMachineTemplate", stored);
    let project = Project::with(&[("live.yaml", live.text()), ("git.yaml", fleet().text())]);
    assert_eq!(
        effects_in(&project.check("--previous live.yaml git.yaml")),
        [format!("may {BATCH} its class's AWSMachineTemplate small")]
    );
}
