//! Upgrades of Cluster API's control planes.

use serde_json::{Value, json};
use testbed::objects::{base, merge, patched};

use crate::project::{CLEAN, Project, Run};

const CHECK: &str = "--base HEAD .";

fn text(objects: &[Value]) -> String {
    let without_status = |object: &Value| merge(object.clone(), &json!({"status": null})).to_string();
    objects.iter().map(without_status).collect::<Vec<_>>().join("\n---\n")
}

fn worker(spec: Value) -> Value {
    patched("machinedeployment", json!({"spec": {"template": {"spec": spec}}}))
}

/// A cluster whose control plane is of this kind, with a worker that kubeadm does not join.
fn cluster(kind: &str, version: &str, workers: &str) -> Vec<Value> {
    let api_version = if kind == "TalosControlPlane" { "v1alpha3" } else { "v1beta2" };
    let api_version = format!("controlplane.cluster.x-k8s.io/{api_version}");
    vec![
        patched("cluster-kubeadm", json!({"spec": {"controlPlaneRef": {"kind": kind}}})),
        patched(
            "kubeadmcontrolplane",
            json!({"apiVersion": api_version, "kind": kind, "spec": {"version": version}}),
        ),
        worker(json!({"version": workers, "bootstrap": {"configRef": {"kind": "OrchardConfigTemplate"}}})),
    ]
}

/// The verdicts on the last of these states, after a commit of each of the others.
fn verdicts_after(states: &[Vec<Value>]) -> Vec<String> {
    let project = Project::empty();
    for (index, objects) in states.iter().enumerate() {
        if index > 0 {
            project.commit();
        }
        project.write("web.yaml", text(objects));
    }
    project.verdicts(CHECK)
}

fn moved_through(kind: &str, versions: &[&str]) -> Vec<String> {
    verdicts_after(&Vec::from_iter(versions.iter().map(|version| cluster(kind, version, "v1.32.0"))))
}

#[needs::test("git")]
fn a_skipped_minor_is_denied_from_git_alone() {
    for kind in ["KubeadmControlPlane", "TalosControlPlane"] {
        assert_eq!(moved_through(kind, &["v1.33.1", "v1.34.1"]), CLEAN);
        assert_eq!(moved_through(kind, &["v1.33.1", "v1.35.1"]), ["deny upgrade-path web-control-plane"]);
    }
}

#[needs::test("git")]
fn a_minor_falls_only_as_a_revert() {
    let moved = |versions: &[&str]| moved_through("KubeadmControlPlane", versions);
    assert_eq!(moved(&["v1.34.1", "v1.33.1"]), ["deny upgrade-path web-control-plane"]);
    assert_eq!(moved(&["v1.33.1", "v1.34.1", "v1.34.2", "v1.33.1"]), ["warn upgrade-risk web-control-plane"]);
    assert_eq!(moved(&["v1.33.1", "v1.35.1", "v1.33.1"]), ["unverified upgrade-path web-control-plane"]);
    assert_eq!(moved(&["v1.32.1", "v1.33.1", "v1.34.1", "v1.32.1"]), ["deny upgrade-path web-control-plane"]);
}

#[needs::test("git")]
fn a_kind_without_a_row_is_read_by_the_contract() {
    const KIND: &str = "OrchardControlPlane";
    assert_eq!(moved_through(KIND, &["v1.33.1", "v1.35.1"]), ["warn upgrade-risk web-control-plane"]);
    let (before, mut ahead) = (cluster(KIND, "v1.33.1", "v1.33.1"), cluster(KIND, "v1.33.1", "v1.34.1"));
    assert_eq!(verdicts_after(&[before.clone(), ahead.clone()]), ["deny pool-version-skew web-md-0"]);

    let annotations = json!({"machineset.cluster.x-k8s.io/skip-preflight-checks": "All"});
    let template = json!({"kind": "OrchardConfigTemplate", "metadata": {"annotations": annotations}});
    ahead.push(patched("kubeadmconfigtemplate", template));
    assert_eq!(verdicts_after(&[before, ahead]), CLEAN);
}

