//! The kinds from which workers are bootstrapped. A MachineDeployment names a template, and a MachinePool a config.

use std::sync::Arc;

use super::bootstrap_settings::BootstrapSettings;
use super::reference::VERSIONS;
use super::shared_view::SharedView;
use crate::model::{Kind, Metadata, Object, Resource, common_fields, resource};
use crate::read::{Fault, Opaque, Status, View, child_path, view};

pub const BOOTSTRAP_GROUP: &str = "bootstrap.cluster.x-k8s.io";

/// Every kind but [`KubeadmConfigTemplate`], which has a view of its own because rules judge it.
pub static BOOTSTRAP_KINDS: &[BootstrapKind] = &[
    row("Cluster API", ["KubeadmConfig", "kubeadmconfigs"], VERSIONS, Bootstrapper::Kubeadm, &[]),
    row("AWS", ["EKSConfig", "eksconfigs"], &["v1beta2"], Bootstrapper::EksScript, &["eks"]),
    row("AWS", ["EKSConfigTemplate", "eksconfigtemplates"], &["v1beta2"], Bootstrapper::EksScript, &["eks"]),
    row("AWS", ["NodeadmConfig", "nodeadmconfigs"], &["v1beta2"], Bootstrapper::Nodeadm, &["eks"]),
    row(
        "AWS",
        ["NodeadmConfigTemplate", "nodeadmconfigtemplates"],
        &["v1beta2"],
        Bootstrapper::Nodeadm,
        &["eks"],
    ),
    row(
        "Talos",
        ["TalosConfigTemplate", "talosconfigtemplates"],
        &["v1alpha3"],
        Bootstrapper::Talos,
        &["talos"],
    ),
    row("RKE2", ["RKE2Config", "rke2configs"], VERSIONS, Bootstrapper::Download, &["rke2"]),
    row("RKE2", ["RKE2ConfigTemplate", "rke2configtemplates"], VERSIONS, Bootstrapper::Download, &["rke2"]),
    row("k3s", ["KThreesConfig", "kthreesconfigs"], VERSIONS, Bootstrapper::Download, &["k3s"]),
    row(
        "k3s",
        ["KThreesConfigTemplate", "kthreesconfigtemplates"],
        VERSIONS,
        Bootstrapper::Download,
        &["k3s"],
    ),
    row(
        "k0smotron",
        ["K0sWorkerConfig", "k0sworkerconfigs"],
        VERSIONS,
        Bootstrapper::Download,
        &["k0s", "k0smotron"],
    ),
    row(
        "k0smotron",
        ["K0sWorkerConfigTemplate", "k0sworkerconfigtemplates"],
        VERSIONS,
        Bootstrapper::Download,
        &["k0s", "k0smotron"],
    ),
];

pub struct BootstrapKind {
    pub kind: Kind,
    pub bootstrapper: Bootstrapper,
    /// The chart grants it to those who run one of these control planes. With none, it always does.
    pub control_planes: &'static [&'static str],
}

const fn row(
    platform: &'static str,
    names: [&'static str; 2],
    versions: &'static [&'static str],
    bootstrapper: Bootstrapper,
    control_planes: &'static [&'static str],
) -> BootstrapKind {
    let kind = BootstrapConfig::kind_in(BOOTSTRAP_GROUP, platform, names, versions);
    BootstrapKind { kind, bootstrapper, control_planes }
}

/// What turns a machine into a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bootstrapper {
    /// It runs the kubelet that is in the image, unless the config installs one.
    Kubeadm,
    /// `/etc/eks/bootstrap.sh` of Amazon Linux 2, which runs the kubelet that is in the image.
    EksScript,
    /// Its successor in Amazon Linux 2023.
    Nodeadm,
    /// It pulls the kubelet of the Machine's version.
    Talos,
    /// A distribution that is downloaded at boot, unless the config says that the image has it.
    Download,
    Unknown,
}

impl Bootstrapper {
    pub fn of(kind: &Kind) -> Self {
        match BOOTSTRAP_KINDS.iter().find(|row| row.kind == *kind) {
            Some(row) => row.bootstrapper,
            None if kind == KubeadmConfigTemplate::KIND => Self::Kubeadm,
            None => Self::Unknown,
        }
    }
}

pub type BootstrapConfig = SharedView<BootstrapSpec>;

common_fields!(BootstrapConfig, |object| object.own_kind());

impl Object for BootstrapConfig {}

view! {
    pub struct KubeadmConfigTemplate {
        "metadata" => metadata: Metadata,
        "spec" => spec: BootstrapSpec,
        "status" => status: Status<Opaque>,
    }
}

resource! {
    KubeadmConfigTemplate: "KubeadmConfigTemplate", "kubeadmconfigtemplates",
    platform: "Cluster API",
    group: BOOTSTRAP_GROUP,
    versions: VERSIONS,
    may_be_generated: true,
}

impl Object for KubeadmConfigTemplate {}

/// A config has its settings in `spec`, and a template in `spec.template.spec`. This reads either.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BootstrapSpec(pub BootstrapSettings);

impl View for BootstrapSpec {
    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.0.spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        match key {
            "template" => Some(("template", self)),
            "spec" => Some(("spec", &mut self.0)),
            _ => self.0.member(key),
        }
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        BootstrapSettings::paths(path, found);
        BootstrapSettings::paths(&child_path(path, "template.spec"), found);
    }
}

/// The settings in a bootstrap config or template of any kind.
pub fn bootstrap_settings_in(object: &dyn Object) -> Option<&BootstrapSettings> {
    let of_kubeadm = object.downcast::<KubeadmConfigTemplate>().map(|template| &template.spec.0);
    of_kubeadm.or_else(|| Some(&object.downcast::<BootstrapConfig>()?.spec.0))
}
