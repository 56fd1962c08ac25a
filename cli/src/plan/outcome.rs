//! What the planner has to say of one cluster. This is also the shape of `--format json`.
//!
//! Text in here is raw: only `output` escapes it.

use serde::Serialize;

use crate::graph::Release;
use crate::judge::world::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ready,
    Upgrading,
    Done,
    Blocked,
    Unknown,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Upgrading => "upgrading",
            Self::Done => "done",
            Self::Blocked => "blocked",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub file: String,
    pub running: Option<String>,
    pub upgrading_to: Option<String>,
    pub state: State,
    pub pools: Vec<PoolSummary>,
    #[serde(flatten)]
    pub remarks: Remarks,
    pub steps: Vec<Step>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PoolSummary {
    pub kind: &'static str,
    pub name: String,
    pub running: Option<String>,
    pub upgrading_to: Option<String>,
    /// Below 0 for a pool on a later minor than its cluster.
    pub minors_behind: Option<i64>,
}

#[derive(Default, Serialize)]
pub struct Remarks {
    pub blockers: Vec<String>,
    pub warnings: Vec<String>,
    pub unverified: Vec<String>,
}

#[derive(Serialize)]
pub struct Step {
    pub kind: &'static str,
    pub name: String,
    #[serde(skip)]
    pub is_of_pool: bool,
    pub from: Release,
    pub to: Release,
    pub risks: Vec<Risk>,
    /// To be made in one update.
    pub changes: Vec<FieldChange>,
    pub warnings: Vec<String>,
    pub unverified: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Risk {
    pub name: String,
    pub url: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct FieldChange {
    pub field: String,
    /// None takes the field away.
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl FieldChange {
    pub fn set(field: &str, value: impl ToString) -> Self {
        Self { field: field.to_owned(), value: Some(value.to_string()), note: None }
    }

    pub fn noting(self, note: String) -> Self {
        Self { note: Some(note), ..self }
    }
}

impl Outcome {
    pub fn unknown(entry: &Entry) -> Self {
        Self {
            kind: entry.manifest.kind.name,
            namespace: entry.namespace.to_owned(),
            name: entry.manifest.name.clone(),
            file: entry.manifest.source.name.clone(),
            running: None,
            upgrading_to: None,
            state: State::Unknown,
            pools: Vec::new(),
            remarks: Remarks::default(),
            steps: Vec::new(),
        }
    }

    /// Of the cluster and of its steps.
    pub fn unverified(&self) -> impl Iterator<Item = &String> {
        self.remarks.unverified.iter().chain(self.steps.iter().flat_map(|step| &step.unverified))
    }
}

/// A line of the planner's own, in the form that the policy gives its findings.
pub fn tagged(rule: &str, text: &str) -> String {
    format!("[{rule}] {text}")
}
