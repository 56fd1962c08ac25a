//! The fields that a step changes.

use cluster_lifecycle_engine::model::annotation_path;
use cluster_lifecycle_engine::model::settings::VersionGate;
use cluster_lifecycle_engine::platforms::hypershift::FORCE_UPGRADE;
use cluster_lifecycle_engine::platforms::rosa::gates_entered;
use serde_json::Value;

use super::atlas::{Atlas, Choice};
use super::cluster::{Cluster, Platform};
use super::fleet::{list_at, put, text_at};
use super::hop::Hop;
use super::images::Style;
use super::outcome::FieldChange;
use crate::graph::{Architecture, Channel, Release};

pub const GATE: &str = "spec.versionGate";

pub struct Editor<'e, 'a, 'g> {
    cluster: &'e Cluster<'a>,
    atlas: &'e Atlas<'g>,
    /// A ROSA cluster names versions, not images.
    style: Option<Style<'e>>,
    own_graphs: Choice,
    gates: &'e VersionGate,
}

impl<'e, 'a, 'g> Editor<'e, 'a, 'g> {
    pub fn new(cluster: &'e Cluster<'a>, atlas: &'e Atlas<'g>, gates: &'e VersionGate) -> Self {
        let style = Style::of(&cluster.control_plane.json, atlas);
        Self { cluster, atlas, style, gates, own_graphs: atlas.own(&cluster.traits(atlas)) }
    }

    pub fn version(&self, release: &Release) -> FieldChange {
        self.version_in(self.style.as_ref(), &self.own_graphs, release)
    }

    fn version_in(&self, style: Option<&Style>, graphs: &Choice, release: &Release) -> FieldChange {
        let path = self.cluster.platform.version_path();
        match style.map(|style| style.name(release, self.atlas, graphs)) {
            Some(image) => FieldChange { note: image.caveat, ..FieldChange::set(path, image.reference) },
            None => FieldChange::set(path, release),
        }
    }

    /// A pool takes its cluster's image, unless its nodes cannot run that.
    pub fn of_pool(&self, pool: &Value, release: &Release, of_cluster: &FieldChange) -> FieldChange {
        let (nodes, payload) =
            (text_at(pool, "/spec/arch"), self.style.as_ref().and_then(|it| it.architecture));
        match (nodes, payload) {
            (Some(nodes), Some(payload)) if payload != Architecture::MULTI && payload.name != nodes => {
                let own = Style::of(pool, self.atlas)
                    .filter(|own| own.architecture.is_some_and(|it| it != payload));
                own.map_or_else(
                    || of_cluster.clone(),
                    |own| self.version_in(Some(&own), &Choice::new(), release),
                )
            }
            _ => of_cluster.clone(),
        }
    }

    /// The version comes first.
    pub fn of_control_plane(&self, json: &Value, from: &Release, hop: &Hop) -> Vec<FieldChange> {
        let version = self.version(&hop.to);
        let last = match self.cluster.platform {
            Platform::HyperShift => stale_force(json, &version),
            Platform::Rosa => self.gate(json, from, &hop.to),
        };
        [Some(version), channel(json, hop), last].into_iter().flatten().collect()
    }

    /// ROSA's service holds an upgrade at a gate, whatever the policy is set to do about that. An
    /// `Acknowledge` that is there already does not count: the controller takes it back.
    fn gate(&self, json: &Value, from: &Release, to: &Release) -> Option<FieldChange> {
        if self.gates.allow_always_acknowledge
            && text_at(json, "/spec/versionGate") == Some("AlwaysAcknowledge")
        {
            return None;
        }
        let gates = gates_entered(&self.gates.minors, from.version.minor, to.version.minor);
        let note = format!("for {}; take it out of Git afterwards", gates.join(", "));
        (!gates.is_empty()).then(|| FieldChange::set(GATE, "Acknowledge").noting(note))
    }
}

fn channel(json: &Value, hop: &Hop) -> Option<FieldChange> {
    let leaving = |group: &str| format!("no {group} channel has this update");
    let Some(current) = text_at(json, "/spec/channel") else {
        let group = text_at(json, "/spec/channelGroup")?;
        return Some(FieldChange::set("spec.channelGroup", hop.other_group(group)?).noting(leaving(group)));
    };
    let current = Channel::parse(current)?;
    let next = Some(hop.channel_after(&current)).filter(|next| *next != current)?;
    let offered = list_at(json, "/status/availableChannels");
    let note = if !offered.is_empty() && !offered.contains(&next.to_string().into()) {
        Some("status.availableChannels lacks it, and the provider refuses it until it is there".into())
    } else {
        (next.group != current.group).then(|| leaving(&current.group))
    };
    Some(FieldChange { note, ..FieldChange::set("spec.channel", next) })
}

fn stale_force(json: &Value, version: &FieldChange) -> Option<FieldChange> {
    let forced = json.pointer("/metadata/annotations")?.get(FORCE_UPGRADE)?;
    let note = Some("it names another image, which can stop the upgrade".into());
    (forced.as_str() != version.value.as_deref()).then(|| FieldChange {
        field: annotation_path(FORCE_UPGRADE),
        value: None,
        note,
    })
}

pub fn applied(json: &Value, changes: &[FieldChange]) -> Value {
    let mut json = json.clone();
    for FieldChange { field, value, .. } in changes {
        // No field is deeper than this, and an annotation's key has dots of its own.
        let keys: Vec<_> = field.splitn(3, '.').collect();
        match (value, keys.split_last()) {
            (Some(value), _) => put(&mut json, &keys, value.as_str().into()),
            (None, Some((key, parents))) => {
                let parent =
                    json.pointer_mut(&format!("/{}", parents.join("/"))).and_then(Value::as_object_mut);
                parent.map(|members| members.remove(*key));
            }
            (None, None) => {}
        }
    }
    json
}
