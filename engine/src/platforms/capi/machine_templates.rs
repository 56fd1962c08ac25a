//! The table of machine templates, and the fields in which each pins an image. To support another, add its row.
//!
//! AWS's kinds are not here, because other rules read them too.

use super::picked_fields::PickedFields;
use super::reference::{INFRASTRUCTURE_GROUP, VERSIONS};
use super::shared_view::SharedView;
use crate::model::{Kind, Object, common_fields};
use crate::read::view;

pub static MACHINE_TEMPLATE_KINDS: &[MachineTemplateKind] = &[
    MachineTemplateKind {
        provider: "nutanix",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Nutanix",
            ["NutanixMachineTemplate", "nutanixmachinetemplates"],
            &["v1beta1"],
        ),
        image_fields: &["image.name", "image.uuid", "imageLookup.format"],
    },
    MachineTemplateKind {
        provider: "vsphere",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "vSphere",
            ["VSphereMachineTemplate", "vspheremachinetemplates"],
            VERSIONS,
        ),
        image_fields: &["template"],
    },
    MachineTemplateKind {
        provider: "vsphere",
        kind: kind(
            "vmware.infrastructure.cluster.x-k8s.io",
            "vSphere",
            ["VSphereMachineTemplate", "vspheremachinetemplates"],
            VERSIONS,
        ),
        image_fields: &["imageName"],
    },
    MachineTemplateKind {
        provider: "openstack",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "OpenStack",
            ["OpenStackMachineTemplate", "openstackmachinetemplates"],
            VERSIONS,
        ),
        image_fields: &["image.id", "image.filter.name", "image.filter.tags", "image.imageRef.name"],
    },
    MachineTemplateKind {
        provider: "azure",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Azure",
            ["AzureMachineTemplate", "azuremachinetemplates"],
            &["v1beta1"],
        ),
        image_fields: &[
            "image.id",
            "image.computeGallery.gallery",
            "image.computeGallery.name",
            "image.computeGallery.version",
            "image.sharedGallery.gallery",
            "image.sharedGallery.name",
            "image.sharedGallery.version",
            "image.marketplace.offer",
            "image.marketplace.sku",
            "image.marketplace.version",
        ],
    },
    MachineTemplateKind {
        provider: "gcp",
        kind: kind(INFRASTRUCTURE_GROUP, "GCP", ["GCPMachineTemplate", "gcpmachinetemplates"], &["v1beta1"]),
        image_fields: &["image", "imageFamily"],
    },
    MachineTemplateKind {
        provider: "proxmox",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Proxmox",
            ["ProxmoxMachineTemplate", "proxmoxmachinetemplates"],
            &["v1alpha2", "v1alpha1"],
        ),
        image_fields: &["templateID", "templateSelector.matchTags"],
    },
    MachineTemplateKind {
        provider: "metal3",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Metal3",
            ["Metal3MachineTemplate", "metal3machinetemplates"],
            VERSIONS,
        ),
        image_fields: &["image.url"],
    },
    MachineTemplateKind {
        provider: "hetzner",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Hetzner",
            ["HCloudMachineTemplate", "hcloudmachinetemplates"],
            VERSIONS,
        ),
        image_fields: &["imageName", "imageURL"],
    },
    MachineTemplateKind {
        provider: "hetzner",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Hetzner",
            ["HetznerBareMetalMachineTemplate", "hetznerbaremetalmachinetemplates"],
            VERSIONS,
        ),
        image_fields: &["installImage.image.path", "installImage.image.url", "installImage.image.name"],
    },
    MachineTemplateKind {
        provider: "docker",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Docker",
            ["DockerMachineTemplate", "dockermachinetemplates"],
            VERSIONS,
        ),
        image_fields: &["customImage"],
    },
    MachineTemplateKind {
        provider: "docker",
        kind: kind(INFRASTRUCTURE_GROUP, "Docker", ["DevMachineTemplate", "devmachinetemplates"], VERSIONS),
        image_fields: &["backend.docker.customImage"],
    },
];

pub struct MachineTemplateKind {
    /// The chart grants the kind to those who run this infrastructure provider.
    pub provider: &'static str,
    pub kind: Kind,
    /// The paths under `spec.template.spec` that can pin an image. The first that is set decides.
    image_fields: &'static [&'static str],
}

const fn kind(
    group: &'static str,
    platform: &'static str,
    names: [&'static str; 2],
    versions: &'static [&'static str],
) -> Kind {
    Kind { new_view, ..ProviderMachineTemplate::kind_in(group, platform, names, versions) }
}

fn new_view(kind: &'static Kind) -> Box<dyn Object> {
    let mut template = ProviderMachineTemplate::of(kind);
    if let Some(row) = MACHINE_TEMPLATE_KINDS.iter().find(|row| row.kind == *kind) {
        template.spec.template.image_fields = PickedFields::new(row.image_fields);
    }
    Box::new(template)
}

pub type ProviderMachineTemplate = SharedView<ProviderTemplateSpec>;

view! {
    pub struct ProviderTemplateSpec { "template" => template: ProviderMachine }

    pub struct ProviderMachine { "spec" => image_fields: PickedFields }
}

common_fields!(ProviderMachineTemplate, |object| object.own_kind());

impl Object for ProviderMachineTemplate {}
