//! Edits of a template in place. Some providers refuse them, and the others' existing machines never see them.

use std::collections::HashMap;

use cluster_lifecycle_engine::model::{Finding, Report};

use super::difference::{Difference, Side, differences};
use super::objects::{Object, Objects, State};
use super::references::{self, Reference};
use super::refusal::unverified;

const MACHINE: &[&str] = &["spec.template.spec"];
const WHOLE_SPEC: &[&str] = &["spec"];

/// The parts of each kind of template that its provider's webhook keeps from changing. Providers that take
/// every edit, such as Nutanix, have no row.
const FIXED_PARTS: &[(&str, &[&str])] = &[
    ("AWSClusterTemplate", WHOLE_SPEC),
    ("AWSMachineTemplate", MACHINE),
    ("AzureClusterTemplate", MACHINE),
    ("AzureMachineTemplate", MACHINE),
    ("DevClusterTemplate", MACHINE),
    ("DevMachineTemplate", MACHINE),
    ("DockerClusterTemplate", MACHINE),
    ("DockerMachineTemplate", MACHINE),
    ("GCPClusterTemplate", WHOLE_SPEC),
    ("GCPMachineTemplate", WHOLE_SPEC),
    ("HCloudMachineTemplate", WHOLE_SPEC),
    ("HetznerBareMetalMachineTemplate", WHOLE_SPEC),
    ("HetznerClusterTemplate", WHOLE_SPEC),
    ("KubeadmControlPlaneTemplate", MACHINE),
    ("Metal3DataTemplate", &["spec.metaData", "spec.networkData"]),
    ("OpenStackClusterTemplate", MACHINE),
    ("OpenStackMachineTemplate", MACHINE),
    ("ProxmoxMachineTemplate", WHOLE_SPEC),
    ("RKE2ControlPlaneTemplate", &["spec.template.spec.registrationMethod"]),
    ("TalosConfigTemplate", WHOLE_SPEC),
    ("VSphereClusterTemplate", MACHINE),
    ("VSphereMachineTemplate", MACHINE),
];

/// The fields within those parts that may be written if they were absent, by their key.
const MAY_BE_ADDED: [(&str, &str); 3] = [
    ("AWSMachineTemplate", "instanceMetadataOptions"),
    ("AzureMachineTemplate", "sshPublicKey"),
    ("RKE2ControlPlaneTemplate", "registrationMethod"),
];

/// The one field within those parts that may always change.
const MAY_CHANGE: (&str, &str) = ("OpenStackMachineTemplate", ".allowedAddressPairs");

/// Cluster API once filled these in, so writing or dropping them is no edit.
const KUBEADM_DEFAULTS: [(&str, &str); 2] =
    [(".format", "cloud-config"), (".imagePullPolicy", "IfNotPresent")];

/// For each template by its position, the objects that name it and where.
pub type Users<'o, 'a> = HashMap<usize, Vec<(&'o Object<'a>, String)>>;

pub fn is_edited(object: &Object) -> bool {
    object.state == State::Written
        && object.kind().ends_with("Template")
        && !edits(object, WHOLE_SPEC).is_empty()
}

fn edits<'a>(template: &Object<'a>, parts: &[&str]) -> Vec<Difference<'a>> {
    let is_old_default = |edit: &Difference| {
        let is_default =
            |(key, value): &(&str, &str)| edit.path.ends_with(key) && edit.value.text() == Some(value);
        edit.side != Side::Both
            && template.kind().starts_with("Kubeadm")
            && KUBEADM_DEFAULTS.iter().any(is_default)
    };
    parts.iter().flat_map(|part| differences(template, part)).filter(|edit| !is_old_default(edit)).collect()
}

fn refusable_edits<'a>(template: &Object<'a>) -> Vec<Difference<'a>> {
    let kind = template.kind();
    let is_exempt = |Difference { path, side, .. }: &Difference| {
        let key = path.rsplit('.').next().unwrap_or_default();
        *side == Side::Added && MAY_BE_ADDED.contains(&(kind, key))
            || kind == MAY_CHANGE.0 && path.contains(MAY_CHANGE.1)
    };
    let parts = FIXED_PARTS.iter().find(|(name, _)| *name == kind).map_or(&[][..], |(_, parts)| parts);
    edits(template, parts).into_iter().filter(|edit| !is_exempt(edit)).collect()
}

