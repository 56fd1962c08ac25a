//! When AWS replaces the nodes of a machine pool.

use serde_json::Value;

use crate::model::KubernetesVersion;
use crate::model::effect::{Defaults, Json, MachineEdit, PoolChange, PoolProvider, Size, differences};

pub const AUTO_SCALING_GROUP: PoolProvider =
    PoolProvider { kind: "AWSMachinePool", range: |spec| range(spec), add_causes: add_causes_of_group };

pub const MANAGED_NODE_GROUP: PoolProvider = PoolProvider {
    kind: "AWSManagedMachinePool",
    range: |spec| range(spec.at("scaling")),
    add_causes: add_causes_of_managed_group,
};

/// The fields that the provider compares with the launch template in AWS. `rootVolume` is not among them.
const COMPARED: [&str; 9] = [
    "ami",
    "instanceType",
    "iamInstanceProfile",
    "sshKeyName",
    "instanceMetadataOptions",
    "enclaveOptions",
    "spotMarketOptions",
    "capacityReservationId",
    "privateDnsName",
];
/// With no `ami.id`, these and the Kubernetes version choose the AMI.
const IMAGE_LOOKUP: [&str; 3] = ["imageLookupFormat", "imageLookupOrg", "imageLookupBaseOS"];

const DEFAULTS: &Defaults = &[
    ("httpEndpoint", r#""enabled""#),
    ("httpProtocolIpv6", r#""disabled""#),
    ("httpPutResponseHopLimit", "1"),
    ("httpTokens", r#""optional""#),
    ("instanceMetadataTags", r#""disabled""#),
];

fn range(bounds: &Value) -> Option<Size> {
    Some(Size::between(bounds.at("minSize").as_i64().unwrap_or(1), bounds.at("maxSize").as_i64()?))
}

fn add_causes_of_group(specs @ [_, after]: [&Value; 2], edit: &MachineEdit, pool: &mut PoolChange) {
    if after.at("refreshPreferences.disable").as_bool() != Some(true) {
        add_causes_of_launch_template(specs, edit, pool);
    }
}

fn add_causes_of_managed_group(
    specs @ [before, after]: [&Value; 2],
    edit: &MachineEdit,
    pool: &mut PoolChange,
) {
    if let Some((versions, field)) = edit.version
        && let [Some(from), Some(to)] = versions.map(minor)
        && to > from
    {
        pool.rolls(field);
    }
    if after.text("amiVersion").is_some_and(|version| before.text("amiVersion") != Some(version)) {
        pool.rolls("spec.amiVersion");
    }
    if !after.at("awsLaunchTemplate").is_null() {
        add_causes_of_launch_template(specs, edit, pool);
        edit.edited_bootstrap.iter().for_each(|cause| pool.rolls(cause));
    }
}

/// EKS's versions may lack the patch.
fn minor(version: &str) -> Option<u32> {
    let parsed =
        KubernetesVersion::parse(version).or_else(|| KubernetesVersion::parse(&format!("{version}.0")));
    Some(parsed?.minor)
}

fn add_causes_of_launch_template(specs @ [_, after]: [&Value; 2], edit: &MachineEdit, pool: &mut PoolChange) {
    let templates = specs.map(|spec| spec.at("awsLaunchTemplate"));
    let looks_up_image = after.text("awsLaunchTemplate.ami.id").is_none();
    for path in differences(templates, DEFAULTS) {
        let field = path.split('.').next().unwrap_or_default();
        if COMPARED.contains(&field) || looks_up_image && IMAGE_LOOKUP.contains(&field) {
            pool.rolls(format!("spec.awsLaunchTemplate.{field}"));
        }
    }
    let [groups_before, groups_after] = templates.map(|template| {
        let mut groups: Vec<_> =
            template.entries("additionalSecurityGroups").iter().map(Value::to_string).collect();
        groups.sort();
        groups
    });
    if groups_before != groups_after {
        pool.rolls("spec.awsLaunchTemplate.additionalSecurityGroups");
    }
    if !differences(specs.map(|spec| spec.at("additionalTags")), &[]).is_empty() {
        pool.rolls("spec.additionalTags");
    }
    // Without the provider's object, nothing shows whether it pins the AMI or turns refreshes off.
    let is_seen = !after.is_null();
    if let Some((_, field)) = edit.version.filter(|_| looks_up_image) {
        pool.add_cause(is_seen, field);
    }
    edit.other_bootstrap.iter().for_each(|cause| pool.add_cause(is_seen, cause));
}
