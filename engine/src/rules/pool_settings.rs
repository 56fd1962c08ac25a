//! A NodePool must have what its controller needs, and its cluster's platform.
//!
//! ## What it checks
//!
//! - On CREATE, `spec.platform.type` must be the cluster's. A missing cluster passes, and a dry run only warns.
//! - The platforms AWS, Azure, PowerVS, OpenStack, GCP and KubeVirt need their block under `spec.platform`.
//!   In the checker that only warns on KubeVirt, where HyperShift's optional webhook adds it.
//! - With `upgradeType: Replace`, a `management.replace` needs a `strategy`, and `RollingUpdate` needs
//!   `rollingUpdate`. The CRD fills in neither once `replace` is there.
//! - On KubeVirt, a `rootVolume` needs `persistent`, and `attachDefaultNetwork: false` needs
//!   `additionalNetworks`.
//! - `nodeDrainTimeout` and `nodeVolumeDetachTimeout` must be Go durations, which have no unit for days.
//! - Each entry of `nodeLabels` must be a valid label with `managed.hypershift.openshift.io.` before its key.
//!   So a key with no slash has at most 31 characters.
//!
//! Pools whose machines HyperShift does not manage (None, IBMCloud) may have any platform and any labels.
//!
//! ## Why
//!
//! The pool gets no machines. A bad duration is worse: the CRD takes it, and the operator can then decode
//! neither this pool nor any list that holds it.
//!
//! ## Example
//!
//! With this cluster, the pool after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   nodeDrainTimeout: 1d
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: NodePool
//! metadata: {name: prod-workers}
//! spec:
//!   clusterName: prod
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   nodeDrainTimeout: 24h
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`validateManagement`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/nodepool_controller.go),
//!   [`machineTemplateBuilders` and `propagateLabelsAndTaintsToMachines`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/capi.go),
//!   and KubeVirt's [`PlatformValidation`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/nodepool/kubevirt/kubevirt.go)

use super::{Check, Rule, labels};
use crate::model::{Action, Change, Finding, Report};
use crate::platforms::hypershift::{KubevirtPool, Management, NodePool};
use crate::read::{Known, Text};

pub static RULE: Rule = Rule {
    checks: &[&Check::on_create(check_cluster), &Check::of_state(touches, check)],
    ..Rule::new("pool-settings", Action::Deny)
};

const LABEL_PREFIX: &str = "managed.hypershift.openshift.io.";

fn touches(old: &NodePool, new: &NodePool) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.platform != new.platform
        || old.management != new.management
        || old.node_drain_timeout != new.node_drain_timeout
        || old.node_volume_detach_timeout != new.node_volume_detach_timeout
        || old.node_labels != new.node_labels
}

fn check_cluster(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if let Some(own) = spec.platform.kind.text()?
        && !spec.has_no_machines()?
        && let Some(cluster) = change.cluster_if_any()?
        && let Some(platform) = cluster.spec.platform.kind.text()?.filter(|platform| *platform != own)
    {
        let problem = format!("{own} is not the platform of the pool's cluster, which is {platform}");
        let finding = Finding::new(
            "spec.platform.type",
            problem,
            format!("use {platform}, or correct spec.clusterName"),
        );
        report.finding(finding.warn_only_if(change.request.dry_run));
    }
    Ok(())
}

fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let parts = [
        check_platform(change, report),
        check_replace(&spec.management, report),
        check_duration("spec.nodeDrainTimeout", &spec.node_drain_timeout, report),
        check_duration("spec.nodeVolumeDetachTimeout", &spec.node_volume_detach_timeout, report),
    ];
    parts.into_iter().filter_map(Result::err).for_each(|why| report.unverified(why));
    if !spec.has_no_machines()? {
        let remedy = "shorten the key to 31 characters, or give it a domain, as in example.com/key";
        labels::report_invalid("spec.nodeLabels", &spec.node_labels, LABEL_PREFIX, remedy, report);
    }
    Ok(())
}