pub fn users<'o, 'a>(objects: &'o Objects<'a>) -> Users<'o, 'a> {
    let mut users = Users::new();
    let is_a_user =
        |it: &&Object| it.state != State::Removed && !["Machine", "MachineSet"].contains(&it.kind());
    for user in objects.all.iter().filter(is_a_user) {
        let references = references::all_in(user, user.now()).into_iter();
        for Reference { path, target } in references.filter(|it| it.target.kind.ends_with("Template")) {
            if let Some(position) = objects.position(target, user) {
                users.entry(position).or_default().push((user, path));
            }
        }
    }
    users
}

/// For `provider-webhook`. A webhook compares after its own defaults, so a field on one side only may be no edit.
pub fn report_refused(template: &Object, users: &[(&Object, String)], report: &mut Report) {
    let (edits, kind) = (refusable_edits(template), template.kind());
    if let Some(edit) = edits.iter().find(|edit| edit.side == Side::Both) {
        let problem = format!("the provider refuses an edit of this {kind}");
        report.finding(Finding::new(&edit.path, problem, remedy(template, users)));
    } else if let Some(edit) = edits.first() {
        let why = format!("the provider refuses an edit of this {kind}, unless this value is its default");
        report.unverified(unverified(&edit.path, &format!("{why}; {}", remedy(template, users))));
    }
}

/// For `template-edit`.
pub fn report_without_effect(template: &Object, users: &[(&Object, String)], report: &mut Report) {
    // A class's controller copies its templates anew, and a pool that rolls anyway reads them again.
    let unreached: Vec<_> =
        users.iter().filter(|(user, _)| user.kind() != "ClusterClass" && !rolls(user)).cloned().collect();
    if unreached.is_empty() && !users.is_empty() || !refusable_edits(template).is_empty() {
        return;
    }
    if let Some(edit) = edits(template, MACHINE).first() {
        let problem =
            "an edit of a template reaches no existing machine, so old and new machines will differ";
        report.finding(Finding::new(&edit.path, problem, remedy(template, &unreached)));
    }
}

/// Whether the change creates this user of a template, or replaces its machines.
fn rolls(user: &Object) -> bool {
    let Some(earlier) = user.earlier() else { return user.state == State::Written };
    let named = |tree| {
        let templates = references::all_in(user, tree).into_iter().map(|it| (it.target.kind, it.target.name));
        templates.filter(|(kind, _)| kind.ends_with("Template")).collect::<std::collections::BTreeSet<_>>()
    };
    let triggers = ["spec.version", "spec.template.spec.version", "spec.rolloutAfter", "spec.rollout.after"];
    let is_moved = |path: &&str| user.now().text_at(path).is_some_and(|it| Some(it) != earlier.text_at(path));
    triggers.iter().any(is_moved) || named(user.now()) != named(earlier)
}

fn remedy(template: &Object, users: &[(&Object, String)]) -> String {
    let name = next_name(&template.document.name);
    let places =
        users.iter().take(3).map(|(user, path)| format!("{path} of {} {}", user.kind(), user.document.name));
    let places = match (places.collect::<Vec<_>>().join(" and "), users.len()) {
        (_, 0) => "each reference to this one".to_owned(),
        (places, ..=3) => places,
        (places, all) => format!("{places} and {} more", all - 3),
    };
    format!("make the edit in a copy named {name}, and put that name in {places}")
}

/// `workers` becomes `workers-v2`, and `workers-v2` becomes `workers-v3`.
fn next_name(name: &str) -> String {
    let counted = name.rsplit_once("-v").and_then(|(stem, number)| Some((stem, number.parse::<u16>().ok()?)));
    let (stem, number) = counted.unwrap_or((name, 1));
    format!("{stem}-v{}", u32::from(number) + 1)
}
