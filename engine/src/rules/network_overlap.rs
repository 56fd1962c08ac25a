//! A cluster's networks may not overlap.
//!
//! ## What it checks
//!
//! On a HostedCluster, unless its platform is `IBMCloud`:
//!
//! - No two of the machine, cluster and service networks may overlap. With `OVNKubernetes`, the
//!   subnets under `ovnKubernetesConfig` count too, and on `KubeVirt` so do their defaults,
//!   `100.66.0.0/16` and `fd99::/64`.
//! - The API server's advertise address, by default `172.20.0.1` or `fd00::1`, may not lie in the
//!   first entry of any of the three lists.
//! - The API server's node port address may not lie in a service network.
//!
//! On a ROSAControlPlane, no two of `machineCIDR`, `podCIDR` and `serviceCIDR` may overlap.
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
//!
//! HyperShift goes further in one case: on KubeVirt it counts `100.66.0.0/16` as taken even where
//! `v4InternalSubnet` is set. Setting `ipv4.internalJoinSubnet` frees that range for both.

mod hypershift;
mod overlaps;
mod rosa;

use super::{Check, Rule};
use crate::model::Action;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_state(hypershift::touches, hypershift::check),
        &Check::of_state(rosa::touches, rosa::check),
    ],
    ..Rule::new("network-overlap", Action::Deny)
};

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::hypershift::OVN;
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
        let scene = cluster("machineNetwork", &["100.66.8.0/24"]).set("spec.platform.type", "KubeVirt");
        let move_the_subnet =
            |scene: Scene| scene.set(&format!("{OVN}.ipv4.internalJoinSubnet"), "100.70.0.0/16");
        expect![[r#"
            [network-overlap] spec.networking.machineNetwork[0].cidr: 100.66.8.0/24 overlaps 100.66.0.0/16 (KubeVirt's default for ovnKubernetesConfig.ipv4.internalJoinSubnet); choose networks that do not overlap
        "#]].assert_eq(&scene.cured_by(&RULE, &[move_the_subnet]));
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
