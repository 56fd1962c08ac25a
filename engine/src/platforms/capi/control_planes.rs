//! The one view that every control plane with a Kubernetes version is read into.
//!
//! It has the fields of Cluster API's contract, and those that some providers use in their place. What each
//! provider does with a version is in `providers.rs`.

use super::bootstrap_settings::{AgentConfig, BootstrapSettings};
use super::reference::{Reference, is_same_version};
use super::shared_view::SharedView;
use crate::model::{KubernetesVersion, Object, Settings, Version, common_fields};
use crate::read::{Integer, Known, Optional, ShortList, Text, view};

pub type KubernetesControlPlane = SharedView<ControlPlaneSpec, ControlPlaneStatus>;

view! {
    pub struct ControlPlaneSpec {
        "version" => version: Text,
        "replicas" => replicas: Integer,
        // The machines. Each provider and API version has one of these three.
        "machineTemplate" => machine_template: ControlPlaneMachines,
        "infrastructureTemplate" => infrastructure_template: Reference,
        "infrastructureRef" => infrastructure_ref: Reference,
        // How they are bootstrapped. RKE2 has its settings straight in the spec.
        "kubeadmConfigSpec" => kubeadm: BootstrapSettings,
        "kthreesConfigSpec" => k3s: Optional<BootstrapSettings>,
        "k0sConfigSpec" => k0s: Optional<BootstrapSettings>,
        "agentConfig" => rke2_agent: AgentConfig,
        // EKS.
        "addons" => addons: ShortList<NamedVersion>,
        "imageLookupFormat" => image_lookup_format: Text,
        "imageLookupOrg" => image_lookup_org: Text,
        "imageLookupBaseOS" => image_lookup_base_os: Text,
        // GKE's older name for the version.
        "controlPlaneVersion" => control_plane_version: Text,
        // AKS with the Azure Service Operator.
        "resources" => resources: ShortList<AzureResource>,
    }

    pub struct ControlPlaneMachines {
        "infrastructureRef" => infrastructure_ref: Reference,
        "spec" => spec: ControlPlaneMachineSpec,
    }

    pub struct ControlPlaneMachineSpec { "infrastructureRef" => infrastructure_ref: Reference }

    pub struct NamedVersion { "name" => name: Text, "version" => version: Text }

    pub struct AzureResource { "kind" => kind: Text, "spec" => spec: AzureResourceSpec }

    pub struct AzureResourceSpec { "kubernetesVersion" => version: Text }

    pub struct ControlPlaneStatus {
        "version" => version: Text,
        // From Cluster API 1.14, this has each version that a machine runs.
        "versions" => versions: ShortList<NamedVersion>,
        // GKE's older name for the version.
        "currentVersion" => current_version: Text,
        "autoUpgradeVersion" => auto_upgrade_version: Text,
    }
}

common_fields!(KubernetesControlPlane, |object| object.own_kind());

impl Object for KubernetesControlPlane {
    fn named_version(&self, _settings: &Settings) -> Option<Version> {
        self.desired_version().ok()?.map(Version::from)
    }
}

impl KubernetesControlPlane {
    pub const VERSION_PATH: &str = "spec.version";

    /// The field that names the version. It is `spec.version`, unless that is empty and another one is not.
    pub fn version_field(&self) -> &Text {
        let ControlPlaneSpec { version, control_plane_version, .. } = &self.spec;
        if version.text() != Ok(None) {
            return version;
        }
        self.managed_cluster().map_or(control_plane_version, |(_, resource)| &resource.spec.version)
    }

    /// The path of [`Self::version_field`].
    pub fn version_path(&self) -> String {
        if self.spec.version.text() != Ok(None) || self.version_field().is_absent() {
            return Self::VERSION_PATH.to_owned();
        }
        match self.managed_cluster() {
            Some((index, _)) => format!("spec.resources[{index}].spec.kubernetesVersion"),
            None => "spec.controlPlaneVersion".to_owned(),
        }
    }

    fn managed_cluster(&self) -> Option<(usize, &AzureResource)> {
        self.spec
            .resources
            .readable()
            .iter()
            .enumerate()
            .find(|(_, it)| it.kind.is("ManagedCluster") == Ok(true))
    }

    /// The version that the spec asks for. Some providers let it be left out.
    pub fn desired_version(&self) -> Known<Option<KubernetesVersion>> {
        KubernetesVersion::in_field(self.version_field())
    }

    /// The version that the status reports, which is that of the oldest machine.
    pub fn running_version(&self) -> Known<Option<KubernetesVersion>> {
        KubernetesVersion::in_field(self.running_field()?)
    }

    /// The field of the status that has [`Self::running_version`].
    pub fn running_field(&self) -> Known<&Text> {
        let ControlPlaneStatus { version, versions, current_version, auto_upgrade_version } = &*self.status;
        let mut field = if version.text()?.is_some() { version } else { current_version };
        let mut lowest = KubernetesVersion::in_field(field)?;
        for NamedVersion { version, .. } in versions.get()? {
            let listed = KubernetesVersion::in_field(version)?;
            if listed.is_some() && (lowest.is_none() || listed < lowest) {
                (field, lowest) = (version, listed);
            }
        }
        // Each reconcile copies AKS's spec into its status, even after AKS has upgraded itself.
        Ok(if self.self_upgraded_version()? > lowest { auto_upgrade_version } else { field })
    }

    /// The version to which AKS has upgraded itself, if it has.
    pub fn self_upgraded_version(&self) -> Known<Option<KubernetesVersion>> {
        KubernetesVersion::in_field(&self.status.auto_upgrade_version)
    }

    /// The reference to the template of its machines. It is empty if it has no machines of its own.
    pub fn machine_template(&self) -> &Reference {
        let ControlPlaneSpec { machine_template, infrastructure_template, infrastructure_ref, .. } =
            &self.spec;
        [
            &machine_template.spec.infrastructure_ref,
            &machine_template.infrastructure_ref,
            infrastructure_template,
        ]
        .into_iter()
        .find(|reference| !reference.name.is_absent())
        .unwrap_or(infrastructure_ref)
    }

    /// The settings from which its machines are bootstrapped.
    pub fn bootstrap_settings(&self) -> &BootstrapSettings {
        self.spec.k3s.present().or(self.spec.k0s.present()).unwrap_or(&self.spec.kubeadm)
    }
}

pub fn control_plane_version_changed(old: &KubernetesControlPlane, new: &KubernetesControlPlane) -> bool {
    !is_same_version(old.version_field(), new.version_field())
}
