//! Views of the kinds that the policy judges or looks up, with only the fields that rules read.

mod aws;
mod hypershift;
mod metadata;
mod nutanix;
mod rosa;

pub use aws::*;
pub use hypershift::*;
pub use metadata::*;
pub use nutanix::*;
pub use rosa::*;

use crate::view::{self, List, View};

/// A list that the CRDs, or sense, keep to a handful of entries. Rules may compare them in pairs.
pub type ShortList<T> = List<T, 128>;
/// A list that grows with time or with an organisation, such as a cluster's history.
pub type LongList<T> = List<T, 2_000>;

/// How the API server names a kind.
#[derive(Debug)]
pub struct Names {
    pub group: &'static str,
    /// The version that lookups ask for. Requests are judged in any version.
    pub version: &'static str,
    pub api_version: &'static str,
    pub kind: &'static str,
    pub list_kind: &'static str,
    pub plural: &'static str,
}

/// The view of a whole object.
pub trait Resource: View + Clone + Default {
    const NAMES: Names;

    fn metadata(&self) -> &Metadata;
}

/// One of the kinds that rules judge.
pub trait Judged: Resource {
    fn of(object: &Object) -> Option<&Self>;
}

macro_rules! kinds {
    ($($view:ident: $kind:literal, $plural:literal, $group:literal / $version:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($view),+
        }

        /// An object of any kind that rules judge.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Object {
            $($view(Box<$view>)),+
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$view),+];

            pub fn names(self) -> &'static Names {
                match self {
                    $(Kind::$view => &$view::NAMES),+
                }
            }

            /// The dotted path of each field that rules read in this kind.
            pub fn paths(self) -> Vec<String> {
                match self {
                    $(Kind::$view => view::paths_of::<$view>()),+
                }
            }
        }

        impl Object {
            pub fn empty(kind: Kind) -> Self {
                match kind {
                    $(Kind::$view => Object::$view(Box::default())),+
                }
            }

            pub fn kind(&self) -> Kind {
                match self {
                    $(Object::$view(_) => Kind::$view),+
                }
            }

            pub fn metadata(&self) -> &Metadata {
                match self {
                    $(Object::$view(object) => &object.metadata),+
                }
            }

            pub fn metadata_mut(&mut self) -> &mut Metadata {
                match self {
                    $(Object::$view(object) => &mut object.metadata),+
                }
            }

            pub fn view(&mut self) -> &mut dyn View {
                match self {
                    $(Object::$view(object) => object.as_mut()),+
                }
            }
        }

        $(
            impl Resource for $view {
                const NAMES: Names = Names {
                    group: $group,
                    version: $version,
                    api_version: concat!($group, "/", $version),
                    kind: $kind,
                    list_kind: concat!($kind, "List"),
                    plural: $plural,
                };

                fn metadata(&self) -> &Metadata {
                    &self.metadata
                }
            }

            impl Judged for $view {
                fn of(object: &Object) -> Option<&Self> {
                    match object {
                        Object::$view(object) => Some(object),
                        _ => None,
                    }
                }
            }
        )+
    };
}

kinds! {
    HostedCluster: "HostedCluster", "hostedclusters", "hypershift.openshift.io" / "v1beta1";
    NodePool: "NodePool", "nodepools", "hypershift.openshift.io" / "v1beta1";
    RosaControlPlane: "ROSAControlPlane", "rosacontrolplanes", "controlplane.cluster.x-k8s.io" / "v1beta2";
    RosaMachinePool: "ROSAMachinePool", "rosamachinepools", "infrastructure.cluster.x-k8s.io" / "v1beta2";
    AwsMachine: "AWSMachine", "awsmachines", "infrastructure.cluster.x-k8s.io" / "v1beta2";
    AwsMachineTemplate: "AWSMachineTemplate", "awsmachinetemplates", "infrastructure.cluster.x-k8s.io" / "v1beta2";
    NutanixCluster: "NutanixCluster", "nutanixclusters", "infrastructure.cluster.x-k8s.io" / "v1beta1";
    Cluster: "Cluster", "clusters", "cluster.x-k8s.io" / "v1beta2";
}

impl Kind {
    pub fn find(group: &str, kind: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.names().kind == kind && known.names().group == group)
    }

    /// The field that names this kind's OpenShift version.
    pub fn version_path(self) -> Option<&'static str> {
        match self {
            Kind::HostedCluster | Kind::NodePool => Some("spec.release.image"),
            Kind::RosaControlPlane | Kind::RosaMachinePool => Some("spec.version"),
            _ => None,
        }
    }

    pub fn is_rosa(self) -> bool {
        matches!(self, Kind::RosaControlPlane | Kind::RosaMachinePool)
    }
}

impl Object {
    pub fn from_json(kind: Kind, json: &serde_json::Value) -> Self {
        let mut object = Self::empty(kind);
        view::read_json(object.view(), json);
        object
    }

    /// Whether this kind reports its version in a status, and the object has none.
    pub fn lacks_status(&self) -> bool {
        match self {
            Object::HostedCluster(cluster) => cluster.status.is_blank(),
            Object::NodePool(pool) => pool.status.is_blank(),
            Object::RosaControlPlane(cluster) => cluster.status.is_blank(),
            _ => false,
        }
    }

    /// The field at [`Kind::version_path`].
    pub fn version_field(&self) -> Option<&view::Text> {
        match self {
            Object::HostedCluster(cluster) => Some(&cluster.spec.release.image),
            Object::NodePool(pool) => Some(&pool.spec.release.image),
            Object::RosaControlPlane(cluster) => Some(&cluster.spec.version),
            Object::RosaMachinePool(pool) => Some(&pool.spec.version),
            _ => None,
        }
    }
}
