//! What each platform needs in `spec.platform`, and of the machine network.

use super::fields::{bad_value, check_name, check_not_empty, check_reference, fault, missing};
use crate::model::{Change, Report};
use crate::platforms::hypershift::{
    AwsPlatform, AzurePlatform, HostedCluster, HostedClusterSpec, OpenStackPlatform, PowerVsPlatform,
};
use crate::read::{Cause, Known, Text, Unverified};

const MACHINE_NETWORK: &str = "spec.networking.machineNetwork";

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.platform != new.platform || old.networking.machine_network != new.networking.machine_network
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let platform = &spec.platform;
    let Some(kind) = platform.kind.text()? else { return Ok(()) };
    let checked = match kind {
        "AWS" => platform.aws.get()?.map(|aws| check_aws(change, aws, report)),
        "Azure" => platform.azure.get()?.map(|azure| check_azure(azure, report)),
        "Agent" => platform.agent.get()?.map(|agent| {
            check_not_empty("spec.platform.agent.agentNamespace", &agent.namespace, "finding agents", report);
            Ok(())
        }),
        "GCP" => platform.gcp.get()?.map(|_| Ok(())),
        "KubeVirt" => Some(check_kubevirt(spec, report)),
        "OpenStack" => platform.openstack.get()?.map(|openstack| check_openstack(spec, openstack, report)),
        "PowerVS" => platform.powervs.get()?.map(|powervs| {
            check_powervs(powervs, report);
            Ok(())
        }),
        _ => Some(Ok(())),
    };
    if checked.is_none() {
        let path = ["spec.platform.", &kind.to_ascii_lowercase()].concat();
        report.finding(missing(&path, &["the platform ", kind].concat()));
    }
    checked.unwrap_or(Ok(()))
}

fn check_aws(change: &Change<HostedCluster>, aws: &AwsPlatform, report: &mut Report) -> Known<()> {
    let needed_by = "access to AWS";
    check_not_empty("spec.platform.aws.region", &aws.region, needed_by, report);
    // The operator writes credentials for these roles. It passes the other two on unread.
    for role in [
        "controlPlaneOperatorARN",
        "kubeCloudControllerARN",
        "networkARN",
        "nodePoolManagementARN",
        "storageARN",
    ] {
        check_not_empty(
            &["spec.platform.aws.rolesRef.", role].concat(),
            aws.roles.get(role),
            needed_by,
            report,
        );
    }
    if change.stored().status.platform.aws.security_group.text()?.is_some() {
        return Ok(());
    }
    let needed_by = "the workers' default security group on AWS";
    if !aws.cloud_provider_config.is_set()? {
        report.finding(missing("spec.platform.aws.cloudProviderConfig", needed_by));
    }
    if change.object.spec.networking.machine_network.get()?.is_empty() {
        // The API server would fill it in from machineCIDR, before the policy sees the object.
        if change.request.version == "v1alpha1" {
            return Err(Unverified::new(
                Cause::Other,
                "machineCIDR is not read; move the manifest to v1beta1",
            ));
        }
        report.finding(missing(MACHINE_NETWORK, needed_by));
    }
    Ok(())
}

fn check_azure(azure: &AzurePlatform, report: &mut Report) -> Known<()> {
    check_azure_id("spec.platform.azure.vnetID", &azure.virtual_network, "virtualNetworks", report)?;
    check_azure_id(
        "spec.platform.azure.securityGroupID",
        &azure.security_group,
        "networkSecurityGroups",
        report,
    )?;
    if let Some(cloud) = azure.cloud.text()?
        && !matches!(cloud, "AzurePublicCloud" | "AzureUSGovernmentCloud" | "AzureChinaCloud")
        && azure.authentication.kind.is("ManagedIdentities")?
    {
        let problem = "is a cloud where the operator cannot use managed identities";
        let remedy = "use workload identities, or another cloud";
        report.finding(bad_value("spec.platform.azure.cloud", cloud, problem, remedy).warn_only());
    }
    Ok(())
}

/// The control plane takes the resource's name and group from its ID.
fn check_azure_id(path: &str, field: &Text, resource_type: &str, report: &mut Report) -> Known<()> {
    let Some(id) = field.get()? else { return Ok(()) };
    let parts: Vec<_> = id.split('/').filter(|part| !part.is_empty()).take(9).collect();
    let is_sound = id.starts_with('/')
        && matches!(parts[..], [subscriptions, _, groups, _, providers, _, kind, _]
            if [subscriptions, groups, providers, kind].join("/")
                .eq_ignore_ascii_case(&["subscriptions/resourceGroups/providers/", resource_type].concat()));
    if !is_sound {
        let start = "write /subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/";
        let remedy = [start, resource_type, "/NAME"].concat();
        report.finding(bad_value(path, id, "is not the full ID of such a resource", &remedy));
    }
    Ok(())
}

fn check_kubevirt(spec: &HostedClusterSpec, report: &mut Report) -> Known<()> {
    if let Some(credentials) = spec.platform.kubevirt.credentials.get()? {
        let path = "spec.platform.kubevirt.credentials.infraKubeConfigSecret.name";
        check_name(path, &credentials.kubeconfig.name, "access to the infrastructure cluster", report);
    }
    Ok(())
}

fn check_openstack(
    spec: &HostedClusterSpec,
    openstack: &OpenStackPlatform,
    report: &mut Report,
) -> Known<()> {
    match spec.networking.machine_network.get()?.len() {
        // Release 4.17 had a default.
        0 => report.finding(missing(MACHINE_NETWORK, "OpenStack from release 4.18").warn_only()),
        2.. if openstack.subnets.get()?.is_empty() => report.finding(fault(
            MACHINE_NETWORK,
            "it has several entries, and HyperShift can create only one subnet on OpenStack",
            "keep one, or name existing subnets in spec.platform.openstack.subnets",
        )),
        _ => {}
    }
    Ok(())
}

fn check_powervs(powervs: &PowerVsPlatform, report: &mut Report) {
    for (field, reference) in [
        ("kubeCloudControllerCreds", &powervs.cloud_controller),
        ("nodePoolManagementCreds", &powervs.node_pool_management),
        ("ingressOperatorCloudCreds", &powervs.ingress),
        ("storageOperatorCloudCreds", &powervs.storage),
        ("imageRegistryOperatorCloudCreds", &powervs.image_registry),
    ] {
        check_reference(&["spec.platform.powervs.", field].concat(), reference, "access to PowerVS", report);
    }
}
