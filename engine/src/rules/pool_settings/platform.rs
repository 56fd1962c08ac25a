//! What each platform needs in a pool's `spec.platform`, and which releases have it.

use crate::model::{Change, Finding, Minor, Pool, Report};
use crate::platforms::hypershift::{AwsPool, AzurePool, KubevirtPool, NodePool};
use crate::read::Known;
use crate::rules::cluster_settings::{VM_PATCH, check_vm_patch, empty_size, fault, missing};
use crate::rules::labels::{self, VALID_KEY};

const FIRST_WITH_CAPACITY_RESERVATIONS: Minor = Minor::v4(19);
const FIRST_WITH_DEFAULT_AZURE_IMAGE: Minor = Minor::v4(20);

pub fn check_cluster(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if let Some(own) = spec.platform.kind.text()?
        && !spec.has_no_machines()?
        && let Some(cluster) = change.cluster_if_any()?
        && let Some(platform) = cluster.spec.platform.kind.text()?.filter(|platform| *platform != own)
    {
        let problem = format!("{own} is not the platform of the pool's cluster, which is {platform}");
        let finding = Finding::new(
            "spec.platform.type",
            problem,
            format!("use {platform}, or correct spec.clusterName"),
        );
        report.finding(finding.warn_only_if(change.request.dry_run));
    }
    Ok(())
}

pub fn touches(old: &NodePool, new: &NodePool) -> bool {
    old.spec.platform != new.spec.platform
        || !new.spec.platform.azure.is_absent() && old.spec.release != new.spec.release
        || old.metadata.annotations.get(VM_PATCH) != new.metadata.annotations.get(VM_PATCH)
}

pub fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let platform = &change.object.spec.platform;
    let Some(kind) = platform.kind.text()? else { return Ok(()) };
    let checked = match kind {
        "AWS" => platform.aws.get()?.map(|aws| check_aws(change, aws, report)),
        "Azure" => platform.azure.get()?.map(|azure| check_azure(change, azure, report)),
        "GCP" => platform.gcp.get()?.map(|_| Ok(())),
        "OpenStack" => platform.openstack.get()?.map(|_| Ok(())),
        "PowerVS" => platform.powervs.get()?.map(|_| Ok(())),
        "KubeVirt" => platform.kubevirt.get()?.map(|kubevirt| check_kubevirt(change, kubevirt, report)),
        _ => Some(Ok(())),
    };
    if checked.is_none() {
        let path = ["spec.platform.", &kind.to_ascii_lowercase()].concat();
        let may_be_defaulted = kind == "KubeVirt" && change.request.offline.is_some();
        report.finding(missing(&path, &["the platform ", kind].concat()).warn_only_if(may_be_defaulted));
    }
    checked.unwrap_or(Ok(()))
}

fn check_aws(change: &Change<NodePool>, aws: &AwsPool, report: &mut Report) -> Known<()> {
    if !aws.placement.capacity_reservation.is_set()? || change.cluster_if_any()?.is_none() {
        return Ok(());
    }
    let version = NodePool::cluster_versions(change)?.highest()?;
    if version.minor < FIRST_WITH_CAPACITY_RESERVATIONS {
        let finding = Finding::new(
            "spec.platform.aws.placement.capacityReservation",
            format!("it needs a cluster on {FIRST_WITH_CAPACITY_RESERVATIONS}, and this one has {version}"),
            "upgrade the cluster first, or remove the field",
        );
        // The controller sets a condition, and goes on.
        report.finding(finding.warn_only());
    }
    Ok(())
}

fn check_azure(change: &Change<NodePool>, azure: &AzurePool, report: &mut Report) -> Known<()> {
    if !azure.image.kind.is("AzureMarketplace")? || azure.image.marketplace.publisher.text()?.is_some() {
        return Ok(());
    }
    let version = change.spec_version(change.object)?;
    if version.minor < FIRST_WITH_DEFAULT_AZURE_IMAGE {
        report.finding(Finding::new(
            "spec.platform.azure.image",
            format!("it names no image, and {version} has no default, which comes with {FIRST_WITH_DEFAULT_AZURE_IMAGE}"),
            "set publisher, offer, sku and version under azureMarketplace",
        ));
    }
    Ok(())
}

fn check_kubevirt(change: &Change<NodePool>, kubevirt: &KubevirtPool, report: &mut Report) -> Known<()> {
    let volume = kubevirt.root_volume.get()?.map(|volume| volume.persistent.get()).transpose()?;
    if volume == Some(None) {
        let (problem, remedy) = ("a root volume needs the field persistent", "add persistent: {size: 32Gi}");
        report.finding(fault("spec.platform.kubevirt.rootVolume", problem, remedy));
    }
    if kubevirt.attach_default_network.get()? == Some(&false)
        && kubevirt.additional_networks.get()?.is_empty()
    {
        let (problem, remedy) =
            ("the machines would have no network", "set it to true, or add additionalNetworks");
        report.finding(fault("spec.platform.kubevirt.attachDefaultNetwork", problem, remedy));
    }
    check_vm_patch(&change.object.metadata, report)?;

    // HyperShift passes the rest on to KubeVirt, and a JSON patch may still correct it. So it only warns.
    let mut passed_on = Report::default();
    let selector = &kubevirt.node_selector;
    labels::report_invalid("spec.platform.kubevirt.nodeSelector", selector, "", VALID_KEY, &mut passed_on);
    passed_on.findings.extend(empty_size(
        "spec.platform.kubevirt.compute.memory",
        &kubevirt.compute.memory,
        "8Gi",
    )?);
    if let Some(Some(volume)) = volume {
        let path = "spec.platform.kubevirt.rootVolume.persistent.size";
        passed_on.findings.extend(empty_size(path, &volume.size, "32Gi")?);
    }
    passed_on.findings.into_iter().for_each(|finding| report.finding(finding.warn_only()));
    passed_on.unverified.into_iter().next().map_or(Ok(()), Err)
}
