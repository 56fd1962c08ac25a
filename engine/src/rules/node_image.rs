//! A machine's image must fit its Kubernetes version.
//!
//! ## What it checks
//!
//! It judges a MachineDeployment, a MachinePool or a control plane that is created, changes minor, or refers to
//! another template. It judges an AWS pool when that is created or its image changes, and a Cluster for the images
//! in the variables of Nutanix's runtime extensions.
//!
//! ### Denied
//!
//! An EKS worker of 1.33 or later may not ask for Amazon Linux 2 (AL2), which is the default:
//!
//! | Worker | Asks for AL2 when |
//! |---|---|
//! | AWSMachineTemplate, AWSMachinePool, or AWSManagedMachinePool with `awsLaunchTemplate` | `ami.eksLookupType` is absent, `AmazonLinux` or `AmazonLinuxGPU`, and there is no `ami.id`, and no `imageLookup` field here or on the control plane |
//! | AWSManagedMachinePool without it | `amiType` is absent, or starts with `AL2_` |
//!
//! An update passes if it keeps the minor and had that fault already. The finding only warns for a worker with no
//! replicas, on a dry run, and where a denial would keep [Flux or Helm](../write-order.md) from writing the cure.
//!
//! ### Only a warning
//!
//! - The minor changes, and the machines keep a pinned image that supplies their kubelet.
//! - The image is named for another minor, as `ubuntu-2404-kube-v1.32.6` is for a worker of 1.33.
//! - A k0s or k3s config has its own `version` of another minor, or keeps its `downloadURL` while the minor changes.
//! - An EKSConfig or its template, with no `boostrapCommandOverride`, is used with Amazon Linux 2023, or with a
//!   custom image from 1.33. Or nodeadm is used with AL2.
//! - A node group's `amiVersion` is of another minor.
//! - A new node group asks for AL2 on a cluster of 1.33 or later, whatever its own version. Or it has a launch
//!   template with no `ami.id`, and an `amiType` other than `CUSTOM`.
//! - EKS's kube-proxy add-on is ahead of the cluster, or more than three minors behind it.
//!
//! [Control planes](../control-planes.md#images) lists the templates that are read, and says when the image
//! supplies the kubelet. A template that is not there is passed over, since it may be applied next.
//!
//! ## Why
//!
//! AL2 has no image after 1.32, so the provider or EKS fails on each new machine. And Cluster API does not install
//! a kubelet: with the old image, a rollout replaces every machine and leaves them on the old version.
//!
//! ## Example
//!
//! With this node group, the MachinePool after it is refused:
//!
//! ```yaml
//! apiVersion: cluster.x-k8s.io/v1beta2
//! kind: Cluster
//! metadata: {name: data}
//! spec: {}
//! ---
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
//! kind: AWSManagedMachinePool
//! metadata: {name: data-al2}
//! spec: {amiType: AL2_x86_64}
//! ---
//! apiVersion: cluster.x-k8s.io/v1beta2
//! kind: MachinePool
//! metadata: {name: data}
//! spec:
//!   clusterName: data
//!   template:
//!     spec:
//!       version: v1.33.0
//!       infrastructureRef: {kind: AWSManagedMachinePool, name: data-al2}
//! ```
//!
//! ## Fix
//!
//! Move to a node group of Amazon Linux 2023:
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
//! kind: AWSManagedMachinePool
//! metadata: {name: data-al2023}
//! spec: {amiType: AL2023_x86_64_STANDARD}
//! ---
//! apiVersion: cluster.x-k8s.io/v1beta2
//! kind: MachinePool
//! metadata: {name: data}
//! spec:
//!   clusterName: data
//!   template:
//!     spec:
//!       version: v1.33.0
//!       infrastructureRef: {kind: AWSManagedMachinePool, name: data-al2023}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - Cluster API Provider AWS: [`eksAMILookup`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/cloud/services/ec2/ami.go)
//!   and [`createNodegroup`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/cloud/services/eks/nodegroup.go)

mod eks;
mod machines;
mod names;
mod nutanix;
mod pins;

use super::{Check, Rule};
use crate::model::Action;
use crate::platforms::capi::{MachineDeployment, MachinePool, machines_changed};

pub static RULE: Rule = Rule {
    checks: &[
        &Check::<MachineDeployment>::of_change(machines_changed, machines::check_worker),
        &Check::<MachinePool>::of_change(machines_changed, machines::check_worker),
        &Check::of_change(machines::touches_control_plane, machines::check_control_plane),
        &Check::of_state(eks::touches_addons, eks::check_kube_proxy),
        &Check::of_change(eks::touches_pool, eks::check_pool),
        &Check::of_change(eks::touches_node_group, |change, report| eks::check_by_its_worker(change, report)),
        &Check::of_change(nutanix::touches, nutanix::check),
    ],
    ..Rule::new("node-image", Action::Deny)
};
