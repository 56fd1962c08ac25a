use crate::model::{Change, Finding, KubernetesVersion, Report};
use crate::platforms::capi::KubeadmControlPlane;
use crate::read::Known;

pub fn check(change: &Change<KubeadmControlPlane>, report: &mut Report) -> Known<()> {
    if change.object.metadata.is_owned_by_topology() {
        return Ok(());
    }
    let Some(running) = KubernetesVersion::in_field(&change.stored().status.version)? else { return Ok(()) };
    let Some(target) = KubernetesVersion::in_field(&change.object.spec.version)? else { return Ok(()) };
    let next = running.minor.saturating_add(1);
    let (problem, remedy) = if target.minor < running.minor {
        (
            format!("{target} is a minor below the running {running}, and kubeadm supports no downgrade"),
            format!("stay on v{running}"),
        )
    } else if target.minor > next {
        (
            format!("{target} is more than one minor above {running}, the oldest machine"),
            format!("upgrade to 1.{next} first, and let that finish"),
        )
    } else {
        return Ok(());
    };
    report.finding(Finding::new("spec.version", problem, remedy));
    Ok(())
}
