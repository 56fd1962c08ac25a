//! The annotation with which a cluster or a pool patches its KubeVirt machines.

use super::fields::fault;
use crate::model::{Metadata, Report, annotation_path};
use crate::read::{self, Known, LongList, Text, view};

pub const VM_PATCH: &str = "hypershift.openshift.io/kubevirt-vm-jsonpatch";

view! {
    struct Operation { "op" => name: Text, "path" => path: Text }
}

pub fn check_vm_patch(metadata: &Metadata, report: &mut Report) -> Known<()> {
    if let Some(json) = metadata.annotations.get(VM_PATCH).get()?.filter(|json| !is_json_patch(json)) {
        let finding = fault(
            &annotation_path(VM_PATCH),
            "it is not a JSON patch",
            "write a JSON list of operations, each with an op such as add, and a path",
        );
        report.finding(finding.keyed(json));
    }
    Ok(())
}

fn is_json_patch(json: &str) -> bool {
    let mut operations = LongList::<Operation>::default();
    let mut parser = serde_json::Deserializer::from_str(json);
    let is_json = read::read(&mut operations, "", &mut parser).and_then(|()| parser.end()).is_ok();
    let is_sound = |operation: &Operation| {
        matches!(operation.name.text(), Ok(Some("add" | "remove" | "replace" | "move" | "copy" | "test")))
            && operation.path.present().is_some()
    };
    // A list that is too long to keep is judged by its start.
    let is_list = operations.get().is_ok() || !operations.readable().is_empty();
    is_json && is_list && operations.readable().iter().all(is_sound)
}
