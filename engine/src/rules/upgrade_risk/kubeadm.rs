//! The moves of a Cluster API control plane that its provider starts, although Kubernetes does not support them.

use crate::model::{Change, Finding, Report};
use crate::platforms::capi::{KubernetesControlPlane, Reaction};
use crate::read::Known;

pub fn check(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    let provider = change.object.provider();
    let may_go_back = provider.on_lower_minor == Reaction::RollsOut;
    // A webhook that compares only specs lets a second minor through while the first is still rolling out.
    let may_skip = matches!(provider.on_skipped_minor, Reaction::Refuses | Reaction::RollsOut);
    if change.object.metadata.is_owned_by_topology() || !(may_go_back || may_skip) {
        return Ok(());
    }
    let Some(running) = change.stored().running_version()? else { return Ok(()) };
    let Some(target) = change.object.desired_version()? else { return Ok(()) };
    let next = running.minor.saturating_add(1);
    let (problem, remedy) = if may_go_back && target.minor < running.minor {
        let name = provider.name;
        (
            format!("{target} is a minor below the running {running}, and {name} supports no downgrade"),
            format!("stay on {}", provider.spell(running)),
        )
    } else if may_skip && target.minor > next {
        (
            format!("{target} is more than one minor above {running}, the oldest machine"),
            format!("upgrade to 1.{next} first, and let that finish"),
        )
    } else {
        return Ok(());
    };
    report.finding(Finding::new(KubernetesControlPlane::VERSION_PATH, problem, remedy));
    Ok(())
}
