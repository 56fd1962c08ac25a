//! How a ROSAControlPlane and its ROSAMachinePools are upgraded.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::channels::ChannelFields;
use super::control_plane::RosaControlPlane;
use super::gates::{ACKNOWLEDGE, ALWAYS_ACKNOWLEDGE, GATE_PATH, WAIT_FOR_ACKNOWLEDGE, gates_entered};
use super::machine_pool::{POOL_UPGRADING, RosaMachinePool};
use crate::model::upgrade::{
    Architecture, ClusterFacts, Conditions, Edit, FieldPath, Hop, Payload, Platform, Position, Proposal,
    Release, ReleaseImages, Remark, Severity, Subscription, view_of,
};
use crate::model::{
    CLUSTER_NAME_LABEL, Change, Context, Kind, Metadata, Minor, Reported, Resource, Settings, Skew, Versioned,
};
use crate::platforms::capi::upgrades::pause;
use crate::read::{Cause, Known, Text, Unverified};

pub struct Rosa;

impl Platform for Rosa {
    fn control_plane_kind(&self) -> &'static Kind {
        RosaControlPlane::KIND
    }

    fn pool_kind(&self) -> &'static Kind {
        RosaMachinePool::KIND
    }

    fn version_path(&self) -> &'static str {
        RosaControlPlane::VERSION_PATH
    }

    fn cluster_name<'m>(&self, control_plane: &'m Metadata) -> Known<&'m str> {
        control_plane.labels.cluster_name.text()?.ok_or_else(|| {
            let reason =
                format!("the label {CLUSTER_NAME_LABEL} is missing; add it, or pass its Cluster too");
            Unverified::new(Cause::Other, reason)
        })
    }

    fn skew(&self, cluster: Minor, settings: &Settings) -> Skew<Minor> {
        Skew::of_pools::<RosaMachinePool>(cluster, settings)
    }

    fn rules_that_stop_an_upgrade(&self) -> &'static [&'static str] {
        &["upgrade-path"]
    }

    fn position(&self, object: &Value, context: &Context, _images: &dyn ReleaseImages) -> Position {
        let holds = |condition| Conditions::of(object).with_status(condition, "True").is_some();
        if let Some(change) = Change::<RosaControlPlane>::new(context) {
            let position = releases(&change, &change.object.status.version);
            let both = position.wanted.as_ref().ok().zip(position.reported.as_ref());
            let is_past_its_spec = both.is_some_and(|(wanted, running)| wanted < running);
            return Position {
                is_past_its_spec,
                is_rolling_out: holds("ROSAControlPlaneUpgrading"),
                ..position
            };
        }
        match Change::<RosaMachinePool>::new(context)
            .filter(|pool| pool.object.spec.version.text() != Ok(None))
        {
            Some(change) => {
                Position { is_rolling_out: holds(POOL_UPGRADING), ..releases(&change, &Text::Absent) }
            }
            None => {
                let why =
                    "it names no spec.version, so nothing upgrades it; set that to the version that it runs";
                Position::new(Err(Unverified::new(Cause::Other, why)), Ok(Reported::Never), None, None)
            }
        }
    }

    /// ROSA's hosted control planes run multi-arch releases.
    fn subscription(&self, cluster: &ClusterFacts, _pools: &[&Value]) -> Subscription {
        let fields: ChannelFields = view_of(cluster.original);
        Subscription {
            payload: Payload { architecture: Some(Architecture::MULTI), digest: None },
            architectures: vec![Architecture::MULTI],
            channel: fields.channel(),
            group: fields.group(),
        }
    }

    fn health(
        &self,
        object: &Value,
        _position: &Position,
        context: &Context,
        _now: SystemTime,
    ) -> Vec<Remark> {
        let conditions = Conditions::of(object);
        // These only warn, because a version that ROSA no longer offers makes a spec invalid, and an upgrade cures that.
        let unmet = ["ROSAControlPlaneValid", "ROSAControlPlaneReady"].into_iter().filter_map(|kind| {
            let text = format!(
                "{}; an upgrade may not start until that is resolved",
                conditions.unmet(kind)?.described()
            );
            Some(Remark::new(Severity::Warning, text))
        });
        let is_control_plane = context.request.object.kind() == RosaControlPlane::KIND;
        let cluster = context.cluster_label().ok().flatten().filter(|_| is_control_plane);
        unmet.chain(pause(context, cluster)).collect()
    }

    fn raise_control_plane(
        &self,
        cluster: &ClusterFacts,
        object: &Value,
        from: &Release,
        hop: &Hop,
    ) -> Proposal {
        // Only the providers that know of spec.channel report the channels on offer.
        let needs_channel = view_of::<ChannelFields>(cluster.original).reports_channels()
            && hop.to.version.minor > from.version.minor;
        let mut proposal = view_of::<ChannelFields>(object).for_hop(hop, needs_channel);
        proposal.edits.insert(0, self.name_release(cluster, &hop.to));
        proposal.edits.extend(acknowledgement(&view_of(object), cluster.settings, from, &hop.to));
        proposal
    }

    fn raise_pool(
        &self,
        _cluster: &ClusterFacts,
        _control_plane: &Value,
        _pool: &Value,
        to: &Release,
    ) -> Proposal {
        Proposal { edits: vec![Edit::set(RosaMachinePool::VERSION_PATH, to)], ..Proposal::default() }
    }

    fn name_release(&self, _cluster: &ClusterFacts, release: &Release) -> Edit {
        Edit::set(RosaControlPlane::VERSION_PATH, release)
    }

    /// The controller takes an acknowledgement back by itself, but the next sync from Git would restore it.
    fn clean_up(&self, control_plane: &Value) -> Vec<Edit> {
        let note = "once the upgrade has finished, so that Git cannot acknowledge the next gate";
        let gate = view_of::<RosaControlPlane>(control_plane).spec.version_gate;
        Vec::from_iter(
            (gate.is(ACKNOWLEDGE) == Ok(true))
                .then(|| Edit::set(GATE_PATH, WAIT_FOR_ACKNOWLEDGE).noting(note)),
        )
    }

    fn finish_control_plane(&self, control_plane: &mut Value, release: &Release) {
        FieldPath::dotted("status.version").put(control_plane, json!(release));
        FieldPath::dotted("status.availableUpgrades").put(control_plane, Value::Null);
        FieldPath::dotted("status.availableChannels").put(control_plane, Value::Null);
    }
}

fn releases<K: Versioned>(change: &Change<K>, in_status: &Text) -> Position {
    let named = |field: &Text| Release::named_by(field.present()?);
    let object = change.object;
    Position::new(
        change.spec_version(object),
        object.reported(),
        named(object.version_field()),
        named(in_status),
    )
}

/// ROSA's service holds an upgrade at a gate, whatever the policy is set to do about that.
fn acknowledgement(
    cluster: &RosaControlPlane,
    settings: &Settings,
    from: &Release,
    to: &Release,
) -> Option<Edit> {
    let settings = &settings.version_gate;
    if settings.allow_always_acknowledge && cluster.spec.version_gate.is(ALWAYS_ACKNOWLEDGE) == Ok(true) {
        return None;
    }
    let gates = gates_entered(&settings.minors, from.version.minor, to.version.minor);
    let note = format!("for {}; take it out of Git afterwards", gates.join(", "));
    let edit = Edit { acknowledges: Some("version-gate"), ..Edit::set(GATE_PATH, ACKNOWLEDGE).noting(note) };
    (!gates.is_empty()).then_some(edit)
}
