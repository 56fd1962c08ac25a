//! The releases that a HostedCluster or a NodePool asks for and runs.

use serde_json::Value;

use crate::model::upgrade::{Conditions, Position, Release, ReleaseImages, view_of};
use crate::model::{Change, Context, Image, Reported, Version, Versioned};
use crate::platforms::hypershift::{HostedCluster, NodePool};
use crate::read::{Cause, LongList, Text, Unverified, view};

view! {
    struct ControlPlaneRollout { "status" => status: RolloutStatus }

    pub struct RolloutStatus { "controlPlaneVersion" => control_plane: Rollouts }

    pub struct Rollouts { "history" => history: LongList<Rollout> }

    pub struct Rollout { "state" => state: Text }
}

pub(super) fn read(object: &Value, context: &Context, images: &dyn ReleaseImages) -> Position {
    if let Some(change) = Change::<HostedCluster>::new(context) {
        let position = releases(&change, &change.object.status.version.desired.version, images);
        let is_rolling_out = is_rolling_out(change.object, object, position.reported.as_ref());
        return Position { is_rolling_out, ..position };
    }
    let Some(change) = Change::<NodePool>::new(context) else {
        let why = Unverified::new(Cause::Other, "it is no HostedCluster or NodePool");
        return Position::new(Err(why), Ok(Reported::Silent), None, None);
    };
    let is_rolling_out = Conditions::of(object).with_status("UpdatingVersion", "True").is_some();
    Position { is_rolling_out, ..releases(&change, &change.object.status.version, images) }
}

fn releases<K: Versioned>(change: &Change<K>, in_status: &Text, images: &dyn ReleaseImages) -> Position {
    let image = change.object.version_field().present().map(|reference| Image::parse(reference));
    let wanted = change.spec_version(change.object).map_err(|why| match image {
        Some(Image { reference, digest: Some(_), .. }) if why.cause == Cause::UnknownVersion => {
            let remedy = "pass a graph that has it, or name it in the setting releases.images";
            Unverified::new(Cause::UnknownVersion, format!("the version of {reference} is unknown; {remedy}"))
        }
        _ => why,
    });
    let in_graph = image.and_then(|image| images.release_of(image.digest?)).cloned();
    let in_spec = in_graph.or_else(|| Release::named_by(image?.tag?));
    let in_status = in_status.present().and_then(|version| Release::named_by(version));
    Position::new(wanted, change.object.reported(), in_spec, in_status)
}

fn is_rolling_out(cluster: &HostedCluster, json: &Value, running: Option<&Release>) -> bool {
    let (whole, control_plane) =
        (&cluster.status.version, view_of::<ControlPlaneRollout>(json).status.control_plane);
    let newest = [
        whole.history.readable().first().map(|rollout| &rollout.state),
        control_plane.history.readable().first().map(|rollout| &rollout.state),
    ];
    // The control plane rises before the rest of the cluster.
    let rest = whole.desired.version.present().and_then(|version| Version::parse(version));
    newest.into_iter().flatten().any(|state| state.is("Partial") == Ok(true))
        || rest.zip(running).is_some_and(|(rest, running)| rest < running.version)
}
