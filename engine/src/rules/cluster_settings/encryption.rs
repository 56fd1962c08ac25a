//! What the encryption of Secrets needs, and which platform can use which key service.

use super::fields::{bad_value, check_name, check_not_empty, fault, missing};
use crate::model::{Change, Finding, Minor, Report, Versioned, required};
use crate::platforms::hypershift::{AzureKms, HostedCluster, IbmCloudKms, Kms};
use crate::read::Known;

const FIRST_WITH_MANAGED_HSM: Minor = Minor::v4(22);

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.secret_encryption != new.secret_encryption
        || !new.secret_encryption.is_absent() && old.platform != new.platform
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let Some(encryption) = spec.secret_encryption.get()? else { return Ok(()) };
    match encryption.kind.text()? {
        // The operator makes a key for KubeVirt.
        Some("aescbc") if !spec.is_on("KubeVirt")? => {
            let path = "spec.secretEncryption.aescbc.activeKey.name";
            check_name(path, &encryption.aescbc.active_key.name, "the type aescbc", report);
        }
        Some("kms") => match encryption.kms.get()? {
            Some(kms) => check_kms(change, kms, report)?,
            None => report.finding(missing("spec.secretEncryption.kms", "the type kms")),
        },
        _ => {}
    }
    Ok(())
}

fn check_kms(change: &Change<HostedCluster>, kms: &Kms, report: &mut Report) -> Known<()> {
    let has_block = |name| match name {
        "AWS" => kms.aws.is_set(),
        "Azure" => kms.azure.is_set(),
        "IBMCloud" => kms.ibmcloud.is_set(),
        _ => Ok(true),
    };
    let Some(provider) = kms.provider.text()? else { return Ok(()) };
    if !has_block(provider)? {
        let path = ["spec.secretEncryption.kms.", &provider.to_ascii_lowercase()].concat();
        report.finding(missing(&path, &["the provider ", provider].concat()));
    }
    let platform = change.object.spec.platform.kind.text()?.unwrap_or(provider);
    if platform != provider {
        // On these two the operator reads the platform's own block, whatever the provider.
        let operator_stops = matches!(platform, "Azure" | "IBMCloud") && !has_block(platform)?;
        let needs_no_credentials = provider == "IBMCloud"
            && kms.ibmcloud.present().is_some_and(|ibm| ibm.auth.kind.is("Managed") == Ok(true));
        if operator_stops || !needs_no_credentials {
            let problem =
                ["is a key service that HyperShift does not set up on the platform ", platform].concat();
            let remedy = "use the platform's own key service, or the type aescbc";
            let finding = bad_value("spec.secretEncryption.kms.provider", provider, &problem, remedy);
            report.finding(finding.warn_only_if(!operator_stops));
        }
    }
    if let Some(ibmcloud) = kms.ibmcloud.get()?.filter(|_| provider == "IBMCloud") {
        check_ibmcloud(ibmcloud, report)?;
    }
    match kms.azure.get()? {
        Some(azure) if platform == "Azure" => check_azure(change, azure, report),
        _ => Ok(()),
    }
}

fn check_ibmcloud(kms: &IbmCloudKms, report: &mut Report) -> Known<()> {
    let needed_by = "the provider IBMCloud";
    check_not_empty("spec.secretEncryption.kms.ibmcloud.region", &kms.region, needed_by, report);
    if kms.keys.if_present()?.is_some_and(<[_]>::is_empty) {
        report.finding(fault("spec.secretEncryption.kms.ibmcloud.keyList", "it has no key", "add one"));
    }
    if kms.auth.kind.is("Unmanaged")? {
        let path = "spec.secretEncryption.kms.ibmcloud.auth.unmanaged.credentials.name";
        check_name(path, &kms.auth.unmanaged.credentials.name, "the type Unmanaged", report);
    }
    Ok(())
}

fn check_azure(change: &Change<HostedCluster>, kms: &AzureKms, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    match spec.platform.azure.get()?.map_or(Ok(None), |azure| azure.authentication.kind.text())? {
        Some("WorkloadIdentities") if !kms.workload_identity.is_set()? => report.finding(missing(
            "spec.secretEncryption.kms.azure.workloadIdentity",
            "a cluster with workload identities",
        )),
        // Only an operator that is installed as ARO HCP stops on this.
        Some("ManagedIdentities") if !kms.managed_identity.is_set()? => report.finding(
            missing("spec.secretEncryption.kms.azure.kms", "a cluster with managed identities").warn_only(),
        ),
        _ => {}
    }
    if kms.vault_type.is("ManagedHSM")? {
        let image = required(spec.control_plane_image()?, HostedCluster::VERSION_PATH)?;
        let version = HostedCluster::resolve(change, image)?;
        if version.minor < FIRST_WITH_MANAGED_HSM {
            report.finding(Finding::new(
                "spec.secretEncryption.kms.azure.keyVaultType",
                format!(
                    "ManagedHSM needs release {FIRST_WITH_MANAGED_HSM}, and the control plane has {version}"
                ),
                "use KeyVault, or a later release",
            ));
        }
    }
    Ok(())
}
