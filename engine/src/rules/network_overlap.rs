//! A cluster's networks may not overlap.
//!
//! ## What it checks
//!
//! On a HostedCluster, unless its platform is `IBMCloud`:
//!
//! - No two of the machine, cluster and service networks may overlap. With `OVNKubernetes`, the
//!   subnets under `ovnKubernetesConfig` count too.
//! - On `KubeVirt` so do their defaults: `100.66.0.0/16` from release 4.20, and `fd99::/64` from 5.0. A
//!   running cluster keeps the ranges that it was built with, so an upgrade is not held up. Once
//!   `v4InternalSubnet` has moved the first range, it only warns: operators from v0.1.77 still count it.
//! - The API server's advertise address, by default `172.20.0.1` or `fd00::1`, may not lie in the
//!   first entry of any of the three lists.
//! - The API server's node port address may not lie in a service network.
//!
//! On a ROSAControlPlane, no two of `machineCIDR`, `podCIDR` and `serviceCIDR` may overlap. Until it has a
//! `status.id` or an endpoint, also:
//!
//! - One that is absent counts at its default: `10.0.0.0/16`, `10.128.0.0/14` and `172.30.0.0/16`.
//! - None may hold `172.20.0.1`.
//! - Unless `networkType` is `Other`, pods and services may not overlap OVN's `100.64.0.0/16`,
//!   `100.88.0.0/16` or `169.254.0.0/17` (`169.254.169.0/29` below 4.17).
//!
//! What does not parse is passed over. An overlap that the stored object already has does not hold
//! up an update.
//!
//! ## Why
//!
//! The cluster never comes up, and most of these fields cannot be changed: the only cure is a new
//! cluster.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   networking:
//!     machineNetwork: [{cidr: 10.0.0.0/8}]
//!     clusterNetwork: [{cidr: 10.132.0.0/14}]
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   networking:
//!     machineNetwork: [{cidr: 10.0.0.0/16}]
//!     clusterNetwork: [{cidr: 10.132.0.0/14}]
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`validateNetworks`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go)
//! - Cluster API Provider AWS: [`buildOCMClusterSpec`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/controlplane/rosa/controllers/rosacontrolplane_controller.go)
//!
//! HyperShift's operator goes further from v0.1.77: on KubeVirt it counts both default ranges at any
//! release, and even where `v4InternalSubnet` is set. Only another network is safe with every operator.

mod hypershift;
mod rosa;

use super::{Check, Rule};
use crate::model::Action;
use crate::platforms::rosa::networks_changed;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_state(hypershift::touches, hypershift::check),
        &Check::of_state(networks_changed, rosa::check),
    ],
    ..Rule::new("network-overlap", Action::Deny)
};

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn with_list(scene: Scene, list: &str, cidrs: &[&str]) -> Scene {
        scene.set(
            &format!("spec.networking.{list}"),
            cidrs.iter().map(|cidr| json!({"cidr": cidr})).collect::<Vec<_>>(),
        )
    }

    fn cluster(list: &str, cidrs: &[&str]) -> Scene {
        let scene = Scene::create(HostedCluster::KIND)
            .version("4.18.5")
            .set("spec.networking.networkType", "OVNKubernetes");
        with_list(scene, list, cidrs)
    }

    #[test]
    fn one_network_over_many() {
        let machines =
            ["10.1.0.0/16", "10.2.0.0/16", "10.3.0.0/16", "10.4.0.0/16", "10.5.0.0/16", "10.6.0.0/16"];
        let scene = with_list(cluster("machineNetwork", &machines), "serviceNetwork", &["10.0.0.9/8"]);
        expect![[r#"
            [network-overlap] spec.networking.serviceNetwork[0].cidr: 10.0.0.9/8 overlaps 10.1.0.0/16 (spec.networking.machineNetwork[0].cidr) and 10.2.0.0/16 (spec.networking.machineNetwork[1].cidr) and 10.3.0.0/16 (spec.networking.machineNetwork[2].cidr) and 10.4.0.0/16 (spec.networking.machineNetwork[3].cidr) and 2 more; choose networks that do not overlap
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| with_list(scene, "serviceNetwork", &["172.31.0.0/16"])]));
    }

    #[test]
    fn kubevirt_default() {
        let scene = cluster("machineNetwork", &["100.66.8.0/24"])
            .version("4.20.1")
            .set("spec.platform.type", "KubeVirt");
        let move_the_network = |scene: Scene| with_list(scene, "machineNetwork", &["10.0.0.0/24"]);
        expect![[r#"
            [network-overlap] spec.networking.machineNetwork[0].cidr: 100.66.8.0/24 overlaps 100.66.0.0/16 (OVN's join subnet on KubeVirt); choose another network
        "#]].assert_eq(&scene.cured_by(&RULE, &[move_the_network]));
    }

    #[test]
    fn addresses_in_a_network() {
        let services = json!([{"service": "APIServer", "servicePublishingStrategy": {"nodePort": {"address": "172.20.4.4"}}}]);
        let scene = cluster("serviceNetwork", &["172.20.0.0/16"]).set("spec.services", services);
        let move_both = |scene: Scene| {
            scene.set("spec.networking.apiServer.advertiseAddress", "172.21.0.1").set("spec.services", ())
        };
        expect![[r#"
            [network-overlap] spec.networking.apiServer.advertiseAddress: the default advertise address 172.20.0.1 lies in 172.20.0.0/16 (spec.networking.serviceNetwork[0].cidr); set advertiseAddress to an address outside the cluster's networks
            [network-overlap] spec.services[0].servicePublishingStrategy.nodePort.address: the node port address 172.20.4.4 lies in 172.20.0.0/16 (spec.networking.serviceNetwork[0].cidr); use a node's address, or choose a service network that does not hold it
        "#]].assert_eq(&scene.cured_by(&RULE, &[move_both, |scene| with_list(scene, "serviceNetwork", &["172.31.0.0/16"])]));
    }

    #[test]
    fn a_stored_network_may_not_be_used_twice() {
        let stored =
            Draft::running(RosaControlPlane::KIND, "4.18.5").set("spec.network.machineCIDR", "10.0.0.0/16");
        let scene = Scene::update(stored).set("spec.network.podCIDR", "10.0.0.0/16");
        expect![[r#"
            [network-overlap] spec.network.podCIDR: 10.0.0.0/16 overlaps 10.0.0.0/16 (spec.network.machineCIDR); choose networks that do not overlap
        "#]].assert_eq(&scene.cured_by(&RULE, &[|scene| scene.set("spec.network.podCIDR", "10.128.0.0/14")]));
    }
}
