//! Cluster API's upgrades, and the writes of its controllers and of the tools that copy objects.

use anyhow::Result;
use serde_json::{Value, json};
use testbed::objects::{merge, text};

use super::namespace::{Namespace, apply_once_listed};
use super::{CLUSTER_API, Fleet, LISTED_USER, VELERO};
use crate::kubectl::Kubectl;
use crate::servers::wait_until;

const SKEW: &[&str] = &["pool-version-skew"];

pub fn worker_version(version: &str) -> Value {
    json!({"spec": {"template": {"spec": {"version": version}}}})
}

pub fn running(version: &str) -> Value {
    json!({"spec": {"version": version}, "status": {"version": version}})
}

pub fn minor_upgrade(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "minor-upgrade")?);
    let control_plane = |version| namespace.object("kubeadmcontrolplane", running(version));
    let workers = |version| [namespace.object("machinedeployment", worker_version(version))];
    let cluster = ["cluster-kubeadm", "kubeadmcontrolplane", "kubeadmconfigtemplate", "machinedeployment"];
    let cluster = cluster.map(|name| namespace.healthy(name));
    kubectl.apply(&cluster)?.passes()?;
    kubectl.store(&cluster)?;

    kubectl.apply(&workers("v1.34.0"))?.says("KubernetesVersionSkew")?.is_denied_by(SKEW)?;
    kubectl.apply(&[control_plane("v1.34.0")])?.passes()?;
    // The workers are now a minor behind, and must still scale.
    kubectl.patch(&workers("v1.33.1")[0], &json!({"spec": {"replicas": 5}}))?.passes()?;
    kubectl.store(&[control_plane("v1.34.0")])?;
    kubectl.apply(&workers("v1.34.0"))?.passes()?;

    // The other wrong order: the control plane goes on and on without them.
    kubectl.store(&["v1.35.0", "v1.36.0", "v1.37.0"].map(control_plane))?;
    apply_once_listed(kubectl, &control_plane("v1.38.0"), |said| said.contains("web-md-0"))?
        .is_denied_by(&["stranded-pool"])
}

pub fn eks_upgrade(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "eks-upgrade")?);
    let cluster =
        ["cluster-eks", "awsmanagedcontrolplane", "machinepool"].map(|name| namespace.healthy(name));
    kubectl.apply(&cluster)?.passes()?;
    kubectl.store(&cluster)?;

    let pool = [namespace.object("machinepool", worker_version("v1.34.0"))];
    kubectl.apply(&pool)?.is_denied_by(SKEW)?;
    kubectl.apply(&[namespace.object("awsmanagedcontrolplane", running("v1.34"))])?.passes()?;
    kubectl.apply(&pool)?.passes()
}

/// The host tells an unserved version from other failures only in the words of its error.
pub fn eks_beside_v1beta1(fleet: &mut Fleet) -> Result<()> {
    serve(&fleet.kubectl, &["v1beta1"])?;
    // The policy server remembers each version that it has found.
    fleet.reconcile()?;
    let outcome = (|| {
        let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "guarded")?);
        let workers = namespace.object("machinedeployment-v1beta1", json!({"spec": {"clusterName": "data"}}));
        kubectl.store(&[namespace.healthy("awsmanagedcontrolplane"), workers])?;
        let control_plane = namespace.object("awsmanagedcontrolplane", running("v1.37"));
        apply_once_listed(kubectl, &control_plane, |said| said.contains("web-md-0"))?
            .is_denied_by(&["stranded-pool"])
    })();
    serve(&fleet.kubectl, &["v1beta1", "v1beta2"]).and(outcome)
}

/// Leaves Cluster API's own kinds served in these versions only.
pub fn serve(kubectl: &Kubectl, versions: &[&str]) -> Result<()> {
    let mut crds = kubectl.list("crds")?;
    crds.retain(|crd| crd["spec"]["group"] == "cluster.x-k8s.io");
    for version in crds.iter_mut().filter_map(|crd| crd["spec"]["versions"].as_array_mut()).flatten() {
        version["served"] = versions.contains(&text(&version["name"])).into();
    }
    kubectl.run(&["replace", "-f", "-"], &crds)?;
    wait_until("the API server has taken the change", || {
        let newest = kubectl.attempt(&["get", "--raw=/apis/cluster.x-k8s.io/v1beta2"], &[])?;
        Ok(newest.succeeded == versions.contains(&"v1beta2"))
    })
}