#[test]
fn what_a_machine_fills_in_is_no_unrendered_template() {
    let settings = json!({
        "preKubeadmCommands": ["hostname ${HOSTNAME}", "echo {% raw %}"],
        "clusterConfiguration": {"apiServer": {"extraArgs": {"cloud-provider": "external"}}},
        "joinConfiguration": {"nodeRegistration": {"kubeletExtraArgs": {
            "provider-id": "hcloud://{{ instance.id }}",
            "node-ip": "${COREOS_PRIVATE_IPV4}",
        }}},
    });
    let control_plane =
        patched("kubeadmcontrolplane-v1beta1", json!({"spec": {"kubeadmConfigSpec": settings}}));
    let lookup = json!({"imageLookupFormat": "ours-{{.BaseOS}}-{{.K8sVersion}}"});
    let template = patched("awsmachinetemplate", json!({"spec": {"template": {"spec": lookup}}}));
    let project = Project::with(&[("web.yaml", text(&[control_plane, template]))]);
    assert_eq!(project.verdicts("web.yaml"), ["deny removed-flag web-control-plane"]);
}

#[needs::test("git")]
fn a_renamed_template_needs_a_new_image() {
    let at = |version: &str, name: &str, image: &str| {
        let spec = json!({"template": {"spec": {"ami": {"id": image}}}});
        vec![
            base("cluster-kubeadm"),
            patched("kubeadmcontrolplane", json!({"spec": {"version": version}})),
            worker(json!({"version": version, "infrastructureRef": {"name": name}})),
            patched("awsmachinetemplate", json!({"metadata": {"name": name}, "spec": spec})),
        ]
    };
    let after = |image| verdicts_after(&[at("v1.33.1", "old", "ami-33"), at("v1.34.1", "new", image)]);
    assert_eq!(after("ami-33"), ["warn node-image web-md-0"]);
    assert_eq!(after("ami-34"), CLEAN);
}

#[needs::test("git")]
fn a_fault_of_a_template_is_said_once_whichever_object_is_new() {
    let arguments = json!([{"name": "container-runtime", "value": "remote"}]);
    let settings = json!({"joinConfiguration": {"nodeRegistration": {"kubeletExtraArgs": arguments}}});
    let template = patched("kubeadmconfigtemplate", json!({"spec": {"template": {"spec": settings}}}));
    let all = vec![base("cluster-kubeadm"), base("kubeadmcontrolplane"), base("machinedeployment"), template];
    for stored in [2, 3] {
        assert_eq!(verdicts_after(&[all[..stored].to_vec(), all.clone()]), ["deny removed-flag web-md-0"]);
    }
}

/// What the planner's inventory names as blockers of these objects' one cluster.
fn blockers(objects: &[Value]) -> Vec<String> {
    let project = Project::with(&[("web.yaml", text(objects))]);
    let run = Run::of(&mut project.command(env!("CARGO_BIN_EXE_cluster-lifecycle-plan"), "--format json ."));
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    serde_json::from_value(report["clusters"][0]["blockers"].clone()).unwrap()
}

#[test]
fn the_planner_names_a_flag_that_the_next_minor_refuses() {
    let arguments = json!([{"name": "cloud-config", "value": "/etc/cloud.conf"}]);
    let settings = json!({"joinConfiguration": {"nodeRegistration": {"kubeletExtraArgs": arguments}}});
    let found = blockers(&[
        base("cluster-kubeadm"),
        patched("kubeadmcontrolplane", json!({"spec": {"kubeadmConfigSpec": settings}})),
        base("machinedeployment"),
        patched("kubeadmconfigtemplate", json!({"spec": {"template": {"spec": settings}}})),
    ]);
    let [control_plane, worker] = &found[..] else { panic!("{found:?}") };
    assert!(
        control_plane.starts_with("[removed-flag] ") && control_plane.contains("--cloud-config"),
        "{found:?}"
    );
    assert!(worker.starts_with("[removed-flag] the pool web-md-0: the kubelet of 1.34"), "{found:?}");
}

#[test]
fn the_planner_names_a_node_group_that_the_next_minor_has_no_image_for() {
    let node_group = json!({"kind": "AWSManagedMachinePool", "metadata": {"name": "data-pool-0"}});
    let found = blockers(&[
        base("cluster-eks"),
        patched("awsmanagedcontrolplane", json!({"spec": {"version": "v1.32"}})),
        patched("machinepool", json!({"spec": {"template": {"spec": {"version": "v1.32.0"}}}})),
        patched("awsmachinepool", node_group),
    ]);
    assert!(
        matches!(&found[..], [only] if only.starts_with("[node-image] the pool data-pool-0")),
        "{found:?}"
    );
}
