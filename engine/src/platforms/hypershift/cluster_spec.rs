//! The fields of a HostedCluster's spec that rules read, apart from its networks and services.

use super::networks::{Networking, OperatorConfiguration};
use super::services::Service;
use crate::read::{Known, Opaque, Optional, ShortList, Text, TextMap, view};

view! {
    pub struct HostedClusterSpec {
        "release" => release: ReleaseImage,
        "controlPlaneRelease" => control_plane_release: Optional<ReleaseImage>,
        "channel" => channel: Text,
        "infraID" => infra_id: Text,
        "platform" => platform: Platform,
        "networking" => networking: Networking,
        "services" => services: ShortList<Service>,
        "configuration" => configuration: Configuration,
        "operatorConfiguration" => operator_configuration: OperatorConfiguration,
        "pullSecret" => pull_secret: Optional<Named>,
        "serviceAccountSigningKey" => signing_key: Named,
        "secretEncryption" => secret_encryption: SecretEncryption,
        "labels" => labels: TextMap,
    }

    pub struct ReleaseImage { "image" => image: Text }

    pub struct Named { "name" => name: Text }

    pub struct Typed { "type" => kind: Text }

    pub struct Platform {
        "type" => kind: Text,
        "agent" => agent: Optional<Opaque>,
        "aws" => aws: Optional<AwsPlatform>,
        "azure" => azure: Optional<AzurePlatform>,
        "gcp" => gcp: Optional<GcpPlatform>,
        "kubevirt" => kubevirt: KubevirtPlatform,
        "openstack" => openstack: Optional<Opaque>,
        "powervs" => powervs: Optional<Opaque>,
    }

    pub struct AwsPlatform { "cloudProviderConfig" => cloud_provider_config: Optional<Opaque> }

    pub struct AzurePlatform { "topology" => topology: Text }

    pub struct GcpPlatform { "endpointAccess" => endpoint_access: Text }

    pub struct KubevirtPlatform { "credentials" => credentials: Optional<Opaque> }

    pub struct Configuration {
        "authentication" => authentication: Typed,
        "network" => network: NetworkConfiguration,
        "node" => node: NodeConfiguration,
    }

    pub struct NetworkConfiguration { "serviceNodePortRange" => node_port_range: Text }

    pub struct NodeConfiguration { "minimumKubeletVersion" => minimum_kubelet_version: Text }

    pub struct SecretEncryption { "type" => kind: Text, "aescbc" => aescbc: Aescbc, "kms" => kms: Optional<Kms> }

    pub struct Aescbc { "activeKey" => active_key: Named }

    pub struct Kms {
        "provider" => provider: Text,
        "aws" => aws: Optional<Opaque>,
        "azure" => azure: Optional<Opaque>,
        "ibmcloud" => ibmcloud: Optional<Opaque>,
    }
}

impl HostedClusterSpec {
    pub fn is_on(&self, platform: &str) -> Known<bool> {
        self.platform.kind.is(platform)
    }

    /// The field that names the image which the operator runs the control plane from.
    pub fn control_plane_image(&self) -> Known<&Text> {
        Ok(&self.control_plane_release.get()?.unwrap_or(&self.release).image)
    }
}
