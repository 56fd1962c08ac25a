//! The table of control plane providers. To support another, add its row.

use super::bootstrap::Bootstrapper;
use super::control_planes::KubernetesControlPlane;
use super::reference::{INFRASTRUCTURE_GROUP, VERSIONS};
use crate::model::{CommonFields, Kind, KubernetesVersion};

pub const CONTROL_PLANE_GROUP: &str = "controlplane.cluster.x-k8s.io";

/// What a row leaves out is as in [`Provider::UNKNOWN`].
pub static CONTROL_PLANE_PROVIDERS: &[Provider] = &[
    Provider {
        id: "kubeadm",
        name: "kubeadm",
        kind: kind(
            CONTROL_PLANE_GROUP,
            "Cluster API",
            ["KubeadmControlPlane", "kubeadmcontrolplanes"],
            VERSIONS,
        ),
        on_skipped_minor: Reaction::Refuses,
        on_lower_minor: Reaction::RollsOut,
        bootstrapper: Bootstrapper::Kubeadm,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "eks",
        name: "EKS",
        kind: kind(
            CONTROL_PLANE_GROUP,
            "AWS",
            ["AWSManagedControlPlane", "awsmanagedcontrolplanes"],
            &["v1beta2"],
        ),
        spelling: Spelling::MinorOnly,
        on_skipped_minor: Reaction::StepsThrough,
        on_lower_minor: Reaction::Refuses,
        is_cloud_service: true,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "talos",
        name: "Talos",
        kind: kind(CONTROL_PLANE_GROUP, "Talos", ["TalosControlPlane", "taloscontrolplanes"], &["v1alpha3"]),
        on_skipped_minor: Reaction::RollsOut,
        on_lower_minor: Reaction::RollsOut,
        bootstrapper: Bootstrapper::Talos,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "rke2",
        name: "RKE2",
        kind: kind(CONTROL_PLANE_GROUP, "RKE2", ["RKE2ControlPlane", "rke2controlplanes"], VERSIONS),
        spelling: Spelling::WithPatch { suffix: "+rke2r1" },
        on_skipped_minor: Reaction::RollsOut,
        on_lower_minor: Reaction::RollsOut,
        bootstrapper: Bootstrapper::Download,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "k3s",
        name: "k3s",
        kind: kind(CONTROL_PLANE_GROUP, "k3s", ["KThreesControlPlane", "kthreescontrolplanes"], VERSIONS),
        spelling: Spelling::WithPatch { suffix: "+k3s1" },
        on_skipped_minor: Reaction::RollsOut,
        on_lower_minor: Reaction::RollsOut,
        reports_no_version_in: Some("v1beta1"),
        bootstrapper: Bootstrapper::Download,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "k0s",
        name: "k0s",
        kind: kind(CONTROL_PLANE_GROUP, "k0smotron", ["K0sControlPlane", "k0scontrolplanes"], VERSIONS),
        spelling: Spelling::WithPatch { suffix: "+k0s.0" },
        on_skipped_minor: Reaction::Refuses,
        bootstrapper: Bootstrapper::Download,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "k0smotron",
        name: "k0smotron",
        kind: kind(
            CONTROL_PLANE_GROUP,
            "k0smotron",
            ["K0smotronControlPlane", "k0smotroncontrolplanes"],
            VERSIONS,
        ),
        spelling: Spelling::WithPatch { suffix: "+k0s.0" },
        on_skipped_minor: Reaction::Refuses,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "kamaji",
        name: "Kamaji",
        kind: kind(
            CONTROL_PLANE_GROUP,
            "Kamaji",
            ["KamajiControlPlane", "kamajicontrolplanes"],
            &["v1alpha2", "v1alpha1"],
        ),
        on_skipped_minor: Reaction::GetsStuck,
        on_lower_minor: Reaction::GetsStuck,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "aks",
        name: "AKS",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Azure",
            ["AzureManagedControlPlane", "azuremanagedcontrolplanes"],
            &["v1beta1"],
        ),
        on_lower_minor: Reaction::Refuses,
        refuses_lower_patch: true,
        is_cloud_service: true,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "aks-aso",
        name: "AKS",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "Azure",
            ["AzureASOManagedControlPlane", "azureasomanagedcontrolplanes"],
            &["v1beta1", "v1alpha1"],
        ),
        is_cloud_service: true,
        ..Provider::UNKNOWN
    },
    Provider {
        id: "gke",
        name: "GKE",
        kind: kind(
            INFRASTRUCTURE_GROUP,
            "GCP",
            ["GCPManagedControlPlane", "gcpmanagedcontrolplanes"],
            &["v1beta1"],
        ),
        is_cloud_service: true,
        ..Provider::UNKNOWN
    },
];

const fn kind(
    group: &'static str,
    platform: &'static str,
    names: [&'static str; 2],
    versions: &'static [&'static str],
) -> Kind {
    KubernetesControlPlane::kind_in(group, platform, names, versions)
}

