//! Every rule, in the order of a response.

use super::checker_rules::CHECKER_RULES;
use crate::model::Kind;
use crate::rules::{self, Rule};

macro_rules! catalogue {
    ($($module:ident),+ $(,)?) => {
        pub static RULES: &[&Rule] = &[$(&rules::$module::RULE),+];

        /// Each rule's source text. It is kept apart from [`RULES`], so that the module does not carry it.
        pub(super) static SOURCES: &[&str] = &[$(include_str!(concat!("../rules/", stringify!($module), ".rs"))),+];
    };
}

catalogue![
    pool_version_skew,
    pool_matches_cluster,
    release_supported,
    upgrade_path,
    network_type,
    minimum_kubelet_version,
    version_gate,
    nutanix_address_clash,
    dedicated_host,
    stranded_pool,
    cluster_upgradeable,
    pool_architecture,
    network_overlap,
    service_publishing,
    cluster_settings,
    pool_settings,
    network_settings,
    cluster_collision,
    launch_options,
    node_image,
    removed_flag,
    deletion_guard,
    upgrade_risk,
    address_plan,
    shared_identity,
    node_rollout,
    pool_shrink,
];

/// Every rule that settings and waivers may name, which includes those that only the checker runs.
pub(super) fn all_rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().chain(CHECKER_RULES).copied()
}

pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    all_rules().map(|rule| rule.id)
}

pub fn find_rule(id: &str) -> Option<&'static Rule> {
    all_rules().find(|rule| rule.id == id)
}

/// Whether any rule judges the writes of this kind.
pub fn judges(kind: &Kind) -> bool {
    RULES.iter().any(|rule| rule.judges(kind))
}
