//! The kinds that providers add to Cluster API: those in our tables, and those that only follow its contract.

use std::sync::Arc;

use super::bootstrap::{BOOTSTRAP_GROUP, BOOTSTRAP_KINDS, BootstrapConfig, KubeadmConfigTemplate};
use super::control_planes::KubernetesControlPlane;
use super::machine_templates::MACHINE_TEMPLATE_KINDS;
use super::providers::CONTROL_PLANE_PROVIDERS;
use super::reference::{GROUP, Reference};
use crate::model::{Context, Kind, Object, Resource};
use crate::platforms::aws::{AwsMachinePool, AwsMachineTemplate, AwsManagedMachinePool};
use crate::read::{Cause, Known, Weight};

pub const PROVIDER_KIND_COUNT: usize =
    CONTROL_PLANE_PROVIDERS.len() + BOOTSTRAP_KINDS.len() + MACHINE_TEMPLATE_KINDS.len() + 1;

/// Each kind in the tables, for an index below [`PROVIDER_KIND_COUNT`]. A constant cannot use iterators.
#[expect(clippy::indexing_slicing, clippy::arithmetic_side_effects, reason = "this runs at compile time")]
pub const fn provider_kind(index: usize) -> &'static Kind {
    let first_bootstrap = CONTROL_PLANE_PROVIDERS.len();
    let first_template = first_bootstrap + BOOTSTRAP_KINDS.len();
    if index < first_bootstrap {
        &CONTROL_PLANE_PROVIDERS[index].kind
    } else if index < first_template {
        &BOOTSTRAP_KINDS[index - first_bootstrap].kind
    } else if index - first_template < MACHINE_TEMPLATE_KINDS.len() {
        &MACHINE_TEMPLATE_KINDS[index - first_template].kind
    } else {
        AwsManagedMachinePool::KIND
    }
}

/// An object that a reference names, of a kind that we can read.
#[derive(Clone, Copy, PartialEq)]
pub struct Referent<'a> {
    pub kind: &'static Kind,
    pub name: &'a str,
}

impl Referent<'_> {
    /// Gets it from the request's namespace. An install need not grant a provider's kinds, and a cluster need
    /// not serve them, so neither ever denies.
    pub fn get(self, context: &Context) -> Known<Option<Arc<dyn Object>>> {
        context.get_object(self.kind, self.name).map_err(|why| match why.cause {
            Cause::NotServed => why.at_most(Weight::Record),
            _ => why.if_not_granted(Weight::Warning),
        })
    }

    /// Gets it as it was before the change. The policy sees one write at a time, so there that is as it is now.
    pub fn get_earlier(self, context: &Context) -> Option<Arc<dyn Object>> {
        context.earlier(self.kind, self.name).or_else(|| self.get(context).ok()?)
    }
}

impl Reference {
    /// The bootstrap config or template that it names, if that is of a kind in the table.
    pub fn bootstrap(&self) -> Known<Option<Referent<'_>>> {
        self.among(
            &mut [KubeadmConfigTemplate::KIND].into_iter().chain(BOOTSTRAP_KINDS.iter().map(|it| &it.kind)),
        )
    }

    /// The machine template or pool that it names, if we know where that kind has its image.
    pub fn infrastructure(&self) -> Known<Option<Referent<'_>>> {
        let of_aws = [AwsMachineTemplate::KIND, AwsMachinePool::KIND, AwsManagedMachinePool::KIND];
        self.among(&mut of_aws.into_iter().chain(MACHINE_TEMPLATE_KINDS.iter().map(|it| &it.kind)))
    }

    fn among(&self, kinds: &mut dyn Iterator<Item = &'static Kind>) -> Known<Option<Referent<'_>>> {
        for kind in kinds {
            if let Some(name) = self.name_of(kind)? {
                return Ok(Some(Referent { kind, name }));
            }
        }
        Ok(None)
    }

    /// What it names, if that is of a kind that has no row and can be read by the contract.
    pub fn by_contract(&self, usual_group: &str) -> Known<Option<Referent<'_>>> {
        let Some((kind, name)) = self.kind.text()?.zip(self.name.text()?) else { return Ok(None) };
        let version = self.api_version.text()?.and_then(|text| Some(text.split_once('/')?.1));
        Ok(kind_by_contract(self.group()?.unwrap_or(usual_group), version, kind)
            .map(|kind| Referent { kind, name }))
    }
}

/// Describes a control plane or a bootstrap template that has no row, going by Cluster API's rules for names.
pub fn kind_by_contract(group: &str, version: Option<&str>, name: &str) -> Option<&'static Kind> {
    // ROSA's version is OpenShift's, and it has a view of its own.
    let is_control_plane =
        group.ends_with(GROUP) && name.ends_with("ControlPlane") && name != "ROSAControlPlane";
    let is_bootstrap = group == BOOTSTRAP_GROUP && name.ends_with("Template");
    let describe = || {
        let keep = |text: &str| &*text.to_owned().leak();
        let names = [keep(name), &*(name.to_ascii_lowercase() + "s").leak()];
        let versions: &[&str] = match version {
            Some(version) => vec![keep(version)].leak(),
            None => &["v1beta2", "v1beta1", "v1alpha1"],
        };
        &*Box::leak(Box::new(match is_control_plane {
            true => KubernetesControlPlane::kind_in(keep(group), "", names, versions),
            false => BootstrapConfig::kind_in(BOOTSTRAP_GROUP, "", names, versions),
        }))
    };
    (is_control_plane || is_bootstrap).then(|| once([group, version.unwrap_or_default(), name], describe))
}

/// A kind is never freed, so a command describes each only once.
#[cfg(not(target_family = "wasm"))]
fn once(key: [&str; 3], describe: impl FnOnce() -> &'static Kind) -> &'static Kind {
    use std::collections::BTreeMap;
    use std::sync::{Mutex, PoisonError};

    static DESCRIBED: Mutex<BTreeMap<[String; 3], &'static Kind>> = Mutex::new(BTreeMap::new());
    DESCRIBED
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(key.map(str::to_owned))
        .or_insert_with(describe)
}

/// The module's memory lasts for one request.
#[cfg(target_family = "wasm")]
fn once(_key: [&str; 3], describe: impl FnOnce() -> &'static Kind) -> &'static Kind {
    describe()
}
