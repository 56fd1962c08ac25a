//! The policy's settings. `docs/settings.md` describes them for users.

mod parse;

use std::borrow::Cow;
use std::collections::HashMap;

use crate::kinds::Kind;
use crate::rules::Rule;
use crate::versions::{Minor, Version};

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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Skip {
    pub annotation: Cow<'static, str>,
    /// `annotation`, with `-until` after it.
    pub until_annotation: Cow<'static, str>,
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub honor_hypershift_annotation: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Releases {
    pub minimum: Option<Minor>,
    pub maximum: Option<Minor>,
    pub operator_namespace: Cow<'static, str>,
    pub images: HashMap<String, Version>,
    pub registries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MaxMinorsBehind {
    pub hypershift: u32,
    pub rosa: u32,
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
            },
            releases: Releases {
                minimum: None,
                maximum: None,
                operator_namespace: "hypershift".into(),
                images: HashMap::new(),
                registries: Vec::new(),
            },
            max_minors_behind: MaxMinorsBehind { hypershift: 3, rosa: 2 },
            version_gate: VersionGate { minors: GatedMinors::BuiltIn, allow_always_acknowledge: true },
        }
    }
}

impl Settings {
    pub fn action(&self, rule: &Rule) -> Action {
        let set = self.rules.iter().find(|(id, _)| *id == rule.id);
        set.map_or(rule.default_action, |(_, action)| *action)
    }

    /// How many minors a pool may be behind its cluster, on this kind's platform.
    pub fn max_minors_behind(&self, kind: Kind) -> u32 {
        if kind.is_rosa() { self.max_minors_behind.rosa } else { self.max_minors_behind.hypershift }
    }
}
