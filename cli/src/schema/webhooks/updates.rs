//! The fields that a webhook keeps an update from changing, as a table.

use self::Limit::{Fixed, FixedOnceSet, Kept, KeptOrAbsent};
use super::review::Review;
use crate::schema::difference::{Side, differences};
use crate::schema::fields::Fields;
use crate::schema::refusal::unverified;

#[derive(Clone, Copy, PartialEq)]
enum Limit {
    /// It may not change. Adding or dropping it is a change too, unless the value is a default.
    Fixed,
    /// It may not change once it is set. Controllers or defaults fill it in where a manifest does not.
    FixedOnceSet,
    /// It may change, but not be removed.
    Kept,
    /// It may change, but be neither added nor removed.
    KeptOrAbsent,
}

type Limits = &'static [(&'static str, Limit)];

/// For each kind, a path and the limits on the fields below it.
const LIMITS: &[(&str, &str, Limits)] = &[
    ("Cluster", "spec", &[("topology", Kept)]),
    ("MachineDeployment", "spec", &[("clusterName", FixedOnceSet)]),
    ("MachinePool", "spec", &[("clusterName", FixedOnceSet)]),
    (
        "KubeadmControlPlane",
        "spec.kubeadmConfigSpec.clusterConfiguration",
        &[
            ("controlPlaneEndpoint", Fixed),
            ("certificatesDir", Fixed),
            ("caCertificateValidityPeriodDays", Fixed),
            ("etcd.external", KeptOrAbsent),
        ],
    ),
    (
        "AWSCluster",
        "spec",
        &[("region", FixedOnceSet), ("controlPlaneEndpoint", FixedOnceSet), ("network.vpc.id", FixedOnceSet)],
    ),
    (
        "AWSManagedControlPlane",
        "spec",
        &[
            ("region", FixedOnceSet),
            ("eksClusterName", FixedOnceSet),
            ("encryptionConfig", Kept),
            ("encryptionConfig.provider", FixedOnceSet),
            ("network.vpc.ipv6", KeptOrAbsent),
            ("accessConfig", Kept),
        ],
    ),
    (
        "AWSManagedControlPlaneTemplate",
        "spec.template.spec",
        &[
            ("region", FixedOnceSet),
            ("encryptionConfig", Kept),
            ("encryptionConfig.provider", FixedOnceSet),
            ("identityRef", Kept),
            ("network.vpc.ipv6", KeptOrAbsent),
        ],
    ),
    (
        "AWSManagedMachinePool",
        "spec",
        &[
            ("subnetIDs", Fixed),
            ("availabilityZones", Fixed),
            ("availabilityZoneSubnetType", Fixed),
            ("diskSize", Fixed),
            ("amiType", Fixed),
            ("remoteAccess", Fixed),
            ("awsLaunchTemplate", KeptOrAbsent),
            ("awsLaunchTemplate.name", FixedOnceSet),
            ("eksNodegroupName", FixedOnceSet),
            ("roleName", FixedOnceSet),
            ("capacityType", FixedOnceSet),
        ],
    ),
];

pub fn check(review: &mut Review) {
    let Some((_, parent, limits)) = LIMITS.iter().find(|(kind, ..)| *kind == review.object.kind()) else {
        return;
    };
    for (field, limit) in limits.iter().filter(|_| review.object.earlier().is_some()) {
        let path = format!("{parent}.{field}");
        match limit {
            Fixed => fixed(review, &path),
            FixedOnceSet => fixed_once_set(review, &path),
            Kept => kept(review, &path),
            KeptOrAbsent => {
                kept(review, &path);
                not_added(review, &path);
            }
        }
    }
}

pub fn fixed(review: &mut Review, path: &str) {
    let found = differences(review.object, path);
    if let Some(first) = found.first().filter(|_| found.iter().all(|it| it.side != Side::Both)) {
        let why = "the provider refuses a change of this field, unless this value is its default";
        review.report.unverified(unverified(&first.path, why));
    }
    fixed_once_set(review, path);
}

pub fn fixed_once_set(review: &mut Review, path: &str) {
    // Go writes a port that is not set yet as 0.
    let was_set =
        |path: &str| review.object.earlier().is_some_and(|earlier| earlier.integer(path) != Some(0));
    let found =
        differences(review.object, path).into_iter().find(|it| it.side == Side::Both && was_set(&it.path));
    if let Some(difference) = found {
        refuse(review, &difference.path, "a change of this field", "keep the earlier value");
    }
}

pub fn kept(review: &mut Review, path: &str) {
    if review.object.drops(path) {
        refuse(review, path, "the removal of this field", "keep it");
    }
}

pub fn not_added(review: &mut Review, path: &str) {
    let was_absent = review.object.comparable().is_some_and(|earlier| earlier.written(path).is_none());
    if was_absent && review.object.now().written(path).is_some() {
        refuse(review, path, "the addition of this field", "leave it out");
    }
}

pub fn refuse(review: &mut Review, path: &str, what: &str, remedy: &str) {
    let kind = review.object.kind();
    let problem = format!("the webhook refuses {what} once the {kind} exists");
    review.refuse(path, problem, format!("{remedy}, or make a new {kind} under another name"));
}
