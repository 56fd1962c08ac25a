//! The fields of a NodePool that go into its machine template.

use serde_json::Value;

use crate::model::effect::{Defaults, Json, PoolChange, differences};

const AWS_FIELDS: [&str; 8] = [
    "instanceType",
    "ami",
    "imageType",
    "subnet",
    "rootVolume",
    "securityGroups",
    "instanceProfile",
    "placement",
];
const METADATA_TOKENS: &str = "hypershift.openshift.io/ec2-instance-metadata-http-tokens";

const DEFAULTS: &Defaults = &[
    // AWS
    ("imageType", r#""Linux""#),
    // Azure
    ("encryptionAtHost", r#""Enabled""#),
    ("imageGeneration", r#""Gen2""#),
    ("storageAccountType", r#""Disabled""#),
    // KubeVirt
    ("attachDefaultNetwork", "true"),
    ("cores", "2"),
    ("count", "1"),
    ("memory", r#""8Gi""#),
    ("networkInterfaceMultiqueue", r#""Enable""#),
    ("qosClass", r#""Burstable""#),
    ("size", r#""32Gi""#),
    ("type", r#""None""#),
    ("type", r#""Persistent""#),
    // PowerVS
    ("imageDeletePolicy", r#""delete""#),
    ("memoryGiB", "32"),
    ("processorType", r#""shared""#),
    ("processors", r#""0.5""#),
    ("storageType", r#""tier1""#),
    ("systemType", r#""s922""#),
];

pub(super) fn add_causes(pools @ [before, after]: [&Value; 2], change: &mut PoolChange) {
    let has_ami = after.text("spec.platform.aws.ami").is_some();
    for path in differences(pools.map(|pool| pool.at("spec.platform")), DEFAULTS) {
        let mut keys = path.split('.');
        match (keys.next(), keys.next()) {
            (Some("aws"), Some("resourceTags")) | (_, None) => {}
            (Some("aws"), Some("imageType")) if has_ami => {}
            (Some("aws"), Some(field)) if AWS_FIELDS.contains(&field) => {
                change.rolls(format!("spec.platform.aws.{field}"));
            }
            // Most fields of the other platforms reach the template, but not all.
            _ => change.may_roll(format!("spec.platform.{path}")),
        }
    }
    let requires_tokens = |pool: &Value| pool.annotation(METADATA_TOKENS) == Some("required");
    if after.text("spec.platform.type") == Some("AWS") && requires_tokens(before) != requires_tokens(after) {
        change.rolls(format!("the annotation {METADATA_TOKENS}"));
    }
}
