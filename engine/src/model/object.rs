//! Kinds and their objects, for code that must not know which kind it has.

use std::any::{Any, TypeId};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::Deserializer;

use super::metadata::Metadata;
use super::settings::Settings;
use super::stub::is_stub;
use super::versions::Version;
use crate::read::{self, View};

/// What is known of a kind without an object of it. Each platform declares its own with `resource!`.
pub struct Kind {
    pub name: &'static str,
    pub plural: &'static str,
    /// The platform's name in the manual. Kinds with the same platform and versions are served together.
    pub platform: &'static str,
    pub group: &'static str,
    /// The API versions that lookups may ask for, newest first. Requests are judged in any version.
    pub versions: &'static [&'static str],
    pub is_namespaced: bool,
    /// Set if rules read only the one object of this name.
    pub only_name: Option<&'static str>,
    /// A get may be answered from the host's cache of a few seconds.
    pub changes_rarely: bool,
    /// The fields that a listed object has, besides its metadata.
    pub listed: &'static [&'static str],
    /// The CRD defaults that rules depend on, as a JSON object. The API server fills them in for the module.
    pub defaults: &'static str,
    /// Controllers write objects of this kind from a template, as well as people.
    pub may_be_generated: bool,
    /// The type that its objects are read into. Several kinds may share one.
    pub view: TypeId,
    /// Use [`Self::empty`] to call this.
    pub new_view: fn(&'static Kind) -> Box<dyn Object>,
    /// Only the commands and tests need the paths, whose code would be a tenth of the module.
    #[cfg(not(target_family = "wasm"))]
    pub paths: fn() -> Vec<String>,
}

impl Kind {
    pub const fn of<K: Object + Default>(name: &'static str, plural: &'static str) -> Self {
        Self {
            name,
            plural,
            platform: "",
            group: "",
            versions: &["v1"],
            is_namespaced: true,
            only_name: None,
            changes_rarely: false,
            listed: &[],
            defaults: "{}",
            may_be_generated: false,
            view: TypeId::of::<K>(),
            new_view: |_| Box::<K>::default(),
            #[cfg(not(target_family = "wasm"))]
            paths: read::paths_of::<K>,
        }
    }

    /// An object of this kind with no field set.
    pub fn empty(&'static self) -> Box<dyn Object> {
        (self.new_view)(self)
    }

    pub fn is_read_as<K: Object>(&self) -> bool {
        self.view == TypeId::of::<K>()
    }

    pub fn api_version(&self, version: &str) -> String {
        if self.group.is_empty() { version.to_owned() } else { [self.group, "/", version].concat() }
    }

    /// The dotted path of each field that rules read in this kind.
    #[cfg(not(target_family = "wasm"))]
    pub fn paths(&self) -> Vec<String> {
        (self.paths)()
    }

    /// Reads a manifest that is already parsed. A placeholder status, as some tools render, counts as none.
    pub fn read<'de>(&'static self, manifest: impl Deserializer<'de> + Copy) -> Box<dyn Object> {
        let mut object = self.empty();
        read::read_parsed(object.as_mut(), manifest);
        if object.has_status() && is_stub(manifest) {
            object.disregard_status();
        }
        object
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.group == other.group
    }
}

impl Eq for Kind {}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.name, self.group).cmp(&(other.name, other.group))
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Something that an object can be listed by, such as its cluster or a port that it holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub facet: &'static str,
    pub value: String,
}

impl Key {
    pub fn new(facet: &'static str, value: impl Into<String>) -> Self {
        Self { facet, value: value.into() }
    }

    /// The key of what belongs to the cluster with this name.
    pub fn cluster(name: &str) -> Self {
        Self::new("cluster", name)
    }
}

/// An object in the same namespace that a controller will give this cluster-name label.
#[derive(Clone, Copy, Debug)]
pub struct ClusterMember<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub cluster: &'a str,
}

/// The methods that are the same for every view. `resource!` or `common_fields!` implements them.
pub trait CommonFields: View + Any + Send + Sync {
    fn kind(&self) -> &'static Kind;
    fn metadata(&self) -> &Metadata;
    fn metadata_mut(&mut self) -> &mut Metadata;
    /// Only the commands copy objects, and the code for that would add 30 KiB to the module.
    #[cfg(not(target_family = "wasm"))]
    fn copy(&self) -> Box<dyn Object>;
    fn has_status(&self) -> bool;
    fn disregard_status(&mut self);
    /// Takes the status of an object of the same kind.
    #[cfg(not(target_family = "wasm"))]
    fn copy_status(&mut self, from: &dyn Object);
}

/// The methods that differ from one view to another.
pub trait Object: CommonFields {
    /// The keys by which a list can select this object.
    fn keys(&self) -> Vec<Key> {
        Vec::new()
    }

    /// The object that this one refers to, and that will therefore get its cluster's label.
    fn claim(&self) -> Option<ClusterMember<'_>> {
        None
    }

    /// The version in the spec, as far as it is known with no cluster and no registry.
    fn named_version(&self, _settings: &Settings) -> Option<Version> {
        None
    }

    /// Writes into the status that this version runs.
    fn report_running(&mut self, _version: Version) {}
}

impl dyn Object {
    pub fn downcast<K: Object>(&self) -> Option<&K> {
        (self as &dyn Any).downcast_ref()
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn clear_status(&mut self) {
        self.copy_status(self.kind().empty().as_ref());
    }

    /// Makes this the object as it will stand just after an update: still running what `earlier` runs.
    /// An `earlier` with no status counts as running the version that it names.
    #[cfg(not(target_family = "wasm"))]
    pub fn keep_status_of(&mut self, earlier: &dyn Object, settings: &Settings) {
        self.copy_status(earlier);
        if let Some(version) = earlier.named_version(settings).filter(|_| !earlier.has_status()) {
            self.report_running(version);
        }
    }
}

/// A view that belongs to exactly one kind.
pub trait Resource: Object + Sized {
    const KIND: &'static Kind;
}

/// Gives a view with `metadata` and `status` its [`Kind`]: a name, a plural, and the fields to set.
macro_rules! resource {
    ($view:ident: $name:literal, $plural:literal, $($field:ident: $value:expr),+ $(,)?) => {
        impl $crate::model::Resource for $view {
            const KIND: &'static $crate::model::Kind =
                &$crate::model::Kind { $($field: $value,)+ ..$crate::model::Kind::of::<Self>($name, $plural) };
        }

        $crate::model::common_fields!($view, |_| <Self as $crate::model::Resource>::KIND);
    };
}
pub(crate) use resource;

/// Implements [`CommonFields`] for a view with `metadata` and `status`, given the way to an object's kind.
macro_rules! common_fields {
    ($view:ident, |$object:pat_param| $kind:expr) => {
        impl $crate::model::CommonFields for $view {
            fn kind(&self) -> &'static $crate::model::Kind {
                let $object = self;
                $kind
            }

            fn metadata(&self) -> &$crate::model::Metadata {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut $crate::model::Metadata {
                &mut self.metadata
            }

            #[cfg(not(target_family = "wasm"))]
            fn copy(&self) -> Box<dyn $crate::model::Object> {
                Box::new(self.clone())
            }

            fn has_status(&self) -> bool {
                !self.status.is_blank()
            }

            fn disregard_status(&mut self) {
                self.status.disregard();
            }

            #[cfg(not(target_family = "wasm"))]
            fn copy_status(&mut self, from: &dyn $crate::model::Object) {
                if let Some(from) = from.downcast::<Self>() {
                    self.status = from.status.clone();
                }
            }
        }
    };
}
pub(crate) use common_fields;