fn check_platform(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let platform = &change.object.spec.platform;
    let Some(kind) = platform.kind.text()? else { return Ok(()) };
    let is_set = match kind {
        "AWS" => platform.aws.is_set()?,
        "Azure" => platform.azure.is_set()?,
        "GCP" => platform.gcp.is_set()?,
        "OpenStack" => platform.openstack.is_set()?,
        "PowerVS" => platform.powervs.is_set()?,
        "KubeVirt" => {
            platform.kubevirt.get()?.map(|kubevirt| check_kubevirt(kubevirt, report)).transpose()?.is_some()
        }
        _ => true,
    };
    if !is_set {
        let path = format!("spec.platform.{}", kind.to_ascii_lowercase());
        let finding =
            Finding::new(path, format!("it is missing, and the platform {kind} needs it"), "add the field");
        report.finding(finding.warn_only_if(kind == "KubeVirt" && change.request.offline.is_some()));
    }
    Ok(())
}

fn check_kubevirt(kubevirt: &KubevirtPool, report: &mut Report) -> Known<()> {
    if let Some(volume) = kubevirt.root_volume.get()?
        && !volume.persistent.is_set()?
    {
        let path = "spec.platform.kubevirt.rootVolume";
        report.finding(Finding::new(
            path,
            "a root volume needs the field persistent",
            "add persistent: {size: 32Gi}",
        ));
    }
    if kubevirt.attach_default_network.get()? == Some(&false)
        && kubevirt.additional_networks.get()?.is_empty()
    {
        let path = "spec.platform.kubevirt.attachDefaultNetwork";
        report.finding(Finding::new(
            path,
            "the machines would have no network",
            "set it to true, or add additionalNetworks",
        ));
    }
    Ok(())
}

fn check_replace(management: &Management, report: &mut Report) -> Known<()> {
    if !management.upgrade_type.is("Replace")? {
        return Ok(());
    }
    let Some(replace) = management.replace.get()? else { return Ok(()) };
    let (field, example) = match replace.strategy.text()? {
        None => ("strategy", "OnDelete"),
        Some("RollingUpdate") if !replace.rolling_update.is_set()? => {
            ("rollingUpdate", "{maxSurge: 1, maxUnavailable: 0}")
        }
        _ => return Ok(()),
    };
    let finding = Finding::new(
        "spec.management.replace",
        format!("it has no {field}, and the CRD adds none once replace is there"),
        format!("remove replace to get the defaults, or add {field}: {example}"),
    );
    report.finding(finding.keyed(field));
    Ok(())
}

fn check_duration(path: &str, field: &Text, report: &mut Report) -> Known<()> {
    if let Some(text) = field.get()?.filter(|text| !is_go_duration(text)) {
        let days = text.strip_suffix('d').and_then(|days| days.parse::<u16>().ok());
        let remedy = match days {
            Some(days) => format!("use {}h", u32::from(days).saturating_mul(24)),
            None => "use the units h, m and s, as in 24h or 1h30m".to_owned(),
        };
        let problem = format!("\"{text}\" is not a duration that the operator can read");
        report.finding(Finding::new(path, problem, remedy).keyed((path, text)));
    }
    Ok(())
}

/// The grammar of Go's `time.ParseDuration`.
fn is_go_duration(text: &str) -> bool {
    let is_of_number = |character: char| character.is_ascii_digit() || character == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return true;
    }
    loop {
        let (number, after) =
            rest.split_at(rest.find(|character| !is_of_number(character)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_of_number).unwrap_or(after.len()));
        let is_number =
            !matches!(number, "" | ".") && number.bytes().filter(|byte| *byte == b'.').count() <= 1;
        if !is_number || !matches!(unit, "ns" | "us" | "\u{b5}s" | "\u{3bc}s" | "ms" | "s" | "m" | "h") {
            return false;
        }
        if after.is_empty() {
            return true;
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_those_of_go() {
        for text in
            ["0", "-0", "+5s", "1h30m", "1.5h", ".5s", "5.s", "300ms", "1\u{b5}s", "1\u{3bc}s", "24h0m0s"]
        {
            assert!(is_go_duration(text), "{text}");
        }
        for text in ["", "-", "45", "00", "1d", "1h 30m", "h", ".s", "1.2.3s", "1H", "1h-5m", "5m0", "--1s"] {
            assert!(!is_go_duration(text), "{text}");
        }
    }
}
