//! Each setting, and its default.

use std::borrow::Cow;

use super::images::Images;
use crate::model::versions::Minor;

/// The key under `rules` for every rule that is not named.
pub const ALL_RULES: &str = "all";

/// The accounts of Cluster API, its AWS provider and HyperShift, as their own installers name them.
const USUAL_CONTROLLERS: &[Cow<str>] = &[
    Cow::Borrowed("system:serviceaccount:capi-system:capi-manager"),
    Cow::Borrowed("system:serviceaccount:capa-system:capa-controller-manager"),
    Cow::Borrowed("system:serviceaccount:hypershift:operator"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Deny,
    Warn,
    Ignore,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Action::Deny => "deny",
            Action::Warn => "warn",
            Action::Ignore => "ignore",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Only the rules whose action was set.
    pub rules: Vec<(&'static str, Action)>,
    pub deny_unverified: bool,
    pub skip: Skip,
    pub releases: Releases,
    pub max_minors_behind: MaxMinorsBehind,
    pub version_gate: VersionGate,
    /// The usernames of the controllers whose deletions `deletion-guard` lets through.
    pub deleting_controllers: Cow<'static, [Cow<'static, str>]>,
    /// The username of the account that the policy server runs as.
    pub service_account: Cow<'static, str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Skip {
    pub annotation: Cow<'static, str>,
    /// `annotation`, with `-until` after it.
    pub until_annotation: Cow<'static, str>,
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub honor_hypershift_annotation: bool,
    /// If this is set, a waiver needs an expiry that is at most this many days away.
    pub max_days: Option<u32>,
    /// The IDs of the rules that may not be waived, or [`ALL_RULES`].
    pub forbidden_rules: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Releases {
    pub minimum: Option<Minor>,
    pub maximum: Option<Minor>,
    pub check_operator: bool,
    pub operator_namespace: Cow<'static, str>,
    pub images: Images,
    pub registries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MaxMinorsBehind {
    pub hypershift: u32,
    pub rosa: u32,
    pub cluster_api: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VersionGate {
    pub minors: GatedMinors,
    pub allow_always_acknowledge: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GatedMinors {
    BuiltIn,
    Listed(Vec<Minor>),
    Every,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            deny_unverified: false,
            skip: Skip {
                annotation: "cluster-lifecycle-policy/skip".into(),
                until_annotation: "cluster-lifecycle-policy/skip-until".into(),
                users: Vec::new(),
                groups: Vec::new(),
                honor_hypershift_annotation: true,
                max_days: None,
                forbidden_rules: Vec::new(),
            },
            releases: Releases {
                minimum: None,
                maximum: None,
                check_operator: true,
                operator_namespace: "hypershift".into(),
                images: Images::default(),
                registries: Vec::new(),
            },
            max_minors_behind: MaxMinorsBehind { hypershift: 3, rosa: 2, cluster_api: 3 },
            version_gate: VersionGate { minors: GatedMinors::BuiltIn, allow_always_acknowledge: true },
            deleting_controllers: Cow::Borrowed(USUAL_CONTROLLERS),
            service_account: "system:serviceaccount:kubewarden:policy-server".into(),
        }
    }
}

impl Settings {
    pub fn action(&self, rule: &str, default: Action) -> Action {
        let set = |id| self.rules.iter().find(|(named, _)| *named == id).map(|(_, action)| *action);
        set(rule).or_else(|| set(ALL_RULES)).unwrap_or(default)
    }
}

impl Skip {
    pub fn may_waive(&self, rule: &str) -> bool {
        !self.forbidden_rules.iter().any(|forbidden| *forbidden == rule || *forbidden == ALL_RULES)
    }

    /// Whether these settings may refuse to honour a waiver that is well written.
    pub fn limits_waivers(&self) -> bool {
        self.max_days.is_some() || !self.forbidden_rules.is_empty()
    }

    /// What to do to waive a rule on an object of this kind, unless the rule may not be waived.
    pub fn how_to_waive(&self, rule: &str, kind: &str) -> Option<String> {
        let mut advice = ["name it in the annotation ", &self.annotation, " on this ", kind].concat();
        if let Some(days) = self.max_days {
            advice.extend([
                ", with a date in ",
                &self.until_annotation,
                &format!(" at most {days} days away"),
            ]);
        }
        self.may_waive(rule).then_some(advice)
    }
}

impl Releases {
    /// Where the operator's `supported-versions` ConfigMap is, unless that lookup is turned off.
    pub fn operator_namespace(&self) -> Option<&str> {
        Some(&*self.operator_namespace).filter(|namespace| self.check_operator && !namespace.is_empty())
    }
}
