//! A cluster must have what its controller needs to build it.
//!
//! ## What it checks
//!
//! - On CREATE, the namespace, a hyphen and the name may have at most 63 characters together.
//! - The platforms AWS, Azure, Agent, PowerVS, OpenStack and GCP need their block under `spec.platform`.
//! - AWS needs `cloudProviderConfig` and a `machineNetwork`, until its default security group exists.
//! - The `secretEncryption` type `aescbc` needs `aescbc.activeKey.name`, except on KubeVirt. The type `kms`
//!   needs `kms`, with its provider's block.
//! - A `pullSecret` needs a name.
//! - Each entry of `spec.labels` must be a valid label.
//!
//! ## Why
//!
//! The operator cannot make the control plane's namespace or its pods, or stops with an invalid
//! configuration. A name cannot be changed afterwards.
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
//!   [`createAWSDefaultSecurityGroup`](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/controllers/hostedcontrolplane/hostedcontrolplane_controller.go)
//!   and [`adaptSecretEncryptionConfig`](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/controllers/hostedcontrolplane/v2/kas/secretencryption.go)

use super::{Check, Rule, labels};
use crate::model::{Action, Change, Finding, Report};
use crate::platforms::hypershift::claims::control_plane_namespace;
use crate::platforms::hypershift::{HostedCluster, HostedClusterSpec};
use crate::read::{Cause, Known, Unverified};

pub static RULE: Rule = Rule {
    checks: &[&Check::on_create(check_name), &Check::of_state(touches, check)],
    ..Rule::new("cluster-settings", Action::Deny)
};

const MAX_NAMESPACE: usize = 63;

fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.platform != new.platform
        || old.networking.machine_network != new.networking.machine_network
        || old.secret_encryption != new.secret_encryption
        || old.pull_secret != new.pull_secret
        || old.labels != new.labels
}

fn check_name(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(name) = change.object.metadata.name.text()? else { return Ok(()) };
    let namespace = control_plane_namespace(change.request.namespace, name);
    if let Some(excess) = namespace.len().checked_sub(MAX_NAMESPACE).filter(|excess| *excess > 0) {
        report.finding(Finding::new(
            "metadata.name",
            format!(
                "the control plane's namespace, {namespace}, would be longer than {MAX_NAMESPACE} characters"
            ),
            format!("shorten the name by {excess}, or use a shorter namespace"),
        ));
    }
    Ok(())
}

fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    for part in [missing_block, missing_key, missing_pull_secret] {
        let missing = report.part(part(spec)).flatten();
        report.findings.extend(missing);
    }
    labels::report_invalid(
        "spec.labels",
        &spec.labels,
        "",
        "use a name of at most 63 letters, digits, hyphens, underscores and dots, with or without a domain and a slash before it",
        report,
    );
    check_security_group(change, report)
}

fn missing(path: &str, needed_by: &str) -> Finding {
    Finding::new(path, ["it is missing, and ", needed_by, " needs it"].concat(), "add the field")
}

fn missing_block(spec: &HostedClusterSpec) -> Known<Option<Finding>> {
    let platform = &spec.platform;
    let Some(kind) = platform.kind.text()? else { return Ok(None) };
    let is_set = match kind {
        "AWS" => platform.aws.is_set()?,
        "Azure" => platform.azure.is_set()?,
        "Agent" => platform.agent.is_set()?,
        "GCP" => platform.gcp.is_set()?,
        "OpenStack" => platform.openstack.is_set()?,
        "PowerVS" => platform.powervs.is_set()?,
        _ => true,
    };
    Ok((!is_set).then(|| {
        missing(&format!("spec.platform.{}", kind.to_ascii_lowercase()), &format!("the platform {kind}"))
    }))
}

fn missing_key(spec: &HostedClusterSpec) -> Known<Option<Finding>> {
    let encryption = &spec.secret_encryption;
    match encryption.kind.text()? {
        // The operator makes a key for KubeVirt.
        Some("aescbc")
            if encryption.aescbc.active_key.name.text()?.is_none() && !spec.is_on("KubeVirt")? =>
        {
            Ok(Some(missing("spec.secretEncryption.aescbc.activeKey.name", "the type aescbc")))
        }
        Some("kms") => {
            let Some(kms) = encryption.kms.get()? else {
                return Ok(Some(missing("spec.secretEncryption.kms", "the type kms")));
            };
            let (provider, block) = match kms.provider.text()? {
                Some(provider @ "AWS") => (provider, &kms.aws),
                Some(provider @ "Azure") => (provider, &kms.azure),
                Some(provider @ "IBMCloud") => (provider, &kms.ibmcloud),
                _ => return Ok(None),
            };
            let path = format!("spec.secretEncryption.kms.{}", provider.to_ascii_lowercase());
            Ok((!block.is_set()?).then(|| missing(&path, &format!("the provider {provider}"))))
        }
        _ => Ok(None),
    }
}

fn missing_pull_secret(spec: &HostedClusterSpec) -> Known<Option<Finding>> {
    let Some(secret) = spec.pull_secret.get()? else { return Ok(None) };
    Ok(secret.name.text()?.is_none().then(|| missing("spec.pullSecret.name", "pulling the release")))
}

fn check_security_group(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if spec.is_on("AWS")?
        && let Some(aws) = spec.platform.aws.get()?
        && change.stored().status.platform.aws.security_group.text()?.is_none()
    {
        let needed_by = "the workers' default security group on AWS";
        if !aws.cloud_provider_config.is_set()? {
            report.finding(missing("spec.platform.aws.cloudProviderConfig", needed_by));
        }
        if spec.networking.machine_network.get()?.is_empty() {
            // The API server would fill it in from machineCIDR, before the policy sees the object.
            if change.request.version == "v1alpha1" {
                return Err(Unverified::new(
                    Cause::Other,
                    "machineCIDR is not read; move the manifest to v1beta1",
                ));
            }
            report.finding(missing("spec.networking.machineNetwork", needed_by));
        }
    }
    Ok(())
}
