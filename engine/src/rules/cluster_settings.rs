//! A cluster must have what its controller needs to build it.
//!
//! ## What it checks
//!
//! A fault that the stored cluster already has does not hold up an update, so such a cluster can still be
//! upgraded. Each fault is denied, unless it says here that it warns.
//!
//! ### Names and references
//!
//! - On CREATE, the namespace, a hyphen and the name may have at most 63 characters together. So may `infraID`.
//! - `pullSecret`, `additionalTrustBundle` and an unmanaged etcd's `clientSecret` need a name once they are
//!   there. An `sshKey` or an `auditWebhook` with no name is fine. A name that no object can have warns.
//! - The size of etcd's volume must be above zero.
//! - A `pausedUntil` or an `autoscaling.maxNodeProvisionTime` that cannot be read as a time warns.
//!
//! ### Platforms
//!
//! AWS, Azure, Agent, PowerVS, OpenStack and GCP need their block under `spec.platform`.
//!
//! | Platform | Also needs |
//! |---|---|
//! | AWS | A `region` and the roles that the operator writes credentials for. Until its default security group exists, `cloudProviderConfig` and a `machineNetwork` |
//! | Azure | Full resource IDs in `vnetID` and `securityGroupID`. Managed identities outside the public, US government and China clouds warn |
//! | Agent | An `agentNamespace` that is not empty |
//! | KubeVirt | With `credentials`, the name of `infraKubeConfigSecret` |
//! | OpenStack | One `machineNetwork`, unless it names existing `subnets`. Having none warns |
//! | PowerVS | A name in each of its five references to credentials |
//!
//! ### Encryption of Secrets
//!
//! - The type `aescbc` needs `aescbc.activeKey.name`, except on KubeVirt. The type `kms` needs `kms`, with its
//!   provider's block.
//! - Azure and IBMCloud cannot use another platform's key service. Elsewhere such a provider warns.
//! - On Azure, a cluster with workload identities needs `workloadIdentity`, and one with managed identities
//!   gets a warning without `kms`. `ManagedHSM` needs release 4.22.
//! - IBM Cloud's service needs a region, a key and, with `Unmanaged` authentication, named credentials.
//!
//! ### The control plane's pods
//!
//! - `labels`, `nodeSelector` and `tolerations` must be valid in a pod. For example, a toleration with
//!   `Exists` has no value, and `tolerationSeconds` needs the effect `NoExecute`.
//! - `labels` may not replace a label by which the control plane selects its pods: `app`, `name`, `k8s-app`,
//!   `olm.catalogSource`, and on OpenStack `infrastructure.openshift.io/cloud-controller-manager`. The label
//!   `hypershift.openshift.io/control-plane-component` warns.
//!
//! ### `spec.configuration`
//!
//! - A `tlsSecurityProfile` needs a `type`, and the type `Custom` needs `custom`.
//! - A named certificate needs a Secret. Its `names` may not cover an internal name of the API server, such as
//!   `localhost` or `api.NAME.hypershift.local`, and its external hostname warns. Like HyperShift, the rule
//!   does not compare names on a private AWS cluster, or under the annotations
//!   `skip-kas-conflict-san-validation` and `disable-pki-reconciliation`.
//! - An `authentication` block with no `type` warns, because only operators from v0.1.58 stop on it.
//! - An OIDC provider may not have the cluster's own `issuerURL`, validate one claim twice, or map an extra
//!   key that is not in lower case. A username from `claims.email` with no use of `claims.email_verified` warns.
//! - An OAuth identity provider warns if its type is unknown, or if it lacks its block or its Secret.
//! - A proxy's address should be an HTTP or HTTPS URL. An `httpsProxy` that HyperShift cannot parse, such as
//!   `192.0.2.8:3128`, is denied unless the nodes reach their control plane privately. The rest warn.
//!
//! ### Annotations under `hypershift.openshift.io`
//!
//! - `destroy-grace-period` must be a Go duration, and on KubeVirt `kubevirt-vm-jsonpatch` must be a JSON patch.
//! - The three images of the operator catalogs are replaced all or none, and by digest.
//! - A bad mode or port for the load balancer's health probe warns, and so does a malformed
//!   `resource-request-override`.
//!
//! ## Why
//!
//! The API server stores such a cluster. The operator then cannot make the control plane's namespace or its
//! pods, stops with an invalid configuration, or crashes. Many of these fields cannot be changed afterwards.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   secretEncryption: {type: aescbc}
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
//!   secretEncryption:
//!     type: aescbc
//!     aescbc: {activeKey: {name: prod-etcd-key}}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`HostedControlPlaneNamespace`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/manifests/manifests.go),
//!   [`validateConfigAndClusterCapabilities`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go),
//!   [`createAWSDefaultSecurityGroup`](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/controllers/hostedcontrolplane/hostedcontrolplane_controller.go),
//!   [`ValidateOCPAPIServerSANs`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/validations/ocpapiserver.go),
//!   [`ValidateAuthenticationSpec`](https://github.com/openshift/hypershift/blob/3ee96155/support/validations/authentication.go),
//!   [`setLabels`](https://github.com/openshift/hypershift/blob/3ee96155/support/controlplane-component/defaults.go),
//!   [`MinTLSVersion`](https://github.com/openshift/hypershift/blob/3ee96155/support/config/cipher.go),
//!   [`joinDefaultPortIfMissing`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/apiserver-haproxy/haproxy.go),
//!   [each platform's code](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/internal/platform)
//!   and [`adaptSecretEncryptionConfig`](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/controllers/hostedcontrolplane/v2/kas/secretencryption.go)

mod annotations;
mod api_server;
mod authentication;
mod basics;
mod durations;
mod encryption;
mod fields;
mod platform;
mod pods;
mod proxy;
mod vm_patch;

pub(super) use durations::bad_duration;
pub(super) use fields::{bad_value, check_name, check_pause, empty_size, entry_path, fault, missing};
pub(super) use vm_patch::{VM_PATCH, check_vm_patch};

use super::{Check, Rule};
use crate::model::Action;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::on_create(basics::check_lengths),
        &Check::of_state(platform::touches, platform::check),
        &Check::of_state(encryption::touches, encryption::check),
        &Check::of_state(basics::touches, basics::check),
        &Check::of_state(pods::touches, pods::check),
        &Check::of_state(api_server::touches, api_server::check),
        &Check::of_state(authentication::touches, authentication::check),
        &Check::of_state(proxy::touches, proxy::check),
        &Check::of_state(annotations::touches, annotations::check),
    ],
    ..Rule::new("cluster-settings", Action::Deny)
};
