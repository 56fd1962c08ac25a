//! HyperShift's annotations whose values its controllers stop on.

use super::durations::bad_duration;
use super::fields::{bad_value, fault};
use super::vm_patch::{VM_PATCH, check_vm_patch};
use crate::model::{Change, Report, annotation_path};
use crate::platforms::hypershift::HostedCluster;
use crate::read::{Known, TextMap};

const GRACE_PERIOD: &str = "hypershift.openshift.io/destroy-grace-period";
const AWS_PROBE_MODE: &str = "hypershift.openshift.io/aws-load-balancer-health-probe-mode";
const AZURE_PROBE_MODE: &str = "hypershift.openshift.io/azure-load-balancer-health-probe-mode";
const PROBE_PORT: &str = "hypershift.openshift.io/shared-load-balancer-health-probe-port";
const REQUEST_OVERRIDE: &str = "resource-request-override.hypershift.openshift.io/";
const CATALOGS: [&str; 3] = [
    "hypershift.openshift.io/redhat-operators-catalog-image",
    "hypershift.openshift.io/community-operators-catalog-image",
    "hypershift.openshift.io/certified-operators-catalog-image",
];

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.metadata.annotations, &new.metadata.annotations);
    let named = [GRACE_PERIOD, AWS_PROBE_MODE, AZURE_PROBE_MODE, PROBE_PORT, VM_PATCH];
    let overrides = |all| TextMap::readable(all).filter(|(key, _)| key.starts_with(REQUEST_OVERRIDE));
    old != new
        && (named.iter().chain(&CATALOGS).any(|key| old.get(key) != new.get(key))
            || !overrides(old).eq(overrides(new)))
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let HostedCluster { metadata, spec, .. } = change.object;
    let annotations = &metadata.annotations;
    if let Some(text) = annotations.get(GRACE_PERIOD).text()? {
        report.findings.extend(bad_duration(&annotation_path(GRACE_PERIOD), text));
    }
    check_request_overrides(annotations, report)?;
    if !spec.catalog_placement.is("guest")? {
        check_catalogs(annotations, report)?;
    }
    match spec.platform.kind.text()? {
        Some("AWS") => check_probe(annotations, AWS_PROBE_MODE, ["Shared", "ServiceNodePort"], report),
        Some("Azure") => check_probe(annotations, AZURE_PROBE_MODE, ["shared", "servicenodeport"], report),
        Some("KubeVirt") => check_vm_patch(metadata, report),
        _ => Ok(()),
    }
}

/// These only warn, because releases from before the annotations ignore them.
fn check_probe(annotations: &TextMap, key: &str, modes: [&str; 2], report: &mut Report) -> Known<()> {
    let [shared, _] = modes;
    let mode = annotations.get(key).get()?.map_or(shared, String::as_str);
    if !modes.contains(&mode) {
        let remedy = ["use ", &modes.join(" or ")].concat();
        report.finding(bad_value(&annotation_path(key), mode, "is not a probe mode", &remedy).warn_only());
    } else if let Some(port) = annotations.get(PROBE_PORT).get()?
        && mode == shared
        && !matches!(port.parse::<u16>(), Ok(1..))
    {
        let finding = bad_value(&annotation_path(PROBE_PORT), port, "is not a port", "use 1 to 65535");
        report.finding(finding.warn_only());
    }
    Ok(())
}

fn check_catalogs(annotations: &TextMap, report: &mut Report) -> Known<()> {
    if CATALOGS.iter().all(|key| annotations.get(key).text() == Ok(None)) {
        return Ok(());
    }
    for key in CATALOGS {
        let path = &annotation_path(key);
        report.finding(match annotations.get(key).text()? {
            None => fault(path, "it is missing, and the catalogs are replaced all or none", "add it"),
            Some(image) if image.contains("@sha256:") => continue,
            Some(image) => bad_value(path, image, "has no digest", "name the image with @sha256:"),
        });
    }
    Ok(())
}

fn check_request_overrides(annotations: &TextMap, report: &mut Report) -> Known<()> {
    const MOST_REPORTED: usize = 100;
    for (key, value) in annotations.readable() {
        let Some(target) = key.strip_prefix(REQUEST_OVERRIDE) else { continue };
        let requests = value.text()?.unwrap_or_default();
        let is_sound = target.contains('.') && requests.split(',').all(|request| request.contains('='));
        if !is_sound && report.findings.len() < MOST_REPORTED {
            let problem = "is not in a form that the control plane operator can read, and may crash it";
            let remedy = "end the key in WORKLOAD.CONTAINER, and write a value such as cpu=1,memory=2Gi";
            // The value is read only if the workload exists, which depends on the release.
            report.finding(bad_value(&annotation_path(key), requests, problem, remedy).warn_only());
        }
    }
    Ok(())
}
