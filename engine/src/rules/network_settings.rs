//! Networks must parse, agree in family, and have sizes that the platform takes.
//!
//! ## What it checks
//!
//! ### HostedCluster
//!
//! - Each `cidr` of the machine, cluster and service networks must parse.
//! - `apiServer.port` must be from 1 to 65535. An entry of `apiServer.allowedCIDRBlocks` that does not parse warns.
//!
//! On every platform but IBMCloud, also:
//!
//! - `apiServer.advertiseAddress` must be a plain IP address.
//! - That address and the first entry of each list must be of one family.
//! - With `OVNKubernetes`, the service networks need one entry for each family of the cluster networks.
//! - With `OVNKubernetes`, `hostPrefix` (by default 23, or 64 for IPv6) must be longer than its network's
//!   prefix: at most 30 for IPv4, and 64 for IPv6.
//!
//! ### ROSAControlPlane, until it has a `status.id` or an endpoint
//!
//! - `machineCIDR` is /16 to /25, or to /24 with several zones. `serviceCIDR` is /24 or wider.
//! - `hostPrefix` is 23 to 26, and `podCIDR` has room for 32 nodes.
//! - `availabilityZones` is not empty, and there are two `subnets`, or one for a private cluster. A zone of
//!   another region only warns.
//! - With `rosaNetworkRef` instead, that ROSANetwork is in the same region and overlaps `machineCIDR`.
//!
//! ### Cluster
//!
//! Under a KubeadmControlPlane, or a topology whose control plane is not known yet:
//!
//! - Pods and services each have at most one block of a family.
//! - Services are /12 to /28 (IPv6: /108 to /124), and pods /28 (/124) or wider.
//! - Pods outside /8 to /24 (/48 to /64) only warn, since a node mask can be set.
//!
//! These deny only a v1beta2 CREATE that names the control plane and is not paused. Otherwise they warn.
//!
//! Under an AWSManagedControlPlane, IPv4 services that are not a private block of /12 to /24 earn a warning.
//!
//! ## Why
//!
//! The cluster never comes up, and its networks cannot be changed afterwards. A CIDR that does not parse
//! also keeps HyperShift's operator from listing any cluster.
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
//!     clusterNetwork: [{cidr: 10.132.0.0/24}]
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
//! - HyperShift: [`validateNetworkStackAddresses`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go)
//! - OpenShift's network operator: [`ValidateClusterConfig`](https://github.com/openshift/cluster-network-operator/blob/2a6a57fe/pkg/network/cluster_config.go)
//! - The `rosa` command: [`hostPrefixValidator`](https://github.com/openshift/rosa/blob/d80ba251/cmd/create/cluster/cmd.go).
//!   ROSA's service is closed, so its bounds are those that its clients enforce.
//! - kubeadm: [`ValidateNetworking`](https://github.com/kubernetes/kubernetes/blob/master/cmd/kubeadm/app/apis/kubeadm/validation/validation.go)

mod cluster_api;
mod hypershift;
mod rosa;

use super::{Check, Rule};
use crate::model::Action;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::of_state(hypershift::touches, hypershift::check),
        &Check::of_state(rosa::touches, rosa::check),
        &Check::of_state(cluster_api::touches, cluster_api::check),
    ],
    ..Rule::new("network-settings", Action::Deny)
};
