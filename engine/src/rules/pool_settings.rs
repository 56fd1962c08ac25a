//! A NodePool must have what its controller needs, and its cluster's platform.
//!
//! ## What it checks
//!
//! A fault that the stored pool already has does not hold up an update. Each fault is denied, unless it says
//! here that it warns.
//!
//! ### The platform
//!
//! - On CREATE, `spec.platform.type` must be the cluster's. A missing cluster passes, and a dry run only warns.
//! - The platforms AWS, Azure, PowerVS, OpenStack, GCP and KubeVirt need their block under `spec.platform`.
//!   In the checker that only warns on KubeVirt, where HyperShift's optional webhook adds it.
//! - On AWS, a `capacityReservation` warns while the cluster is below 4.19.
//! - On Azure, a pool below 4.20 must name its marketplace image. Later releases have a default.
//! - On KubeVirt, a `rootVolume` needs `persistent`, `attachDefaultNetwork: false` needs `additionalNetworks`,
//!   and the annotation `hypershift.openshift.io/kubevirt-vm-jsonpatch` must be a JSON patch. An invalid
//!   `nodeSelector` warns, and so does a memory or a volume size that is not above zero.
//!
//! ### Upgrades
//!
//! - With `upgradeType: Replace`, a `management.replace` needs a `strategy`, and `RollingUpdate` needs
//!   `rollingUpdate`. The CRD fills in neither once `replace` is there.
//! - `inPlace.maxUnavailable` must be a number such as `2` or a percentage such as `25%`, and so not `"2"`.
//!   The same fault under `rollingUpdate` warns, and so does a negative count.
//! - `nodeDrainTimeout` and `nodeVolumeDetachTimeout` must be Go durations, which have no unit for days and
//!   end at 292 years.
//!
//! ### Nodes
//!
//! - Each entry of `config` and `tuningConfig` needs a name. A name that no ConfigMap can have warns.
//! - Each entry of `nodeLabels` must be a valid label with `managed.hypershift.openshift.io.` before its key.
//!   So a key with no slash has at most 31 characters.
//! - The `osImageStream` `rhel-10` needs release 5.0.
//! - A pool's name of more than 63 characters warns. So do negative `replicas`, and a `pausedUntil` that
//!   cannot be read as a time.
//!
//! HyperShift does not manage the machines of the platforms None and IBMCloud. Their pools may belong to a
//! cluster on any platform, and their labels and counts are not checked.
//!
//! ## Why
//!
//! The pool gets no machines. A bad duration is worse: the CRD takes it, and the operator can then decode
//! neither this pool nor any list that holds it.
//!
//! ## Example
//!
//! With this cluster, the pool after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   nodeDrainTimeout: 1d
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   nodeDrainTimeout: 24h
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`validateManagement`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/nodepool_controller.go),
//!   [`machineTemplateBuilders`, `getInPlaceMaxUnavailable` and `propagateLabelsAndTaintsToMachines`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/capi.go),
//!   [`defaultAzureNodePoolImage`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/azure.go),
//!   and KubeVirt's [`PlatformValidation`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/kubevirt/kubevirt.go)

mod management;
mod nodes;
mod platform;

use super::{Check, Rule};
use crate::model::Action;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::on_create(platform::check_cluster),
        &Check::on_create(nodes::check_own_name),
        &Check::of_state(platform::touches, platform::check),
        &Check::of_state(management::touches, management::check),
        &Check::of_state(nodes::touches, nodes::check),
    ],
    ..Rule::new("pool-settings", Action::Deny)
};
