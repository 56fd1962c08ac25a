//! The fields of a HostedCluster that go into every node's configuration, and how a NodePool takes a new one.
//!
//! The rule `node-rollout` and the checker's effects both decide from here.

use std::time::SystemTime;

use chrono::DateTime;

use super::cluster_spec::{HostedClusterSpec, ImageConfiguration, Named, TlsProfile};
use super::node_pool::NodePool;
use crate::model::effect::{Manner, Size};
use crate::model::{Minor, Object, Settings, Version, is_same_image};
use crate::read::{Known, List, Optional, Text};

/// The spellings of true that Go's `strconv.ParseBool` takes.
const TRUE: [&str; 6] = ["1", "t", "T", "true", "True", "TRUE"];

/// A field of a cluster whose change gives its pools a new configuration.
pub struct RolloutTrigger {
    pub path: &'static str,
    /// What must also be so for the pools to roll, where the objects do not show it.
    pub only_if: Option<&'static str>,
    /// Pools of a lower minor ignore the field.
    since: Option<Minor>,
    pub is_changed: IsChanged,
}

type IsChanged = fn(&HostedClusterSpec, &HostedClusterSpec) -> Known<bool>;

const THROUGH_PROXY: Option<&str> = Some("the nodes reach the API server through the proxy");

pub static ROLLOUT_TRIGGERS: &[RolloutTrigger] = &[
    RolloutTrigger::new("spec.pullSecret.name", |old, new| names_differ(&old.pull_secret, &new.pull_secret)),
    RolloutTrigger::new("spec.additionalTrustBundle.name", |old, new| {
        names_differ(&old.trust_bundle, &new.trust_bundle)
    }),
    RolloutTrigger::new("spec.configuration.proxy", proxies_differ),
    RolloutTrigger::new("spec.configuration.image", image_configurations_differ),
    RolloutTrigger::new("spec.imageContentSources", |old, new| lists_differ(&old.mirrors, &new.mirrors)),
    RolloutTrigger {
        since: Some(Minor::v4(23)),
        ..RolloutTrigger::new("spec.configuration.apiServer.tlsSecurityProfile", |old, new| {
            Ok(tls_profile(old) != tls_profile(new))
        })
    },
    RolloutTrigger {
        only_if: Some("the new Secret holds another key"),
        ..RolloutTrigger::new("spec.sshKey.name", |old, new| {
            texts_differ(&old.ssh_key.name, &new.ssh_key.name)
        })
    },
    // Behind a proxy, a node's configuration names the image of the control plane's operator.
    RolloutTrigger {
        only_if: THROUGH_PROXY,
        ..RolloutTrigger::new("spec.release.image", |old, new| {
            Ok(new.control_plane_release.is_absent() && moves_behind_proxy(old, new))
        })
    },
    RolloutTrigger {
        only_if: THROUGH_PROXY,
        ..RolloutTrigger::new("spec.controlPlaneRelease.image", |old, new| {
            Ok(!new.control_plane_release.is_absent() && moves_behind_proxy(old, new))
        })
    },
];

impl RolloutTrigger {
    const fn new(path: &'static str, is_changed: IsChanged) -> Self {
        Self { path, only_if: None, since: None, is_changed }
    }

    /// Whether a pool reads this field, or any pool of a cluster can. An unknown version counts as a new one.
    pub fn reaches(&self, object: &dyn Object, settings: &Settings) -> bool {
        let running = || Version::parse(object.downcast::<NodePool>()?.status.version.present()?);
        self.since.is_none_or(|since| {
            object.named_version(settings).or_else(running).is_none_or(|version| version.minor >= since)
        })
    }
}

/// Whether an update of a cluster may give its pools a new configuration.
pub fn may_roll_pools(old: &HostedClusterSpec, new: &HostedClusterSpec) -> bool {
    ROLLOUT_TRIGGERS.iter().any(|trigger| !matches!((trigger.is_changed)(old, new), Ok(false)))
}

// Each of these passes over a field that stays as it was, even if it cannot be read.

fn texts_differ(old: &Text, new: &Text) -> Known<bool> {
    Ok(old != new && old.text()? != new.text()?)
}

fn lists_differ<T: PartialEq, const LIMIT: usize>(old: &List<T, LIMIT>, new: &List<T, LIMIT>) -> Known<bool> {
    Ok(old != new && old.get()? != new.get()?)
}