pub fn controller_writes(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "topology")?);
    let controller = kubectl.as_user(CLUSTER_API);
    let generated = |name, patch| {
        let owned = json!({"metadata": {"labels": {"topology.cluster.x-k8s.io/owned": ""}}});
        merge(namespace.object(name, patch), &owned)
    };
    let control_plane = |version| [generated("kubeadmcontrolplane", running(version))];
    let workers = |version| [generated("machinedeployment", worker_version(version))];

    // The user writes a topology. The controller generates the rest, and then fills in the references.
    let topology = json!({"classRef": {"name": "quick-start"}, "version": "v1.30.0"});
    let spec = json!({"topology": topology, "controlPlaneRef": null, "infrastructureRef": null, "controlPlaneEndpoint": null});
    let cluster = namespace.object("cluster-kubeadm", json!({"spec": spec}));
    kubectl.apply(std::slice::from_ref(&cluster))?.passes()?;
    controller.apply(&control_plane("v1.30.0"))?.passes()?;
    controller.apply(&workers("v1.30.0"))?.passes()?;
    controller.patch(&cluster, &json!({"spec": namespace.healthy("cluster-kubeadm")["spec"]}))?.passes()?;

    // A chained upgrade: the workers skip minors, and follow only where they must.
    kubectl.patch(&cluster, &json!({"spec": {"topology": {"version": "v1.34.0"}}}))?.passes()?;
    for (version, workers_follow) in
        [("v1.31.0", false), ("v1.32.0", false), ("v1.33.0", true), ("v1.34.0", true)]
    {
        controller.apply(&control_plane(version))?.passes()?;
        controller.store(&control_plane(version))?;
        controller.patch(&workers(version)[0], &json!({"spec": {"replicas": 3}}))?.passes()?;
        controller.attempt(&["scale", "--replicas=4", "-f", "-"], &workers(version))?.passes()?;
        if workers_follow {
            controller.apply(&workers(version))?.passes()?;
        }
    }
    let by_hand = merge(worker_version("v1.30.0"), &json!({"metadata": {"name": "by-hand"}}));
    kubectl.apply(&[namespace.object("machinedeployment", by_hand)])?.is_denied_by(SKEW)?;

    // Scaling and repair go on, even from a template that breaks a rule.
    let cloned = json!({"metadata": {"annotations": {"cluster.x-k8s.io/cloned-from-name": "web-md-0"}}});
    controller.create(&[namespace.bad_machine(cloned)])?.passes_with_warning("[dedicated-host] ")
}

/// A running cluster whose workers and machine nobody could create today, owners first.
fn aged_cluster(namespace: &Namespace) -> [Value; 5] {
    [
        namespace.object(
            "cluster-kubeadm",
            json!({"spec": {"clusterNetwork": {"services": {"cidrBlocks": ["10.0.0.0/8"]}}}}),
        ),
        namespace.healthy("kubeadmcontrolplane"),
        namespace.healthy("kubeadmconfigtemplate"),
        namespace.object("machinedeployment", worker_version("v1.29.0")),
        namespace.bad_machine(json!({})),
    ]
}

pub fn clusterctl_move(fleet: &mut Fleet) -> Result<()> {
    let kubectl = fleet.kubectl.as_user(LISTED_USER);
    let [cluster, owned @ ..] = aged_cluster(&Namespace::create(fleet, "moved")?);
    kubectl.apply(std::slice::from_ref(&cluster))?.is_denied_by(&["network-settings"])?;

    // It pauses the Cluster, creates owners before what they own, and then resumes it.
    let paused = json!({"metadata": {"finalizers": ["cluster.cluster.x-k8s.io"]}, "spec": {"paused": true}});
    kubectl.create(&[merge(cluster.clone(), &paused)])?.is_accepted()?;
    let stored = kubectl.run(
        &["get", "clusters.cluster.x-k8s.io/web", "--namespace=moved", "--output=jsonpath={.metadata.uid}"],
        &[],
    )?;
    let owner = json!({"apiVersion": cluster["apiVersion"], "kind": "Cluster", "name": cluster["metadata"]["name"], "uid": stored.stdout});
    let owned = owned.map(|object| merge(object, &json!({"metadata": {"ownerReferences": [owner]}})));
    kubectl.create(&owned)?.passes_with_warning("[dedicated-host] ")?;
    kubectl.patch(&cluster, &json!({"spec": {"paused": null}}))?.passes()?;

    // The next move, away from here, takes the finalizer off.
    kubectl.patch(&cluster, &json!({"spec": {"paused": true}}))?.passes()?;
    kubectl.patch(&cluster, &json!({"metadata": {"finalizers": null}}))?.passes()
}

pub fn restore(fleet: &mut Fleet) -> Result<()> {
    let velero = fleet.kubectl.as_user(VELERO);
    let mut objects = aged_cluster(&Namespace::create(fleet, "restored")?);
    let workers = objects[3].clone();

    // Velero restores kinds by name, but Clusters last. It drops the status, and nothing is paused.
    objects.sort_by_key(|object| (object["kind"] == "Cluster", object["kind"].to_string().to_lowercase()));
    let restored = json!({"metadata": {"labels": {"velero.io/restore-name": "nightly"}}, "status": null});
    velero
        .create(&objects.map(|object| merge(object, &restored)))?
        .passes_with_warning("[network-settings] ")?;

    let by_hand = merge(workers, &json!({"metadata": {"name": "by-hand"}}));
    fleet.kubectl.apply(&[by_hand])?.is_denied_by(SKEW)
}
