//! The fields of a HostedCluster's spec that rules read, apart from its networks and services.
//!
//! Blocks that most clusters lack are boxed, so that a list of thousands of clusters stays cheap to read.

mod configuration;
mod encryption;
mod platform;
mod values;

pub use configuration::*;
pub use encryption::*;
pub use platform::*;
pub use values::*;

use super::networks::{Networking, OperatorConfiguration};
use super::services::Service;
use crate::read::{Integer, Known, LongList, Optional, ShortList, Text, TextMap, view};

view! {
    pub struct HostedClusterSpec {
        "release" => release: ReleaseImage,
        "controlPlaneRelease" => control_plane_release: Optional<ReleaseImage>,
        "channel" => channel: Text,
        "infraID" => infra_id: Text,
        "issuerURL" => issuer_url: Text,
        "pausedUntil" => paused_until: Text,
        "platform" => platform: Platform,
        "networking" => networking: Networking,
        "services" => services: ShortList<Service>,
        "configuration" => configuration: Configuration,
        "operatorConfiguration" => operator_configuration: OperatorConfiguration,
        "pullSecret" => pull_secret: Optional<Named>,
        "additionalTrustBundle" => trust_bundle: Optional<Named>,
        "sshKey" => ssh_key: Named,
        "imageContentSources" => mirrors: LongList<ImageContentSource>,
        "serviceAccountSigningKey" => signing_key: Named,
        "secretEncryption" => secret_encryption: Optional<Box<SecretEncryption>>,
        "etcd" => etcd: Optional<Box<Etcd>>,
        "autoscaling" => autoscaling: ClusterAutoscaling,
        "labels" => labels: TextMap,
        "nodeSelector" => node_selector: TextMap,
        "tolerations" => tolerations: ShortList<Toleration>,
        "olmCatalogPlacement" => catalog_placement: Text,
    }

    pub struct ReleaseImage { "image" => image: Text }

    pub struct ImageContentSource { "source" => source: Text, "mirrors" => mirrors: ShortList<Text> }

    pub struct Etcd { "managed" => managed: ManagedEtcd, "unmanaged" => unmanaged: UnmanagedEtcd }

    pub struct ManagedEtcd { "storage" => storage: EtcdStorage }

    pub struct EtcdStorage { "persistentVolume" => volume: Volume }

    pub struct Volume { "size" => size: NumberOrText, "storageClassName" => storage_class: Text }

    pub struct UnmanagedEtcd { "tls" => tls: EtcdTls }

    pub struct EtcdTls { "clientSecret" => client_secret: Optional<Named> }

    pub struct ClusterAutoscaling { "maxNodeProvisionTime" => max_node_provision_time: Text }

    pub struct Toleration {
        "key" => key: Text,
        "operator" => operator: Text,
        "value" => value: Text,
        "effect" => effect: Text,
        "tolerationSeconds" => seconds: Integer,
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
