//! What stands in the way of upgrading a HostedCluster or a NodePool, apart from its route.

use std::time::SystemTime;

use serde_json::Value;

use crate::model::upgrade::{Conditions, Position, Remark, Severity, view_of};
use crate::model::{Context, Image, Settings};
use crate::platforms::hypershift::{HostedCluster, SupportedVersions, is_paused};
use crate::read::{Text, view};

/// While either of these is false, the operator does nothing more for the cluster, an upgrade included.
const NEEDED_TO_RECONCILE: [&str; 2] = ["ValidConfiguration", "SupportedHostedCluster"];

view! {
    struct Pausable { "spec" => spec: Pause }

    pub struct Pause { "pausedUntil" => until: Text }
}

pub(super) fn of_object(
    object: &Value,
    position: &Position,
    context: &Context,
    now: SystemTime,
) -> Vec<Remark> {
    let is_cluster = context.request.object.downcast::<HostedCluster>().is_some();
    let mut remarks = if is_cluster { of_conditions(&Conditions::of(object)) } else { Vec::new() };
    remarks.extend(pause(&view_of(object), now).into_iter().chain(outside_operator_range(position, context)));
    remarks
}

fn of_conditions(conditions: &Conditions) -> Vec<Remark> {
    let stopped = NEEDED_TO_RECONCILE.iter().filter_map(|kind| {
        let cause = conditions.with_status(kind, "False")?.described();
        let text =
            format!("HyperShift has stopped reconciling the cluster, because {cause}; resolve that first");
        Some(Remark::new(Severity::Blocker, text))
    });
    let down = conditions.unmet("Available").map(|condition| {
        let text =
            format!("{}; an upgrade may not finish until the cluster is available", condition.described());
        Remark::new(Severity::Warning, text)
    });
    stopped.chain(down).collect()
}

fn pause(object: &Pausable, now: SystemTime) -> Option<Remark> {
    let until = object.spec.until.present()?;
    let text = format!("spec.pausedUntil is {until}, and no upgrade starts while it is paused");
    is_paused(&object.spec.until, now).then(|| Remark::new(Severity::Warning, text))
}

/// The rule judges only a move, but an upgrade of the operator can leave an object outside its range.
fn outside_operator_range(position: &Position, context: &Context) -> Option<Remark> {
    let namespace = context.settings.releases.operator_namespace()?;
    let ((lowest, highest), release) =
        (SupportedVersions::range(context, namespace).ok()?, position.wanted.as_ref().ok()?);
    let remedy = match release.version.minor {
        minor if minor < lowest => "upgrade it into that range",
        minor if minor > highest => "upgrade the operator",
        _ => return None,
    };
    let text =
        format!("{release} is outside the HyperShift operator's range, {lowest} to {highest}; {remedy}");
    Some(Remark::new(Severity::Warning, text).of_rule("release-supported"))
}

pub(super) fn before_rising(cluster: &HostedCluster, settings: &Settings) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let is_opaque = |image: Image| {
        image.tag.is_none() && !settings.releases.registries.iter().any(|known| image.is_within(known))
    };
    if settings.deny_unverified
        && cluster.spec.release.image.present().is_some_and(|it| is_opaque(Image::parse(it)))
    {
        let text = "the policy has no graph, and denies a digest that the cluster's status does not offer; \
                    name each step's in the setting releases.images";
        remarks.push(Remark::new(Severity::Unverified, text));
    }
    if let Some(image) = cluster.spec.control_plane_release.present().and_then(|it| it.image.present()) {
        let text = format!(
            "spec.controlPlaneRelease keeps the control plane on {image}; raise or remove it as the cluster rises"
        );
        remarks.push(Remark::new(Severity::Warning, text));
    }
    remarks
}
