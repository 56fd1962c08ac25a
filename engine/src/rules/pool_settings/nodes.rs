//! What a pool gives its nodes, and how many it asks for.

use crate::model::{Change, Finding, Minor, Report};
use crate::platforms::hypershift::NodePool;
use crate::read::Known;
use crate::rules::cluster_settings::{check_name, check_pause, entry_path, fault};
use crate::rules::labels;

const LABEL_PREFIX: &str = "managed.hypershift.openshift.io.";
/// Release 5.0, which the numbering of release 4 would call 4.23.
const FIRST_WITH_RHEL_10: Minor = Minor::v4(23);

pub fn check_own_name(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    if change.object.metadata.name().len() > 63 {
        let problem = "it is too long for the labels that hold it";
        // Which objects get such a label depends on the platform and the release.
        report.finding(fault("metadata.name", problem, "use at most 63 characters").warn_only());
    }
    Ok(())
}

pub fn touches(old: &NodePool, new: &NodePool) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    old.node_labels != new.node_labels
        || old.config != new.config
        || old.tuning_config != new.tuning_config
        || old.os_image_stream != new.os_image_stream
        || old.paused_until != new.paused_until
        || old.replicas != new.replicas && new.replicas.present().is_some_and(|replicas| *replicas < 0)
}

pub fn check(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    for (list, references) in [("spec.config", &spec.config), ("spec.tuningConfig", &spec.tuning_config)] {
        for (index, reference) in report.part(references.get()).unwrap_or_default().iter().enumerate() {
            check_name(&entry_path(list, index, "name"), &reference.name, "finding the ConfigMap", report);
        }
    }
    if !spec.has_no_machines()? {
        let remedy = "shorten the key to 31 characters, or give it a domain, as in example.com/key";
        labels::report_invalid("spec.nodeLabels", &spec.node_labels, LABEL_PREFIX, remedy, report);
        if spec.replicas.present().is_some_and(|replicas| *replicas < 0) {
            report.finding(fault("spec.replicas", "it is negative", "use 0 or more").warn_only());
        }
    }
    check_pause(&spec.paused_until, report)?;
    if spec.os_image_stream.name.is("rhel-10")? {
        let version = change.spec_version(change.object)?;
        if version.minor < FIRST_WITH_RHEL_10 {
            let problem = format!("rhel-10 needs release 5.0, and the pool has {version}");
            report.finding(Finding::new(
                "spec.osImageStream.name",
                problem,
                "use rhel-9, or a later release",
            ));
        }
    }
    Ok(())
}