/// One kind of control plane, and how its controller treats a version.
pub struct Provider {
    /// Its entry in the chart's `controlPlanes`, and the end of its policy's name.
    pub id: &'static str,
    /// The name that messages use.
    pub name: &'static str,
    pub kind: Kind,
    pub spelling: Spelling,
    /// What it does when `spec.version` rises by more than one minor.
    pub on_skipped_minor: Reaction,
    /// What it does when `spec.version` goes to a lower minor.
    pub on_lower_minor: Reaction,
    /// Its webhook refuses a lower patch too.
    pub refuses_lower_patch: bool,
    /// An API version whose status has no version, so that the old spec counts as running.
    pub reports_no_version_in: Option<&'static str>,
    /// What bootstraps its machines, if it has any.
    pub bootstrapper: Bootstrapper,
    /// A cloud service runs it, and decides the cluster's networks and endpoint.
    pub is_cloud_service: bool,
}

/// How a provider writes `spec.version`. Every spelling is read alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// As in `v1.33.4`, followed by the suffix that a distribution needs, such as `+rke2r1`.
    WithPatch { suffix: &'static str },
    /// As in `v1.33`. The provider chooses the patch, and ignores one that is written.
    MinorOnly,
}

/// What a provider does with a change of version that Kubernetes does not support in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reaction {
    /// Its own webhook refuses the change. It compares the new spec with the old, and not with the status.
    Refuses,
    /// It goes through each minor in turn, so the change is valid.
    StepsThrough,
    /// It has no check, and starts the change. The cluster may not survive that.
    RollsOut,
    /// It stores the change, and its controller then fails on it for good.
    GetsStuck,
    /// It passes the change on, to a cloud service or a program whose answer we do not know.
    Unknown,
}

impl Provider {
    /// Stands in for the row of a kind that has none, of which only Cluster API's contract is known.
    pub const UNKNOWN: Self = Self {
        id: "",
        name: "its provider",
        kind: kind(CONTROL_PLANE_GROUP, "", ["control plane", "control planes"], &[]),
        spelling: Spelling::WithPatch { suffix: "" },
        on_skipped_minor: Reaction::Unknown,
        on_lower_minor: Reaction::Unknown,
        refuses_lower_patch: false,
        reports_no_version_in: None,
        bootstrapper: Bootstrapper::Unknown,
        is_cloud_service: false,
    };

    /// The row for the kind with this name.
    pub fn of_kind(name: &str) -> Option<&'static Self> {
        CONTROL_PLANE_PROVIDERS.iter().find(|provider| provider.kind.name == name)
    }

    /// The text to put in `spec.version`.
    pub fn spell(&self, version: KubernetesVersion) -> String {
        match self.spelling {
            Spelling::WithPatch { suffix } => format!("v{version}{suffix}"),
            Spelling::MinorOnly => format!("v1.{}", version.minor),
        }
    }

    /// The text to put in a worker's version, which needs the patch that EKS leaves out.
    pub fn spell_for_workers(&self, version: KubernetesVersion) -> String {
        if self.spelling == Spelling::MinorOnly { format!("v{version}") } else { self.spell(version) }
    }

    /// Whether one change of `spec.version` can be a valid upgrade from the first version to the second.
    pub fn may_upgrade(&self, from: KubernetesVersion, to: KubernetesVersion) -> bool {
        let may_skip = matches!(self.on_skipped_minor, Reaction::StepsThrough | Reaction::Unknown);
        to > from && (may_skip || to.minor <= from.minor.saturating_add(1))
    }

    /// Whether a control plane that runs one of these versions has nothing to do when it is asked for the other.
    pub fn treats_alike(&self, a: KubernetesVersion, b: KubernetesVersion) -> bool {
        if self.spelling == Spelling::MinorOnly { a.minor == b.minor } else { a == b }
    }
}

impl KubernetesControlPlane {
    pub fn provider(&self) -> &'static Provider {
        Provider::of_kind(self.kind().name).unwrap_or(&Provider::UNKNOWN)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::rules::stranded_pool;

    #[test]
    fn an_object_keeps_its_kind_and_finds_its_row() {
        for provider in CONTROL_PLANE_PROVIDERS {
            let object = provider.kind.read(&json!({})).copy();
            assert_eq!(object.kind(), &provider.kind);
            assert_eq!(object.downcast::<KubernetesControlPlane>().unwrap().provider().name, provider.name);
        }
    }

    #[test]
    fn a_kind_without_a_row_is_read_by_the_contract() {
        static KIND: Kind = kind(CONTROL_PLANE_GROUP, "", ["OtherControlPlane", "others"], &["v1"]);
        let object = KIND.read(&json!({"spec": {"version": "v1.33.4+other.1"}}));
        let control_plane = object.downcast::<KubernetesControlPlane>().unwrap();
        assert_eq!(control_plane.desired_version(), Ok(Some(KubernetesVersion { minor: 33, patch: 4 })));
        assert_eq!(control_plane.provider().on_skipped_minor, Reaction::Unknown);
        assert!(stranded_pool::RULE.judges(object.kind()));
    }

    #[test]
    fn eks_chooses_the_patch() {
        let [older, newer] = [1, 4].map(|patch| KubernetesVersion { minor: 33, patch });
        let describe = |kind| {
            let provider = Provider::of_kind(kind).unwrap();
            (provider.spell(newer), provider.treats_alike(older, newer))
        };
        assert_eq!(describe("KubeadmControlPlane"), ("v1.33.4".to_owned(), false));
        assert_eq!(describe("AWSManagedControlPlane"), ("v1.33".to_owned(), true));
    }
}
