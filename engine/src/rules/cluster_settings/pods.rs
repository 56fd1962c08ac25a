//! The labels, node selector and tolerations that HyperShift copies into every control plane pod.

use super::fields::{bad_value, entry_path, fault};
use crate::model::{Change, Finding, Report, is_label_value, is_qualified_name};
use crate::platforms::hypershift::{HostedCluster, HostedClusterSpec, Toleration};
use crate::read::Known;
use crate::rules::labels::{self, VALID_KEY, VALID_VALUE};

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.labels != new.labels || old.node_selector != new.node_selector || old.tolerations != new.tolerations
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    labels::report_invalid("spec.labels", &spec.labels, "", VALID_KEY, report);
    labels::report_invalid("spec.nodeSelector", &spec.node_selector, "", VALID_KEY, report);
    for (index, toleration) in spec.tolerations.readable().iter().enumerate() {
        let checked = check_toleration(index, toleration, report);
        report.part(checked);
    }
    report.part(spec.tolerations.get());
    check_selector_labels(spec, report)
}

/// A label in `spec.labels` replaces the pod's own label with that key.
fn check_selector_labels(spec: &HostedClusterSpec, report: &mut Report) -> Known<()> {
    for (key, _) in spec.labels.readable() {
        // The API server refuses a workload that does not select its own pods. It stores such a Service.
        let is_of_a_service = match key {
            "app" | "name" | "k8s-app" => false,
            "olm.catalogSource" if !spec.catalog_placement.is("guest")? => false,
            "infrastructure.openshift.io/cloud-controller-manager" if spec.is_on("OpenStack")? => false,
            "hypershift.openshift.io/control-plane-component" => true,
            _ => continue,
        };
        let problem = "is a label by which the control plane selects its own pods";
        let remedy = "use a key with a domain of your own, as in example.com/app";
        report.finding(bad_value("spec.labels", key, problem, remedy).warn_only_if(is_of_a_service));
    }
    Ok(())
}

/// Follows the API server's validation of a pod.
fn check_toleration(index: usize, toleration: &Toleration, report: &mut Report) -> Known<()> {
    let path = |field| entry_path("spec.tolerations", index, field);
    let (key, effect) = (toleration.key.text()?, toleration.effect.text()?);
    let (operator, value) = (toleration.operator.text()?.unwrap_or("Equal"), toleration.value.text()?);
    let mut add = |finding: Finding| {
        let identity = (finding.key(), key);
        report.finding(finding.keyed(identity));
    };
    match key {
        Some(key) if !is_qualified_name(key) => {
            add(bad_value(&path("key"), key, "is not a valid key", VALID_KEY))
        }
        None if operator != "Exists" => {
            add(fault(
                &path("operator"),
                "a toleration with no key needs Exists",
                "add a key, or use Exists",
            ));
        }
        _ => {}
    }
    match (operator, value) {
        ("Exists", Some(value)) => {
            add(bad_value(&path("value"), value, "cannot go with Exists", "remove the value, or use Equal"));
        }
        ("Equal", Some(value)) if !is_label_value(value) => {
            add(bad_value(&path("value"), value, "is not a valid value", VALID_VALUE));
        }
        ("Exists" | "Equal", _) => {}
        // A management cluster may have the feature gate that adds Lt and Gt.
        _ => add(bad_value(&path("operator"), operator, "is not an operator", "use Equal or Exists")
            .warn_only_if(matches!(operator, "Lt" | "Gt"))),
    }
    match effect {
        Some("NoExecute") => {}
        None | Some("NoSchedule" | "PreferNoSchedule") => {
            if toleration.seconds.is_set()? {
                let remedy = "remove it, or use that effect";
                add(fault(&path("tolerationSeconds"), "it needs the effect NoExecute", remedy));
            }
        }
        Some(effect) => {
            let remedy = "use NoSchedule, PreferNoSchedule or NoExecute";
            add(bad_value(&path("effect"), effect, "is not an effect", remedy));
        }
    }
    Ok(())
}