fn names_differ(old: &Optional<Named>, new: &Optional<Named>) -> Known<bool> {
    fn name(reference: &Optional<Named>) -> Known<&Text> {
        Ok(reference.get()?.map_or(&Text::Absent, |reference| &reference.name))
    }
    Ok(old != new && texts_differ(name(old)?, name(new)?)?)
}

fn proxies_differ(old: &HostedClusterSpec, new: &HostedClusterSpec) -> Known<bool> {
    let (old, new) = (&old.configuration.proxy, &new.configuration.proxy);
    Ok(texts_differ(&old.http, &new.http)?
        || texts_differ(&old.https, &new.https)?
        || texts_differ(&old.no_proxy, &new.no_proxy)?
        || texts_differ(&old.trusted_ca.name, &new.trusted_ca.name)?
        || lists_differ(&old.readiness_endpoints, &new.readiness_endpoints)?)
}

fn image_configurations_differ(old: &HostedClusterSpec, new: &HostedClusterSpec) -> Known<bool> {
    let (old, new) = (&old.configuration.image, &new.configuration.image);
    if old == new {
        return Ok(false);
    }
    let empty = ImageConfiguration::default();
    let (old, new) = (old.get()?.map_or(&empty, Box::as_ref), new.get()?.map_or(&empty, Box::as_ref));
    Ok(texts_differ(&old.trusted_ca.name, &new.trusted_ca.name)?
        || texts_differ(&old.import_mode, &new.import_mode)?
        || lists_differ(&old.allowed_for_import, &new.allowed_for_import)?
        || lists_differ(&old.external_hostnames, &new.external_hostnames)?
        || lists_differ(&old.sources.allowed, &new.sources.allowed)?
        || lists_differ(&old.sources.blocked, &new.sources.blocked)?
        || lists_differ(&old.sources.insecure, &new.sources.insecure)?
        || lists_differ(&old.sources.searched, &new.sources.searched)?)
}

fn tls_profile(spec: &HostedClusterSpec) -> Option<&TlsProfile> {
    spec.configuration.api_server.present()?.tls_profile.present()
}

fn moves_behind_proxy(old: &HostedClusterSpec, new: &HostedClusterSpec) -> bool {
    let is_public = |access: &Text| access.present().is_none_or(|access| matches!(&**access, "" | "Public"));
    new.configuration.proxy.https.present().is_some_and(|proxy| !proxy.is_empty())
        && new.platform.aws.present().is_none_or(|aws| is_public(&aws.endpoint_access))
        && new.platform.azure.present().is_none_or(|azure| is_public(&azure.topology))
        && matches!((old.control_plane_image(), new.control_plane_image()), (Ok(old), Ok(new)) if old != new && !is_same_image(old, new))
}

impl NodePool {
    /// How it updates its nodes. None, if HyperShift does not manage its machines.
    pub fn manner(&self) -> Option<Manner> {
        let is = |field: &Text, value| field.present().is_some_and(|text| text == value);
        let (platform, management) = (&self.spec.platform, &self.spec.management);
        if is(&platform.kind, "None") || is(&platform.ibmcloud.provider_type, "UPI") {
            None
        } else if is(&management.upgrade_type, "InPlace") {
            Some(Manner::InPlace)
        } else if management.replace.present().is_some_and(|replace| is(&replace.strategy, "OnDelete")) {
            Some(Manner::OnDelete)
        } else {
            Some(Manner::Replace)
        }
    }

    pub fn size(&self) -> Size {
        self.size_from(self.status.replicas.present().map(|nodes| Size::exactly(*nodes)))
    }

    /// The size that its spec brings it to from this one. With no `replicas` and no autoscaling, that is none.
    pub fn size_from(&self, current: Option<Size>) -> Size {
        let scaling = &self.spec.auto_scaling;
        match scaling.max.present() {
            Some(max) => Size::between(scaling.min.present().copied().unwrap_or(0), *max).keeping(current),
            None => Size::exactly(self.spec.replicas.present().copied().unwrap_or(0)),
        }
    }

    /// Whether its spec gives neither `replicas` nor `autoScaling`.
    pub fn names_no_size(&self) -> bool {
        let scaling = &self.spec.auto_scaling;
        self.spec.replicas.is_absent() && scaling.min.is_absent() && scaling.max.is_absent()
    }
}

/// HyperShift takes `true`, or a time that is still to come. Anything else in `pausedUntil` pauses nothing.
pub fn is_paused(until: &Text, now: SystemTime) -> bool {
    until.present().is_some_and(|until| {
        TRUE.contains(&until.as_str())
            || DateTime::parse_from_rfc3339(until).is_ok_and(|end| now < SystemTime::from(end))
    })
}
