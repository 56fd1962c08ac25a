//! What platforms and rules have in common. Nothing here knows a kind or a rule by name.

mod change;
pub mod effect;
mod finding;
mod image;
mod inventory;
mod kubernetes;
mod lookup;
mod lookups;
mod metadata;
mod moves;
mod network;
mod object;
pub mod policies;
mod request;
pub mod settings;
mod skew;
mod stub;
pub mod upgrade;
mod versioned;
mod versions;
mod write_order;

pub use change::{Change, Context};
pub use finding::{FaultKey, Finding, Item, ItemStyle, Report};
pub use image::Image;
pub use inventory::Inventory;
pub use kubernetes::KubernetesVersion;
pub use lookup::{Answer, Failure, Lookup, Query, Selection};
pub use lookups::Lookups;
pub use metadata::{
    CLONED_FROM_ANNOTATION, CLUSTER_NAME_LABEL, Labels, Metadata, annotation_path, is_dns_subdomain,
    is_label_value, is_qualified_name,
};
pub use moves::{ClusterVersions, Move, Running};
pub use network::{Network, Range, parse_address};
pub use object::{ClusterMember, CommonFields, Key, Kind, Object, Resource};
pub(crate) use object::{common_fields, resource};
pub use request::{Batch, History, Offline, Request, Requester, Risk, SharedResult, Update, UpdateGraph};
pub use settings::{Action, Settings};
pub use skew::{Skew, Standing};
pub use versioned::{
    ControlPlane, ListedPool, Pool, Reported, Versioned, WhichVersion, is_same_image, known_version,
    required, version_changed, version_in,
};
pub use versions::{Minor, Version};
pub use write_order::Tool;
