//! The policies of every platform.

use std::collections::BTreeSet;

use super::deletion::{Role, cluster_kind_of};
use super::kubernetes::Namespace;
use super::{KINDS, aws, capi, hypershift, nutanix, rosa};
use crate::model::Resource;
use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    let mut policies = [
        hypershift::policies::all(),
        rosa::policies::all(),
        aws::policies::all(),
        nutanix::policies::all(),
        capi::policies::all(),
    ]
    .concat();
    let platforms: BTreeSet<_> = policies.iter().map(|policy| policy.platform).collect();
    let for_deletions: Vec<_> =
        platforms.into_iter().map(|platform| deletions_on(platform, &policies)).collect();
    policies.extend(for_deletions);
    policies
}

/// The policy that is sent the deletions of a platform's protected objects, and of whatever would take those
/// with it: their clusters and their Namespaces.
///
/// Two platforms may both be sent one deletion. Their answers are the same, and the API server shows only one.
fn deletions_on(platform: &'static str, for_writes: &[Policy]) -> Policy {
    let own = || for_writes.iter().filter(|policy| policy.platform == platform);
    let is_own = |name| own().any(|policy| policy.judges.contains(name) || policy.lists.contains(name));
    let guarded = || KINDS.iter().filter(|kind| is_own(&kind.name) && Role::of(kind).is_some());
    let clusters: BTreeSet<_> = guarded().filter_map(|kind| Some(cluster_kind_of(kind)?.name)).collect();
    let mut judged: BTreeSet<_> = guarded().map(|kind| kind.name).collect();
    judged.extend(clusters.iter().chain([&Namespace::KIND.name]));
    Policy {
        operations: &["DELETE"],
        conditions: &["protected"],
        ..Policy::new(platform, "deletions", &Vec::from_iter(judged)).gets(&Vec::from_iter(clusters))
    }
}
