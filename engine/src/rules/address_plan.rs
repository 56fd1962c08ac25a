//! Networks should keep clear of ranges that something else uses, and have room for the nodes.
//!
//! ## What it checks
//!
//! ### HostedCluster
//!
//! With `OVNKubernetes`, except on IBMCloud, no network and no override for another purpose should overlap:
//!
//! | Range | Unless |
//! |---|---|
//! | `100.64.0.0/16` | On KubeVirt, or `ipv4.internalJoinSubnet` or `v4InternalSubnet` is set |
//! | `100.65.0.0/16` and `100.66.0.0/16`, on KubeVirt below 4.20 | `v4InternalSubnet` is set |
//! | `fd99::/64`, on KubeVirt below 5.0 | `ipv6.internalJoinSubnet` is set |
//! | `100.88.0.0/16` | `ipv4.internalTransitSwitchSubnet` is set |
//! | `fd98::/64` | On KubeVirt, or `ipv6.internalJoinSubnet` or `v6InternalSubnet` is set |
//! | `fd97::/64` | `ipv6.internalTransitSwitchSubnet` is set |
//! | `169.254.0.0/17` and `fd69::/112` | |
//!
//! The overrides are under `ovnKubernetesConfig`, and those under `ipv4` count from release 4.20.
//! `ipv4.internalJoinSubnet` should not contradict `v4InternalSubnet`, which HyperShift sets on KubeVirt.
//!
//! A KubeVirt guest that runs on the management cluster should not overlap that cluster's pods or services,
//! where its OpenShift `Network` can be read.
//!
//! ### NodePool
//!
//! A new pool and its cluster's other pools should not want more nodes than the cluster network has subnets.
//! A pool wants `autoScaling.max`, or else `replicas`.
//!
//! ### ROSAControlPlane
//!
//! Until it is built, `machineCIDR` should not overlap [OVN's ranges](network-overlap.md).
//!
//! ### Cluster
//!
//! Except on EKS and ROSA, pods and services should not overlap, or hold the endpoint, Prism Central or a
//! MetalLB range.
//!
//! ## Why
//!
//! The cluster comes up, or starts to, and then cannot reach those addresses or add a node. The ranges can be
//! moved inside the guest, or may never meet, so the default is to warn.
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
//!     networkType: OVNKubernetes
//!     clusterNetwork: [{cidr: 100.64.0.0/14}]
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
//!     networkType: OVNKubernetes
//!     clusterNetwork: [{cidr: 10.132.0.0/14}]
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`ReconcileNetworkOperator`](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/hostedclusterconfigoperator/controllers/resources/network/reconcile.go)
//! - OpenShift's network operator: [`validateOVNKubernetesSubnets`](https://github.com/openshift/cluster-network-operator/blob/2a6a57fe/pkg/network/ovn_kubernetes.go)

mod cluster_api;
mod hypershift;
mod node_subnets;
mod rosa;

use super::{Check, Rule};
use crate::model::Action;
use crate::platforms::rosa::networks_changed;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_state(hypershift::touches_ovn, hypershift::check_ovn),
        &Check::of_state(hypershift::touches_networks, hypershift::check_management_cluster),
        // Only on CREATE, so that scaling stays free.
        &Check::on_create(node_subnets::check),
        &Check::of_state(networks_changed, rosa::check),
        &Check::of_state(cluster_api::touches, cluster_api::check),
    ],
    ..Rule::new("address-plan", Action::Warn)
};
