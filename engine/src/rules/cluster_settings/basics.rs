//! What every cluster needs, whatever its platform: usable names, named references, and room for etcd.

use super::durations::bad_duration;
use super::fields::{bad_value, check_pause, check_reference, empty_size};
use crate::model::{Change, Finding, Report, is_dns_subdomain};
use crate::platforms::hypershift::claims::control_plane_namespace;
use crate::platforms::hypershift::{Etcd, HostedCluster};
use crate::read::Known;

/// The length of a namespace's name, and of a label's value.
const MAX_LENGTH: usize = 63;

pub fn check_lengths(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let Some(name) = change.object.metadata.name.text()? else { return Ok(()) };
    let namespace = control_plane_namespace(change.request.namespace, name);
    if let Some(excess) = namespace.len().checked_sub(MAX_LENGTH).filter(|excess| *excess > 0) {
        report.finding(Finding::new(
            "metadata.name",
            format!(
                "the control plane's namespace, {namespace}, would be longer than {MAX_LENGTH} characters"
            ),
            format!("shorten the name by {excess}, or use a shorter namespace"),
        ));
    }
    if let Some(id) = change.object.spec.infra_id.text()?.filter(|id| id.len() > MAX_LENGTH) {
        let problem = "is too long for the labels that hold it";
        report.finding(bad_value("spec.infraID", id, problem, "use at most 63 characters, or leave it out"));
    }
    Ok(())
}

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.pull_secret != new.pull_secret
        || old.trust_bundle != new.trust_bundle
        || old.etcd != new.etcd
        || old.autoscaling != new.autoscaling
        || old.paused_until != new.paused_until
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    check_reference("spec.pullSecret", &spec.pull_secret, "pulling the release", report);
    check_reference("spec.additionalTrustBundle", &spec.trust_bundle, "a trust bundle", report);
    if let Some(Some(etcd)) = report.part(spec.etcd.get()) {
        let checked = check_etcd(etcd, report);
        report.part(checked);
    }
    if let Some(Some(text)) = report.part(spec.autoscaling.max_node_provision_time.text()) {
        // Only the autoscaler reads this one.
        report
            .findings
            .extend(bad_duration("spec.autoscaling.maxNodeProvisionTime", text).map(Finding::warn_only));
    }
    check_pause(&spec.paused_until, report)
}

fn check_etcd(etcd: &Etcd, report: &mut Report) -> Known<()> {
    let secret = &etcd.unmanaged.tls.client_secret;
    check_reference("spec.etcd.unmanaged.tls.clientSecret", secret, "access to etcd", report);
    let volume = &etcd.managed.storage.volume;
    report.findings.extend(empty_size(
        "spec.etcd.managed.storage.persistentVolume.size",
        &volume.size,
        "8Gi",
    )?);
    if let Some(class) = volume.storage_class.text()?.filter(|class| !is_dns_subdomain(class)) {
        let path = "spec.etcd.managed.storage.persistentVolume.storageClassName";
        let remedy = "use the name of a StorageClass, or leave it out";
        report.finding(bad_value(path, class, "cannot be the name of an object", remedy).warn_only());
    }
    Ok(())
}
