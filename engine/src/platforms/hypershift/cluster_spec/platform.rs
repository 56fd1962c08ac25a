//! A HostedCluster's `spec.platform`.

use super::values::Named;
use crate::read::{Known, Opaque, Optional, ShortList, Text, TextMap, view};

view! {
    pub struct Platform {
        "type" => kind: Text,
        "agent" => agent: Optional<AgentPlatform>,
        "aws" => aws: Optional<Box<AwsPlatform>>,
        "azure" => azure: Optional<Box<AzurePlatform>>,
        "gcp" => gcp: Optional<GcpPlatform>,
        "kubevirt" => kubevirt: KubevirtPlatform,
        "openstack" => openstack: Optional<OpenStackPlatform>,
        "powervs" => powervs: Optional<Box<PowerVsPlatform>>,
    }

    pub struct AgentPlatform { "agentNamespace" => namespace: Text }

    pub struct AwsPlatform {
        "cloudProviderConfig" => cloud_provider_config: Optional<Opaque>,
        "endpointAccess" => endpoint_access: Text,
        "region" => region: Text,
        "rolesRef" => roles: TextMap,
    }

    pub struct AzurePlatform {
        "topology" => topology: Text,
        "cloud" => cloud: Text,
        "vnetID" => virtual_network: Text,
        "securityGroupID" => security_group: Text,
        "azureAuthenticationConfig" => authentication: AzureAuthentication,
    }

    pub struct AzureAuthentication { "azureAuthenticationConfigType" => kind: Text }

    pub struct GcpPlatform { "endpointAccess" => endpoint_access: Text }

    pub struct KubevirtPlatform { "credentials" => credentials: Optional<KubevirtCredentials> }

    pub struct KubevirtCredentials { "infraKubeConfigSecret" => kubeconfig: Named }

    pub struct OpenStackPlatform { "subnets" => subnets: ShortList<Opaque> }

    pub struct PowerVsPlatform {
        "kubeCloudControllerCreds" => cloud_controller: Optional<Named>,
        "nodePoolManagementCreds" => node_pool_management: Optional<Named>,
        "ingressOperatorCloudCreds" => ingress: Optional<Named>,
        "storageOperatorCloudCreds" => storage: Optional<Named>,
        "imageRegistryOperatorCloudCreds" => image_registry: Optional<Named>,
    }
}

impl Platform {
    /// Whether the nodes reach the control plane over AWS PrivateLink.
    pub fn has_private_link_on_aws(&self) -> Known<bool> {
        let Some(aws) = self.aws.get()? else { return Ok(false) };
        Ok(matches!(aws.endpoint_access.text()?, Some("Private" | "PublicAndPrivate")))
    }

    /// Whether the nodes reach the control plane at its public address.
    pub fn has_only_public_access(&self) -> Known<bool> {
        match self.azure.get()? {
            Some(azure) if self.aws.is_absent() => {
                Ok(matches!(azure.topology.text()?, None | Some("Public")))
            }
            _ => Ok(!self.has_private_link_on_aws()?),
        }
    }
}
